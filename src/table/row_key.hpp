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
    std::string cell{};                ///< If the cell is no integer.

    static Moment of(std::string_view cell);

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
    std::string entity{};      ///< Empty for what belongs to the whole tick.
    std::uint32_t repeat = 0;  ///< How many rows with the same moment and entity come before.
};

}  // namespace ticktape
