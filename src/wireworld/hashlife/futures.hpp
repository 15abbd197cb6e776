// What becomes of four squares: HashLife's recursion, and its memory.
#pragma once

#include <vector>

#include <hwy/cache_control.h>

#include "wireworld/engines/work.hpp"
#include "wireworld/grid/tile.hpp"
#include "wireworld/hashlife/squares.hpp"

namespace ticktape {

/// The futures that are known. It may forget any of them, so it can live in any amount of memory.
///
/// It has two tables: a small one of recent futures that stays in the processor's cache, and a
/// large one in which a look-up touches one cache line. Which way a look-up goes cannot be
/// predicted, so neither has a branch.
class Memo {
public:
    /// Throws OverBudget.
    explicit Memo(Budget& budget);

    /// Looks `quad` up in the small table. On a miss it returns false, and `future` is garbage.
    bool recall_recent(const Quad& quad, Square& future) const {
        const Entry& entry = recent_[recent_index(quad)];
        future = entry.future;
        return entry.quad == quad;
    }

    /// One cache line of the large table. The newest entry is first, and the oldest drops out. An
    /// unused entry is all zeros, which is also true: the future of an empty quad is empty.
    struct alignas(64) Bucket {
        std::array<Quad, 3> quads{};
        std::array<Square, 3> futures{};

        void push(const Quad& quad, Square future) {
            quads = {quad, quads[0], quads[1]};
            futures = {future, futures[0], futures[1]};
        }
    };

    /// Where the large table would have `quad`, until the next `remember`. The bucket is
    /// prefetched.
    const Bucket* locate(const Quad& quad) {
        const Bucket* const place = &bucket_of(quad);
        hwy::Prefetch(place);
        return place;
    }

    /// Looks `quad` up in the bucket that `locate` gave. On a miss it returns false, and `future`
    /// is garbage.
    bool recall(const Bucket& bucket, const Quad& quad, Square& future) {
        const auto match = [&](std::size_t i) {
            return 0 - static_cast<std::uint32_t>(bucket.quads[i] == quad);
        };
        const auto number = [&](std::size_t i) {
            return match(i) & static_cast<std::uint32_t>(bucket.futures[i]);
        };
        const bool found =
            (match(0) | match(1) | match(2) | static_cast<std::uint32_t>(quad == Quad())) != 0;
        future = static_cast<Square>(number(0) | number(1) | number(2));
        // A miss leaves an unused entry, in the place that its answer will soon take.
        recent_[recent_index(quad)] = {quad.only_if(found), future};
        return found;
    }

    void remember(const Quad& quad, Square future);

private:
    struct Entry {
        Quad quad{};
        Square future{};
    };

    static constexpr std::size_t recent_size = std::size_t{1} << 14;
    static constexpr std::size_t first_buckets = 1024;

    static std::size_t recent_index(const Quad& quad) { return quad.hash() >> 50; }

    Bucket& bucket_of(const Quad& quad) {
        return buckets_[(quad.hash() >> 32) * buckets_.size() >> 32];
    }
    void grow();

    Budget& budget_;
    std::uint64_t most_bytes_;
    LargeVector<Entry> recent_;
    LargeVector<Bucket> buckets_;
    std::size_t entries_ = 0;
};

/// No signal moves more than a cell a generation. So four squares of side s decide the square of
/// side s at their centre, s / 2 generations later. That square is their future. The functions of
/// this class throw OverBudget.
class Futures {
public:
    static constexpr std::uint32_t top_level = 32;

    /// All that is done is added to `work`.
    Futures(SquarePool& pool, Memo& memo, Work& work) : pool_(pool), memo_(memo), work_(work) {}

    /// The future of each quad. At level 0 they are quads of leaves.
    void find(std::span<const Quad> quads, std::uint32_t level, std::span<Square> futures);

    /// How many futures of that level had to be worked out.
    [[nodiscard]] std::uint64_t misses(std::uint32_t level) const { return misses_.at(level); }

private:
    /// How many misses of one level are worked out together.
    static constexpr std::size_t batch = 32;

    void answer(std::span<const Quad> quads, std::span<const std::uint32_t> askers,
                std::uint32_t level, std::span<Square> futures);
    void recurse(std::span<const Quad> quads, std::uint32_t level, std::span<Square> futures);
    Square run_leaves(const Quad& quad);

    SquarePool& pool_;
    Memo& memo_;
    Work& work_;
    std::array<std::uint64_t, top_level + 1> misses_{};
    std::array<Tile, 2> scratch_{};  ///< The empty tile, and one to run leaves in.
};

}  // namespace ticktape
