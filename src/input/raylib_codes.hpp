// raylib's numbers for keys and buttons.
#pragma once

#include <ticktape/input/key.hpp>

namespace ticktape {

inline constexpr std::int64_t raylib_key_count = 512;
inline constexpr std::int64_t raylib_button_count = 7;

/// The key with a code of raylib's, which leaves most codes unused.
constexpr std::optional<Key> raylib_key(std::int64_t code) {
    // `Key::names` is in the order of the codes, so each stretch without gaps is one entry.
    struct Stretch {
        std::int64_t code;
        Key first;
        Key last;
    };
    constexpr auto stretches = std::to_array<Stretch>({
        {4, "back", "menu"},
        {24, "volume_up", "volume_down"},
        {32, "space", "space"},
        {39, "apostrophe", "apostrophe"},
        {44, "comma", "9"},
        {59, "semicolon", "semicolon"},
        {61, "equal", "equal"},
        {65, "a", "right_bracket"},
        {96, "grave", "grave"},
        {256, "escape", "end"},
        {280, "caps_lock", "pause"},
        {290, "f1", "f12"},
        {320, "kp_0", "kp_equal"},
        {340, "left_shift", "kb_menu"},
    });
    for (const Stretch& stretch : stretches) {
        const auto offset = static_cast<std::size_t>(code - stretch.code);
        if (code >= stretch.code && offset <= stretch.last.index() - stretch.first.index()) {
            return Key::at(stretch.first.index() + offset);
        }
    }
    return std::nullopt;
}

/// `code` must be from 0 to below `raylib_button_count`.
constexpr Key raylib_button(std::int64_t code) {
    return Key::at(Key("mouse_left").index() + static_cast<std::size_t>(code));
}

}  // namespace ticktape
