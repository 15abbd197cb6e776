// One circuit on its way through time, in strides that grow with what is known about it.
#pragma once

#include "base/cycle_finder.hpp"
#include "wireworld/hashlife/mosaic.hpp"

namespace ticktape {

/// Functions throw OverBudget. `time()` and `store` still work after that, and nothing else does.
class Leaper {
public:
    /// Fewer generations than this are quicker to step than to refine a mosaic for.
    static constexpr std::uint64_t shortest_leap = 256;

    Leaper(const TileStore& tiles, SquarePool& pool, Futures& futures);

    /// Generations since the start, less the whole cycles that have been passed over.
    [[nodiscard]] std::uint64_t time() const { return time_; }

    /// Strides on for as long as a stride ends by `target`, but for little more than `seconds`. If
    /// the circuit is found to repeat, whole cycles are taken off `target`. Returns whether it got
    /// there.
    bool approach(std::uint64_t& target, double seconds);

    /// Writes the circuit as it is at `time()`.
    void store(TileStore& tiles) const { mosaic_.store(tiles); }

    /// Writes the circuit as it is shortly before `target`, and returns how many generations
    /// before.
    std::uint64_t store_near(TileStore& tiles, std::uint64_t target);

private:
    void review_level();

    Futures& futures_;
    Mosaic mosaic_;
    std::uint64_t time_ = 0;
    CycleFinder<std::vector<Square>> cycle_finder_;
    std::optional<std::uint64_t> period_;

    // Since the level was last reviewed:
    std::uint64_t next_review_ = 0;
    std::uint64_t look_ups_ = 0;
    std::uint64_t misses_ = 0;
};

}  // namespace ticktape
