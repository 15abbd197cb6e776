// What the players do in one tick. Only `Input::set_player` throws Error.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <ticktape/cell.hpp>

namespace ticktape {

/// A keyboard key, mouse button or gamepad button.
class Key {
public:
    /// Every name: raylib's keyboard, then the mouse and the gamepad, each in raylib's order.
    // clang-format off
    static constexpr auto names = std::to_array<std::string_view>({
        "back", "menu", "volume_up", "volume_down", "space", "apostrophe",
        "comma", "minus", "period", "slash", "0", "1", "2", "3", "4", "5", "6", "7", "8", "9",
        "semicolon", "equal",
        "a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k", "l", "m",
        "n", "o", "p", "q", "r", "s", "t", "u", "v", "w", "x", "y", "z",
        "left_bracket", "backslash", "right_bracket", "grave",
        "escape", "enter", "tab", "backspace", "insert", "delete",
        "right", "left", "down", "up", "page_up", "page_down", "home", "end",
        "caps_lock", "scroll_lock", "num_lock", "print_screen", "pause",
        "f1", "f2", "f3", "f4", "f5", "f6", "f7", "f8", "f9", "f10", "f11", "f12",
        "kp_0", "kp_1", "kp_2", "kp_3", "kp_4", "kp_5", "kp_6", "kp_7", "kp_8", "kp_9",
        "kp_decimal", "kp_divide", "kp_multiply", "kp_subtract", "kp_add", "kp_enter", "kp_equal",
        "left_shift", "left_control", "left_alt", "left_super",
        "right_shift", "right_control", "right_alt", "right_super", "kb_menu",

        "mouse_left", "mouse_right", "mouse_middle", "mouse_side", "mouse_extra",
        "mouse_forward", "mouse_back",

        "pad_up", "pad_right", "pad_down", "pad_left", "pad_y", "pad_b", "pad_a", "pad_x",
        "pad_left_shoulder", "pad_left_trigger", "pad_right_shoulder", "pad_right_trigger",
        "pad_back", "pad_guide", "pad_start", "pad_left_stick", "pad_right_stick",
    });
    // clang-format on

    /// From a literal, as in `input.held("w")`. A name that is not in `names` does not compile.
    consteval Key(const char* name) {  // NOLINT(*-explicit-*): the conversion is the point.
        while (names.at(index_) != name) {
            ++index_;
        }
    }

    /// The key at `index` in `names`, which must be within it.
    static constexpr Key at(std::size_t index) {
        Key key;
        key.index_ = static_cast<std::uint8_t>(index);
        return key;
    }

    /// The key of that name, in any letter case; nothing if there is none.
    static std::optional<Key> find(std::string_view name);

    /// The key's position in `names`. It may change between releases, so store names instead.
    [[nodiscard]] constexpr std::size_t index() const { return index_; }
    [[nodiscard]] constexpr std::string_view name() const { return names[index_]; }

    bool operator==(const Key&) const = default;

private:
    Key() = default;

    std::uint8_t index_ = 0;
};

/// The keys and buttons that are held.
class KeySet {
public:
    [[nodiscard]] constexpr bool contains(Key key) const {
        return ((words_[key.index() / 64] >> (key.index() % 64)) & 1) != 0;
    }

    [[nodiscard]] constexpr bool empty() const { return *this == KeySet{}; }

    constexpr void set(Key key, bool held = true) {
        const std::uint64_t bit = std::uint64_t{1} << (key.index() % 64);
        std::uint64_t& word = words_[key.index() / 64];
        word = held ? word | bit : word & ~bit;
    }

    constexpr KeySet& operator|=(const KeySet& other) {
        for (std::size_t i = 0; i < words_.size(); ++i) {
            words_[i] |= other.words_[i];
        }
        return *this;
    }

    bool operator==(const KeySet&) const = default;

private:
    std::array<std::uint64_t, (Key::names.size() + 63) / 64> words_{};
};

/// A stick, a trigger, or whatever else a game defines.
struct Axis {
    std::string name;  ///< In lower case.
    float value = 0;   ///< 0 at rest. A stick goes from -1 to 1, and a trigger from 0 to 1.

    bool operator==(const Axis&) const = default;
};

inline constexpr std::uint32_t most_players = 16;

/// The default is no input. Input knows nothing of earlier ticks: a model that reacts to a press
/// keeps "was held" in its state, where hashes see it.
///
/// The members are the first player's. Names of axes and actions are kept in lower case, and one
/// that starts like `p2.` is that player's.
struct Input {
    KeySet keys;                  ///< Held during this tick, buttons included.
    float mouse_dx = 0;           ///< Pixels to the right.
    float mouse_dy = 0;           ///< Pixels downward.
    float wheel = 0;              ///< Notches away from the user.
    std::vector<Axis> axes;       ///< The axes that are not 0, sorted by name.
    std::vector<CellEdit> edits;  ///< Applied to the model's grid, in order, before the step.
    std::vector<std::string> actions{};  ///< The game's own actions that are held, sorted.
    std::vector<Input> others{};         ///< From player 2 up to the last one who does anything.
    std::optional<float> dt{};  ///< Seconds that this tick lasts, if it has a length of its own.

    [[nodiscard]] bool held(Key key) const { return keys.contains(key); }

    /// 1 if only `positive` is held, -1 if only `negative` is, and otherwise 0.
    [[nodiscard]] std::int32_t direction(Key positive, Key negative) const {
        return (held(positive) ? 1 : 0) - (held(negative) ? 1 : 0);
    }

    /// 0 for an axis that is at rest or was not recorded.
    [[nodiscard]] float axis(std::string_view name) const;
    void set_axis(std::string_view name, float value);

    /// Whether the action of that name, in any letter case, is held.
    [[nodiscard]] bool action(std::string_view name) const;
    void set_action(std::string_view name, bool is_held = true);

    /// The input of one player. Player 1 is this input itself, and a player who was not recorded is
    /// idle.
    [[nodiscard]] const Input& player(std::uint32_t number) const;

    /// Gives a player the keys, pointer, wheel, axes and actions of `input`. Throws Error unless
    /// `number` is from 1 to `most_players`.
    void set_player(std::uint32_t number, Input input);

    /// Whether nobody does anything, however long the tick is.
    [[nodiscard]] bool idle() const;

    /// Goes back to no input, and keeps the vectors' storage.
    void clear();

    bool operator==(const Input&) const = default;
};

}  // namespace ticktape
