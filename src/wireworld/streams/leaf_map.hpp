// A circuit as a graph, cut into leaves of at most 64 cells with channels between them.
//
// The graph's vertices are the wire cells, and its edges join neighbours.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include <ticktape/wireworld/grid.hpp>

#include "wireworld/grid/tile_store.hpp"
#include "wireworld/streams/row_table.hpp"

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

    // `at` and `find` take tiles with the same wires as were numbered.

    /// The number of the cell at `spot`, which must be a wire.
    [[nodiscard]] CellId at(const TileStore& tiles, TileSpot spot) const;

    /// The number of the cell at `position`; nothing if it is empty.
    [[nodiscard]] std::optional<CellId> find(const TileStore& tiles, Point position) const;

private:
    std::vector<TileSpot> spots_;
    std::vector<CellId> row_starts_;  ///< The number of the first cell in each row of each tile.
};

struct Edge {
    CellId a;
    CellId b;
    float weight;  ///< How bad it would be to cut the circuit at this edge.
};

/// False for a torus so narrow that one cell is another's neighbour twice over.
bool has_wire_graph(const Topology& topology);

/// The edges of the grid's wire graph, each of them once.
std::vector<Edge> wire_edges(const Grid& grid, const WireCells& cells);

/// All the cut edges from one leaf to another, in that direction.
using ChannelId = std::uint32_t;

/// The channel in the other direction, which has the same edges in the same order.
constexpr ChannelId reverse_of(ChannelId channel) {
    return channel ^ 1;
}

/// A leaf's cells are the bits of a word.
struct LeafCell {
    std::uint32_t leaf;
    std::uint32_t bit;
};

struct LeafSignals {
    Word heads = 0;
    Word tails = 0;
};

struct LeafShape {
    std::vector<CellId> cells;
    std::vector<Word> neighbours;  ///< For each cell, a mask of its neighbours within the leaf.
    std::vector<ChannelId> outputs;
};

class LeafMap {
public:
    /// The grid's topology must have a wire graph.
    LeafMap(const Grid& grid, std::uint32_t most_cells_in_a_leaf);

    [[nodiscard]] const std::vector<LeafShape>& leaves() const { return leaves_; }
    [[nodiscard]] std::size_t channels() const { return sources_.size(); }

    /// For each edge of `channel`, the cell of its leaf that the edge starts at.
    [[nodiscard]] const std::vector<std::uint8_t>& sources(ChannelId channel) const {
        return sources_[channel];
    }

    // `find`, `read` and `write` take tiles with the same wires as were mapped.

    /// The leaf and bit of the cell at `position`; nothing if it is empty.
    [[nodiscard]] std::optional<LeafCell> find(const TileStore& tiles, Point position) const;

    /// The signals of each leaf.
    [[nodiscard]] std::vector<LeafSignals> read(const TileStore& tiles) const;
    void write(const std::vector<LeafSignals>& signals, TileStore& tiles) const;

    /// What `cell` adds to a digest.
    [[nodiscard]] Word digest_of(LeafCell cell) const;

private:
    void add_edges(const std::vector<Edge>& edges);

    WireCells cells_;
    std::vector<LeafCell> homes_;  ///< The leaf and bit of each cell.
    std::vector<LeafShape> leaves_;
    std::vector<std::vector<std::uint8_t>> sources_;
    std::vector<Word> tile_keys_;  ///< The `tile_key` of each tile.
};

}  // namespace ticktape::streams
