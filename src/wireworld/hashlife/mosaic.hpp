// A whole circuit as squares of one level, side by side.
#pragma once

#include "wireworld/grid/tile_store.hpp"
#include "wireworld/hashlife/futures.hpp"

namespace ticktape {

/// The functions of this class throw OverBudget, and then leave the mosaic as it was.
class Mosaic {
public:
    /// The cells of `tiles`, as leaves.
    Mosaic(const TileStore& tiles, SquarePool& pool);

    [[nodiscard]] std::uint32_t level() const { return level_; }

    /// The side of a square in cells, and the generations in a stride.
    [[nodiscard]] std::uint64_t side() const { return std::uint64_t{pool_->leaf_side()} << level_; }

    /// The squares that are not empty. At one level, equal lists mean equal circuits.
    [[nodiscard]] const std::vector<Square>& squares() const { return squares_; }

    /// Moves on by `side()` generations, and returns the number of futures that took.
    std::size_t stride(Futures& futures);

    void coarsen();
    void refine();

    /// Overwrites the heads and tails of `tiles`, which must have the same wires.
    void store(TileStore& tiles) const;

private:
    /// For each quad that a half stride needs, where its four squares are in the list before.
    using Wiring = std::vector<std::array<std::uint32_t, 4>>;

    void plan_strides();
    void store_square(TileStore& tiles, Square square, std::uint32_t level, Point corner) const;

    SquarePool* pool_;
    std::uint32_t level_ = 0;
    std::vector<Point> places_;    ///< Where each square is, counted in squares from cell (0, 0).
    std::vector<Square> squares_;  ///< A square for each place, and then an empty one.
    std::array<Wiring, 2> halves_;
    std::vector<Quad> quads_;
    std::array<std::vector<Square>, 2> results_;
};

}  // namespace ticktape
