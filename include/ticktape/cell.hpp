// The cells of a grid, numbered as Golly numbers them. Input and traces have them too.
#pragma once

#include <cstdint>

#include <ticktape/geometry.hpp>

namespace ticktape {

enum class Cell : std::uint8_t { empty = 0, head = 1, tail = 2, conductor = 3 };

/// One cell overwritten from outside.
struct CellEdit {
    Point position;  ///< In cells.
    Cell cell = Cell::empty;

    bool operator==(const CellEdit&) const = default;
};

}  // namespace ticktape
