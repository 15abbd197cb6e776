// What a model that shows its grid in a window would have on the screen.
#pragma once

#include <vector>

#include <ticktape/cell.hpp>

namespace ticktape {

enum class ButtonFace : std::uint8_t { play, pause, step, brush };

/// A control that is drawn over the grid.
struct Button {
    Rect pixels;  ///< Its place in the window.
    ButtonFace face = ButtonFace::brush;
    Cell brush = Cell::empty;  ///< The cell whose colour a brush has.
    bool selected = false;     ///< Whether it gets a thick outline.
};

/// Pixels count from the window's top left.
struct Window {
    std::int64_t width = 0;      ///< In pixels.
    std::int64_t height = 0;     ///< In pixels.
    Rect cells;                  ///< The part of the grid that is drawn, in cells.
    double left = 0;             ///< Pixels to the left edge of `cells`.
    double top = 0;              ///< Pixels to the top edge of `cells`.
    std::int64_t cell_size = 1;  ///< Pixels along the side of a cell.
    double pointer_x = 0;        ///< In pixels.
    double pointer_y = 0;        ///< In pixels.
    std::vector<Button> buttons;
};

}  // namespace ticktape
