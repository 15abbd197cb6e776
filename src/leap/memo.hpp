// The futures that are known. It may forget any of them, so it can live in any amount of memory.
#pragma once

#include <hwy/cache_control.h>

#include <future>
#include <vector>

#include "leap/squares.hpp"

namespace ticktape {

/// Two tables: a small one of recent futures that stays in the processor's cache, and a large one
/// in which a look-up touches one cache line. Which way a look-up goes cannot be predicted, so
/// neither has a branch.
class Memo {
public:
    /// With a spare thread, new memory is made ready on it. Throws OverBudget.
    Memo(Budget& budget, bool spare_thread);

    /// Sets `future` and returns true, or sets it to anything and returns false.
    bool recall_recent(const Quad& quad, Square& future) const {
        const Entry& entry = recent_[recent_index(quad)];
        future = entry.future;
        return same(entry.quad, quad);
    }

    /// The same from the large table. Call `prefetch` well ahead.
    bool recall(const Quad& quad, Square& future) {
        const Bucket& bucket = bucket_of(quad);
        std::uint32_t found = same(quad, {}) ? 1 : 0;
        std::uint32_t number = 0;
        for (const Entry& entry : bucket.entries) {
            const std::uint32_t match = same(entry.quad, quad) ? 1 : 0;
            found |= match;
            number |= (0 - match) & static_cast<std::uint32_t>(entry.future);
        }
        future = static_cast<Square>(number);
        // A miss leaves an unused entry, in the place that its answer will soon take.
        const auto words = std::bit_cast<QuadWords>(quad);
        const std::uint64_t keep = 0 - std::uint64_t{found};
        recent_[recent_index(quad)] = {
            std::bit_cast<Quad>(QuadWords{words[0] & keep, words[1] & keep}), future};
        return found != 0;
    }

    void prefetch(const Quad& quad) { hwy::Prefetch(&bucket_of(quad)); }

    void remember(const Quad& quad, Square future);

private:
    /// An unused entry says, rightly, that the future of nothing is nothing.
    struct Entry {
        Quad quad{};
        Square future{};
    };

    /// The newest entry is first, and the oldest drops out.
    struct alignas(64) Bucket {
        std::array<Entry, 3> entries;

        void push(const Entry& entry) { entries = {entry, entries[0], entries[1]}; }
    };

    static constexpr std::size_t recent_size = std::size_t{1} << 14;
    static constexpr std::uint32_t first_segment_bits = 10;

    static std::size_t recent_index(const Quad& quad) { return hash_of(quad) >> 50; }

    /// The table doubles by gaining a segment as large as all the others, so it is never copied.
    Bucket& bucket(std::size_t index) {
        const auto segment = static_cast<std::size_t>(std::bit_width(index >> first_segment_bits));
        return segments_[segment][index & (segments_[segment].size() - 1)];
    }
    Bucket& bucket_of(const Quad& quad) {
        return bucket((hash_of(quad) >> 32) & (bucket_count_ - 1));
    }
    void order_segment();
    void add_segment();

    Budget& budget_;
    std::uint64_t most_bytes_;
    LargeVector<Entry> recent_;
    std::vector<LargeVector<Bucket>> segments_;
    std::size_t bucket_count_ = std::size_t{1} << first_segment_bits;
    std::size_t entries_ = 0;
    std::launch launch_;
    std::future<LargeVector<Bucket>> ordered_;
};

}  // namespace ticktape
