// Looking into a resolved window: at single cells, and at sums over all of them.
#pragma once

#include <cstdint>
#include <optional>
#include <unordered_map>
#include <vector>

#include "wireworld/streams/tally.hpp"

namespace ticktape::streams {

/// What it finds is a function of the entries, so looking adds nothing to any key. The functions
/// throw what a look-up does, and the inspector is no good after that, or after an eviction.
class Inspector {
public:
    /// All three must outlive it.
    Inspector(const Top& top, const LeafMap& map, std::uint32_t window, Budget& budget);

    [[nodiscard]] std::uint64_t bytes() const { return counts_.bytes() + digests_.bytes(); }

    /// Call it when a member's entry may have changed.
    void window_changed() { has_counts_ = has_digests_ = false; }

    /// Call it when the top has new members.
    void members_changed();

    /// Valid until the next call.
    const History& history(Leaf& leaf);

    // `index` is into a History.
    std::uint64_t count(std::size_t index);
    std::uint64_t digest(std::size_t index);

private:
    /// The last answer about a region, and the entry that it is for.
    template <class Answer>
    struct Last {
        EntryId entry = no_entry;
        Answer answer{};
    };

    EntryId entry_of(const Region& region);

    const Top& top_;
    std::unordered_map<std::uint32_t, Last<History>> histories_;       ///< By a leaf's serial.
    std::unordered_map<std::uint32_t, Last<Pair::Entries>> children_;  ///< By a pair's.
    Tally<Counting> counts_;
    Tally<Digesting> digests_;
    bool has_counts_ = false;  ///< Whether that tally has followed this window.
    bool has_digests_ = false;
};

}  // namespace ticktape::streams
