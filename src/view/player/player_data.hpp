// What the player's script is given. script/run.js describes it from the other side.
#pragma once

#include <span>
#include <string>

#include <ticktape/scene/scene.hpp>

#include "view/stage/stage.hpp"

namespace ticktape {

/// Compressed bytes.
std::string player_data(const Frames& frames, const Stage& stage, std::span<const Triangle> level,
                        std::span<const GridLabel> grid_labels);

}  // namespace ticktape
