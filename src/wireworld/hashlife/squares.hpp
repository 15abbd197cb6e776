// Squares of cells, each stored once, so that equal squares have equal numbers.
#pragma once

#include <array>
#include <bit>
#include <span>

#include <hwy/cache_control.h>

#include "base/memory.hpp"

namespace ticktape {

/// A leaf, or four squares of half the side. The level is known from the context.
enum class Square : std::uint32_t { empty = 0 };

/// Four squares, numbered north-west, north-east, south-west, south-east. They are kept as two
/// words because that is how they are compared and hashed, and reading a word that was just written
/// in halves stalls the processor.
class Quad {
public:
    Quad() = default;
    Quad(Square nw, Square ne, Square sw, Square se) : north_(pair(nw, ne)), south_(pair(sw, se)) {}

    Square operator[](std::size_t quadrant) const {
        return static_cast<Square>((quadrant < 2 ? north_ : south_) >> (quadrant % 2 * 32));
    }

    /// The quad that straddles two which lie side by side.
    static Quad across(const Quad& west, const Quad& east) {
        return {west.north_ >> 32 | east.north_ << 32, west.south_ >> 32 | east.south_ << 32};
    }

    /// The quad that straddles two of which one lies above the other.
    static Quad down(const Quad& north, const Quad& south) { return {north.south_, south.north_}; }

    /// Whether any of the squares has a head or a tail.
    [[nodiscard]] bool has_signals() const {
        return ((north_ | south_) & pair(Square{1}, Square{1})) != 0;
    }

    /// Only the top 32 bits of the hash are well mixed.
    [[nodiscard]] std::uint64_t hash() const {
        return (std::rotl(north_ * 0x9e3779b97f4a7c15, 29) + south_) * 0xbf58476d1ce4e5b9;
    }

    /// This quad if `condition` holds, and otherwise an empty one. It has no branch.
    [[nodiscard]] Quad only_if(bool condition) const {
        const auto keep = static_cast<std::uint64_t>(condition);
        return {north_ * keep, south_ * keep};
    }

    bool operator==(const Quad& other) const {
        return ((north_ ^ other.north_) | (south_ ^ other.south_)) == 0;
    }

private:
    Quad(std::uint64_t north, std::uint64_t south) : north_(north), south_(south) {}

    static std::uint64_t pair(Square west, Square east) {
        return static_cast<std::uint64_t>(west) | static_cast<std::uint64_t>(east) << 32;
    }

    // Left uninitialised in scratch arrays; `Quad()` is empty.
    std::uint64_t north_;
    std::uint64_t south_;
};

/// One row of a leaf: the low bit of each cell's state, and 32 bits up the high bit.
using LeafRow = std::uint64_t;

inline constexpr std::uint32_t largest_leaf_side = 32;

/// Whether the square has a head or a tail. The number says so, which spares a look at the square.
constexpr bool has_signals(Square square) {
    return (static_cast<std::uint32_t>(square) & 1) != 0;
}

/// Stores each distinct square once. `add_leaf`, `join` and `join_all` throw OverBudget.
class SquarePool {
public:
    SquarePool(std::uint32_t leaf_side, Budget& budget);

    [[nodiscard]] std::uint32_t leaf_side() const { return leaf_side_; }

    Square add_leaf(std::span<const LeafRow> rows);
    Square join(const Quad& quad);

    /// Joins each quad, with their cache misses overlapping.
    void join_all(std::span<const Quad> quads, std::span<Square> squares);

    void prefetch(const Quad& quad, std::uint32_t level) const {
        for (std::size_t quadrant = 0; quadrant < 4; ++quadrant) {
            const Square square = quad[quadrant];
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
