// A font of three by five dots, for labels in pixel pictures.
#pragma once

#include "base/image/image.hpp"

namespace ticktape {

/// The pixels that `text` takes with its top left at `corner`, if a dot is `dot` pixels.
Rect text_area(Point corner, std::string_view text, std::int64_t dot);

/// Letters have one case. Any other character but digits and `._-` becomes a box.
void draw_text(IndexedImage& image, Point corner, std::string_view text, std::int64_t dot,
               std::uint8_t ink);

}  // namespace ticktape
