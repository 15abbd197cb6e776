// The flags that say what to compare and how closely.
#pragma once

#include "cli/command.hpp"
#include "verify/diff/options.hpp"

namespace ticktape {

/// Adds the tolerances, the precision and `--ignore`.
std::vector<Argument> with_tolerance_flags(std::vector<Argument> arguments);

/// What those collected. Throws Error.
DiffOptions tolerance_options(const Invocation& invocation);

}  // namespace ticktape
