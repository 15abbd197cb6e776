// A grid cut into ribbons, which threads can step without waiting for each other.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <vector>

#include "base/memory.hpp"
#include "base/threads.hpp"
#include "wireworld/grid/tile.hpp"
#include "wireworld/grid/tile_store.hpp"

namespace ticktape {

/// An upright strip of tiles, which goes through many generations while it passes through the cache
/// once.
struct Ribbon {
    struct Place {
        const Tile* source;  ///< The tile at the start. Never null.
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

    /// Steps `ribbon` as if there were nothing around it. `reserve` must have made room.
    void step(const Ribbon& ribbon, std::uint32_t generations, std::uint32_t head_plane);

private:
    LargeVector<std::uint8_t> buffer_;
    std::vector<std::uint64_t> cells_;  ///< One plane of a band, row by row and not folded.
};

/// The plan covers the rectangle around all tiles, so it only suits a grid that fills most of that.
/// Each ribbon works out its own margins again, from copies that are made before any is stepped.
class RibbonPlan {
public:
    /// The plan uses as many of the `threads` as the grid has room for. It is good for as long as
    /// the wiring of `tiles` and the instruction set stay as they are.
    RibbonPlan(const TileStore& tiles, std::uint32_t threads);

    [[nodiscard]] std::uint32_t threads() const {
        return static_cast<std::uint32_t>(stripes_.size());
    }

    /// Whether ribbons are quicker than the tiles' own kernel for that many generations.
    [[nodiscard]] bool pays(std::uint64_t generations) const;

    /// Takes `tiles` on by some of the `generations`, and returns by how many. Call it only if
    /// `pays(generations)`.
    std::uint32_t step(TileStore& tiles, std::uint64_t generations, WorkerPool& pool);

    /// How many tiles on each side of a ribbon's area are stepped with it, since they decide what
    /// becomes of the area.
    static constexpr std::uint32_t margin = 2;

    /// No signal crosses a margin in so many generations.
    static constexpr std::uint32_t usual_depth = margin * tile_size;

private:
    /// One thread's work.
    struct Stripe {
        std::vector<Rect> areas;  ///< In tiles, without their margins.
        std::vector<Ribbon> ribbons;
        std::vector<TileId> borrowed;  ///< The tiles in the margins.
        std::deque<Tile> copies;       ///< A copy of each borrowed tile.
        RibbonStepper stepper;
    };

    [[nodiscard]] Rect with_margin(const Rect& area) const;
    void lay_out(TileStore& tiles, Stripe& stripe) const;

    Rect box_;  ///< The rectangle around all tiles, counted in tiles.
    std::int64_t tiles_in_a_vector_;
    std::vector<Stripe> stripes_;
    std::uint32_t depth_ = usual_depth;  ///< The most generations in one step.
    double tiles_ = 0;
    double places_ = 0;  ///< The number of places in all ribbons.
    /// The tiles that the ribbons point to. A copy of a grid has the same stamps, but tiles of its
    /// own.
    const Tile* laid_out_for_ = nullptr;
};

}  // namespace ticktape
