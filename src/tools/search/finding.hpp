// An input that fails, and making sure that it always does.
#pragma once

#include <optional>

#include "run/criteria/failure_finder.hpp"

namespace ticktape {

struct Finding {
    Clip clip;
    Failure failure;
};

/// Throws Error at `where` unless `finding` fails alike in several more runs, of which one is in a
/// fresh process.
void require_repeatable(const Finding& finding, const FailureFinder& finder, const Location& where);

/// How `clip` fails. Throws Error if it passes at first and fails later.
std::optional<Failure> failure_of_clip(const Clip& clip, const FailureFinder& finder,
                                       const Location& where, const Warn& warn);

}  // namespace ticktape
