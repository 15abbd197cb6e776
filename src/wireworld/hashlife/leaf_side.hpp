// Choosing the size of the leaves.
#pragma once

#include <cstdint>

#include "wireworld/grid/tile_store.hpp"

namespace ticktape {

/// Squares and strides are a power of two times the leaf's side. If the circuit repeats over such a
/// distance, or its clocks over such a time, it is met in one phase and not in several, and far
/// fewer squares have to be remembered. To see the clocks, this runs a copy of `tiles` briefly if
/// it `may_copy`.
std::uint32_t choose_leaf_side(const TileStore& tiles, bool may_copy);

}  // namespace ticktape
