#include "wireworld/hashlife/squares.hpp"

#include <algorithm>

#include "base/random.hpp"

namespace ticktape {
namespace {

constexpr std::size_t first_capacity = 256;

Square number(std::size_t index, bool is_leaf, bool signals) {
    if (index >= std::size_t{1} << 30) {
        throw OverBudget{};
    }
    const std::size_t leaf_bit = is_leaf ? 2 : 0;
    const std::size_t signal_bit = signals ? 1 : 0;
    return static_cast<Square>(index << 2 | leaf_bit | signal_bit);
}

std::size_t home_slot(std::uint64_t hash, std::size_t size) {
    return (hash >> 32) * size >> 32;
}

}  // namespace

SquarePool::SquarePool(std::uint32_t leaf_side, Budget& budget)
    : leaf_side_(leaf_side), budget_(budget) {
    // Entry 0 of the leaves and of the quads is the empty square.
    budget_.reserve(leaves_, first_capacity * leaf_side);
    budget_.reserve(quads_, first_capacity);
    leaves_.resize(leaf_side);
    quads_.resize(1);
    enlarge(quad_index_);
}

template <class Equals, class Add>
Square SquarePool::intern(Index& index, std::uint64_t hash, Equals equals, Add add) {
    if (4 * index.used >= 3 * index.slots.size()) {
        enlarge(index);
    }
    for (std::size_t i = home_slot(hash, index.slots.size());;
         i = (i + 1) & (index.slots.size() - 1)) {
        std::uint64_t& slot = index.slots[i];
        if (slot == 0) {
            const Square square = add();
            slot = hash >> 32 << 32 | static_cast<std::uint32_t>(square);
            ++index.used;
            return square;
        }
        if (const auto square = static_cast<Square>(slot);
            slot >> 32 == hash >> 32 && equals(square)) {
            return square;
        }
    }
}

Square SquarePool::add_leaf(std::span<const LeafRow> rows) {
    std::uint64_t hash = 0;
    LeafRow any = 0;
    std::uint32_t signals = 0;
    for (const LeafRow row : rows) {
        hash = std::rotl(hash, 23) + row * 0x9e3779b97f4a7c15;
        any |= row;
        signals |= static_cast<std::uint32_t>(row ^ (row >> 32));
    }
    if (any == 0) {
        return Square::empty;
    }
    const auto equals = [&](Square leaf) {
        return std::equal(rows.begin(), rows.end(), this->rows(leaf).begin());
    };
    return intern(leaf_index_, scramble(hash), equals, [&] {
        if (leaves_.size() == leaves_.capacity()) {
            budget_.reserve(leaves_, 2 * leaves_.size());
        }
        const Square leaf = number(leaves_.size() / leaf_side_, true, signals != 0);
        leaves_.insert(leaves_.end(), rows.begin(), rows.end());
        return leaf;
    });
}

Square SquarePool::join(const Quad& quad) {
    if (quad == Quad()) {
        return Square::empty;
    }
    const auto equals = [&](Square square) { return quarters(square) == quad; };
    return intern(quad_index_, quad.hash(), equals, [&] {
        if (quads_.size() == quads_.capacity()) {
            budget_.reserve(quads_, 2 * quads_.size());
        }
        const Square square = number(quads_.size(), false, quad.has_signals());
        quads_.push_back(quad);
        return square;
    });
}

void SquarePool::join_all(std::span<const Quad> quads, std::span<Square> squares) {
    for (const Quad& quad : quads) {
        hwy::Prefetch(&quad_index_.slots[home_slot(quad.hash(), quad_index_.slots.size())]);
    }
    std::transform(quads.begin(), quads.end(), squares.begin(),
                   [this](const Quad& quad) { return join(quad); });
}

void SquarePool::enlarge(Index& index) {
    const std::size_t size = std::max(first_capacity, 2 * index.slots.size());
    budget_.claim(size * sizeof(std::uint64_t));
    budget_.release(index.slots.size() * sizeof(std::uint64_t));
    LargeVector<std::uint64_t> slots(size);
    for (const std::uint64_t slot : index.slots) {
        if (slot != 0) {
            std::size_t i = home_slot(slot, size);
            while (slots[i] != 0) {
                i = (i + 1) & (size - 1);
            }
            slots[i] = slot;
        }
    }
    index.slots = std::move(slots);
}

}  // namespace ticktape
