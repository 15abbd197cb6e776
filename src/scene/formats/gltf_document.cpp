#include "scene/formats/gltf_document.hpp"

#include <algorithm>
#include <array>
#include <climits>
#include <cmath>
#include <cstdint>
#include <deque>
#include <string>
#include <utility>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "base/io/stream.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"
#include "scene/formats/mesh_file.hpp"

namespace ticktape {
namespace {

/// What the library is told that the buffer inside a GLB file is called.
constexpr std::string_view own_buffer_name = ":glb";

struct GltfChunks {
    std::string_view json;
    std::string_view buffer{};  ///< Only a GLB file has a buffer of its own.
};

/// Takes a GLB file's next chunk off `rest`. A chunk starts with its length and its type.
std::string_view take_chunk(std::string_view& rest) {
    constexpr std::size_t header_bytes = 8;
    const std::size_t length = read_little_endian(rest.substr(0, sizeof(std::uint32_t)));
    if (rest.size() < header_bytes || length > rest.size() - header_bytes) {
        throw damaged_gltf("it is cut short");
    }
    const std::string_view chunk = rest.substr(header_bytes, length);
    rest.remove_prefix(header_bytes + length);
    return chunk;
}

/// Splits a file into its chunks. The library's own check of a GLB file's lengths misses the last
/// few bytes.
GltfChunks chunks_of(std::string_view bytes) {
    constexpr std::size_t header_bytes = 12;
    if (!bytes.starts_with("glTF")) {
        return {bytes};
    }
    bytes.remove_prefix(std::min(header_bytes, bytes.size()));
    const std::string_view json = take_chunk(bytes);
    return {json, bytes.empty() ? bytes : take_chunk(bytes)};
}

Error damage_in_words(std::string_view message) {
    constexpr std::size_t longest = 200;
    return damaged_gltf(
        without_controls(trim(message.substr(0, std::min(message.find('\n'), longest)))));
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

/// The library takes an index that is written as 1.0, or as anything else but 1, for no index.
void settle_indexes(nlohmann::json& json, std::string_view key, bool is_extension) {
    constexpr auto keys = std::to_array<std::string_view>(
        {"POSITION", "bufferView", "byteOffset", "byteStride", "children", "indices",
         "inverseBindMatrices", "joints", "mesh", "mode", "nodes", "scene", "skin"});
    if (json.is_object()) {
        json.erase("extras");
        for (const auto& member : json.items()) {
            settle_indexes(member.value(), member.key(), is_extension || key == "extensions");
        }
    } else if (json.is_array()) {
        for (nlohmann::json& element : json) {
            settle_indexes(element, key, is_extension);
        }
    } else if (const double number = json.is_number() ? json.get<double>() : 0.5;
               !std::signbit(number) && number <= INT_MAX && number == std::floor(number)) {
        json = static_cast<unsigned>(number);
    } else if (const bool means_none = json.is_null() || number == -1;
               !means_none && !is_extension && std::ranges::count(keys, key) > 0) {
        throw damaged_gltf(fmt::format("its {} is {}", quote(key), quote(json.dump())));
    }
}

/// An unknown extension matters if the geometry mentions it, or if it is about how data is stored.
void require_readable(const nlohmann::json& whole, std::string_view geometry) {
    for (const nlohmann::json& required :
         whole.value("extensionsRequired", nlohmann::json::array())) {
        const auto name = required.get<std::string>();
        const bool is_mentioned =
            geometry.find(required.dump()) != std::string_view::npos ||
            (whole.contains("extensions") && whole["extensions"].contains(name));
        if (is_mentioned || matches_glob("*mesh*", name) || matches_glob("*accessor*", name)) {
            require_known_extension(name);
        }
    }
}

/// The library reads a URI as a web form, in which a plus is a blank. It also wants a buffer to be
/// exactly as long as it is said to be, though the format allows padding. So this notes the length
/// of each buffer that is read from a file, to cut it to.
std::deque<std::size_t> settle_buffers(nlohmann::json& buffers, std::string_view own_buffer) {
    if (!own_buffer.empty() && !buffers.at(0).contains("uri")) {
        buffers[0] = {{"uri", own_buffer_name}, {"byteLength", own_buffer.size()}};
    }
    std::deque<std::size_t> lengths;
    for (nlohmann::json& buffer : buffers) {
        const std::string uri = buffer.value("uri", "");
        if (tinygltf::IsDataURI(uri)) {
            const std::size_t digits = uri.find_last_not_of('=') - uri.find(',');
            buffer["byteLength"] = digits * 3 / 4;
        } else {
            std::string escaped;
            for (const char c : uri) {
                escaped += c == '+' ? "%2B" : std::string(1, c);
            }
            buffer["uri"] = escaped;
            lengths.push_back(buffer.value("byteLength", std::size_t{0}));
        }
    }
    return lengths;
}

struct Geometry {
    std::string json;
    std::deque<std::size_t> file_lengths;
    std::vector<std::string> material_names;
};

/// Keeps only the JSON that the triangles depend on, so that no fault in a material or an image can
/// matter.
Geometry geometry_of(const GltfChunks& chunks) {
    require_shallow_json(chunks.json);
    try {
        nlohmann::json whole = nlohmann::json::parse(chunks.json);
        nlohmann::json kept;
        for (const char* key : {"accessors", "asset", "bufferViews", "buffers", "meshes", "nodes",
                                "scene", "scenes", "skins"}) {
            if (whole.contains(key)) {
                kept[key] = std::move(whole[key]);
            }
        }
        settle_indexes(kept, "", false);
        Geometry geometry;
        if (kept.contains("buffers")) {
            geometry.file_lengths = settle_buffers(kept["buffers"], chunks.buffer);
        }
        geometry.json = kept.dump();
        require_readable(whole, geometry.json);
        for (const nlohmann::json& material : whole["materials"]) {
            const bool has_name = material.contains("name") && material["name"].is_string();
            geometry.material_names.push_back(has_name ? material["name"].get<std::string>() : "");
        }
        return geometry;
    } catch (const nlohmann::json::exception& error) {
        throw damage_in_words(json_fault(error.what()));
    }
}

std::size_t expansion_of(std::uintmax_t stored_bytes) {
    return limits::gltf_expansion +
           limits::gltf_expansion_per_byte *
               std::min<std::uintmax_t>(stored_bytes, limits::whole_file_bytes / 2);
}

/// The files that buffers are in.
struct BufferFiles {
    std::filesystem::path folder;
    std::string_view own_buffer;
    std::deque<std::size_t> lengths;  ///< Of the buffers that are still to be read.
    std::vector<std::filesystem::path> paths{};
    std::size_t bytes = 0;

    /// Reads the bytes as they are, since a buffer may start like a gzip stream or a byte order
    /// mark.
    std::vector<unsigned char> read(const std::string& name) {
        const std::size_t length = lengths.at(0);
        lengths.pop_front();
        if (name == own_buffer_name) {
            const std::string_view once = std::exchange(own_buffer, {});
            return {once.begin(), once.end()};
        }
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
        content.text.resize(std::min(content.text.size(), length));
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
                                     "*_audio*",
                                     "KHR_node_*ability",
                                     "KHR_node_visibility",
                                     "KHR_animation_*",
                                     "KHR_interactivity",
                                     "KHR_xmp*",
                                     "GODOT_single_root",
                                     "KHR_techniques_*"};
    if (std::ranges::none_of(harmless,
                             [&](const char* glob) { return matches_glob(glob, name); })) {
        throw Error(fmt::format("it needs the extension {}, which cannot be read", quote(name)),
                    "export it without compression and without that extension");
    }
}

GltfDocument load_gltf(InputFile& file) {
    const GltfChunks chunks = chunks_of(file.peek_all());
    const std::optional<std::filesystem::path> path = file.regular_path();
    const std::uintmax_t stored = path ? file_size(*path) : file.peek_all().size();
    if (chunks.json.size() > expansion_of(stored)) {
        throw Error("its JSON is past the limit for a compressed file of this size", "unpack it");
    }
    auto [json, file_lengths, material_names] = geometry_of(chunks);
    BufferFiles files{folder_of_file(file), chunks.buffer, std::move(file_lengths)};
    tinygltf::TinyGLTF loader;
    loader.SetFsCallbacks(callbacks_for(files));
    GltfDocument document;
    std::string fault;
    std::string warnings;
    if (!loader.LoadASCIIFromString(&document.model, &fault, &warnings, json.data(),
                                    static_cast<unsigned>(json.size()), "")) {
        throw damage_in_words(fault);
    }
    if (!document.model.asset.version.starts_with('2')) {
        throw Error("it is glTF " + printable(document.model.asset.version), "export it as 2.0");
    }
    document.material_names = std::move(material_names);
    document.buffer_files = std::move(files.paths);
    document.most_triangles = expansion_of(stored + files.bytes);
    return document;
}

}  // namespace ticktape
