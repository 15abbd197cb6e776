// One tree over the pieces of several shapes.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <vector>

#include "scene/box_tree.hpp"
#include "scene/shapes/shape.hpp"

namespace ticktape {

class PieceTree {
public:
    PieceTree() = default;

    /// The shapes must outlive it.
    PieceTree(std::initializer_list<const Shape*> shapes) {
        std::vector<Bounds> all;
        for (const Shape* shape : shapes) {
            const std::vector<Bounds> bounds = shape->bounds();
            members_.push_back({shape, static_cast<std::uint32_t>(all.size())});
            all.insert(all.end(), bounds.begin(), bounds.end());
        }
        tree_ = BoxTree(all);
    }

    [[nodiscard]] const BoxTree& tree() const { return tree_; }

    /// As `BoxTree::search`, but calls `visit(shape, piece, item)`. Items count through the pieces
    /// of all shapes.
    template <class Score, class Visit>
    void search(const double& limit, const Score& score, Visit visit) const {
        tree_.search(limit, score, [&](std::uint32_t item) {
            auto member = members_.rbegin();
            while (member->first_item > item) {
                ++member;
            }
            visit(*member->shape, item - member->first_item, item);
        });
    }

private:
    struct Member {
        const Shape* shape;
        std::uint32_t first_item;
    };

    std::vector<Member> members_;
    BoxTree tree_;
};

}  // namespace ticktape
