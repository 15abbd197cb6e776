// The player, as a part of an HTML page.
#pragma once

#include <cstddef>
#include <string>

#include "view/frames/frame_reader.hpp"
#include "view/stage/stage.hpp"

namespace ticktape {

/// An element that shows nothing until the script has made a player of it. Frames and triangles are
/// dropped until it takes at most `most_bytes`; it is empty if that is not enough. Throws Error.
std::string player_element(ThinnedFrames frames, const StageOptions& options,
                           std::size_t most_bytes);

/// What a page needs once, after its `player_element`s.
std::string player_code();

/// The source by which a Content Security Policy allows the player's script, and no other.
std::string player_script_source();

}  // namespace ticktape
