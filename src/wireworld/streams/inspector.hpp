// Looking into a resolved window: at single cells, and at sums over all of them.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "wireworld/streams/region.hpp"
#include "wireworld/streams/top.hpp"

namespace ticktape::streams {

/// The kind of tally that counts the heads.
struct Counting {
    using Value = std::uint32_t;

    static void of_leaf(const LeafMap& /*map*/, std::uint32_t /*leaf*/, std::span<const Word> heads,
                        Value* values) {
        count_each(heads, values);
    }
};

/// The kind of tally that makes a digest of the heads.
struct Digesting {
    using Value = Word;

    void of_leaf(const LeafMap& map, std::uint32_t leaf, std::span<const Word> heads,
                 Value* values);

    /// Each cell's digest, in the leaves asked about.
    std::vector<std::vector<Word>> cell_digests;
};

/// A sum over all heads for each generation of a window, from sums that the entries remember.
///
/// A leaf's entry gets its sums by being played again, and a pair's by adding its children's. The
/// total then only follows the members whose entries have changed. The functions throw what
/// `Region::look_up` does. The tally cannot be used after that, or after an eviction.
template <class Kind>
class Tally {
public:
    using Value = typename Kind::Value;

    /// `map` and `commons` must outlive the tally.
    Tally(const LeafMap& map, std::uint32_t window, Commons& commons)
        : map_(map),
          work_(commons.work),
          length_(window + 1),
          budget_(&commons.budget),
          index_(1, 1, budget_) {}

    [[nodiscard]] std::uint64_t bytes() const { return budget_.used(); }

    /// Call it when the top has new members.
    void forget_members() { counted_.clear(); }

    /// Brings the total up to date with a resolved window.
    void follow(const Top& top);

    /// `index` is as in a History: 0 for the tails at the start, and then the heads in each
    /// generation.
    [[nodiscard]] Value total(std::size_t index) const { return total_[index]; }

private:
    static constexpr std::uint32_t rows_in_a_page = 256;

    static constexpr std::array<Value, longest_window + 1> zeros{};

    struct Counted {
        EntryId entry = no_entry;
        const Value* values = zeros.data();
    };

    const Value* values_of(Region& region, EntryId entry);
    Value* row(std::uint32_t number) {
        return &pages_[number / rows_in_a_page][number % rows_in_a_page * length_];
    }
    Value* add_row(Word key);

    Kind kind_;
    const LeafMap& map_;
    Work& work_;
    std::size_t length_;
    Budget budget_;
    RowTable index_;  ///< Finds a row of sums by its region and entry.
    std::vector<std::vector<Value>> pages_;
    std::vector<Counted> counted_;  ///< What each member has added to the total.
    std::vector<Value> total_;
};

/// What an inspector finds is a function of the entries, so looking adds nothing to any key. The
/// functions throw what `Region::look_up` does. The inspector cannot be used after that, or after
/// an eviction.
class Inspector {
public:
    /// `top`, `map` and `commons` must outlive the inspector.
    Inspector(const Top& top, const LeafMap& map, std::uint32_t window, Commons& commons);

    [[nodiscard]] std::uint64_t bytes() const { return counts_.bytes() + digests_.bytes(); }

    /// Call it when a member's entry may have changed.
    void window_changed() { has_counts_ = has_digests_ = false; }

    /// Call it when the top has new members.
    void members_changed();

    /// What `leaf` does in this window. The result is valid until the next call.
    const History& history(Leaf& leaf);

    // The number and the digest of all heads at one index of a History.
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
    std::unordered_map<std::uint32_t, Last<Pair::Entries>> children_;  ///< By a pair's serial.
    Tally<Counting> counts_;
    Tally<Digesting> digests_;
    bool has_counts_ = false;  ///< Whether `counts_` has followed this window.
    bool has_digests_ = false;
};

}  // namespace ticktape::streams
