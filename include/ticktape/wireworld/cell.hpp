// Wireworld cells and their positions, numbered as Golly numbers them.
#pragma once

#include <cstdint>

namespace ticktape {

enum class Cell : std::uint8_t { empty = 0, head = 1, tail = 2, conductor = 3 };

/// A position in cells. x grows to the right and y downward.
struct Point {
    /// No coordinate's magnitude may reach this, which leaves room to add and subtract two of them.
    static constexpr std::int64_t limit = std::int64_t{1} << 60;

    std::int64_t x = 0;
    std::int64_t y = 0;

    bool operator==(const Point&) const = default;
};

/// The cells from (left, top) up to but not including (left + width, top + height).
struct Rect {
    std::int64_t left = 0;
    std::int64_t top = 0;
    std::int64_t width = 0;
    std::int64_t height = 0;

    bool operator==(const Rect&) const = default;
};

/// One cell overwritten from outside.
struct CellEdit {
    Point position;
    Cell cell = Cell::empty;

    bool operator==(const CellEdit&) const = default;
};

}  // namespace ticktape
