// A grid cut into ribbons, which threads can step without waiting for each other.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <vector>

#include "base/threads.hpp"
#include "wireworld/grid/tile_store.hpp"
#include "wireworld/ribbons/ribbon.hpp"

namespace ticktape {

/// It covers the rectangle around all tiles, so it only suits a grid that fills most of that. Each
/// ribbon works out its own margins again, from copies that are made before any is stepped.
class RibbonPlan {
public:
    /// It has as many of the `threads` as the grid has room for. It is good for as long as the
    /// wiring of `tiles` and the instruction set stay as they are.
    RibbonPlan(const TileStore& tiles, std::uint32_t threads);

    [[nodiscard]] std::uint32_t threads() const {
        return static_cast<std::uint32_t>(stripes_.size());
    }

    /// Whether ribbons are quicker than the tiles' own kernel for that many generations.
    [[nodiscard]] bool pays(std::uint64_t generations) const;

    /// Only if that pays. Takes `tiles` on by some of the `generations`, and returns by how many.
    std::uint32_t step(TileStore& tiles, std::uint64_t generations, WorkerPool& pool);

    /// The tiles around a ribbon's own, which decide what becomes of those.
    static constexpr std::uint32_t margin = 2;

    /// No signal crosses a margin in so many generations.
    static constexpr std::uint32_t usual_depth = margin * tile_size;

private:
    /// One thread's work.
    struct Stripe {
        std::vector<Rect> areas;  ///< In tiles, without their margins.
        std::vector<Ribbon> ribbons;
        std::vector<TileId> borrowed;  ///< The tiles in the margins.
        std::deque<Tile> copies;       ///< Of those.
        RibbonStepper stepper;
    };

    [[nodiscard]] Rect with_margin(const Rect& area) const;
    void lay_out(TileStore& tiles, Stripe& stripe) const;

    Rect box_;  ///< In tiles.
    std::int64_t tiles_in_a_vector_;
    std::vector<Stripe> stripes_;
    std::uint32_t depth_ = usual_depth;  ///< The most generations in one step.
    double tiles_ = 0;
    double places_ = 0;                   ///< In all ribbons.
    const Tile* laid_out_for_ = nullptr;  ///< A copy of a grid has its stamps, and other tiles.
};

}  // namespace ticktape
