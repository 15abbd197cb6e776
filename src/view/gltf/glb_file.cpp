#include "view/gltf/glb_file.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <limits>
#include <vector>

#include <ticktape/error.hpp>

#include "base/io/stream.hpp"

namespace ticktape {

GlbFile::GlbFile() : json_{{"asset", {{"version", "2.0"}, {"generator", "ticktape"}}}} {}

std::size_t GlbFile::add(const char* list, Json item) {
    json_[list].push_back(std::move(item));
    return json_[list].size() - 1;
}

std::size_t GlbFile::add_numbers(std::span<const float> numbers, std::size_t width,
                                 bool are_vertices) {
    constexpr int float_type = 5126;
    constexpr int vertex_target = 34962;
    constexpr std::array types = {"SCALAR", "VEC2", "VEC3", "VEC4"};
    Json view{{"buffer", 0}, {"byteOffset", buffer_.size()}, {"byteLength", numbers.size_bytes()}};
    if (are_vertices) {
        view["target"] = vertex_target;
    }
    std::vector<float> least(numbers.begin(), numbers.begin() + static_cast<std::ptrdiff_t>(width));
    std::vector<float> most = least;
    for (std::size_t i = 0; i < numbers.size(); ++i) {
        append_little_endian(buffer_, std::bit_cast<std::uint32_t>(numbers[i]));
        least[i % width] = std::min(least[i % width], numbers[i]);
        most[i % width] = std::max(most[i % width], numbers[i]);
    }
    return add("accessors", {{"bufferView", add("bufferViews", std::move(view))},
                             {"componentType", float_type},
                             {"count", numbers.size() / width},
                             {"type", types[width - 1]},
                             {"min", least},
                             {"max", most}});
}

std::string GlbFile::bytes() {
    constexpr std::size_t header_bytes = 28;  // The file's and both chunks'.
    constexpr std::uint32_t version = 2;
    json_["buffers"] = Json::array({{{"byteLength", buffer_.size()}}});
    std::string text = json_.dump(-1, ' ', false, Json::error_handler_t::replace);
    text.append((4 - text.size() % 4) % 4, ' ');
    const std::uint64_t size = header_bytes + text.size() + buffer_.size();
    if (size > std::numeric_limits<std::uint32_t>::max()) {
        throw Error("a GLB file cannot be over 4 GiB", "use a smaller scene");
    }
    std::string file = "glTF";
    append_little_endian(file, version);
    append_little_endian(file, static_cast<std::uint32_t>(size));
    append_little_endian(file, static_cast<std::uint32_t>(text.size()));
    file += "JSON" + text;
    append_little_endian(file, static_cast<std::uint32_t>(buffer_.size()));
    file.append("BIN\0", 4);
    return file + buffer_;
}

}  // namespace ticktape
