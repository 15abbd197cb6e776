// What tells the rows of a trace apart.
#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "table/judge.hpp"

namespace ticktape {

/// What a trace's key column says. It is a tick, as a rule, but can also be a time or a name.
struct Moment {
    std::optional<std::int64_t> tick;  ///< If the cell is an integer.
    std::string cell{};                ///< If the cell is no integer in decimal.

    static Moment of(std::string_view cell);

    /// Nothing unless the cell is a hexadecimal number below 2^63, perhaps after `0x`.
    static std::optional<Moment> of_hexadecimal(std::string_view cell);

    /// Numbers go by value, and come before text.
    std::weak_ordering operator<=>(const Moment& other) const;
    bool operator==(const Moment& other) const { return std::is_eq(*this <=> other); }

    /// Whether the two are equal, or within the tolerance.
    [[nodiscard]] bool is_near(const Moment& other, const Tolerance& tolerance) const;

    /// The difference, with no more decimals than the two have. Nothing unless both are numbers.
    [[nodiscard]] std::optional<Moment> minus(const Moment& other) const;

    /// The key as messages show it.
    [[nodiscard]] std::string text() const;

    /// The key as a number, if it is one.
    [[nodiscard]] std::optional<double> position() const;
};

struct MomentSpan {
    Moment first;
    Moment last;
};

struct RowKey {
    Moment moment;
    std::string entity{};  ///< Empty for what belongs to the whole tick.

    /// How many rows with the same moment and entity come before. In a phase, how often that phase
    /// has come before in the tick.
    std::uint32_t repeat = 0;
    std::string phase{};
    std::uint32_t step = 0;  ///< In a comparison: how many steps of the tick come before its own.

    /// Whether it comes in an earlier tick or step than `other`.
    [[nodiscard]] bool is_before(const RowKey& other) const {
        return moment == other.moment ? step < other.step : moment < other.moment;
    }

    /// Such as "wind", or "wind #2" for its second time in the tick.
    [[nodiscard]] std::string step_name() const;

    /// What charts and pages call the rows that this one continues: "7", "wind" or "7, wind".
    [[nodiscard]] std::string track() const;
};

/// Sets `id` to what tells a row from others of its tick, and finds it again in the next: its
/// entity, and any phase after a line end.
inline void set_track_id(std::string& id, std::string_view entity, std::string_view phase) {
    id = entity;
    if (!phase.empty()) {
        id.append(1, '\n').append(phase);
    }
}

}  // namespace ticktape
