// Squares of cells, each stored once, so that equal squares have equal numbers.
#pragma once

#include <hwy/cache_control.h>

#include <array>
#include <bit>
#include <span>

#include "leap/budget.hpp"

namespace ticktape {

/// A leaf, or four squares of half the side. The level is known from the context.
enum class Square : std::uint32_t { empty = 0 };

/// North-west, north-east, south-west, south-east.
using Quad = std::array<Square, 4>;

/// One row of a leaf: the low bit of each cell's state, and 32 bits up the high bit.
using LeafRow = std::uint64_t;

inline constexpr std::uint32_t largest_leaf_side = 32;

/// Whether the square has a head or a tail. The number says so, which spares a look at the square.
constexpr bool has_signals(Square square) {
    return (static_cast<std::uint32_t>(square) & 1) != 0;
}

using QuadWords = std::array<std::uint64_t, 2>;

/// Unlike ==, this has no branch.
inline bool same(const Quad& a, const Quad& b) {
    const auto x = std::bit_cast<QuadWords>(a);
    const auto y = std::bit_cast<QuadWords>(b);
    return ((x[0] ^ y[0]) | (x[1] ^ y[1])) == 0;
}

/// Only the top half is well mixed. The result of a look-up never depends on it.
inline std::uint64_t hash_of(const Quad& quad) {
    const auto words = std::bit_cast<QuadWords>(quad);
    return (std::rotl(words[0] * 0x9e3779b97f4a7c15, 29) + words[1]) * 0xbf58476d1ce4e5b9;
}

/// The adding functions throw OverBudget.
class SquarePool {
public:
    SquarePool(std::uint32_t leaf_side, Budget& budget);

    [[nodiscard]] std::uint32_t leaf_side() const { return leaf_side_; }

    Square add_leaf(std::span<const LeafRow> rows);
    Square join(const Quad& quad);

    /// Joins each quad, with their cache misses overlapping.
    void join_all(std::span<const Quad> quads, std::span<Square> squares);

    void prefetch(const Quad& quad, std::uint32_t level) const {
        for (const Square square : quad) {
            level == 0 ? hwy::Prefetch(rows(square).data()) : hwy::Prefetch(&quarters(square));
        }
    }

    [[nodiscard]] std::span<const LeafRow> rows(Square leaf) const {
        return {&leaves_[index_of(leaf) * leaf_side_], leaf_side_};
    }
    [[nodiscard]] const Quad& quarters(Square square) const { return quads_[index_of(square)]; }

private:
    /// Open addressing. A slot has the top half of a hash and a square, or is 0.
    struct Index {
        LargeVector<std::uint64_t> slots;
        std::size_t used = 0;
    };

    /// Bit 1 of a number tells leaves from the others, so that no two levels share numbers.
    static std::size_t index_of(Square square) { return static_cast<std::uint32_t>(square) >> 2; }

    template <class Equals, class Add>
    Square intern(Index& index, std::uint64_t hash, Equals equals, Add add);
    void enlarge(Index& index);

    std::uint32_t leaf_side_;
    Budget& budget_;
    LargeVector<LeafRow> leaves_;
    LargeVector<Quad> quads_;
    Index leaf_index_;
    Index quad_index_;
};

}  // namespace ticktape
