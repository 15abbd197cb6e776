// The flags and operands of a command: described as data, and as one use of the command gave them.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <ticktape/model/model.hpp>

#include "cli/output/console.hpp"
#include "run/scenario/replay_file.hpp"
#include "verify/diff/options.hpp"

namespace ticktape {

enum class Arity : std::uint8_t { none, optional, required, any, at_least_one };

/// Every command that runs a scenario takes all of its flags, but lists only those that apply.
enum class Use : std::uint8_t {
    applies,
    ignored,  ///< The flag gets a warning.
    refused,  ///< The flag would make the user think that something is checked.
};

struct Argument {
    std::string name;  ///< A flag if it starts with a dash, such as `-o,--output`.
    Arity arity = Arity::none;
    std::string value_name;
    std::string help;
    ValueType type = ValueType::text;
    std::string heading = "Options";         ///< The section of `--help` that lists it.
    const ScenarioOption* option = nullptr;  ///< Null unless it is a scenario's flag.
    Use use = Use::applies;

    [[nodiscard]] bool is_flag() const { return name.starts_with('-'); }
    [[nodiscard]] bool is_listed() const { return use == Use::applies; }
};

/// A command's arguments: its own, and then those that it shares with others.
class ArgumentList {
public:
    explicit ArgumentList(std::vector<Argument> own) : arguments_(std::move(own)) {}

    /// Adds arguments that belong to this command alone.
    ArgumentList& with_own(const std::vector<Argument>& more);

    /// Adds the scenario's flags in `groups`, except where the command has a flag of that name.
    ArgumentList& with(std::initializer_list<OptionGroup> groups, Use use = Use::applies);

    /// Adds all of the scenario's flags that the list does not have yet.
    ArgumentList& with_other_groups();

    /// Adds the flags for tolerances and precision, and `--ignore`.
    ArgumentList& with_tolerances();

    /// The finished list. The scenario's flags come last, in the order in which they are applied.
    [[nodiscard]] std::vector<Argument> done();

private:
    void add(const ScenarioOption& option, Use use);

    std::vector<Argument> arguments_;
};

Argument json_flag();
Argument jobs_flag();
Argument varied_flag(std::string help);

/// An optional flag that names a file.
Argument input_flag(std::string name, std::string help);
Argument output_flag(std::string name, std::string help);

/// What a command was given. Each function that takes an `Argument::name` asserts that the command
/// has declared that argument.
class Invocation {
public:
    /// The values of every argument, by its name. A flag that takes none has one if it is set.
    using Values = std::map<std::string, std::vector<std::string>, std::less<>>;

    Invocation(std::string program, std::span<const ModelType> models,
               std::span<const Argument> arguments, Values values, Project project,
               bool gives_verdict);

    /// The name that ticktape was started by, made safe for a shell.
    [[nodiscard]] const std::string& program() const { return program_; }
    [[nodiscard]] std::span<const ModelType> models() const { return models_; }

    /// Where the command's warnings go, and the doubts among them so far.
    [[nodiscard]] const Warn& warn() const { return log_->warn(); }
    [[nodiscard]] const std::vector<Warning>& doubts() const { return log_->doubts(); }

    [[nodiscard]] const Project& project() const { return project_; }

    /// The project's defaults, and the scenario's flags that were given.
    [[nodiscard]] std::span<const Override> overrides() const { return overrides_; }

    [[nodiscard]] std::span<const std::string> values(std::string_view name) const;
    [[nodiscard]] bool has(std::string_view name) const { return !values(name).empty(); }

    /// The argument's last value, or `otherwise` if it has none.
    [[nodiscard]] std::string value(std::string_view name, std::string_view otherwise = {}) const;

    /// The argument's last value as `reader` reads it, if it was given. An Error names the flag.
    template <class Reader>
    [[nodiscard]] auto read(std::string_view name, Reader reader) const {
        return blame({std::string(name)},
                     [&] { return has(name) ? std::optional(reader(value(name))) : std::nullopt; });
    }

    /// The argument's last value as a whole number from 1 up, which messages call `what`.
    [[nodiscard]] std::optional<std::uint64_t> count(std::string_view name,
                                                     std::string_view what) const;

    /// The parts between commas, of all of a flag's values.
    [[nodiscard]] std::vector<std::string> list(std::string_view name) const;

    /// Throws Error with `cause` if one of `flags` was given.
    void refuse(std::initializer_list<std::string_view> flags, std::string_view cause) const;

    /// The value of `--jobs`, or else the number of cores. Throws Error.
    [[nodiscard]] std::uint32_t jobs() const;

    /// The values of the flags that `ArgumentList::with_tolerances` adds. Throws Error.
    [[nodiscard]] DiffOptions comparison() const;

private:
    [[nodiscard]] bool takes_default(const Override& given,
                                     std::span<const Argument> arguments) const;
    void doubt_repeated_flag(const Argument& argument) const;

    std::string program_;
    std::span<const ModelType> models_;
    Values values_;
    Project project_;
    std::vector<Override> overrides_;
    std::optional<WarningLog> log_;
};

}  // namespace ticktape
