// glTF 2.0 and GLB: the triangles of the file's scene, each where its node puts it.

#include <algorithm>
#include <array>
#include <map>
#include <numeric>
#include <string>
#include <utility>

#include <fmt/format.h>

#include "scene/formats/gltf_accessors.hpp"
#include "scene/formats/gltf_document.hpp"
#include "scene/formats/mesh_file.hpp"

namespace ticktape {
namespace {

using math::Vec3d;

/// Element `index` of `numbers`, or `otherwise` if there are none at all.
template <std::size_t width>
std::array<double, width> element_or(std::span<const double> numbers, std::size_t index,
                                     std::array<double, width> otherwise) {
    if (numbers.empty()) {
        return otherwise;
    }
    if (numbers.size() < (index + 1) * width) {
        throw damaged_gltf("a node's transform has too few numbers");
    }
    std::ranges::copy(numbers.subspan(index * width, width), otherwise.begin());
    return otherwise;
}

/// Translations, rotations and scales side by side. Each may be left out.
struct Poses {
    std::vector<double> translations;
    std::vector<double> rotations;
    std::vector<double> scales;

    [[nodiscard]] std::size_t size() const {
        return std::max({translations.size() / 3, rotations.size() / 4, scales.size() / 3});
    }

    [[nodiscard]] Transform at(std::size_t index) const {
        return Transform::from_quaternion(element_or<4>(rotations, index, {0, 0, 0, 1}))
            .scaled_and_moved(Vec3d(element_or<3>(scales, index, {1, 1, 1}).data()),
                              Vec3d(element_or<3>(translations, index, {}).data()));
    }
};

Transform transform_of_node(const tinygltf::Node& node) {
    if (node.matrix.empty()) {
        return Poses{node.translation, node.rotation, node.scale}.at(0);
    }
    const auto column = [&](std::size_t index) {
        return Vec3d(element_or<4>(node.matrix, index, {}).data());
    };
    return {{column(0), column(1), column(2)}, column(3)};
}

/// The places in a primitive's list of indices that make up its triangle `number`.
std::array<std::size_t, 3> places_of_triangle(int mode, std::size_t number) {
    switch (mode) {
        case TINYGLTF_MODE_TRIANGLE_STRIP: return {number, number + 1, number + 2};
        case TINYGLTF_MODE_TRIANGLE_FAN: return {0, number + 1, number + 2};
        default: return {3 * number, 3 * number + 1, 3 * number + 2};
    }
}

class GltfReader {
public:
    explicit GltfReader(const tinygltf::Model& model) : model_(model), accessors_(model) {}

    std::vector<Triangle> read() {
        std::vector<std::pair<int, Transform>> pending;
        for (const int root : roots()) {
            pending.emplace_back(root, Transform{});
        }
        std::vector<bool> is_placed(model_.nodes.size());
        while (!pending.empty()) {
            const auto [index, parent] = pending.back();
            pending.pop_back();
            const tinygltf::Node& node = gltf_item(model_.nodes, index, "node");
            if (is_placed[static_cast<std::size_t>(index)]) {
                throw damaged_gltf(fmt::format("node {} is in the scene twice", index));
            }
            is_placed[static_cast<std::size_t>(index)] = true;
            const Transform transform = parent.after(transform_of_node(node));
            if (node.mesh >= 0) {
                place_instances(node, transform);
            }
            for (const int child : node.children) {
                pending.emplace_back(child, transform);
            }
        }
        return std::move(triangles_);
    }

private:
    /// Those of the file's own scene, or of its first. Without one, every node that has no parent.
    [[nodiscard]] std::vector<int> roots() const {
        if (!model_.scenes.empty()) {
            return gltf_item(model_.scenes, std::max(0, model_.defaultScene), "scene").nodes;
        }
        std::vector<int> all(model_.nodes.size());
        std::iota(all.begin(), all.end(), 0);
        for (const tinygltf::Node& node : model_.nodes) {
            for (const int child : node.children) {
                gltf_item(all, child, "node");
                all[static_cast<std::size_t>(child)] = -1;
            }
        }
        std::erase(all, -1);
        return all;
    }

    void place_instances(const tinygltf::Node& node, const Transform& transform) {
        const std::vector<Triangle>& mesh = triangles_of_mesh(node.mesh);
        const auto instancing = node.extensions.find("EXT_mesh_gpu_instancing");
        if (instancing == node.extensions.end()) {
            place_triangles(mesh, transform, triangles_);
            return;
        }
        const auto attribute = [&](const std::string& name, std::size_t width) {
            const tinygltf::Value& extension = instancing->second;
            if (!extension.Has("attributes") || !extension.Get("attributes").Has(name)) {
                return std::vector<double>();
            }
            const tinygltf::Value& accessor = extension.Get("attributes").Get(name);
            return accessors_.read(accessor.IsInt() ? accessor.GetNumberAsInt() : -1, width);
        };
        const Poses poses{attribute("TRANSLATION", 3), attribute("ROTATION", 4),
                          attribute("SCALE", 3)};
        for (std::size_t i = 0; i < std::max<std::size_t>(1, poses.size()); ++i) {
            place_triangles(mesh, transform.after(poses.at(i)), triangles_);
        }
    }

    const std::vector<Triangle>& triangles_of_mesh(int index) {
        const auto [entry, is_new] = meshes_.try_emplace(index);
        if (is_new) {
            for (const auto& primitive : gltf_item(model_.meshes, index, "mesh").primitives) {
                add_primitive(primitive, entry->second);
            }
        }
        return entry->second;
    }

    /// Points and lines are not solid.
    void add_primitive(const tinygltf::Primitive& primitive, std::vector<Triangle>& triangles) {
        const auto attribute = primitive.attributes.find("POSITION");
        if (primitive.mode < TINYGLTF_MODE_TRIANGLES || attribute == primitive.attributes.end()) {
            return;
        }
        if (gltf_item(model_.accessors, attribute->second, "accessor").bufferView < 0) {
            for (const auto& extension : primitive.extensions) {
                require_known_extension(extension.first);
            }
        }
        const std::vector<double> positions = accessors_.read(attribute->second, 3);
        const std::size_t vertices = positions.size() / 3;
        std::vector<double> indices(primitive.indices < 0 ? vertices : 0);
        std::iota(indices.begin(), indices.end(), 0.0);
        if (primitive.indices >= 0) {
            indices = accessors_.read(primitive.indices, 1);
        }
        const auto corner = [&](std::size_t place) -> math::Vec3 {
            const double index = indices[place];
            const bool is_in_range = index >= 0 && index < static_cast<double>(vertices);
            if (!is_in_range) {
                throw damaged_gltf(
                    fmt::format("a triangle names vertex {} of {}", index, vertices));
            }
            return Vec3d(&positions[3 * static_cast<std::size_t>(index)]).cast<float>();
        };
        for (std::size_t number = 0;; ++number) {
            const auto [a, b, c] = places_of_triangle(primitive.mode, number);
            if (c >= indices.size()) {
                return;
            }
            require_room_for_triangles(triangles.size() + 1);
            triangles.push_back({{corner(a), corner(b), corner(c)}});
        }
    }

    const tinygltf::Model& model_;
    GltfAccessors accessors_;
    std::map<int, std::vector<Triangle>> meshes_;  ///< Each around its own origin.
    std::vector<Triangle> triangles_;
};

}  // namespace

Mesh read_gltf(InputFile& file) {
    GltfDocument document = load_gltf(file);
    return {GltfReader(document.model).read(), std::move(document.buffer_files)};
}

}  // namespace ticktape
