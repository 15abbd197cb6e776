#include "scene/box_tree.hpp"

#include <algorithm>

namespace ticktape {

BoxTree::BoxTree(const std::vector<Bounds>& items) {
    std::vector<Node> leaves;
    leaves.reserve(items.size());
    for (const Bounds& bounds : items) {
        leaves.push_back({bounds, 0, static_cast<std::uint32_t>(leaves.size())});
    }
    if (!leaves.empty()) {
        nodes_.reserve(2 * leaves.size());
        nodes_.push_back(leaves.front());
        build(0, leaves);
    }
}

void BoxTree::build(std::uint32_t node, std::span<Node> leaves) {
    if (leaves.size() == 1) {
        nodes_[node] = leaves.front();
        return;
    }
    // Halve the items along the axis on which their centres are furthest apart.
    const auto centre = [](const Node& leaf) -> math::Vec3d {
        return leaf.bounds.min + leaf.bounds.max;
    };
    Bounds all = leaves.front().bounds;
    Bounds centres{centre(leaves.front()), centre(leaves.front())};
    for (const Node& leaf : leaves) {
        all = all.with(leaf.bounds);
        centres = {centres.min.cwiseMin(centre(leaf)), centres.max.cwiseMax(centre(leaf))};
    }
    Eigen::Index axis = 0;
    (centres.max - centres.min).maxCoeff(&axis);
    const std::span<Node> lower = leaves.first(leaves.size() / 2);
    std::nth_element(
        leaves.begin(), leaves.begin() + std::ssize(lower), leaves.end(),
        [&](const Node& a, const Node& b) { return centre(a)[axis] < centre(b)[axis]; });

    const auto children = static_cast<std::uint32_t>(nodes_.size());
    nodes_.insert(nodes_.end(), 2, leaves.front());
    nodes_[node] = {all, children, 0};
    build(children, lower);
    build(children + 1, leaves.subspan(lower.size()));
}

}  // namespace ticktape
