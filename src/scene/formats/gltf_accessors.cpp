#include "scene/formats/gltf_accessors.hpp"

#include <array>
#include <bit>
#include <cstdint>
#include <span>
#include <utility>

#include <fmt/format.h>

#include "base/io/stream.hpp"

namespace ticktape {
namespace {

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

}  // namespace

Error expands_too_far(std::size_t most_triangles) {
    return {fmt::format("it expands past the limit of {} triangles for a glTF of its size",
                        most_triangles),
            "use the level's collision mesh, or place its parts with `mesh` lines in a scene"};
}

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

}  // namespace ticktape
