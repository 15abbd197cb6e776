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
