// What the players do in one tick.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include <ticktape/cell.hpp>
#include <ticktape/input/key.hpp>

namespace ticktape {

/// A stick, a trigger, or whatever else a game defines.
struct Axis {
    std::string name;
    float value = 0;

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
    std::vector<Axis> axes;       ///< Those that are not 0, sorted by name.
    std::vector<CellEdit> edits;  ///< Applied to the model's grid, in order, before the step.
    std::vector<std::string> actions{};  ///< Those of the game's own that are held, sorted.
    std::vector<Input> others{};         ///< From player 2 up to the last one who does anything.
    std::optional<float> dt{};  ///< Seconds that this tick lasts, if it has a length of its own.

    [[nodiscard]] bool held(Key key) const { return keys.contains(key); }

    /// 1, -1, or 0 if both or neither are held.
    [[nodiscard]] std::int32_t direction(Key positive, Key negative) const {
        return (held(positive) ? 1 : 0) - (held(negative) ? 1 : 0);
    }

    /// 0 for an axis that is at rest or was not recorded.
    [[nodiscard]] float axis(std::string_view name) const;
    void set_axis(std::string_view name, float value);

    /// Whether the action of that name, in any letter case, is held.
    [[nodiscard]] bool action(std::string_view name) const;
    void set_action(std::string_view name, bool is_held = true);

    /// Players count from 1, who is this input itself. One who was not recorded is idle.
    [[nodiscard]] const Input& player(std::uint32_t number) const;

    /// Takes the keys, pointer, wheel, axes and actions of `input`. Throws Error unless `number` is
    /// from 1 to `most_players`.
    void set_player(std::uint32_t number, Input input);

    /// Whether nobody does anything, however long the tick is.
    [[nodiscard]] bool idle() const;

    /// Back to no input, keeping the vectors' storage.
    void clear();

    bool operator==(const Input&) const = default;
};

}  // namespace ticktape
