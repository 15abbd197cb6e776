// What becomes of four squares: HashLife's recursion, and its memory.
#pragma once

#include "wireworld/grid/tile.hpp"
#include "wireworld/hashlife/memo.hpp"

namespace ticktape {

/// No signal moves more than a cell a generation. So four squares of side s decide the square of
/// side s at their centre, s / 2 generations later. That square is their future. Functions throw
/// OverBudget.
class Futures {
public:
    static constexpr std::uint32_t top_level = 32;

    Futures(SquarePool& pool, Memo& memo) : pool_(pool), memo_(memo) {}

    /// The future of each quad. Level 0 means that they are quads of leaves.
    void find(std::span<const Quad> quads, std::uint32_t level, std::span<Square> futures);

    /// How many futures of that level had to be worked out.
    [[nodiscard]] std::uint64_t misses(std::uint32_t level) const { return misses_.at(level); }

private:
    /// How many misses of one level are worked out together.
    static constexpr std::size_t batch = 32;

    void answer(std::span<const Quad> quads, std::span<const std::uint32_t> askers,
                std::uint32_t level, std::span<Square> futures);
    void recurse(std::span<const Quad> quads, std::uint32_t level, std::span<Square> futures);
    Square run_leaves(const Quad& quad);

    SquarePool& pool_;
    Memo& memo_;
    std::array<std::uint64_t, top_level + 1> misses_{};
    std::array<Tile, 2> scratch_{};  ///< The empty tile, and one to run leaves in.
};

}  // namespace ticktape
