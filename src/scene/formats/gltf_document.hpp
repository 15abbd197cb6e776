// A glTF or GLB file with its buffers.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "base/io/input_file.hpp"

// tinygltf without images or files, under a name that cannot clash with a game's own copy.
#define tinygltf ticktape_tinygltf  // NOLINT(readability-identifier-naming)
#define TINYGLTF_NO_EXTERNAL_IMAGE
#define TINYGLTF_NO_FS
#define TINYGLTF_NO_INCLUDE_JSON
#define TINYGLTF_NO_STB_IMAGE
#define TINYGLTF_NO_STB_IMAGE_WRITE
#include <tiny_gltf.h>

namespace ticktape {

/// The error for a file that breaks the format's rules.
Error damaged_gltf(std::string_view cause);

/// Returns `items[index]`, or throws Error if there is no such item. `what` names the kind of item.
template <class Item>
const Item& gltf_item(const std::vector<Item>& items, int index, std::string_view what) {
    if (index < 0 || static_cast<std::size_t>(index) >= items.size()) {
        throw damaged_gltf("there is no " + std::string(what) + ' ' + std::to_string(index));
    }
    return items[static_cast<std::size_t>(index)];
}

/// Throws Error if the extension changes what a mesh is, and is not one that is read.
void require_known_extension(std::string_view name);

struct GltfDocument {
    tinygltf::Model model;
    std::vector<std::string> material_names;
    std::vector<std::filesystem::path> buffer_files;
    std::size_t most_triangles = 0;  ///< What a file of this size may expand to.
};

/// Reads a file and its buffers, but no images. Throws Error if either is missing or damaged.
GltfDocument load_gltf(InputFile& file);

}  // namespace ticktape
