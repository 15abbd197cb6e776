#include "wireworld/streams/leaf_map.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cassert>
#include <cstdint>
#include <map>
#include <numeric>
#include <utility>
#include <vector>

#include "wireworld/grid/digest.hpp"

namespace ticktape::streams {
namespace {

/// The eight directions, clockwise. The first four lead to every edge once.
constexpr std::array<Point, 8> compass = {
    {{1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}, {0, -1}, {1, -1}}};

/// One bit for each direction.
using Directions = std::uint8_t;

/// The directions in which a cell would also touch the neighbour in `direction`.
Directions flanks_of(std::uint32_t direction) {
    constexpr Directions of_a_side = 0b1100'0110;
    constexpr Directions of_a_corner = 0b1000'0010;
    return std::rotl(direction % 2 == 0 ? of_a_side : of_a_corner, static_cast<int>(direction));
}

/// A cut through a plain wire carries single pulses. A cut through a gate or a junction carries
/// what goes on inside it, and in both directions.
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
    const TileStore& tiles = tiles_of(grid);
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

namespace {

struct Partition {
    std::vector<std::uint32_t> cluster_of;  ///< The cluster that each cell is in.
    std::uint32_t clusters = 0;
};

/// A graph whose vertices are clusters of cells.
struct ClusterGraph {
    std::vector<std::uint32_t> sizes;  ///< The number of cells in each cluster.
    std::vector<Edge> edges;
};

/// Ratings are told apart to about one part in sixteen, so that edges can be sorted by counting.
constexpr std::uint32_t rank_bits = 12;

/// The rank of an edge, from 0 for the best. An edge is good if it is most of what ties its two
/// ends to anything.
std::uint16_t rank_of(float weight, float weight_of_both_ends) {
    // This floor keeps the rating of a pair that is tied to nothing else finite.
    constexpr float least_outer_weight = 0.01F;
    const float outer_weight = std::max(weight_of_both_ends - 2 * weight, least_outer_weight);
    // The bits of positive floats sort as the floats do.
    return static_cast<std::uint16_t>(std::bit_cast<std::uint32_t>(outer_weight / weight) >>
                                      (31 - rank_bits));
}

/// The better half of the edges that may be contracted, best first.
std::vector<std::uint32_t> best_edges(const ClusterGraph& graph, std::uint32_t most_cells) {
    std::vector<float> weights(graph.sizes.size());
    for (const Edge& edge : graph.edges) {
        weights[edge.a] += edge.weight;
        weights[edge.b] += edge.weight;
    }
    constexpr std::uint16_t too_large = 1U << rank_bits;
    std::vector<std::uint16_t> ranks;
    ranks.reserve(graph.edges.size());
    std::vector<std::uint32_t> starts(too_large + 2);
    for (const auto& [a, b, weight] : graph.edges) {
        const bool fits = graph.sizes[a] + graph.sizes[b] <= most_cells;
        ranks.push_back(fits ? rank_of(weight, weights[a] + weights[b]) : too_large);
        ++starts[ranks.back() + 1U];
    }
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    const std::uint32_t eligible = starts[too_large];
    std::vector<std::uint32_t> sorted(ranks.size());
    for (std::uint32_t edge = 0; edge < ranks.size(); ++edge) {
        sorted[starts[ranks[edge]]++] = edge;
    }
    sorted.resize((eligible + 1) / 2);
    return sorted;
}

/// Joins the ends of the `best` edges, and says which new cluster each old one becomes.
Partition join_pairs(const ClusterGraph& graph, const std::vector<std::uint32_t>& best) {
    std::vector<std::uint32_t> partner(graph.sizes.size());
    std::iota(partner.begin(), partner.end(), 0);
    for (const std::uint32_t index : best) {
        const Edge& edge = graph.edges[index];
        if (partner[edge.a] == edge.a && partner[edge.b] == edge.b) {
            std::swap(partner[edge.a], partner[edge.b]);
        }
    }
    Partition joined{std::vector<std::uint32_t>(partner.size())};
    for (std::uint32_t cluster = 0; cluster < partner.size(); ++cluster) {
        const bool is_second = partner[cluster] < cluster;
        joined.cluster_of[cluster] =
            is_second ? joined.cluster_of[partner[cluster]] : joined.clusters++;
    }
    return joined;
}

/// The graph of the joined clusters. Parallel edges become one, with their weights added up.
ClusterGraph contract(const ClusterGraph& graph, const Partition& joined) {
    ClusterGraph next{std::vector<std::uint32_t>(joined.clusters), {}};
    next.edges.reserve(graph.edges.size());
    for (std::size_t cluster = 0; cluster < graph.sizes.size(); ++cluster) {
        next.sizes[joined.cluster_of[cluster]] += graph.sizes[cluster];
    }
    // The edges of each cluster to higher ones form a linked list, which is short.
    constexpr std::uint32_t end = UINT32_MAX;
    std::vector<std::uint32_t> first(joined.clusters, end);
    std::vector<std::uint32_t> after;
    after.reserve(graph.edges.size());
    for (const Edge& edge : graph.edges) {
        const auto [a, b] = std::minmax(joined.cluster_of[edge.a], joined.cluster_of[edge.b]);
        if (a == b) {
            continue;
        }
        std::uint32_t twin = first[a];
        while (twin != end && next.edges[twin].b != b) {
            twin = after[twin];
        }
        if (twin != end) {
            next.edges[twin].weight += edge.weight;
        } else {
            after.push_back(std::exchange(first[a], static_cast<std::uint32_t>(after.size())));
            next.edges.push_back({a, b, edge.weight});
        }
    }
    return next;
}

/// Cuts a wire graph into small clusters, at its lightest edges.
///
/// Every cell starts as a cluster. In each round, the better half of the neighbouring pairs join,
/// each cluster at most once, until no pair is within `most_cells` together.
Partition partition(std::size_t cells, std::vector<Edge> edges, std::uint32_t most_cells) {
    ClusterGraph graph{std::vector<std::uint32_t>(cells, 1), std::move(edges)};
    std::vector<Partition> rounds;
    for (auto best = best_edges(graph, most_cells); !best.empty();
         best = best_edges(graph, most_cells)) {
        rounds.push_back(join_pairs(graph, best));
        graph = contract(graph, rounds.back());
    }

    // Going back through the rounds, each cluster learns where it has ended up.
    std::vector<std::uint32_t> ends_in(graph.sizes.size());
    std::iota(ends_in.begin(), ends_in.end(), 0);
    for (; !rounds.empty(); rounds.pop_back()) {
        for (std::uint32_t& cluster : rounds.back().cluster_of) {
            cluster = ends_in[cluster];
        }
        ends_in = std::move(rounds.back().cluster_of);
    }
    return {std::move(ends_in), static_cast<std::uint32_t>(graph.sizes.size())};
}

}  // namespace

LeafMap::LeafMap(const Grid& grid, std::uint32_t most_cells_in_a_leaf)
    : cells_(tiles_of(grid)), tile_keys_(tiles_of(grid).all().size() + 1) {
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
    for (const TileId id : tiles_of(grid).all()) {
        tile_keys_[id] = tile_key(tiles_of(grid).position(id));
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
