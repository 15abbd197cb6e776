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

bool holds_mesh(InputFile& file) {
    return holds_other_mesh(file) || holds_gltf(file) || holds_obj(file);
}

Mesh read_mesh(InputFile file) {
    if (holds_other_mesh(file) || !holds_mesh(file)) {
        throw Error(file.whole(), "this is not an OBJ, glTF or GLB file",
                    "export it as one of those");
    }
    Mesh mesh =
        blame(file.whole(), [&] { return holds_gltf(file) ? read_gltf(file) : read_obj(file); });
    if (mesh.triangles.empty()) {
        throw Error(file.whole(), "the mesh has no triangles", "export it with its faces");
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
    for (Triangle triangle : triangles) {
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
