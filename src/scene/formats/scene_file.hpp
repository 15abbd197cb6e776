// Scene files: one shape a line, or a mesh.
#pragma once

#include <filesystem>
#include <memory>
#include <vector>

#include "base/io/input_file.hpp"

namespace ticktape {

class Scene;

struct LoadedScene {
    std::shared_ptr<const Scene> scene;
    std::vector<std::filesystem::path> other_files;  ///< Those that were read besides its own.
};

/// Throws Error.
LoadedScene read_scene(InputFile file);

}  // namespace ticktape
