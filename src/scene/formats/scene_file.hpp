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
    std::vector<std::filesystem::path> other_files;  ///< The meshes and buffers that were read too.
};

/// Reads a list of shapes or a mesh. Throws Error if the file is neither, or is malformed.
LoadedScene read_scene(InputFile file);

/// Whether the file is a scene or a mesh. This only peeks. Throws Error.
bool holds_scene(InputFile& file);

}  // namespace ticktape
