// What tells the rows of a trace apart.
#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace ticktape {

/// A tick, as a rule. It can also be a time, a name, or several cells.
struct RowKey {
    std::optional<std::int64_t> tick;  ///< The first cell, if it is an integer.
    std::vector<std::string> rest;     ///< The other cells; all of them if there is no `tick`.

    /// Cell by cell. Numbers go by value, and come before text.
    std::weak_ordering operator<=>(const RowKey& other) const;
    bool operator==(const RowKey& other) const { return std::is_eq(*this <=> other); }

    /// For people: the cells, joined by slashes.
    [[nodiscard]] std::string text() const;

    /// The first cell as a number, if it is one.
    [[nodiscard]] std::optional<double> position() const;
};

}  // namespace ticktape
