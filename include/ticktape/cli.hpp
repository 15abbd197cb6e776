// The whole command line as one call.
#pragma once

#include <span>
#include <ticktape/model/model.hpp>

namespace ticktape {

/// Runs the command in `argv` with the given models and returns the exit code: 0 for success or
/// "same", 1 for a difference or a failed check, 2 for bad input, bad usage or I/O trouble.
int run_command_line(int argc, const char* const* argv, std::span<const ModelType> models);

}  // namespace ticktape
