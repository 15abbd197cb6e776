// Commands, described as data. Each turns flags into a request to its tool, and the result into
// text.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "cli/output/console.hpp"
#include "cli/parsing/invocation.hpp"
#include "playback/playback.hpp"

namespace ticktape {

enum class ExitCode : std::uint8_t {
    success = 0,
    differs = 1,
    trouble = 2,
    untestable = 125,  ///< `git bisect run` skips the commit.
};

constexpr ExitCode success_if(bool is_good) {
    return is_good ? ExitCode::success : ExitCode::differs;
}

struct Command {
    std::string name;
    std::string summary;
    std::string examples;
    std::vector<Argument> arguments;
    ExitCode (*run)(const Invocation& invocation);
    bool gives_verdict = false;  ///< Whether its exit code 0 says that something has passed.
    bool reads_project = true;   ///< Whether the project file gives it defaults.
};

Command run_command();
Command diff_command();
Command check_command();
Command init_command();
Command record_command();
Command bench_command();
Command convert_command();
Command plot_command();
Command synctest_command();
Command fuzz_command();
Command reach_command();
Command shrink_command();
Command sweep_command();
Command models_command();
Command generate_command();

inline std::vector<Command> all_commands() {
    return {run_command(),      diff_command(),   check_command(),   init_command(),
            record_command(),   bench_command(),  convert_command(), plot_command(),
            synctest_command(), fuzz_command(),   reach_command(),   shrink_command(),
            sweep_command(),    models_command(), generate_command()};
}

inline constexpr std::string_view program_summary =
    "Deterministic, headless simulation: recorded input in, a CSV trace out.";

inline std::vector<Argument> space_flags() {
    return {
        {"--path", Arity::optional, "X,Y[,Z]",
         "The columns of a position, if their names do not show that"},
        {"--up", Arity::optional, "AXIS",
         "The way that is up: y (default), z, or -y as on a screen"},
        {"--left-handed", Arity::none, "",
         "The trace's space is left-handed, as in Unity and Unreal"},
    };
}

/// Throws Error.
inline TraceSpace space_of(const Invocation& invocation) {
    return {invocation.read("--up", read_up_axis).value_or(UpAxis::y),
            invocation.has("--left-handed"), invocation.list("--path")};
}

}  // namespace ticktape
