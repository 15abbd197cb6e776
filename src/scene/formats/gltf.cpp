// glTF 2.0 and GLB: the triangles of the file's scene, each where its node puts it.

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <map>
#include <numeric>
#include <span>
#include <string>
#include <utility>

#include <fmt/format.h>

#include "base/io/stream.hpp"
#include "base/limits.hpp"
#include "scene/formats/gltf_document.hpp"
#include "scene/formats/mesh_file.hpp"

namespace ticktape {
namespace {

using math::Vec3d;

struct ComponentType {
    int code;
    std::size_t bytes;
    bool is_signed;
};

constexpr auto component_types = std::to_array<ComponentType>({
    {TINYGLTF_COMPONENT_TYPE_BYTE, 1, true},
    {TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE, 1, false},
    {TINYGLTF_COMPONENT_TYPE_SHORT, 2, true},
    {TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT, 2, false},
    {TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT, 4, false},
    {TINYGLTF_COMPONENT_TYPE_FLOAT, 4, true},
});

/// Buffers are little-endian.
double read_component(const unsigned char* bytes, const ComponentType& type, bool is_normalized) {
    const auto bits = static_cast<std::uint32_t>(read_little_endian(std::span(bytes, type.bytes)));
    if (type.code == TINYGLTF_COMPONENT_TYPE_FLOAT) {
        return std::bit_cast<float>(bits);
    }
    const auto values = static_cast<double>(std::uint64_t{1} << (8 * type.bytes));
    const double most = (type.is_signed ? values / 2 : values) - 1;
    const double whole = bits > most ? bits - values : bits;
    return is_normalized ? std::max(whole / most, -1.0) : whole;
}

Error expands_too_far(std::size_t most_triangles) {
    return {fmt::format("it expands past the limit of {} triangles for a glTF of its size",
                        most_triangles),
            "use the level's collision mesh, or place its parts with `mesh` lines in a scene"};
}

/// Reads the numbers in the file's buffers.
class GltfAccessors {
public:
    /// `document` must outlive the reader.
    explicit GltfAccessors(const GltfDocument& document)
        : model_(document.model),
          most_triangles_(std::min(document.most_triangles, limits::scene_triangles)) {}

    /// The elements of an accessor, `width` numbers each. Throws Error.
    std::vector<double> read(int index, std::size_t width);

private:
    /// Where in a buffer view some elements are, and what they are like.
    struct Layout {
        int view;
        std::size_t offset;  ///< Bytes.
        std::size_t count;
        std::size_t width;
        int component_type;
        bool is_normalized;
    };

    [[nodiscard]] std::vector<double> read_view(const Layout& layout) const;
    void apply_sparse(const tinygltf::Accessor& accessor, Layout layout,
                      std::vector<double>& numbers) const;

