// Scene files: one shape a line.
#pragma once

#include <memory>

#include "base/io/input_file.hpp"

namespace ticktape {

class Scene;

/// Throws Error.
std::shared_ptr<const Scene> read_scene(InputFile file);

}  // namespace ticktape
