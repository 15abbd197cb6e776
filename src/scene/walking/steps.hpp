// Walking up and down steps, and out of a slot.
#pragma once

#include <optional>

#include "scene/walking/surroundings.hpp"

namespace ticktape::walking {

/// Moves a body that stands for `seconds`, over steps of up to `step_height`. Nothing if there was
/// no step to take.
std::optional<Walk> walk_over_steps(const Surroundings& around, const Walk& start, double seconds,
                                    double step_height);

/// Whether the capsule rests on an edge, and would slide from there into a slot or a V.
bool is_over_slot(const Surroundings& around, const Capsule& capsule);

}  // namespace ticktape::walking
