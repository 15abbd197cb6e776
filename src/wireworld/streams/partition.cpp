#include "wireworld/streams/partition.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <utility>

namespace ticktape::streams {
namespace {

/// A graph whose vertices are clusters of cells.
struct ClusterGraph {
    std::vector<std::uint32_t> sizes;  ///< In cells.
    std::vector<Edge> edges;
};

/// Ratings are told apart to about one part in sixteen, so that edges can be sorted by counting.
constexpr std::uint32_t rank_bits = 12;

/// From 0 for the best. An edge is good if it is most of what ties its two ends to anything.
std::uint16_t rank_of(float weight, float weight_of_both_ends) {
    // It keeps the rating of a pair that is tied to nothing else finite.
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

/// For each cluster, the one that it becomes.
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

/// Parallel edges become one, with their weights added up.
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

}  // namespace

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

}  // namespace ticktape::streams
