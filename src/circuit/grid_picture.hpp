// One generation of a grid as pixels.
#pragma once

#include <ticktape/wireworld/grid.hpp>
#include <ticktape/wireworld/window.hpp>

#include "circuit/harness.hpp"
#include "wireworld/formats/palette.hpp"

namespace ticktape {

/// The size of a picture: `pixels` pixels for `cells` cells, along each side.
struct Scale {
    std::int64_t pixels = 1;
    std::int64_t cells = 1;
};

/// The colours that the pictures' pixels index.
std::vector<Colour> picture_colours(const Palette& palette);

/// The cells in `crop`, with ports and probes marked. Where cells share a pixel, a head wins over a
/// tail and a tail over a conductor. Throws Error if the picture is too large.
IndexedImage draw_grid(const Grid& grid, const Rect& crop, Scale scale, const Harness& harness);

/// `window` at `scale`, which counts the window's pixels as cells. Throws Error if the picture is
/// too large.
IndexedImage draw_window(const Grid& grid, const Window& window, const Rect& crop, Scale scale,
                         const Harness& harness);

}  // namespace ticktape
