// Recordings made from other recordings.
#pragma once

#include "input/recording.hpp"

namespace ticktape {

/// Other names for keys and axes. They all apply at once, so two keys can be swapped.
struct Remap {
    std::vector<std::pair<Key, std::optional<Key>>> keys;  ///< The last for a key wins.
    std::vector<std::pair<std::string, std::string>> axes;

    /// `up=w`, `escape=none`, `axis.left_x=axis.steer`, or `arrows=wasd`. Throws Error.
    void add(std::string_view assignment);
};

std::unique_ptr<Recording> remapped(std::unique_ptr<Recording> recording, Remap remap);

/// `recording`, which may be null, cut or padded with idle ticks to that length.
std::unique_ptr<Recording> with_length(std::unique_ptr<Recording> recording, std::uint64_t ticks);

/// `recording`, ending with its last tick that has any input.
std::unique_ptr<Recording> without_idle_end(std::unique_ptr<Recording> recording);

}  // namespace ticktape
