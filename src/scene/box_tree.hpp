// A bounding volume hierarchy, which lets a query skip all but a few shapes.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include <ticktape/math/vector.hpp>

namespace ticktape {

struct Bounds {
    math::Vec3d min;
    math::Vec3d max;

    [[nodiscard]] bool meets(const Bounds& other) const {
        return min.x() <= other.max.x() && other.min.x() <= max.x() && min.z() <= other.max.z() &&
               other.min.z() <= max.z() && min.y() <= other.max.y() && other.min.y() <= max.y();
    }

    [[nodiscard]] Bounds with(const Bounds& other) const {
        return {min.cwiseMin(other.min), max.cwiseMax(other.max)};
    }

    [[nodiscard]] bool contains(const Bounds& other) const {
        return (min.array() <= other.min.array()).all() && (other.max.array() <= max.array()).all();
    }
};

class BoxTree {
public:
    BoxTree() = default;

    /// Item i has the bounds `items[i]`.
    explicit BoxTree(const std::vector<Bounds>& items);

    [[nodiscard]] bool empty() const { return nodes_.empty(); }

    /// The bounds of all items together. The tree must not be empty.
    [[nodiscard]] const Bounds& bounds() const { return nodes_.front().bounds; }

    /// Calls `visit(item, its_score)` for every item whose `score(bounds)` is at most `limit`.
    /// Lower scores tend to come first, and `visit` may lower `limit`. Bounds may not score more
    /// than bounds inside them.
    template <class Score, class Visit>
    void search(const double& limit, const Score& score, Visit visit) const {
        struct Pending {
            double score;
            std::uint32_t node;
        };
        std::array<Pending, 64> stack;  // The tree is balanced.
        std::size_t size = 0;
        if (!nodes_.empty()) {
            stack[size++] = {score(nodes_[0].bounds), 0};
        }
        while (size > 0) {
            Pending next = stack[--size];
            while (next.score <= limit) {
                const Node& node = nodes_[next.node];
                if (node.children == 0) {
                    visit(node.item, next.score);
                    break;
                }
                Pending later{score(nodes_[node.children + 1].bounds), node.children + 1};
                next = {score(nodes_[node.children].bounds), node.children};
                if (later.score < next.score) {
                    std::swap(later, next);
                }
                if (later.score <= limit) {
                    stack[size++] = later;
                }
            }
        }
    }

    /// Calls `visit(item, its_bounds)` for every item that meets `region`, until that returns
    /// false. Returns whether it got through.
    template <class Visit>
    [[nodiscard]] bool for_each_within(const Bounds& region, Visit visit) const {
        std::array<std::uint32_t, 64> stack;
        std::size_t size = 0;
        if (!nodes_.empty() && nodes_[0].bounds.meets(region)) {
            stack[size++] = 0;
        }
        while (size > 0) {
            const Node& node = nodes_[stack[--size]];
            if (node.children == 0) {
                if (!visit(node.item, node.bounds)) {
                    return false;
                }
                continue;
            }
            for (const std::uint32_t child : {node.children + 1, node.children}) {
                if (nodes_[child].bounds.meets(region)) {
                    stack[size++] = child;
                }
            }
        }
        return true;
    }

private:
    struct Node {
        Bounds bounds;
        std::uint32_t children = 0;  ///< The index of the first of two children; 0 in a leaf.
        std::uint32_t item = 0;
    };

    void build(std::uint32_t node, std::span<Node> leaves);

    std::vector<Node> nodes_;
};

}  // namespace ticktape
