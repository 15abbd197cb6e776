// A circuit as a graph: its vertices are the wire cells, and its edges join neighbours.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include <ticktape/wireworld/grid.hpp>

#include "wireworld/grid/tile_store.hpp"

namespace ticktape::streams {

using CellId = std::uint32_t;

/// Where a cell is stored.
struct TileSpot {
    TileId tile;
    std::uint8_t x;
    std::uint8_t y;
};

/// Numbers the wire cells, tile by tile and row by row.
class WireCells {
public:
    explicit WireCells(const TileStore& tiles);

    [[nodiscard]] std::size_t size() const { return spots_.size(); }
    [[nodiscard]] TileSpot spot(CellId cell) const { return spots_[cell]; }

    // These take tiles that have the wires which were numbered.

    /// There must be a wire at `spot`.
    [[nodiscard]] CellId at(const TileStore& tiles, TileSpot spot) const;

    /// Nothing for an empty cell.
    [[nodiscard]] std::optional<CellId> find(const TileStore& tiles, Point position) const;

private:
    std::vector<TileSpot> spots_;
    std::vector<CellId> row_starts_;  ///< For each row of each tile.
};

struct Edge {
    CellId a;
    CellId b;
    float weight;  ///< How bad a place it is to cut the circuit.
};

/// False for a torus so narrow that one cell is another's neighbour twice over.
bool has_wire_graph(const Topology& topology);

/// Each edge once.
std::vector<Edge> wire_edges(const Grid& grid, const WireCells& cells);

}  // namespace ticktape::streams
