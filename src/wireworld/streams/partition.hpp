// Cutting a wire graph into small clusters, at its lightest edges.
#pragma once

#include <cstdint>
#include <vector>

#include "wireworld/streams/wire_graph.hpp"

namespace ticktape::streams {

struct Partition {
    std::vector<std::uint32_t> cluster_of;  ///< For each cell.
    std::uint32_t clusters = 0;
};

/// Every cell starts as a cluster. In each round, the better half of the neighbouring pairs join,
/// each cluster at most once, until no pair is within `most_cells` together.
Partition partition(std::size_t cells, std::vector<Edge> edges, std::uint32_t most_cells);

}  // namespace ticktape::streams
