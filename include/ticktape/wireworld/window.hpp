// What a model that shows its grid in a window would have on the screen.
#pragma once

#include <vector>

#include <ticktape/cell.hpp>

namespace ticktape {

enum class ButtonFace : std::uint8_t { play, pause, step, brush };

struct Button {
    Rect pixels;
    ButtonFace face = ButtonFace::brush;
    Cell brush = Cell::empty;  ///< The colour of a brush.
    bool selected = false;
};

/// Pixels count from the window's top left.
struct Window {
    std::int64_t width = 0;      ///< Pixels.
    std::int64_t height = 0;     ///< Pixels.
    Rect cells;                  ///< Those that are drawn, where the window shows them.
    double left = 0;             ///< Pixels to the left edge of `cells`.
    double top = 0;              ///< Pixels to its top edge.
    std::int64_t cell_size = 1;  ///< Pixels.
    double pointer_x = 0;
    double pointer_y = 0;
    std::vector<Button> buttons;
};

}  // namespace ticktape
