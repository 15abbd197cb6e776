// Faces with any number of corners, as triangles.
#pragma once

#include <span>
#include <vector>

#include <ticktape/scene/scene.hpp>

namespace ticktape {

/// Appends triangles that cover just the face, concave or not. A convex face becomes a fan from its
/// first corner, and so does what is left of one whose edges cross.
void add_polygon(std::span<const math::Vec3> corners, std::vector<Triangle>& triangles);

}  // namespace ticktape
