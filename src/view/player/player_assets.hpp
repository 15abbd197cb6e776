// The player's own files. cmake/TicktapeEmbed.cmake builds them in.
#pragma once

#include <string_view>

namespace ticktape::player_assets {

extern const std::string_view style;
extern const std::string_view markup;
extern const std::string_view script;  ///< All of the folder `script`, with main.js last.
extern const std::string_view script_sha256;

}  // namespace ticktape::player_assets
