// Grids for tests.
#pragma once

#include <string>
#include <vector>

#include <ticktape/wireworld/grid.hpp>

#include "base/random.hpp"

namespace ticktape::testing {

/// Fills `area` with about 50% empty cells, 40% conductors, 5% heads and 5% tails.
void scatter(Grid& grid, const Rect& area, Random& random);

/// A loop of wire with one signal in it. It repeats after 2 * width + 2 generations.
void add_clock(Grid& grid, Point corner, std::int64_t width);

/// Clocks and long wires that cross at random, within about 200 cells of the origin. It keeps
/// changing, but is not all noise.
Grid random_circuit(Random& random, Topology topology);

/// The non-empty cells in reading order.
std::vector<CellEdit> cells_of(const Grid& grid);

/// Reads a pattern that must give no warning.
Grid pattern(std::string_view text);
Grid pattern_file(const std::string& path);

}  // namespace ticktape::testing
