// An order in which threads can take every tile through several generations.
#pragma once

#include "wireworld/grid/tile_store.hpp"

namespace ticktape {

/// A tile may take its next step as soon as its eight neighbours have caught up with it. Two
/// patterns in space and time make use of that freedom.
///
/// For the cache, work goes block by block, each block through all the generations. A block moves
/// one tile up and left with each generation, into ground that earlier blocks have prepared.
/// The tiles that it is about to take in are fetched while it works.
///
/// For threads, the bands of tiles are dealt into stripes. In the first phase each thread works on
/// a stripe that loses one band at either end with each generation, so it needs nothing from the
/// others. In the second phase each thread fills in one of the wedges left between the stripes.
///
///     generation  3 |22/      \2222/      \22|
///                 2 |2/   1    \22/   1    \2|
///                 1 |/          \/          \|
struct SweepPlan {
    /// The tiles `order[begin, end)`, in the generation that comes `step` after the first.
    struct Run {
        std::uint32_t begin;
        std::uint32_t end;
        std::uint32_t step;
        std::uint32_t fetch_begin = 0;  ///< What to fetch meanwhile, as a range of `fetches`.
        std::uint32_t fetch_end = 0;
    };
    using Phase = std::vector<std::vector<Run>>;  ///< A list of runs for each thread.

    std::vector<TileId> order;
    std::vector<PlaneId> fetches;  ///< Planes in the order in which they enter blocks.
    std::vector<Phase> phases;
    std::uint32_t threads = 0;
    std::uint32_t depth = 0;  ///< Generations covered. For fewer, skip the runs of later steps.
};

/// The plan has as many of the `threads` and as much of the `depth` as the grid has room for.
SweepPlan plan_sweep(const TileStore& tiles, std::uint32_t threads, std::uint32_t depth);

}  // namespace ticktape
