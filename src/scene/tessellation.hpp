// Faces and solids as triangles.
#pragma once

#include <span>
#include <vector>

#include <ticktape/scene/scene.hpp>

#include "scene/transform.hpp"

namespace ticktape {

/// Appends triangles that cover just the face, concave or not. A convex face becomes a fan from its
/// first corner, and so does what is left of one whose edges cross.
void add_polygon(std::span<const math::Vec3> corners, std::vector<Triangle>& triangles);

// Solids become triangles only for drawing. Seen from outside, their corners run anticlockwise.

/// The faces of the box from `-half_size` to `half_size`, placed by `transform`.
std::vector<Triangle> triangles_of_box(const math::Vec3d& half_size, const Transform& transform);

/// `rings` is even, and is the number of bands from pole to pole. A band has `2 * rings` sides.
std::vector<Triangle> triangles_of_capsule(const Capsule& capsule, int rings);

}  // namespace ticktape
