// The flags and operands of a command, described as data.
#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "run/scenario/options.hpp"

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

}  // namespace ticktape
