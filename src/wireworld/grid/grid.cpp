#include <algorithm>
#include <bit>
#include <cassert>
#include <utility>

#include <fmt/format.h>

#include <ticktape/error.hpp>
#include <ticktape/wireworld/grid.hpp>

#include "wireworld/grid/tile_store.hpp"

namespace ticktape {
namespace {

std::int64_t wrap_coordinate(std::int64_t value, std::int64_t size) {
    if (size == 0) {
        return value;
    }
    const std::int64_t offset = (value + size / 2) % size;
    return (offset < 0 ? offset + size : offset) - size / 2;
}

bool within(std::int64_t value, std::int64_t size) {
    return size == 0 ? value > -Point::limit && value < Point::limit
                     : value >= -(size / 2) && value < size - size / 2;
}

}  // namespace

bool Topology::contains(Point position) const {
    return within(position.x, width) && within(position.y, height);
}

Point Topology::wrap(Point position) const {
    return wraps ? Point{wrap_coordinate(position.x, width), wrap_coordinate(position.y, height)}
                 : position;
}

Grid::Grid() : Grid(Topology{}) {}

Grid::Grid(Topology topology, std::uint64_t memory_limit)
    : topology_(topology), storage_(std::make_unique<GridStorage>(TileStore(memory_limit))) {}

Grid::Grid(const Grid& other)
    : generation(other.generation),
      frame(other.frame),
      topology_(other.topology_),
      storage_(std::make_unique<GridStorage>(tiles_of(other))) {}

Grid::Grid(Grid&& other) noexcept = default;

Grid& Grid::operator=(const Grid& other) {
    *this = Grid(other);
    return *this;
}

Grid& Grid::operator=(Grid&& other) noexcept = default;

Grid::~Grid() = default;

Cell Grid::at(Point position) const {
    position = topology_.wrap(position);
    const auto& [tiles, held] = *storage_;
    if (const std::optional<Cell> cell = held ? held->at(tiles, position) : std::nullopt) {
        return *cell;
    }
    return tiles_of(*this).at(position);
}

void Grid::set(Point position, Cell cell) {
    position = topology_.wrap(position);
    if (!topology_.contains(position)) {
        throw Error(fmt::format("cell ({}, {}) is outside the grid", position.x, position.y),
                    "stay within its bounds, or remove them from the pattern's rule");
    }
    auto& [tiles, held] = *storage_;
    if (held && cell == Cell::head && held->fire(tiles, position)) {
        return;
    }
    if (tiles_of(*this).at(position) != cell) {
        const std::uint64_t bit = std::uint64_t{1} << within_tile(position.x);
        const TileId id = tiles.obtain(tile_of(position));
        const std::uint32_t y = within_tile(position.y);
        tiles.set_row(id, y, tiles.row(id, y).masked(~bit) | CellRow::of(cell, bit));
    }
}

void Grid::clear() {
    storage_->held.reset();
    storage_->tiles = TileStore(storage_->tiles.memory_limit());
}

std::uint64_t Grid::count(Cell kind) const {
    assert(kind != Cell::empty);
    if (kind == Cell::conductor) {
        return storage_->tiles.count(Layer::wires) - count(Cell::head) - count(Cell::tail);
    }
    const Layer layer = kind == Cell::head ? Layer::heads : Layer::tails;
    const std::optional<std::uint64_t> known =
        storage_->held ? storage_->held->count(layer) : std::nullopt;
    return known ? *known : tiles_of(*this).count(layer);
}

GridDigest Grid::digest() const {
    const auto digest_of = [this](Layer layer) {
        const std::optional<std::uint64_t> known =
            storage_->held ? storage_->held->digest(layer) : std::nullopt;
        return known ? *known : tiles_of(*this).digest(layer);
    };
    return {storage_->tiles.digest(Layer::wires), digest_of(Layer::heads), digest_of(Layer::tails)};
}

Rect Grid::bounding_box() const {
    Point least{Point::limit, Point::limit};
    Point most{-Point::limit, -Point::limit};
    for (const TileId id : storage_->tiles.all()) {
        const Point corner = corner_of(storage_->tiles.position(id));
        for (std::uint32_t y = 0; y < tile_size; ++y) {
            if (const std::uint64_t wires = storage_->tiles.row(id, y).wires; wires != 0) {
                least.x = std::min(least.x, corner.x + std::countr_zero(wires));
                most.x = std::max(most.x, corner.x + 63 - std::countl_zero(wires));
                least.y = std::min(least.y, corner.y + y);
                most.y = std::max(most.y, corner.y + y);
            }
        }
    }
    return least.x > most.x ? Rect{}
                            : Rect{least.x, least.y, most.x - least.x + 1, most.y - least.y + 1};
}

Rect Grid::extent() const {
    return hull(bounding_box(), frame);
}

void Grid::remove_bounds() {
    tiles_of(*this).forget_stamps();
    topology_ = {};
}

void Grid::for_each_cell(const std::function<void(Point, Cell)>& visit) const {
    for (const std::vector<TileId>& band : tiles_of(*this).bands()) {
        for (std::uint32_t y = 0; y < tile_size; ++y) {
            for (const TileId id : band) {
                const Point corner = corner_of(storage_->tiles.position(id));
                const CellRow row = storage_->tiles.row(id, y);
                for (std::uint64_t rest = row.wires; rest != 0; rest &= rest - 1) {
                    const auto x = static_cast<std::uint32_t>(std::countr_zero(rest));
                    visit({corner.x + x, corner.y + y}, row.at(x));
                }
            }
        }
    }
}

void take_back_signals(const Grid& grid) {
    // Only the tiles are written, which a constant grid owns and does not make constant.
    std::exchange(GridStorage::of(grid).held, nullptr)->write_back(const_cast<Grid&>(grid));
}

}  // namespace ticktape
