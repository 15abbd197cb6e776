// When a grid starts to repeat, and how often.
#pragma once

#include <ticktape/wireworld/engine.hpp>

namespace ticktape {

struct Cycle {
    std::uint64_t lead_in = 0;  ///< Generations before the first state that recurs.
    std::uint64_t period = 0;   ///< The least.

    bool operator==(const Cycle&) const = default;
};

/// The cycle of `grid`, if a state recurs within `limit` generations. It takes the memory of three
/// more grids, however long the search. States are told apart by their 192-bit digests.
std::optional<Cycle> find_cycle(const Grid& grid, std::uint64_t limit,
                                const EngineOptions& options);

}  // namespace ticktape
