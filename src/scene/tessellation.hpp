// Solids as triangles, for drawing.
#pragma once

#include <vector>

#include <ticktape/scene/scene.hpp>

#include "scene/transform.hpp"

namespace ticktape {

// Seen from outside, the corners of each triangle run anticlockwise.

/// Of the box from `-half_size` to `half_size`, taken to its place.
std::vector<Triangle> triangles_of_box(const math::Vec3d& half_size, const Transform& transform);

/// `rings` is even, and is the number of bands from pole to pole. Each has twice as many sides.
std::vector<Triangle> triangles_of_capsule(const Capsule& capsule, int rings);

}  // namespace ticktape
