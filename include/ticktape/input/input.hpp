// What the player does in one tick.
#pragma once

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

/// The default is no input. Input knows nothing of earlier ticks: a model that reacts to a press
/// keeps "was held" in its state, where hashes see it.
struct Input {
    KeySet keys;                  ///< Held during this tick, buttons included.
    float mouse_dx = 0;           ///< Pixels to the right.
    float mouse_dy = 0;           ///< Pixels downward.
    float wheel = 0;              ///< Notches away from the user.
    std::vector<Axis> axes;       ///< Those that are not 0, sorted by name.
    std::vector<CellEdit> edits;  ///< Applied to the model's grid, in order, before the step.

    [[nodiscard]] bool held(Key key) const { return keys.contains(key); }

    /// 1, -1, or 0 if both or neither are held.
    [[nodiscard]] std::int32_t direction(Key positive, Key negative) const {
        return (held(positive) ? 1 : 0) - (held(negative) ? 1 : 0);
    }

    /// 0 for an axis that is at rest or was not recorded.
    [[nodiscard]] float axis(std::string_view name) const;
    void set_axis(std::string_view name, float value);

    [[nodiscard]] bool idle() const;

    /// Back to no input, keeping the vectors' storage.
    void clear();

    bool operator==(const Input&) const = default;
};

}  // namespace ticktape
