#include "wireworld/hashlife/mosaic.hpp"

#include <algorithm>
#include <tuple>

namespace ticktape {
namespace {

std::int64_t floor_divide(std::int64_t a, std::int64_t b) {
    return a / b - (a % b < 0 ? 1 : 0);
}

constexpr auto reads_before = [](Point a, Point b) {
    return std::tie(a.y, a.x) < std::tie(b.y, b.x);
};

void sort_uniquely(std::vector<Point>& places) {
    // The lists come in long sorted runs, which a merge sort is quick on.
    std::stable_sort(places.begin(), places.end(), reads_before);
    places.erase(std::unique(places.begin(), places.end()), places.end());
}

/// Finds quads in a sorted list of places. Their corners must be asked for in sorted order too.
class QuadFinder {
public:
    explicit QuadFinder(std::span<const Point> places) : places_(places) {}

    /// The indices of the four places from `corner`. A place that is absent gets the length of the
    /// list.
    std::array<std::uint32_t, 4> at(Point corner) {
        std::array<std::uint32_t, 4> indices{};
        for (std::size_t quadrant = 0; quadrant < 4; ++quadrant) {
            const Point place = quadrant_corner(corner, quadrant);
            std::size_t& cursor = cursors_[quadrant];
            while (cursor < places_.size() && reads_before(places_[cursor], place)) {
                ++cursor;
            }
            const bool found = cursor < places_.size() && places_[cursor] == place;
            indices[quadrant] = static_cast<std::uint32_t>(found ? cursor : places_.size());
        }
        return indices;
    }

private:
    std::span<const Point> places_;
    std::array<std::size_t, 4> cursors_{};
};

/// The places of the leaves that overlap a tile, sorted.
std::vector<Point> leaf_places(const TileStore& tiles, std::int64_t side) {
    std::vector<Point> places;
    for (const std::vector<TileId>& band : tiles.bands()) {
        const std::ptrdiff_t earlier = std::ssize(places);
        const std::int64_t top = corner_of(tiles.position(band.front())).y;
        for (std::int64_t y = floor_divide(top, side); y * side < top + tile_size; ++y) {
            for (const TileId id : band) {
                const std::int64_t left = corner_of(tiles.position(id)).x;
                for (std::int64_t x = floor_divide(left, side); x * side < left + tile_size; ++x) {
                    places.push_back({x, y});
                }
            }
        }
        // Only a row of leaves that reaches up into the band above can be out of order.
        const auto middle = places.begin() + earlier;
        std::inplace_merge(std::upper_bound(places.begin(), middle, *middle, reads_before), middle,
                           places.end(), reads_before);
    }
    places.erase(std::unique(places.begin(), places.end()), places.end());
    return places;
}

Square load_leaf(const TileStore& tiles, Point corner, SquarePool& pool) {
    const std::uint32_t side = pool.leaf_side();
    const std::uint32_t shift = within_tile(corner.x);
    std::array<LeafRow, largest_leaf_side> rows{};
    TileId west = 0;
    TileId east = 0;
    for (std::uint32_t i = 0; i < side; ++i) {
        const std::uint32_t y = within_tile(corner.y + i);
        if (i == 0 || y == 0) {
            const Point tile = tile_of({corner.x, corner.y + i});
            west = tiles.find(tile);
            east = shift + side > tile_size ? tiles.find({tile.x + 1, tile.y}) : 0;
        }
        const CellRow row =
            ((tiles.row(west, y) >> shift) | (tiles.row(east, y) << 1 << (tile_size - 1 - shift)))
                .masked((std::uint64_t{1} << side) - 1);
        rows[i] = (row.wires & ~row.tails) | (row.wires & ~row.heads) << 32;
    }
    return pool.add_leaf(std::span(rows).first(side));
}

}  // namespace

Mosaic::Mosaic(const TileStore& tiles, SquarePool& pool) : pool_(&pool) {
    const std::int64_t side = pool.leaf_side();
    for (const Point place : leaf_places(tiles, side)) {
        if (const Square leaf = load_leaf(tiles, {place.x * side, place.y * side}, pool);
            leaf != Square::empty) {
            places_.push_back(place);
            squares_.push_back(leaf);
        }
    }
    squares_.push_back(Square::empty);
}

std::size_t Mosaic::stride(Futures& futures) {
    if (halves_[0].empty()) {
        plan_strides();
    }
    // A future lies half a square off the grid, and a second half stride brings it back.
    for (std::size_t half = 0; half < 2; ++half) {
        const std::vector<Square>& from = half == 0 ? squares_ : results_[0];
        quads_.resize(halves_[half].size());
        std::transform(halves_[half].begin(), halves_[half].end(), quads_.begin(),
                       [&](const auto& at) {
                           return Quad{from[at[0]], from[at[1]], from[at[2]], from[at[3]]};
                       });
        results_[half].resize(quads_.size() + 1);
        results_[half].back() = Square::empty;
        futures.find(quads_, level_, results_[half]);
    }
    squares_.swap(results_[1]);
    return halves_[0].size() + halves_[1].size();
}

/// The wires never move, so which quads matter is worked out once for each level.
void Mosaic::plan_strides() {
    std::vector<Point> between;
    for (std::size_t i = 0; i < places_.size(); ++i) {
        for (std::size_t quadrant = 0; quadrant < 4; ++quadrant) {
            if (level_ == 0 || pool_->quarters(squares_[i])[quadrant] != Square::empty) {
                between.push_back(quadrant_corner(places_[i], quadrant));
            }
        }
    }
    sort_uniquely(between);
    QuadFinder before(places_);
    QuadFinder halfway(between);
    for (const Point place : between) {
        halves_[0].push_back(before.at({place.x - 1, place.y - 1}));
    }
    for (const Point place : places_) {
        halves_[1].push_back(halfway.at(place));
    }
}

void Mosaic::coarsen() {
    std::vector<Point> places = places_;
    for (Point& place : places) {
        place = {place.x >> 1, place.y >> 1};
    }
    sort_uniquely(places);
    std::vector<Square> squares;
    squares.reserve(places.size() + 1);
    QuadFinder finder(places_);
    for (const Point place : places) {
        const auto at = finder.at({2 * place.x, 2 * place.y});
        squares.push_back(
            pool_->join({squares_[at[0]], squares_[at[1]], squares_[at[2]], squares_[at[3]]}));
    }
    squares.push_back(Square::empty);
    places_ = std::move(places);
    squares_ = std::move(squares);
    halves_ = {};
    ++level_;
}

void Mosaic::refine() {
    std::vector<std::pair<Point, Square>> parts;
    for (std::size_t i = 0; i < places_.size(); ++i) {
        for (std::size_t quadrant = 0; quadrant < 4; ++quadrant) {
            if (const Square part = pool_->quarters(squares_[i])[quadrant]; part != Square::empty) {
                parts.emplace_back(quadrant_corner({2 * places_[i].x, 2 * places_[i].y}, quadrant),
                                   part);
            }
        }
    }
    std::sort(parts.begin(), parts.end(),
              [](const auto& a, const auto& b) { return reads_before(a.first, b.first); });
    places_.clear();
    squares_.clear();
    for (const auto& [place, square] : parts) {
        places_.push_back(place);
        squares_.push_back(square);
    }
    squares_.push_back(Square::empty);
    halves_ = {};
    --level_;
}

void Mosaic::store(TileStore& tiles) const {
    tiles.clear_signals();
    const auto cells = static_cast<std::int64_t>(side());
    for (std::size_t i = 0; i < places_.size(); ++i) {
        store_square(tiles, squares_[i], level_, {places_[i].x * cells, places_[i].y * cells});
    }
}

void Mosaic::store_square(TileStore& tiles, Square square, std::uint32_t level,
                          Point corner) const {
    if (!has_signals(square)) {
        return;
    }
    if (level == 0) {
        for (const LeafRow row : pool_->rows(square)) {
            const std::uint64_t low = row & UINT32_MAX;
            const std::uint64_t high = row >> 32;
            tiles.add_cells({corner.x, corner.y++}, {low ^ high, low & ~high, high & ~low});
        }
        return;
    }
    const std::int64_t half = std::int64_t{pool_->leaf_side()} << (level - 1);
    for (std::size_t quadrant = 0; quadrant < 4; ++quadrant) {
        store_square(tiles, pool_->quarters(square)[quadrant], level - 1,
                     quadrant_corner(corner, quadrant, half));
    }
}

}  // namespace ticktape
