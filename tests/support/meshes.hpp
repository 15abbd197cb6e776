// Levels made of triangles.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include <ticktape/scene/scene.hpp>

#include "base/random.hpp"

namespace ticktape::testing {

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

}  // namespace ticktape::testing
