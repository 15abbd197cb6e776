// A busy grid, for measuring speed.
#pragma once

#include <ticktape/wireworld/grid.hpp>

namespace ticktape {

/// A rectangle from (0, 0) with 50% empty cells, 40% conductors, 5% heads and 5% tails. The same
/// size gives the same cells everywhere. Throws Error if it does not fit in `memory_limit` bytes.
Grid random_grid(std::int64_t width, std::int64_t height,
                 std::uint64_t memory_limit = EngineOptions::default_memory);

}  // namespace ticktape
