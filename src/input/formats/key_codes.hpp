// Other programs' numbers for keys, buttons and axes.
#pragma once

#include <cstdint>

#include <ticktape/input/input.hpp>

namespace ticktape {

/// A gamepad's axes, in the order that both raylib and SDL number them.
inline constexpr std::array<std::string_view, 6> pad_axes = {
    "left_x", "left_y", "right_x", "right_y", "left_trigger", "right_trigger"};

inline constexpr std::size_t first_trigger_axis = 4;

inline constexpr std::int64_t raylib_key_count = 512;
inline constexpr std::int64_t raylib_button_count = 8;  ///< raylib's last button has no name.

// Each of these functions gives nothing for a code that has no name here.
std::optional<Key> raylib_key(std::int64_t code);
std::optional<Key> raylib_button(std::int64_t code);
std::optional<Key> raylib_pad_button(std::int64_t code);

/// A key or button of the Linux kernel, which names places on a US keyboard.
std::optional<Key> linux_key(std::int64_t code);

/// An X11 keysym. Capital letters and the symbols that Shift gives on a US keyboard are their keys.
std::optional<Key> x11_key(std::int64_t keysym);

}  // namespace ticktape
