#include "wireworld/engines/seams.hpp"

#include <unordered_set>

namespace ticktape {
namespace {

/// Sets or clears a head where there is no wire, which Grid would not allow.
void set_ghost(TileStore& tiles, Point position, bool head) {
    const TileId id = tiles.find(tile_of(position));
    const std::uint32_t y = within_tile(position.y);
    const std::uint64_t bit = std::uint64_t{1} << within_tile(position.x);
    tiles.set_row(id, y, tiles.row(id, y).masked(~bit) | CellRow{0, head ? bit : 0, 0});
}

}  // namespace

std::size_t Seams::ghosts(Grid& grid) {
    if (stamp_ != tiles_of(grid).wiring_stamp()) {
        find_ghosts(grid);
        stamp_ = tiles_of(grid).wiring_stamp();
    }
    return ghosts_.size();
}

void Seams::place_ghosts(Grid& grid) {
    placed_.clear();
    for (const Ghost& ghost : ghosts_) {
        if (grid.at(ghost.original) == Cell::head) {
            set_ghost(tiles_of(grid), ghost.copy, true);
            placed_.push_back(ghost.copy);
        }
    }
}

void Seams::remove_ghosts(Grid& grid) {
    for (const Point copy : placed_) {
        set_ghost(tiles_of(grid), copy, false);
    }
}

void Seams::find_ghosts(Grid& grid) {
    ghosts_.clear();
    const Topology& topology = grid.topology();
    if (!topology.wraps) {
        return;
    }
    std::unordered_set<Point, PointHash> seen;
    grid.for_each_cell([&](Point wire, Cell) {
        if (topology.contains({wire.x - 1, wire.y - 1}) &&
            topology.contains({wire.x + 1, wire.y + 1})) {
            return;
        }
        for (std::int64_t square = 0; square < 9; ++square) {
            const Point near{wire.x + square % 3 - 1, wire.y + square / 3 - 1};
            if (topology.wrap(near) != near && grid.at(near) != Cell::empty &&
                seen.insert(near).second) {
                ghosts_.push_back({topology.wrap(near), near});
            }
        }
    });
    for (const Ghost& ghost : ghosts_) {
        tiles_of(grid).obtain(tile_of(ghost.copy));
    }
}

}  // namespace ticktape
