#include "wireworld/grid/tile_store.hpp"

#include <algorithm>
#include <atomic>
#include <cassert>
#include <tuple>

#include <fmt/format.h>

#include <ticktape/error.hpp>

#include "wireworld/grid/digest.hpp"

namespace ticktape {
namespace {

/// A change only clears a stamp, and the stamp gets a new value when someone asks for it.
Stamp ensure(Stamp& stamp) {
    static std::atomic<std::uint64_t> issued{0};
    if (stamp == Stamp::none) {
        stamp = Stamp{++issued};
    }
    return stamp;
}

}  // namespace

TileStore::TileStore(std::uint64_t memory_limit)
    : memory_limit_(memory_limit),
      tiles_(1),
      neighbours_(1),
      positions_(1),
      digest_keys_(1),
      is_awake_(1, 1) {}

TileId TileStore::find(Point position) const {
    // Most work goes along rows, so the last tile or the one to its east is usually the one.
    for (const TileId id : {last_found_, neighbours_[last_found_].east}) {
        if (id != 0 && positions_[id] == position) {
            return last_found_ = id;
        }
    }
    const auto found = index_.find(position);
    return last_found_ = found == index_.end() ? 0 : found->second;
}

TileId TileStore::obtain(Point position) {
    if (const TileId id = find(position); id != 0) {
        return id;
    }
    require_room(all_.size() + 1);
    if (tiles_.size() == tiles_.capacity()) {
        expect(2 * tiles_.size());
    }
    const auto id = static_cast<TileId>(tiles_.size());
    tiles_.emplace_back();
    neighbours_.emplace_back();
    positions_.push_back(position);
    digest_keys_.push_back(tile_key(position));
    all_.push_back(id);
    is_awake_.push_back(0);
    index_.emplace(position, id);
    link(id);
    wiring_stamp_ = Stamp::none;
    return id;
}

void TileStore::require_room(std::uint64_t count) const {
    if (count > std::min<std::uint64_t>(memory_limit_ / bytes_per_tile, UINT32_MAX / 4)) {
        throw Error(
            fmt::format("the pattern is too large to hold in the memory limit of {:.4g} MiB",
                        static_cast<double>(memory_limit_) / (1 << 20)),
            "raise --memory");
    }
}

void TileStore::expect(std::uint64_t count) {
    tiles_.reserve(std::min(count, memory_limit_ / bytes_per_tile) + 1);
}

void TileStore::link(TileId id) {
    using N = Neighbours;
    // Opposite directions are at opposite ends of this list.
    constexpr std::array directions = {&N::north_west, &N::north,     &N::north_east,
                                       &N::west,       &N::east,      &N::south_west,
                                       &N::south,      &N::south_east};
    for (std::uint32_t i = 0; i < directions.size(); ++i) {
        const std::int64_t square = i < 4 ? i : i + 1;
        const Point centre = positions_[id];
        if (const TileId other = find({centre.x + square % 3 - 1, centre.y + square / 3 - 1})) {
            neighbours_[id].*directions[i] = other;
            neighbours_[other].*directions[directions.size() - 1 - i] = id;
        }
    }
}

void TileStore::set_row(TileId id, std::uint32_t y, const CellRow& row) {
    assert(id != 0);
    auto& planes = tiles_[id].planes;
    if (planes[Tile::wire_plane].row(y) != row.wires) {
        planes[Tile::wire_plane].row(y) = row.wires;
        summaries_[Tile::wire_plane] = {};
        wiring_stamp_ = Stamp::none;
    }
    planes[head_plane_].row(y) = row.heads;
    planes[head_plane_ ^ 1].row(y) = row.tails;
    summaries_[0] = summaries_[1] = {};
    content_stamp_ = Stamp::none;
    if ((row.heads | row.tails) != 0) {
        wake(id);
    }
}

void TileStore::clear_signals() {
    for (const TileId id : awake()) {
        tiles_[id].planes[0] = tiles_[id].planes[1] = {};
    }
    let_all_sleep();
    summaries_[0] = summaries_[1] = {};
    content_stamp_ = Stamp::none;
}

void TileStore::review_awake() {
    waking_.resize(std::max(waking_.size(), most_woken * awake().size()));
    const std::size_t count = find_woken(view(), awake(), head_plane_, waking_.data());
    let_all_sleep();
    for (const TileId id : std::span(waking_).first(count)) {
        wake(id);
    }
}

void TileStore::step_awake() {
    review_awake();
    step_tiles(view(), awake(), head_plane_);
    did_step(1);
}

/// Tile 0 counts as awake from the start, so it is never added.
void TileStore::wake(TileId id) {
    if (is_awake_[id] == 0) {
        is_awake_[id] = 1;
        awake_.push_back(id);
    }
}

void TileStore::let_all_sleep() {
    for (const TileId id : awake_) {
        is_awake_[id] = 0;
    }
    awake_.clear();
    all_awake_ = false;
}

CellRow TileStore::row_from(Point start) const {
    const Point tile = tile_of(start);
    const std::uint32_t shift = within_tile(start.x);
    const std::uint32_t y = within_tile(start.y);
    const TileId west = find(tile);
    if (shift == 0) {
        return row(west, y);
    }
    const TileId east = west != 0 ? neighbours_[west].east : find({tile.x + 1, tile.y});
    return (row(west, y) >> shift) | (row(east, y) << (tile_size - shift));
}

void TileStore::add_cells(Point start, const CellRow& row) {
    const auto add = [&](Point tile, const CellRow& part) {
        if (part.wires != 0) {
            const TileId id = obtain(tile);
            set_row(id, within_tile(start.y), this->row(id, within_tile(start.y)) | part);
        }
    };
    const Point tile = tile_of(start);
    const std::uint32_t shift = within_tile(start.x);
    add(tile, row << shift);
    if (shift != 0) {
        add({tile.x + 1, tile.y}, row >> (tile_size - shift));
    }
}

std::uint32_t TileStore::plane_of(Layer layer) const {
    if (layer == Layer::wires) {
        return Tile::wire_plane;
    }
    return head_plane_ ^ (layer == Layer::tails ? 1 : 0);
}

std::uint64_t TileStore::count(Layer layer) const {
    std::optional<std::uint64_t>& cached = summaries_[plane_of(layer)].count;
    if (!cached) {
        cached =
            count_cells(tiles_.data(), layer == Layer::wires ? all() : awake(), plane_of(layer));
    }
    return *cached;
}

std::uint64_t TileStore::digest(Layer layer) const {
    std::optional<std::uint64_t>& cached = summaries_[plane_of(layer)].digest;
    if (!cached) {
        cached = digest_cells(tiles_.data(), digest_keys_.data(),
                              layer == Layer::wires ? all() : awake(), plane_of(layer));
    }
    return *cached;
}

std::vector<std::vector<TileId>> TileStore::bands() const {
    std::vector<TileId> order = all_;
    std::sort(order.begin(), order.end(), [this](TileId a, TileId b) {
        return std::tie(positions_[a].y, positions_[a].x) <
               std::tie(positions_[b].y, positions_[b].x);
    });
    std::vector<std::vector<TileId>> bands;
    for (const TileId id : order) {
        if (bands.empty() || positions_[bands.back().front()].y != positions_[id].y) {
            bands.emplace_back();
        }
        bands.back().push_back(id);
    }
    return bands;
}

Stamp TileStore::wiring_stamp() const {
    return ensure(wiring_stamp_);
}

Stamp TileStore::content_stamp() const {
    return ensure(content_stamp_);
}

void TileStore::did_step(std::uint64_t generations) {
    head_plane_ ^= static_cast<std::uint32_t>(generations % 2);
    content_stamp_ = Stamp::none;
    // After a single generation the tails are the old heads, whose summary still holds.
    summaries_[head_plane_] = {};
    if (generations > 1) {
        summaries_[head_plane_ ^ 1] = {};
    }
}

}  // namespace ticktape
