// How the two runs differ in one frame. This is for drawing; verdicts are `diff`'s.
#pragma once

#include <optional>
#include <span>

#include "view/frames/frames.hpp"

namespace ticktape {

struct FrameDifference {
    double error;  ///< Above 0. It is infinite if the cells are not two numbers.
    std::string entity;
    std::string column;  ///< Empty if one run lacks the entity.
};

/// Among the columns that both runs have. Nothing if those are equal, or one run has no row.
std::optional<FrameDifference> largest_difference(const Frame& frame,
                                                  std::span<const FrameColumn> columns);

}  // namespace ticktape
