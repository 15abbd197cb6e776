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

/// The edges to contract, best first. An edge is good if it is most of what ties its two ends to
/// anything.
std::vector<std::uint32_t> best_edges(const ClusterGraph& graph, std::uint32_t most_cells) {
    // It keeps the rating of a pair that is tied to nothing else finite.
    constexpr float least_outer_weight = 0.01F;
    std::vector<float> weights(graph.sizes.size());
    for (const Edge& edge : graph.edges) {
        weights[edge.a] += edge.weight;
        weights[edge.b] += edge.weight;
    }
    // The bits of positive floats sort as the floats do, so one word holds a rank and its edge.
    std::vector<std::uint64_t> ranks;
    ranks.reserve(graph.edges.size());
    for (std::uint32_t i = 0; i < graph.edges.size(); ++i) {
        const auto [a, b, weight] = graph.edges[i];
        if (graph.sizes[a] + graph.sizes[b] <= most_cells) {
            const float rating =
                weight / (weights[a] + weights[b] - 2 * weight + least_outer_weight);
            ranks.push_back(std::uint64_t{~std::bit_cast<std::uint32_t>(rating)} << 32 | i);
        }
    }
    const auto half = ranks.begin() + static_cast<std::ptrdiff_t>((ranks.size() + 1) / 2);
    std::nth_element(ranks.begin(), half, ranks.end());
    std::sort(ranks.begin(), half);
    return {ranks.begin(), half};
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
