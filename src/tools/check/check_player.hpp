// A failed check, played in its report.
#pragma once

#include <cstddef>
#include <string>

#include "tools/check/check.hpp"

namespace ticktape {

/// Runs the replay again, with its golden as the ghost. Returns a `player_element`, or nothing if
/// the run cannot be played.
std::string player_of_check(const CheckResult& result, const CheckOptions& options,
                            std::size_t most_bytes);

}  // namespace ticktape
