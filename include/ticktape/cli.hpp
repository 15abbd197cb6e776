// The whole command line as one call.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include <ticktape/model/model.hpp>

namespace ticktape {

/// Runs the command in `argv` with the given models and returns the exit code: 0 for success or
/// "same", 1 for a difference or a failed check, 2 for bad input, bad usage or I/O trouble. An
/// Error is printed, and not thrown.
int run_command_line(int argc, const char* const* argv, std::span<const ModelType> models);

/// Runs the command with a program's own models, as in
/// `return run_command_line<MyGame>(argc, argv);`. Throws Error only if `describe` does.
template <class... Models>
int run_command_line(int argc, const char* const* argv) {
    return run_command_line(argc, argv, std::vector<ModelType>{describe<Models>()...});
}

/// The version of the library, such as `1.2.0`.
std::string_view version();

}  // namespace ticktape
