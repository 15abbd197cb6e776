#include "wireworld/streams/leaf_map.hpp"

#include <bit>
#include <cassert>
#include <map>
#include <utility>

#include "wireworld/grid/digest.hpp"
#include "wireworld/streams/partition.hpp"

namespace ticktape::streams {

LeafMap::LeafMap(const Grid& grid, std::uint32_t most_cells_in_a_leaf)
    : cells_(grid.tiles()), tile_keys_(grid.tiles().all().size() + 1) {
    assert(has_wire_graph(grid.topology()) && most_cells_in_a_leaf <= word_bits);
    const std::vector<Edge> edges = wire_edges(grid, cells_);
    const Partition parts = partition(cells_.size(), edges, most_cells_in_a_leaf);
    leaves_.resize(parts.clusters);
    homes_.reserve(cells_.size());
    for (const std::uint32_t leaf : parts.cluster_of) {
        std::vector<CellId>& cells = leaves_[leaf].cells;
        cells.push_back(static_cast<CellId>(homes_.size()));
        homes_.push_back({leaf, static_cast<std::uint32_t>(cells.size() - 1)});
    }
    for (LeafShape& leaf : leaves_) {
        leaf.neighbours.resize(leaf.cells.size());
    }
    add_edges(edges);
    for (const TileId id : grid.tiles().all()) {
        tile_keys_[id] = tile_key(grid.tiles().position(id));
    }
}

void LeafMap::add_edges(const std::vector<Edge>& edges) {
    std::map<std::pair<std::uint32_t, std::uint32_t>, ChannelId> channel_between;
    for (const Edge& edge : edges) {
        LeafCell from = homes_[edge.a];
        LeafCell to = homes_[edge.b];
        if (from.leaf == to.leaf) {
            leaves_[from.leaf].neighbours[from.bit] |= Word{1} << to.bit;
            leaves_[from.leaf].neighbours[to.bit] |= Word{1} << from.bit;
            continue;
        }
        if (from.leaf > to.leaf) {
            std::swap(from, to);
        }
        const auto [found, is_new] = channel_between.try_emplace(
            {from.leaf, to.leaf}, static_cast<ChannelId>(sources_.size()));
        const ChannelId channel = found->second;
        if (is_new) {
            sources_.resize(sources_.size() + 2);
            leaves_[from.leaf].outputs.push_back(channel);
            leaves_[to.leaf].outputs.push_back(reverse_of(channel));
        }
        sources_[channel].push_back(static_cast<std::uint8_t>(from.bit));
        sources_[reverse_of(channel)].push_back(static_cast<std::uint8_t>(to.bit));
    }
}

std::optional<LeafCell> LeafMap::find(const TileStore& tiles, Point position) const {
    const std::optional<CellId> cell = cells_.find(tiles, position);
    return cell ? std::optional(homes_[*cell]) : std::nullopt;
}

std::vector<LeafSignals> LeafMap::read(const TileStore& tiles) const {
    std::vector<LeafSignals> signals(leaves_.size());
    for (const TileId id : tiles.awake()) {
        for (std::uint8_t y = 0; y < tile_size; ++y) {
            const CellRow row = tiles.row(id, y);
            for (Word rest = row.heads | row.tails; rest != 0; rest &= rest - 1) {
                const auto x = static_cast<std::uint8_t>(std::countr_zero(rest));
                const auto [leaf, bit] = homes_[cells_.at(tiles, {id, x, y})];
                signals[leaf].heads |= ((row.heads >> x) & 1) << bit;
                signals[leaf].tails |= ((row.tails >> x) & 1) << bit;
            }
        }
    }
    return signals;
}

void LeafMap::write(const std::vector<LeafSignals>& signals, TileStore& tiles) const {
    tiles.clear_signals();
    for (std::size_t leaf = 0; leaf < leaves_.size(); ++leaf) {
        const auto [heads, tails] = signals[leaf];
        for (Word rest = heads | tails; rest != 0; rest &= rest - 1) {
            const auto bit = static_cast<std::size_t>(std::countr_zero(rest));
            const auto [tile, x, y] = cells_.spot(leaves_[leaf].cells[bit]);
            const CellRow signal{0, (heads >> bit) & 1, (tails >> bit) & 1};
            tiles.set_row(tile, y, tiles.row(tile, y) | (signal << x));
        }
    }
}

Word LeafMap::digest_of(LeafCell cell) const {
    const auto [tile, x, y] = cells_.spot(leaves_[cell.leaf].cells[cell.bit]);
    return field_product(field_product(Word{1} << x, row_keys.row(y)), tile_keys_[tile]);
}

}  // namespace ticktape::streams
