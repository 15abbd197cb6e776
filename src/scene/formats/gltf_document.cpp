#include "scene/formats/gltf_document.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <string>
#include <utility>

#include <fmt/format.h>

#include "base/limits.hpp"
#include "base/text.hpp"
#include "scene/formats/mesh_file.hpp"

namespace ticktape {
namespace {

bool is_binary_gltf(std::string_view bytes) {
    return bytes.starts_with("glTF");
}

/// The first chunk of a GLB file, or all of a glTF file.
std::string_view json_of_gltf(std::string_view bytes) {
    constexpr std::size_t length_at = 12;
    constexpr std::size_t json_at = 20;
    if (!is_binary_gltf(bytes) || bytes.size() < json_at) {
        return bytes;
    }
    std::size_t length = 0;
    for (std::size_t i = 0; i < sizeof(std::uint32_t); ++i) {
        length |= std::size_t{static_cast<std::uint8_t>(bytes[length_at + i])} << (8 * i);
    }
    return bytes.substr(json_at, length);
}

/// The library recurses into `extras`, as deep as they go.
void require_shallow_json(std::string_view json) {
    std::int64_t depth = 0;
    bool is_in_string = false;
    for (std::size_t i = 0; i < json.size(); ++i) {
        const char c = json[i];
        if (c == '\\') {
            ++i;
        } else if (c == '"') {
            is_in_string = !is_in_string;
        } else if (!is_in_string && (c == ']' || c == '}')) {
            --depth;
        } else if (!is_in_string && (c == '[' || c == '{')) {
            ++depth;
        }
        if (std::cmp_greater(depth, limits::gltf_depth)) {
            throw damaged_gltf(fmt::format("its JSON is more than {} deep", limits::gltf_depth));
        }
    }
}

/// The files that buffers are in.
struct BufferFiles {
    std::filesystem::path folder;
    std::vector<std::filesystem::path> paths{};
    std::size_t bytes = 0;

    /// As they are: a buffer may start like a gzip stream or a byte order mark.
    std::vector<unsigned char> read(const std::string& name) {
        const std::filesystem::path& path = paths.emplace_back(folder / name);
        std::error_code failure;
        const std::uintmax_t size = std::filesystem::file_size(path, failure);
        if (failure) {
            throw Error(fmt::format("cannot read its buffer {}: {}", quote(path.string()),
                                    failure.message()),
                        "put that file beside it, or export one .glb");
        }
        bytes += size;
        if (bytes > limits::whole_file_bytes) {
            throw Error(fmt::format("its buffers are past the limit of {} MiB",
                                    limits::whole_file_bytes / limits::mebibyte),
                        "export the level's collision mesh alone");
        }
        StringSink content;
        copy_stream(*file_source(path), content);
        return {content.text.begin(), content.text.end()};
    }
};

/// Every file is said to exist, so that the library does not go on to look in other folders.
tinygltf::FsCallbacks callbacks_for(BufferFiles& files) {
    tinygltf::FsCallbacks callbacks{};
    callbacks.user_data = &files;
    callbacks.FileExists = [](const std::string&, void*) { return true; };
    callbacks.ExpandFilePath = [](const std::string& name, void*) { return name; };
    callbacks.ReadWholeFile = [](std::vector<unsigned char>* content, std::string*,
                                 const std::string& name, void* self) {
        *content = static_cast<BufferFiles*>(self)->read(name);
        return true;
    };
    return callbacks;
}

}  // namespace

Error damaged_gltf(std::string_view cause) {
    return {fmt::format("the glTF is damaged: {}", cause), "export it again, as glTF 2.0"};
}

void require_known_extension(std::string_view name) {
    constexpr std::array harmless = {"KHR_mesh_quantization",
                                     "EXT_mesh_gpu_instancing",
                                     "*_materials_*",
                                     "*_texture_*",
                                     "*_lights_*",
                                     "KHR_techniques_*"};
    if (std::ranges::none_of(harmless,
                             [&](const char* glob) { return matches_glob(glob, name); })) {
        throw Error(fmt::format("it needs the extension {}, which cannot be read", quote(name)),
                    "export it without compression and without that extension");
    }
}

GltfDocument load_gltf(InputFile& file) {
    const std::string_view bytes = file.peek_all();
    require_shallow_json(json_of_gltf(bytes));

    BufferFiles files{folder_of_file(file)};
    tinygltf::TinyGLTF loader;
    loader.SetFsCallbacks(callbacks_for(files));
    loader.SetImageLoader([](tinygltf::Image*, int, std::string*, std::string*, int, int,
                             const unsigned char*, int, void*) { return true; },
                          nullptr);
    GltfDocument document;
    std::string fault;
    std::string warnings;
    const auto size = static_cast<unsigned>(bytes.size());
    const bool is_loaded = is_binary_gltf(bytes)
                               ? loader.LoadBinaryFromMemory(
                                     &document.model, &fault, &warnings,
                                     reinterpret_cast<const unsigned char*>(bytes.data()), size)
                               : loader.LoadASCIIFromString(&document.model, &fault, &warnings,
                                                            bytes.data(), size, "");

    // A compressed mesh may be why it failed.
    std::ranges::for_each(document.model.extensionsRequired, require_known_extension);
    if (!is_loaded) {
        constexpr std::size_t longest = 200;
        throw damaged_gltf(
            without_controls(trim(fault.substr(0, std::min(fault.find('\n'), longest)))));
    }
    if (!document.model.asset.version.starts_with('2')) {
        throw Error("it is glTF " + printable(document.model.asset.version), "export it as 2.0");
    }
    document.buffer_files = std::move(files.paths);
    return document;
}

}  // namespace ticktape
