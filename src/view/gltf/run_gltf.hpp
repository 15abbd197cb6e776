// A run as a glTF animation.
#pragma once

#include <string>

#include "view/stage/stage.hpp"

namespace ticktape {

/// The bytes of a GLB file with the level, the bodies and the cameras. Its time starts with the
/// first frame. Throws Error if the run has no positions.
std::string glb_of_run(const Frames& frames, const StageOptions& options);

}  // namespace ticktape
