// What a body stands on.
#pragma once

#include <optional>

#include "scene/walking/surroundings.hpp"

namespace ticktape::walking {

/// Where the capsule would come to rest if it slid down by at most `drop`. If what it last meets is
/// no floor, it is held between faces that are each too steep.
std::optional<Hit> find_support(const Surroundings& around, Capsule capsule, double drop);

/// Keeps a body that has just moved on ground that falls away no more steeply than it can stand on,
/// and finds whether it stands. `before` is how it set out.
void keep_footing(const Surroundings& around, const Walk& before, Walk& walk);

}  // namespace ticktape::walking
