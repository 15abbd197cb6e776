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
    ignored,  ///< It gets a warning.
    refused,  ///< It would make the user think that something is checked.
};

struct Argument {
    std::string name;  ///< A flag if it starts with a dash, such as `-o,--output`.
    Arity arity = Arity::none;
    std::string value_name;
    std::string help;
    ValueType type = ValueType::text;
    std::string heading = "Options";         ///< In `--help`.
    const ScenarioOption* option = nullptr;  ///< If the flag is one of those.
    Use use = Use::applies;

    [[nodiscard]] bool is_flag() const { return name.starts_with('-'); }
    [[nodiscard]] bool is_listed() const { return use == Use::applies; }
};

/// A command's arguments: its own, and then those that it shares with others.
class ArgumentList {
public:
    explicit ArgumentList(std::vector<Argument> own) : arguments_(std::move(own)) {}

    /// More of the command's own.
    ArgumentList& with_own(const std::vector<Argument>& more);

    /// The scenario's flags in those groups, but for any that the command has a flag of its own
    /// for.
    ArgumentList& with(std::initializer_list<OptionGroup> groups, Use use = Use::applies);

    /// Those of all the groups that it does not have yet.
    ArgumentList& with_other_groups();

    /// The tolerances, the precision and `--ignore`.
    ArgumentList& with_tolerances();

    /// The scenario's flags are in the order of their table, in which they are applied.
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
