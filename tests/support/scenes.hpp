// Random scenes and random play, for property tests.
#pragma once

#include <ticktape/input/input.hpp>
#include <ticktape/scene/scene.hpp>

#include "base/random.hpp"

namespace ticktape::testing {

/// Ground, and `count` boxes and spheres within `reach` of the origin. Some boxes are paper-thin.
Shapes random_shapes(Random& random, std::int32_t count, float reach);

/// Changes `input` as a restless player would from one tick to the next.
void fidget(Input& input, Random& random);

/// The distance from a point to the nearest solid, or 0 inside one, by brute force. It shares no
/// code with Scene.
double slow_distance(const Shapes& shapes, const math::Vec3d& point);

/// The least of that along a segment, to within `step`.
double slow_clearance(const Shapes& shapes, const math::Vec3d& from, const math::Vec3d& to,
                      double step);

}  // namespace ticktape::testing
