// Choosing the size of the leaves.
#pragma once

#include "wireworld/grid/tile_store.hpp"

namespace ticktape {

/// Strides are a power of two times the leaf's side. A circuit whose clocks divide the stride is
/// met in one phase and not in several, so far fewer squares have to be remembered. This runs a
/// copy of the circuit briefly, and picks the side whose multiple brings back the most heads.
std::uint32_t choose_leaf_side(TileStore tiles);

/// The side to use where nothing speaks for another.
inline constexpr std::uint32_t usual_leaf_side = 16;

}  // namespace ticktape
