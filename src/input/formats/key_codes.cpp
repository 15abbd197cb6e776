#include "input/formats/key_codes.hpp"

#include <span>
#include <string_view>

#include "base/text.hpp"

namespace ticktape {
namespace {

/// Consecutive codes for keys that are also consecutive in `Key::names`.
struct KeyStretch {
    std::int64_t code;
    Key first;
    Key last;
};

/// Consecutive codes for the keys named. `-` stands for a key that has no name here.
struct KeyRow {
    std::int64_t code;
    std::string_view names;
};

std::optional<Key> look_up(std::span<const KeyStretch> stretches, std::int64_t code) {
    for (const KeyStretch& stretch : stretches) {
        const auto offset = static_cast<std::size_t>(code - stretch.code);
        if (code >= stretch.code && offset <= stretch.last.index() - stretch.first.index()) {
            return Key::at(stretch.first.index() + offset);
        }
    }
    return std::nullopt;
}

std::optional<Key> look_up(std::span<const KeyRow> rows, std::int64_t code) {
    for (auto [first, names] : rows) {
        for (; first <= code && !names.empty(); ++first) {
            if (const std::string_view name = take_word(names); first == code) {
                return Key::find(name);
            }
        }
    }
    return std::nullopt;
}

}  // namespace

std::optional<Key> raylib_key(std::int64_t code) {
    static constexpr auto stretches = std::to_array<KeyStretch>({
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
    return look_up(stretches, code);
}

std::optional<Key> raylib_button(std::int64_t code) {
    return look_up(std::array{KeyStretch{0, "mouse_left", "mouse_back"}}, code);
}

std::optional<Key> raylib_pad_button(std::int64_t code) {
    return look_up(std::array{KeyStretch{1, "pad_up", "pad_right_stick"}}, code);
}

std::optional<Key> linux_key(std::int64_t code) {
    static constexpr auto rows = std::to_array<KeyRow>({
        {1, "escape 1 2 3 4 5 6 7 8 9 0 minus equal backspace"},
        {15, "tab q w e r t y u i o p left_bracket right_bracket enter"},
        {29, "left_control a s d f g h j k l semicolon apostrophe grave"},
        {42, "left_shift backslash z x c v b n m comma period slash right_shift"},
        {55, "kp_multiply left_alt space caps_lock f1 f2 f3 f4 f5 f6 f7 f8 f9 f10"},
        {69, "num_lock scroll_lock kp_7 kp_8 kp_9 kp_subtract kp_4 kp_5 kp_6 kp_add"},
        {79, "kp_1 kp_2 kp_3 kp_0 kp_decimal - - - f11 f12"},
        {96, "kp_enter right_control kp_divide print_screen right_alt -"},
        {102, "home up page_up left right end down page_down insert delete"},
        {114, "volume_down volume_up - kp_equal - pause"},
        {125, "left_super right_super kb_menu"},
        {139, "menu"},
        {158, "back"},
        {0x110,
         "mouse_left mouse_right mouse_middle mouse_side mouse_extra mouse_forward mouse_back"},
        {0x130, "pad_a pad_b - pad_x pad_y - pad_left_shoulder pad_right_shoulder"},
        {0x138, "pad_left_trigger pad_right_trigger pad_back pad_start pad_guide"},
        {0x13d, "pad_left_stick pad_right_stick"},
        {0x220, "pad_up pad_down pad_left pad_right"},
        {0x2c0, "pad_left pad_right pad_up pad_down"},
    });
    return look_up(rows, code);
}

std::optional<Key> x11_key(std::int64_t keysym) {
    // Keysyms below 0x80 are ASCII, and so are raylib's codes for the unshifted keys.
    constexpr std::string_view shifted = "!@#$%^&*()_+{}|:\"<>?~";
    constexpr std::string_view unshifted = "1234567890-=[]\\;',./`";
    if (keysym >= ' ' && keysym < 0x7f) {
        const std::size_t place = shifted.find(static_cast<char>(keysym));
        if (place != std::string_view::npos) {
            return raylib_key(unshifted[place]);
        }
        return raylib_key(keysym >= 'a' && keysym <= 'z' ? keysym - 'a' + 'A' : keysym);
    }
    static constexpr auto rows = std::to_array<KeyRow>({
        {0xfe03, "right_alt"},
        {0xff08, "backspace tab - - - enter"},
        {0xff13, "pause scroll_lock"},
        {0xff1b, "escape"},
        {0xff50, "home left up right down page_up page_down end"},
        {0xff61, "print_screen - insert - - - kb_menu"},
        {0xff7f, "num_lock"},
        {0xff8d, "kp_enter"},
        {0xff95, "kp_7 kp_4 kp_8 kp_6 kp_2 kp_9 kp_3 kp_1 kp_5 kp_0 kp_decimal"},
        {0xffaa, "kp_multiply kp_add - kp_subtract kp_decimal kp_divide"},
        {0xffb0, "kp_0 kp_1 kp_2 kp_3 kp_4 kp_5 kp_6 kp_7 kp_8 kp_9 - - - kp_equal"},
        {0xffbe, "f1 f2 f3 f4 f5 f6 f7 f8 f9 f10 f11 f12"},
        {0xffe1, "left_shift right_shift left_control right_control caps_lock"},
        {0xffe9, "left_alt right_alt left_super right_super"},
        {0xffff, "delete"},
    });
    return look_up(rows, keysym);
}

}  // namespace ticktape
