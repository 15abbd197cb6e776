// The numbers in a glTF file's buffers.
#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "base/limits.hpp"
#include "scene/formats/gltf_document.hpp"

namespace ticktape {

/// The error for a small file that names its numbers again and again.
Error expands_too_far(std::size_t most_triangles);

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

}  // namespace ticktape
