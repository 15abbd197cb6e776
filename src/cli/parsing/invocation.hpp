// One use of a command.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <ticktape/model/model.hpp>

#include "cli/parsing/argument.hpp"
#include "verify/diff/options.hpp"

namespace ticktape {

/// What a command was given. Each function that takes an `Argument::name` asserts that the command
/// has declared that argument.
class Invocation {
public:
    /// The values of every argument, by its name. A flag that takes none has one if it is set.
    using Values = std::map<std::string, std::vector<std::string>, std::less<>>;

    Invocation(std::string program, std::span<const ModelType> models,
               std::span<const Argument> arguments, Values values);

    /// The name that ticktape was started by, made safe for a shell.
    [[nodiscard]] const std::string& program() const { return program_; }
    [[nodiscard]] std::span<const ModelType> models() const { return models_; }

    /// The scenario's flags that were given.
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
    std::string program_;
    std::span<const ModelType> models_;
    Values values_;
    std::vector<Override> overrides_;
};

}  // namespace ticktape
