// The triangles of a stage's level and bodies, in the space that it is shown in.
#pragma once

#include <vector>

#include <ticktape/scene/scene.hpp>

#include "view/stage/stage.hpp"

namespace ticktape {

/// Ground, which has no end, is drawn to somewhat past all else.
std::vector<Triangle> level_triangles(const Scene& scene, const Stage& stage);

/// Drops all but the `most` triangles that look largest from where the run goes.
void keep_most_visible(std::vector<Triangle>& triangles, std::size_t most, const Frames& frames,
                       const Stage& stage);

/// The triangles of a body whose position is the origin.
std::vector<Triangle> body_triangles(const Appearance& appearance);

}  // namespace ticktape
