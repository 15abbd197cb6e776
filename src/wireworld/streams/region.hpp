// A part of the wire graph, and all that it has been seen to do in a window.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include <hwy/cache_control.h>

#include "wireworld/streams/key.hpp"
#include "wireworld/streams/leaf_map.hpp"

namespace ticktape::streams {

class Pair;

/// A key and its result, by their number in one region.
using EntryId = std::uint32_t;
inline constexpr EntryId no_entry = RowTable::no_row;

/// Thrown out of a window that cannot be finished. No state has changed by then.
struct TooManyMisses {};
struct TooManyStreams {};

/// What the regions of one circuit share.
struct Commons {
    Commons(Budget& whole, std::uint64_t first_bytes) : budget(&whole, first_bytes) {}

    Budget budget;
    std::uint32_t regions_made = 0;
    std::uint64_t misses_allowed = 0;  ///< For the rest of the window.
};

class Region {
public:
    /// Each pin is an outgoing channel, together with its reverse.
    Region(std::vector<ChannelId> pins, Commons& commons);
    Region(const Region&) = delete;
    Region& operator=(const Region&) = delete;
    virtual ~Region() = default;

    [[nodiscard]] std::uint32_t serial() const { return serial_; }
    [[nodiscard]] const std::vector<ChannelId>& pins() const { return pins_; }

    /// The words in a key, and in a result.
    [[nodiscard]] std::size_t width() const { return width_; }

    /// Works out the entry if it is new. Throws OverBudget, TooManyMisses or TooManyStreams.
    EntryId look_up(const Word* key) {
        const EntryId entry = entries_.find(key);
        return entry != no_entry ? entry : learn(key);
    }

    /// These are valid until the next look-up.
    [[nodiscard]] const Word* key(EntryId entry) const { return entries_.row(entry); }
    [[nodiscard]] const Word* result(EntryId entry) const { return key(entry) + width_; }

    /// The entry that has usually turned out true in that state, or `no_entry`.
    [[nodiscard]] EntryId guess(StateId state) const { return (guesses_[state] >> vote_bits) - 1; }

    /// The last two entries that have followed `entry` at the top, the later first, or `no_entry`.
    using Successors = std::array<EntryId, 2>;
    [[nodiscard]] Successors successors(EntryId entry) const {
        return std::bit_cast<Successors>(~entries_.row(entry)[2 * width_]);
    }
    void add_successor(EntryId entry, EntryId successor) {
        if (const EntryId last = successors(entry)[0]; last != successor) {
            entries_.row(entry)[2 * width_] = ~std::bit_cast<Word>(Successors{successor, last});
        }
    }

    /// Starts to bring `entry` into the processor's cache, unless it is `no_entry`.
    void prefetch(EntryId entry) const {
        constexpr std::size_t words_in_a_line = 8;
        if (entry == no_entry) {
            return;
        }
        for (std::size_t word = 0; word < 2 * width_; word += words_in_a_line) {
            hwy::Prefetch(key(entry) + word);
        }
        hwy::Prefetch(key(entry) + 2 * width_);
    }

    /// Tells it that `entry` has turned out true.
    void confirm(StateId state, EntryId entry) {
        ++confirmations_;
        std::uint32_t& guessed = guesses_[state];
        const std::uint32_t votes = guessed & ((1U << vote_bits) - 1);
        if (guess(state) == entry) {
            guessed += votes < most_votes ? 1 : 0;
        } else if (votes > 0) {
            --guessed;
        } else {
            guessed = (entry + 1) << vote_bits;
        }
    }

    [[nodiscard]] std::uint64_t misses() const { return misses_; }

    /// The bytes of its entries for each miss that they have spared it since `start_review`.
    [[nodiscard]] double bytes_per_hit() const;
    void start_review();

    /// Forgets the entries, and keeps the states.
    void evict();

    /// `signals` are for every leaf of the circuit. Throws OverBudget.
    virtual StateId pack(std::span<const LeafSignals> signals) = 0;
    virtual void unpack(StateId state, std::span<LeafSignals> signals) const = 0;

    /// Null for a leaf.
    virtual Pair* as_pair() { return nullptr; }

    Pair* parent = nullptr;    ///< Null for a member of the top.
    std::uint32_t member = 0;  ///< Its number there.

protected:
    /// Fills in `result`, which is all 0.
    virtual void compute(const Word* key, Word* result) = 0;

    /// Interns a row of `states`. Throws OverBudget.
    StateId intern_state(RowTable& states, const Word* words);

private:
    static constexpr std::uint32_t vote_bits = 4;
    static constexpr std::uint32_t most_votes = 8;

    EntryId learn(const Word* key);

    std::size_t width_;
    RowTable entries_;  ///< Each row is a key, its result, and its successors inverted.
    LargeVector<std::uint32_t> guesses_;  ///< For each state: an entry plus one, and its votes.
    std::uint64_t confirmations_ = 0;
    std::uint64_t misses_ = 0;
    std::uint64_t misses_at_review_ = 0;
    Commons& commons_;
    Budget guess_budget_;
    std::uint32_t serial_;
    std::vector<ChannelId> pins_;
    std::vector<Word> new_entry_;
};

}  // namespace ticktape::streams
