// JSON as ticktape writes it.

#pragma once

#include <string>

#include <nlohmann/json.hpp>

namespace ticktape {

using Json = nlohmann::ordered_json;

/// Indented, with a line end. File names and cells need not be valid UTF-8, but JSON must be.
inline std::string json_text(const Json& json) {
    return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace ticktape
