#include "scene/formats/mesh_file.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <string>
#include <string_view>

#include <fmt/format.h>

#include "base/error.hpp"
#include "base/io/output_file.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"

namespace ticktape {
namespace {

bool is_named(const InputFile& file, std::initializer_list<std::string_view> extensions) {
    return std::ranges::count(extensions, format_extension(file.whole().source)) > 0;
}

bool holds_gltf(InputFile& file) {
    constexpr std::size_t enough = 256;
    const std::string_view head = trim(file.peek(enough));
    return head.starts_with("glTF") || head.starts_with('{') || is_named(file, {".gltf", ".glb"});
}

bool holds_obj(InputFile& file) {
    const auto is_vertex = [](std::string_view line) {
        return equal_ignoring_case(take_word(line), "v");
    };
    return is_named(file, {".obj"}) || std::ranges::any_of(file.peek_lines(), is_vertex);
}

bool holds_other_mesh(const InputFile& file) {
    return is_named(file, {".3ds", ".blend", ".dae", ".fbx", ".ply", ".stl", ".usd", ".usdz"});
}

}  // namespace

bool LeftOut::has(std::string_view name) {
    if (patterns_.empty() || name.empty()) {
        return false;
    }
    names_.emplace(name);
    return std::ranges::any_of(
        patterns_, [&](const std::string& pattern) { return matches_glob(pattern, name); });
}

void LeftOut::require_all_found() const {
    const std::vector<std::string_view> names(names_.begin(), names_.end());
    for (const std::string& pattern : patterns_) {
        if (std::ranges::none_of(
                names, [&](std::string_view name) { return matches_glob(pattern, name); })) {
            constexpr std::size_t most_listed = 40;
            const bool can_list = !names.empty() && names.size() <= most_listed;
            throw Error(fmt::format("the mesh has no node or material named {}", quote(pattern)),
                        without_controls(suggest(pattern, names,
                                                 can_list ? "" : "use a name that was exported")));
        }
    }
}

bool holds_mesh(InputFile& file) {
    return holds_other_mesh(file) || holds_gltf(file) || holds_obj(file);
}

Mesh read_mesh(InputFile file, LeftOut& left_out) {
    if (holds_other_mesh(file) || !holds_mesh(file)) {
        throw Error(file.whole(), "this is not an OBJ, glTF or GLB file",
                    "export it as one of those");
    }
    Mesh mesh = blame(file.whole(), [&] {
        return holds_gltf(file) ? read_gltf(file, left_out) : read_obj(file, left_out);
    });
    if (mesh.triangles.empty()) {
        throw Error(file.whole(), "the mesh has no triangles",
                    "export it with its faces, and do not leave them all out");
    }
    return mesh;
}

std::filesystem::path folder_of_file(const InputFile& file) {
    return file.regular_path().value_or("").parent_path();
}

void require_room_for_triangles(std::size_t count) {
    if (count > limits::scene_triangles) {
        throw Error(fmt::format("the scene has more than {} triangles", limits::scene_triangles),
                    "use the level's collision mesh, or a part of it");
    }
}

void place_triangles(std::span<const Triangle> triangles, const Transform& transform,
                     std::vector<Triangle>& all) {
    require_room_for_triangles(all.size() + triangles.size());
    const auto& [x, y, z] = transform.axes;
    const bool mirrors = math::dot(math::cross(x, y), z) < 0;
    for (Triangle triangle : triangles) {
        if (mirrors) {
            std::ranges::reverse(triangle.corners);  // Its front stays its front.
        }
        for (math::Vec3& corner : triangle.corners) {
            const math::Vec3d placed = transform.point(corner.cast<double>());
            if (!(placed.array().abs() <= double{std::numeric_limits<float>::max()}).all()) {
                throw Error("a corner of a triangle is not a finite number",
                            "check the mesh's vertices, and its position and scale");
            }
            corner = placed.cast<float>();
        }
        all.push_back(triangle);
    }
}

}  // namespace ticktape
