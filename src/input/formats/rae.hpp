// What the reader and the writer of raylib's automation events both know.
#pragma once

#include <cstdint>
#include <string_view>

namespace ticktape {

/// raylib stops recording at this many events, without a word.
inline constexpr std::uint64_t rae_capacity = 16384;

/// raylib has room for no more gamepads, and its playback does not check.
inline constexpr std::uint32_t raylib_gamepads = 4;

/// An axis is stored multiplied by this. A trigger rests at -1.
inline constexpr float rae_axis_scale = 32768;

enum class RaeEventType : std::uint8_t {
    none = 0,
    key_up = 1,
    key_down = 2,
    button_up = 5,
    button_down = 6,
    pointer = 7,
    wheel = 8,
    pad_button_up = 11,
    pad_button_down = 12,
    pad_axis = 13,
    last = 23,
};

/// The first line of a file that ticktape writes. Its pointer starts at (0, 0).
inline constexpr std::string_view own_rae_title = "# Automation events list, for raylib";

}  // namespace ticktape
