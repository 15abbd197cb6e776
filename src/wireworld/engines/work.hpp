// What the engines' operations cost. `auto` goes by these counts and not by a clock, so a run makes
// the same choices every time, however busy the machine is.
#pragma once

#include <algorithm>
#include <cstdint>

namespace ticktape {

/// An amount of computing. A unit takes about a nanosecond on a server of 2025, but only ratios
/// matter.
using Work = std::uint64_t;

namespace cost {

/// Stepping a tile once, on a processor whose vectors have one word. Wider ones divide it.
inline constexpr Work tile_step = 80;
inline constexpr Work generation = 30;  ///< What stepping a generation costs besides its tiles.
inline constexpr Work seam_cell = 15;   ///< Showing a cell to the other side of a torus.

// Leaping.
inline constexpr Work square_look_up = 3;
inline constexpr Work square_miss = 30;
inline constexpr Work leaf_square_miss = 250;
inline constexpr Work tile_to_squares = 4000;
inline constexpr Work tile_from_squares = 1500;

// Streaming.
inline constexpr Work wire_mapping = 150;
inline constexpr Work window = 30;
inline constexpr Work member_look_up = 15;
inline constexpr Work region_miss = 200;
inline constexpr Work leaf_generation = 5;
inline constexpr Work cut_edge = 50;  ///< Reading or writing one edge's pulses for a window.
inline constexpr Work member_seating = 600;
inline constexpr Work tally_row = 40;
inline constexpr Work leaf_transfer = 100;  ///< Taking a leaf's signals from a grid, or back.

}  // namespace cost

/// How much a learning engine does in one stretch, after `done` in all. Early stretches are short,
/// so that `auto` soon sees whether the engine pays.
constexpr Work stretch_limit(Work done) {
    return std::clamp<Work>(done / 8, 1'000'000, 100'000'000);
}

}  // namespace ticktape
