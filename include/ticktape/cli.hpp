// The whole command line as one call.
#pragma once

#include <span>

#include <ticktape/model/model.hpp>

namespace ticktape {

/// Runs the command in `argv` with the given models and returns the exit code: 0 for success or
/// "same", 1 for a difference or a failed check, 2 for bad input, bad usage or I/O trouble.
int run_command_line(int argc, const char* const* argv, std::span<const ModelType> models);

/// The same for a program's own models, as in `return run_command_line<MyGame>(argc, argv);`.
template <class... Models>
int run_command_line(int argc, const char* const* argv) {
    return run_command_line(argc, argv, std::vector<ModelType>{describe<Models>()...});
}

/// Of the library, such as `1.2.0`.
std::string_view version();

}  // namespace ticktape
