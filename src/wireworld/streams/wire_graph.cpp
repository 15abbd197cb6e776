#include "wireworld/streams/wire_graph.hpp"

#include <array>
#include <bit>

namespace ticktape::streams {
namespace {

/// The eight directions, clockwise. The first four lead to every edge once.
constexpr std::array<Point, 8> compass = {
    {{1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}, {0, -1}, {1, -1}}};

/// One bit for each direction.
using Directions = std::uint8_t;

/// Those in which a cell would also touch the neighbour in `direction`.
Directions flanks_of(std::uint32_t direction) {
    constexpr Directions of_a_side = 0b1100'0110;
    constexpr Directions of_a_corner = 0b1000'0010;
    return std::rotl(direction % 2 == 0 ? of_a_side : of_a_corner, static_cast<int>(direction));
}

/// A cut through a plain wire carries single pulses. One through a gate or a junction carries what
/// goes on inside it, and in both directions.
float edge_weight(Directions around_a, Directions around_b, std::uint32_t direction) {
    constexpr float within_a_gate = 10;
    constexpr float for_each_junction = 0.5F;
    if ((around_a & flanks_of(direction)) != 0) {
        return within_a_gate;
    }
    const auto at_end = [](Directions around) {
        return std::popcount(around) > 2 ? for_each_junction : 0.0F;
    };
    return 1 + at_end(around_a) + at_end(around_b);
}

}  // namespace

WireCells::WireCells(const TileStore& tiles) : row_starts_((tiles.all().size() + 1) * tile_size) {
    spots_.reserve(tiles.count(Layer::wires));
    for (const TileId id : tiles.all()) {
        for (std::uint8_t y = 0; y < tile_size; ++y) {
            row_starts_[std::size_t{id} * tile_size + y] = static_cast<CellId>(spots_.size());
            for (std::uint64_t rest = tiles.row(id, y).wires; rest != 0; rest &= rest - 1) {
                spots_.push_back({id, static_cast<std::uint8_t>(std::countr_zero(rest)), y});
            }
        }
    }
}

CellId WireCells::at(const TileStore& tiles, TileSpot spot) const {
    const std::uint64_t to_the_left =
        tiles.row(spot.tile, spot.y).wires & ((std::uint64_t{1} << spot.x) - 1);
    return row_starts_[std::size_t{spot.tile} * tile_size + spot.y] +
           static_cast<CellId>(std::popcount(to_the_left));
}

std::optional<CellId> WireCells::find(const TileStore& tiles, Point position) const {
    const TileSpot spot{tiles.find(tile_of(position)),
                        static_cast<std::uint8_t>(within_tile(position.x)),
                        static_cast<std::uint8_t>(within_tile(position.y))};
    if (((tiles.row(spot.tile, spot.y).wires >> spot.x) & 1) == 0) {
        return std::nullopt;
    }
    return at(tiles, spot);
}

bool has_wire_graph(const Topology& topology) {
    const auto is_narrow = [](std::int64_t side) { return side == 1 || side == 2; };
    return !topology.wraps || !(is_narrow(topology.width) || is_narrow(topology.height));
}

std::vector<Edge> wire_edges(const Grid& grid, const WireCells& cells) {
    const TileStore& tiles = grid.tiles();
    std::vector<Edge> edges;
    std::vector<std::uint8_t> edge_directions;
    std::vector<Directions> around(cells.size());
    for (CellId cell = 0; cell < cells.size(); ++cell) {
        const TileSpot spot = cells.spot(cell);
        const Point corner = corner_of(tiles.position(spot.tile));
        for (std::size_t direction = 0; direction < compass.size() / 2; ++direction) {
            const Point near{corner.x + spot.x + compass[direction].x,
                             corner.y + spot.y + compass[direction].y};
            if (const std::optional<CellId> other = cells.find(tiles, grid.topology().wrap(near))) {
                edges.push_back({cell, *other, 0});
                edge_directions.push_back(static_cast<std::uint8_t>(direction));
                around[cell] |= static_cast<Directions>(1U << direction);
                around[*other] |= static_cast<Directions>(1U << (direction + compass.size() / 2));
            }
        }
    }
    for (std::size_t i = 0; i < edges.size(); ++i) {
        edges[i].weight = edge_weight(around[edges[i].a], around[edges[i].b], edge_directions[i]);
    }
    return edges;
}

}  // namespace ticktape::streams
