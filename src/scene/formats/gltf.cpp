// glTF 2.0 and GLB: the triangles of the file's scene, each where its node puts it.

#include <algorithm>
#include <array>
#include <climits>
#include <map>
#include <numeric>
#include <optional>
#include <span>
#include <string>
#include <utility>

#include <fmt/format.h>

#include "scene/formats/gltf_accessors.hpp"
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
        throw damaged_gltf("a transform has too few numbers");
    }
    std::ranges::copy(numbers.subspan(index * width, width), otherwise.begin());
    return otherwise;
}

/// Translations, rotations and scales side by side. Any of the three may be empty.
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

/// Matrix `index` of some matrices of 4 by 4, each given column by column.
Transform matrix_at(std::span<const double> numbers, std::size_t index) {
    const auto column = [&](std::size_t number) {
        return Vec3d(element_or<4>(numbers, 4 * index + number, {}).data());
    };
    return numbers.empty() ? Transform{} : Transform{{column(0), column(1), column(2)}, column(3)};
}

Transform transform_of_node(const tinygltf::Node& node) {
    return node.matrix.empty() ? Poses{node.translation, node.rotation, node.scale}.at(0)
                               : matrix_at(node.matrix, 0);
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
    GltfReader(const GltfDocument& document, LeftOut& left_out)
        : document_(document),
          model_(document.model),
          left_out_(left_out),
          accessors_(document),
          places_(model_.nodes.size()) {}

    std::vector<Triangle> read() {
        for (const std::string& name : document_.material_names) {
            is_material_solid_.push_back(!left_out_.has(name));
        }
        for (const std::size_t index : place_nodes()) {
            const tinygltf::Node& node = model_.nodes[index];
            if (node.skin >= 0) {
                // Its joints put a skinned mesh in its place, and its own node has no say.
                place(triangles_of(node), {});
            } else {
                place_instances(node, *places_[index]);
            }
        }
        return std::move(triangles_);
    }

private:
    /// Fills in `places_`, and returns the nodes whose meshes are solid. A hidden node is solid
    /// too, as an invisible wall is in a game.
    std::vector<std::size_t> place_nodes() {
        struct Pending {
            int index;
            Transform parent{};
            bool is_left_out = false;
        };
        std::vector<Pending> pending;
        for (const int root : roots()) {
            pending.push_back({root});
        }
        std::vector<std::size_t> solid;
        while (!pending.empty()) {
            const Pending next = pending.back();
            pending.pop_back();
            const tinygltf::Node& node = gltf_item(model_.nodes, next.index, "node");
            const auto index = static_cast<std::size_t>(next.index);
            if (places_[index]) {
                throw damaged_gltf(fmt::format("node {} is in the scene twice", index));
            }
            places_[index] = next.parent.after(transform_of_node(node));
            const bool is_left_out = left_out_.has(node.name) || next.is_left_out;
            if (node.mesh >= 0 && !is_left_out) {
                solid.push_back(index);
            }
            for (const int child : node.children) {
                pending.push_back({child, *places_[index], is_left_out});
            }
        }
        return solid;
    }

    /// The root nodes of the default scene, or else of the first. In a file without scenes, every
    /// node that has no parent is a root.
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
        const auto [entry, is_new] = meshes_.try_emplace({node.mesh, node.weights});
        if (is_new) {
            entry->second = triangles_of(node);
        }
        const std::vector<Triangle>& mesh = entry->second;
        const auto instancing = node.extensions.find("EXT_mesh_gpu_instancing");
        if (instancing == node.extensions.end()) {
            place(mesh, transform);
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
            place(mesh, transform.after(poses.at(i)));
        }
    }

    void place(std::span<const Triangle> mesh, const Transform& transform) {
        if (triangles_.size() + mesh.size() > document_.most_triangles) {
            throw expands_too_far(document_.most_triangles);
        }
        place_triangles(mesh, transform, triangles_);
    }

    /// Points and lines are not solid.
    std::vector<Triangle> triangles_of(const tinygltf::Node& node) {
        const tinygltf::Mesh& mesh = gltf_item(model_.meshes, node.mesh, "mesh");
        std::vector<Triangle> triangles;
        for (const tinygltf::Primitive& primitive : mesh.primitives) {
            const auto material = static_cast<std::size_t>(primitive.material);
            const bool is_solid =
                material >= is_material_solid_.size() || is_material_solid_[material];
            if (is_solid && primitive.mode >= TINYGLTF_MODE_TRIANGLES &&
                primitive.attributes.contains("POSITION")) {
                std::vector<double> positions =
                    morphed(primitive, node.weights.empty() ? mesh.weights : node.weights);
                if (node.skin >= 0) {
                    positions = skinned(positions, primitive, joints_of(node.skin));
                }
                add_triangles(primitive, positions, triangles);
            }
        }
        return triangles;
    }

    /// An attribute that has to have `width` numbers for each of so many vertices.
    std::vector<double> read_attribute(const std::map<std::string, int>& attributes,
                                       const std::string& name, std::size_t width,
                                       std::size_t vertices) {
        std::vector<double> numbers;
        if (attributes.contains(name)) {
            numbers = accessors_.read(attributes.at(name), width);
        }
        if (numbers.size() != width * vertices) {
            throw damaged_gltf(fmt::format("a mesh does not have {} for each vertex", name));
        }
        return numbers;
    }

    /// The vertices, with the morph targets at their `weights`.
    std::vector<double> morphed(const tinygltf::Primitive& primitive,
                                std::span<const double> weights) {
        const int accessor = primitive.attributes.at("POSITION");
        if (gltf_item(model_.accessors, accessor, "accessor").bufferView < 0) {
            for (const auto& extension : primitive.extensions) {
                require_known_extension(extension.first);
            }
        }
        std::vector<double> positions = accessors_.read(accessor, 3);
        for (std::size_t i = 0; i < std::min(weights.size(), primitive.targets.size()); ++i) {
            if (weights[i] != 0 && primitive.targets[i].contains("POSITION")) {
                const std::vector<double> moves =
                    read_attribute(primitive.targets[i], "POSITION", 3, positions.size() / 3);
                for (std::size_t part = 0; part < positions.size(); ++part) {
                    positions[part] += weights[i] * moves[part];
                }
            }
        }
        return positions;
    }

    /// Where each joint of a skin takes a vertex.
    const std::vector<Transform>& joints_of(int index) {
        const auto [entry, is_new] = skins_.try_emplace(index);
        if (is_new) {
            const tinygltf::Skin& skin = gltf_item(model_.skins, index, "skin");
            const std::vector<double> unbindings =
                skin.inverseBindMatrices < 0 ? std::vector<double>()
                                             : accessors_.read(skin.inverseBindMatrices, 16);
            for (const int joint : skin.joints) {
                const std::optional<Transform>& place = gltf_item(places_, joint, "node");
                if (!place) {
                    throw damaged_gltf(fmt::format("the joint {} is not in the scene", joint));
                }
                entry->second.push_back(place->after(matrix_at(unbindings, entry->second.size())));
            }
        }
        return entry->second;
    }

    /// Each vertex is the weighted mean of where its joints take it.
    std::vector<double> skinned(std::span<const double> positions,
                                const tinygltf::Primitive& primitive,
                                const std::vector<Transform>& joints) {
        const std::size_t vertices = positions.size() / 3;
        std::vector<Vec3d> sums(vertices, Vec3d::Zero());
        std::vector<double> totals(vertices);
        for (int set = 0; primitive.attributes.contains(fmt::format("JOINTS_{}", set)); ++set) {
            const std::vector<double> numbers =
                read_attribute(primitive.attributes, fmt::format("JOINTS_{}", set), 4, vertices);
            const std::vector<double> weights =
                read_attribute(primitive.attributes, fmt::format("WEIGHTS_{}", set), 4, vertices);
            for (std::size_t i = 0; i < weights.size(); ++i) {
                if (weights[i] > 0) {
                    const bool is_joint = numbers[i] >= 0 && numbers[i] < INT_MAX;
                    const Transform& joint =
                        gltf_item(joints, is_joint ? static_cast<int>(numbers[i]) : -1, "joint");
                    sums[i / 4] += joint.point(Vec3d(&positions[i / 4 * 3])) * weights[i];
                    totals[i / 4] += weights[i];
                }
            }
        }
        std::vector<double> posed(positions.begin(), positions.end());
        for (std::size_t i = 0; i < vertices; ++i) {
            if (totals[i] > 0) {
                std::ranges::copy(Vec3d(sums[i] / totals[i]), &posed[3 * i]);
            }
        }
        return posed;
    }

    void add_triangles(const tinygltf::Primitive& primitive, std::span<const double> positions,
                       std::vector<Triangle>& triangles) {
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

    const GltfDocument& document_;
    const tinygltf::Model& model_;
    LeftOut& left_out_;
    GltfAccessors accessors_;
    std::vector<bool> is_material_solid_;
    std::vector<std::optional<Transform>> places_;  ///< Of each node that is in the scene.
    std::map<int, std::vector<Transform>> skins_;

    /// Each mesh around its own origin, by its index and the weights of its morph targets.
    std::map<std::pair<int, std::vector<double>>, std::vector<Triangle>> meshes_;
    std::vector<Triangle> triangles_;
};

}  // namespace

Mesh read_gltf(InputFile& file, LeftOut& left_out) {
    GltfDocument document = load_gltf(file);
    return {GltfReader(document, left_out).read(), std::move(document.buffer_files)};
}

}  // namespace ticktape
