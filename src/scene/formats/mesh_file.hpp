// Triangles from the files of modelling programs.
#pragma once

#include <filesystem>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <ticktape/scene/scene.hpp>

#include "base/io/input_file.hpp"
#include "scene/transform.hpp"

namespace ticktape {

struct Mesh {
    std::vector<Triangle> triangles;
    std::vector<std::filesystem::path> other_files{};  ///< Those that the mesh's file names.
};

/// The parts of a mesh that are not to be solid, by their names.
class LeftOut {
public:
    explicit LeftOut(std::vector<std::string> patterns = {}) : patterns_(std::move(patterns)) {}

    /// Whether the node, object, group or material of this name is left out.
    bool has(std::string_view name);

    /// Throws Error if a pattern has matched no name.
    void require_all_found() const;

private:
    std::vector<std::string> patterns_;
    std::set<std::string, std::less<>> names_;  ///< All that were asked about.
};

// Every function in this file throws Error on bad input.

/// Whether the file is a mesh, by its extension or else its content. No input is consumed.
bool holds_mesh(InputFile& file);

/// Reads a mesh in any format. The result has at least one triangle.
Mesh read_mesh(InputFile file, LeftOut& left_out);

Mesh read_obj(InputFile& file, LeftOut& left_out);
Mesh read_gltf(InputFile& file, LeftOut& left_out);

/// The folder that the paths in `file` start from.
std::filesystem::path folder_of_file(const InputFile& file);

void require_room_for_triangles(std::size_t count);

/// Appends `triangles` to `all`, each taken to its place.
void place_triangles(std::span<const Triangle> triangles, const Transform& transform,
                     std::vector<Triangle>& all);

}  // namespace ticktape
