// Triangles from the files of modelling programs.
#pragma once

#include <filesystem>
#include <span>
#include <vector>

#include <ticktape/scene/scene.hpp>

#include "base/io/input_file.hpp"
#include "scene/transform.hpp"

namespace ticktape {

struct Mesh {
    std::vector<Triangle> triangles;
    std::vector<std::filesystem::path>
        other_files{};  ///< The files that the mesh's file refers to.
};

// Every function in this file throws Error on bad input.

/// Whether the file is a mesh, by its extension or else its content. No input is consumed.
bool holds_mesh(InputFile& file);

/// Reads a mesh in any format. The result has at least one triangle.
Mesh read_mesh(InputFile file);

Mesh read_obj(InputFile& file);
Mesh read_gltf(InputFile& file);

/// The folder that the paths in `file` start from.
std::filesystem::path folder_of_file(const InputFile& file);

void require_room_for_triangles(std::size_t count);

/// Appends `triangles` to `all`, each taken to its place.
void place_triangles(std::span<const Triangle> triangles, const Transform& transform,
                     std::vector<Triangle>& all);

}  // namespace ticktape