    const tinygltf::Model& model_;
    std::size_t most_triangles_;
    std::size_t elements_read_ = 0;  ///< A small file can name one accessor very often.
};

std::vector<double> GltfAccessors::read(int index, std::size_t width) {
    const tinygltf::Accessor& accessor = gltf_item(model_.accessors, index, "accessor");
    const int components =
        tinygltf::GetNumComponentsInType(static_cast<std::uint32_t>(accessor.type));
    if (std::cmp_not_equal(components, width)) {
        throw damaged_gltf(fmt::format("accessor {} does not have {} components", index, width));
    }
    // A triangle has at most three vertices and three indices.
    if (accessor.count > std::min(3 * most_triangles_, 6 * most_triangles_ - elements_read_)) {
        throw expands_too_far(most_triangles_);
    }
    elements_read_ += accessor.count;
    if (accessor.bufferView < 0 && !accessor.sparse.isSparse) {
        throw Error(fmt::format("accessor {} has no data", index), "export it without compression");
    }
    const Layout layout{accessor.bufferView,    accessor.byteOffset, accessor.count, width,
                        accessor.componentType, accessor.normalized};
    std::vector<double> numbers =
        accessor.bufferView < 0 ? std::vector<double>(accessor.count * width) : read_view(layout);
    if (accessor.sparse.isSparse) {
        apply_sparse(accessor, layout, numbers);
    }
    return numbers;
}

std::vector<double> GltfAccessors::read_view(const Layout& layout) const {
    const tinygltf::BufferView& view = gltf_item(model_.bufferViews, layout.view, "buffer view");
    const std::vector<unsigned char>& buffer =
        gltf_item(model_.buffers, view.buffer, "buffer").data;
    const auto type =
        std::ranges::find(component_types, layout.component_type, &ComponentType::code);
    if (type == component_types.end()) {
        throw damaged_gltf(fmt::format("{} is no component type", layout.component_type));
    }
    const std::size_t size = layout.width * type->bytes;
    const std::size_t stride = view.byteStride != 0 ? view.byteStride : size;
    const std::size_t needed = layout.count == 0 ? 0 : (layout.count - 1) * stride + size;
    const bool view_fits =
        view.byteOffset <= buffer.size() && view.byteLength <= buffer.size() - view.byteOffset;
    if (!view_fits || layout.offset > view.byteLength || needed > view.byteLength - layout.offset) {
        throw damaged_gltf(fmt::format("buffer view {} is too short for its data", layout.view));
    }
    const unsigned char* const first = buffer.data() + view.byteOffset + layout.offset;
    std::vector<double> numbers;
    numbers.reserve(layout.count * layout.width);
    for (std::size_t element = 0; element < layout.count; ++element) {
        for (std::size_t offset = 0; offset < size; offset += type->bytes) {
            numbers.push_back(
                read_component(first + element * stride + offset, *type, layout.is_normalized));
        }
    }
    return numbers;
}

/// A sparse accessor lists the elements that replace those of its view.
void GltfAccessors::apply_sparse(const tinygltf::Accessor& accessor, Layout layout,
                                 std::vector<double>& numbers) const {
    const auto& sparse = accessor.sparse;
    layout.count = static_cast<std::size_t>(sparse.count);
    if (layout.count > accessor.count) {
        throw damaged_gltf("a sparse accessor replaces more elements than it has");
    }
    layout.view = sparse.values.bufferView;
    layout.offset = static_cast<std::size_t>(sparse.values.byteOffset);
    const std::vector<double> values = read_view(layout);
    const std::vector<double> places =
        read_view({sparse.indices.bufferView, static_cast<std::size_t>(sparse.indices.byteOffset),
                   layout.count, 1, sparse.indices.componentType, false});
    for (std::size_t i = 0; i < places.size(); ++i) {
        const bool is_in_range = places[i] >= 0 && places[i] < static_cast<double>(accessor.count);
        if (!is_in_range) {
            throw damaged_gltf("a sparse accessor replaces an element that it does not have");
        }
        std::copy_n(&values[i * layout.width], layout.width,
                    &numbers[static_cast<std::size_t>(places[i]) * layout.width]);
    }
}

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
    explicit GltfReader(const GltfDocument& document)
        : model_(document.model), most_triangles_(document.most_triangles), accessors_(document) {}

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
        const std::vector<Triangle>& mesh = triangles_of_mesh(node.mesh);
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
        if (triangles_.size() + mesh.size() > most_triangles_) {
            throw expands_too_far(most_triangles_);
        }
        place_triangles(mesh, transform, triangles_);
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
    std::size_t most_triangles_;
    GltfAccessors accessors_;
    std::map<int, std::vector<Triangle>> meshes_;  ///< Each mesh around its own origin.
    std::vector<Triangle> triangles_;
};

}  // namespace

Mesh read_gltf(InputFile& file) {
    GltfDocument document = load_gltf(file);
    return {GltfReader(document).read(), std::move(document.buffer_files)};
}

}  // namespace ticktape
