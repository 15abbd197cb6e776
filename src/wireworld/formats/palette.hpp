// The colours that people have given to Wireworld's cells.
#pragma once

#include <array>

#include <ticktape/cell.hpp>

#include "base/image/image.hpp"

namespace ticktape {

struct Palette {
    std::string_view name;
    std::array<Colour, 4> colours;  ///< By `Cell`.
    std::int32_t slack;             ///< By how much a channel may be off.

    /// Every colour but those of heads, tails and conductors is empty.
    [[nodiscard]] Cell cell_of(Colour colour) const;
};

std::span<const Palette> palettes();

/// Throws Error.
const Palette& palette_named(std::string_view name);

}  // namespace ticktape
