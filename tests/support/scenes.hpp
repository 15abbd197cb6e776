// Levels and random play for property tests, and distances by brute force.
#pragma once

#include <cstdint>
#include <functional>

#include <ticktape/input/input.hpp>
#include <ticktape/scene/scene.hpp>

#include "base/random.hpp"

namespace ticktape::testing {

/// Ground, and `count` boxes and spheres within `reach` of the origin. Some boxes are paper-thin.
Shapes random_shapes(Random& random, std::int32_t count, float reach);

/// Closes a room with six boxes of no thickness.
void add_walls(Shapes& shapes, const Box& room);

/// Adds `across` by `along` quads. `point` takes two shares, each from 0 to 1.
void add_sheet(Shapes& shapes, std::int32_t across, std::int32_t along,
               const std::function<math::Vec3(float, float)>& point);

/// Adds the parallelogram from `corner` along both edges, cut into `parts` by `parts` quads.
void add_flat(Shapes& shapes, const math::Vec3& corner, const math::Vec3& first,
              const math::Vec3& second, std::int32_t parts = 1);

void add_box_mesh(Shapes& shapes, const Box& box);

/// A closed room that reaches `reach` from the origin, 20 high, with an uneven floor and things on
/// it.
Shapes random_mesh_room(Random& random, float reach);

/// Changes `input` as a restless player would from one tick to the next.
void fidget(Input& input, Random& random);

/// The distance from a point to the nearest solid, or 0 inside one, by brute force. It shares no
/// code with Scene.
double slow_distance(const Shapes& shapes, const math::Vec3d& point);

/// The least `slow_distance` along a segment, to within `step`.
double slow_clearance(const Shapes& shapes, const math::Vec3d& from, const math::Vec3d& to,
                      double step);

}  // namespace ticktape::testing
