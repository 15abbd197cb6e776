// JSON as ticktape writes it.

#pragma once

#include <string>

#include <nlohmann/json.hpp>

namespace ticktape {

using Json = nlohmann::ordered_json;

/// The JSON as indented text with a line end. Bytes that are not UTF-8, which file names and cells
/// may have, become U+FFFD.
inline std::string json_text(const Json& json) {
    return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace ticktape
