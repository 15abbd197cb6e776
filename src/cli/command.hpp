// Commands, described as data. Only cli.cpp knows the library that parses them.
#pragma once

#include <map>

#include <ticktape/model/model.hpp>

#include "run/scenario/scenario.hpp"

namespace ticktape {

enum class ExitCode : std::uint8_t { success = 0, differs = 1, trouble = 2 };

enum class Arity : std::uint8_t { none, optional, required, any, at_least_one };

/// A flag if its name starts with a dash, such as `-o,--output`, and otherwise an operand.
struct Argument {
    std::string name;
    Arity arity = Arity::none;
    std::string value_name;
    std::string help;
    const ScenarioOption* option = nullptr;  ///< If the flag is one of those.
};

/// One use of a command.
struct Invocation {
    std::string program;  ///< The name that it was started by, made safe for a shell.
    std::span<const ModelType> models;
    std::map<std::string, std::vector<std::string>, std::less<>> given;  ///< By Argument::name.
    std::vector<Override> overrides;  ///< What `with_scenario_flags` collected.

    [[nodiscard]] bool has(std::string_view name) const { return given.contains(name); }
    [[nodiscard]] std::span<const std::string> values(std::string_view name) const;
    [[nodiscard]] std::string value(std::string_view name, std::string_view otherwise = {}) const;

    /// The flag's value as `reader` makes it out, if it was given. An Error names the flag.
    template <class Reader>
    [[nodiscard]] auto read(std::string_view name, Reader reader) const {
        return blame({std::string(name)},
                     [&] { return has(name) ? std::optional(reader(value(name))) : std::nullopt; });
    }

    /// The parts between commas, of all of a flag's values.
    [[nodiscard]] std::vector<std::string> list(std::string_view name) const;

    /// Throws Error with `cause` if one of these flags was given.
    void refuse(std::initializer_list<std::string_view> flags, std::string_view cause) const;

    /// What `jobs_flag` collected. Throws Error.
    [[nodiscard]] std::uint32_t jobs() const;
};

struct Command {
    std::string name;
    std::string summary;
    std::string examples;
    std::vector<Argument> arguments;
    ExitCode (*run)(const Invocation& invocation);
};

/// Adds the flags that every simulating command takes.
std::vector<Argument> with_scenario_flags(std::vector<Argument> arguments);

/// Adds just some of them, named without their dashes.
std::vector<Argument> with_scenario_flags(std::vector<Argument> arguments,
                                          std::span<const std::string_view> flags);

Argument json_flag();
Argument jobs_flag();

/// Writes to stdout. Throws Error.
void print(std::string_view text);

void print_to_stderr(const std::string& text);

/// Writes a line to stderr, after the program's name.
void complain(std::string_view message);

/// Throws Error if writing `output` would destroy one of the files `used`, or an input of
/// `scenario`.
void refuse_overwriting(const std::filesystem::path& output, const Scenario& scenario,
                        std::initializer_list<std::filesystem::path> used);

/// For a command that judges nothing: throws Error if a flag asks it to.
void refuse_criteria(const Invocation& invocation);

/// A `Warn` that complains.
void print_warning(const Location& where, std::string_view message);

Command run_command();
Command diff_command();
Command check_command();
Command bench_command();
Command convert_command();
Command plot_command();
Command synctest_command();
Command fuzz_command();
Command shrink_command();
Command models_command();
Command generate_command();

std::vector<Command> all_commands();

inline constexpr std::string_view program_summary =
    "Deterministic, headless simulation: recorded input in, a CSV trace out.";

}  // namespace ticktape
