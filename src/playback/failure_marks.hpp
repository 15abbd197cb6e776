// Failures as moments on a player's timeline.
#pragma once

#include <span>
#include <vector>

#include "verify/diff/difference.hpp"
#include "verify/expect/violation.hpp"
#include "view/frames/frame_reader.hpp"

namespace ticktape {

/// Where the traces first differ, and where a cause sets in later.
std::vector<FrameMark> marks_of(const Difference& difference);

/// Each at its tick.
std::vector<FrameMark> marks_of(std::span<const Violation> violations);

/// For a player in a report, which has little room.
FrameOptions options_for_report(std::vector<FrameMark> marks);

}  // namespace ticktape
