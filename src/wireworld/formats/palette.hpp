// The colours that people have given to Wireworld's cells.
#pragma once

#include <array>

#include <ticktape/cell.hpp>

#include "base/image/image.hpp"

namespace ticktape {

struct Palette {
    std::string_view name;
    std::array<Colour, 4> colours;  ///< Indexed by `Cell`.
    std::int32_t slack;  ///< How far a pixel's red, green or blue may be off, out of 255.

    /// Every colour but those of heads, tails and conductors is empty.
    [[nodiscard]] Cell cell_of(Colour colour) const;
};

std::span<const Palette> palettes();

/// Throws Error if there is no palette of that name.
const Palette& palette_named(std::string_view name);

}  // namespace ticktape
