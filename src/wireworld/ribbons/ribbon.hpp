// Taking an upright strip of tiles through many generations while it passes through the cache once.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "base/memory.hpp"
#include "wireworld/grid/tile.hpp"

namespace ticktape {

struct Ribbon {
    struct Place {
        const Tile* source;  ///< What is there at the start. Never null.
        Tile* target;        ///< Where the result goes, which may be the source. Null for nowhere.
    };

    std::size_t width = 0;      ///< In tiles, which must make a row of whole vectors.
    std::vector<Place> places;  ///< Band by band.
};

/// Bands of tiles are folded (ribbon_kernels.hpp) into the bottom of a buffer, which then moves up.
/// Waves of a few rows run up through it, one row higher in each generation, since a row can only
/// take a step once the row below has caught up. A wave stays in the nearest cache, and the band
/// that reaches the top is finished.
///
///     top band      |       /////////
///                   |    /////////
///     bottom band   | /////////
///                   +-----------------> generation
class RibbonStepper {
public:
    /// Makes room to step `ribbon` by up to that many generations.
    void reserve(const Ribbon& ribbon, std::uint32_t generations);

    /// Steps it as if there were nothing around it. There must be room.
    void step(const Ribbon& ribbon, std::uint32_t generations, std::uint32_t head_plane);

private:
    LargeVector<std::uint8_t> buffer_;
    std::vector<std::uint64_t> cells_;  ///< One plane of a band, row by row and not folded.
};

}  // namespace ticktape
