// Regions: the parts of the wire graph that remember what they do in a window. Each is a leaf, or a
// pair of other regions.
//
// What goes into a region for one window is a key, and what comes out is a result. Both have one
// shape: a state, and a stream for each of the region's pins, packed into words.
//
//     word 0                        word 1
//     [ state     | pin 0 | pin 1 ] [ pin 2 | pin 3 | pin 4 | pin 5 ] ...
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <span>
#include <vector>

#include <hwy/cache_control.h>

#include "wireworld/engines/work.hpp"
#include "wireworld/streams/leaf_kernels.hpp"
#include "wireworld/streams/leaf_map.hpp"
#include "wireworld/streams/row_table.hpp"

namespace ticktape::streams {

using StateId = std::uint32_t;

/// The pulses on one channel in one window, by their number there. 0 is silence.
using StreamId = std::uint32_t;

inline constexpr std::uint32_t stream_bits = 16;
inline constexpr StreamId last_stream = (1U << stream_bits) - 1;

/// Where a pin's stream is, in bits from the start of a key.
using Slot = std::uint32_t;

constexpr Slot slot_of(std::size_t pin) {
    return static_cast<Slot>(8 * sizeof(StateId) + pin * stream_bits);
}

constexpr std::size_t key_words_for(std::size_t pins) {
    return words_for(slot_of(pins));
}

inline StateId state_in(const Word* key) {
    return static_cast<StateId>(key[0]);
}

inline void set_state(Word* key, StateId state) {
    key[0] ^= state_in(key) ^ state;
}

inline StreamId stream_in(const Word* key, Slot slot) {
    return static_cast<StreamId>(key[slot / word_bits] >> (slot % word_bits)) & last_stream;
}

/// Flips those bits of the stream that are set in `change`. So it puts a stream into a silent slot.
inline void flip_stream(Word* key, Slot slot, StreamId change) {
    key[slot / word_bits] ^= Word{change} << (slot % word_bits);
}

class Pair;

/// A key and its result, by their number in one region.
using EntryId = std::uint32_t;
inline constexpr EntryId no_entry = RowTable::no_row;

/// Thrown out of a window that cannot be finished. No state has changed by then.
struct TooManyMisses {};
struct TooManyStreams {};

/// What the regions of one circuit share.
struct Commons {
    Commons(Budget& whole, std::uint64_t first_bytes, Work& all_work)
        : budget(&whole, first_bytes), work(all_work) {}

    Budget budget;
    Work& work;
    std::uint32_t regions_made = 0;
    std::uint64_t misses_allowed = 0;  ///< How many more misses this window may have.
};

/// A part of the wire graph, and all that it has been seen to do in a window.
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

    /// A key and a result are valid until the next look-up.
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

    /// Counts a vote for `entry`, which has turned out true in `state`.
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

    /// The bytes of the entries, divided by the misses that they have saved since `start_review`.
    [[nodiscard]] double bytes_per_hit() const;
    void start_review();

    /// Forgets the entries, and keeps the states.
    void evict();

    /// The region's state with those `signals`, which are for every leaf of the circuit. Throws
    /// OverBudget.
    virtual StateId pack(std::span<const LeafSignals> signals) = 0;
    virtual void unpack(StateId state, std::span<LeafSignals> signals) const = 0;

    /// This region as a pair; null for a leaf.
    virtual Pair* as_pair() { return nullptr; }

    Pair* parent = nullptr;    ///< The pair that it is in; null for a member of the top.
    std::uint32_t member = 0;  ///< Its number among the members of the top.

protected:
    /// Works out the result of `key` in `result`, which starts as all 0.
    virtual void compute(const Word* key, Word* result) = 0;

    /// Interns a row of `states`. Throws OverBudget.
    StateId intern_state(RowTable& states, const Word* words);

    void add_work(Work work) const { commons_.work += work; }

private:
    static constexpr std::uint32_t vote_bits = 4;
    static constexpr std::uint32_t most_votes = 8;

    EntryId learn(const Word* key);

    std::size_t width_;
    RowTable entries_;  ///< Each row is a key, its result, and its successors inverted.
    std::vector<std::uint32_t> guesses_;  ///< For each state: an entry plus one, and its votes.
    std::uint64_t confirmations_ = 0;
    std::uint64_t misses_ = 0;
    std::uint64_t misses_at_review_ = 0;
    Commons& commons_;
    Budget guess_budget_;
    std::uint32_t serial_;
    std::vector<ChannelId> pins_;
    std::vector<Word> new_entry_;
};

/// The most generations in a window.
inline constexpr std::uint32_t longest_window = 256;

/// The pulses that have crossed each channel. Only leaves see pulses; everything else passes on the
/// numbers of streams.
///
/// A stream has `words()` for each edge of its channel. Bit t of those says that the edge's source
/// is a head in generation t of the window.
class Channels {
public:
    Channels(const LeafMap& map, std::uint32_t window, Budget& budget);

    [[nodiscard]] std::size_t size() const { return tables_.size(); }

    /// The generations in a window.
    [[nodiscard]] std::uint32_t window() const { return window_; }
    [[nodiscard]] std::size_t words() const { return words_for(window_); }

    [[nodiscard]] const Word* pulses(ChannelId channel, StreamId stream) const {
        return stream == 0 ? silence_.data() : tables_[channel].row(stream - 1);
    }

    /// The number of the stream with those pulses. Throws OverBudget or TooManyStreams.
    StreamId intern(ChannelId channel, const Word* pulses);

    /// How hard the channel is to predict: about the bits in the number of a stream. It is above 0.
    [[nodiscard]] double weight(ChannelId channel) const;

private:
    std::uint32_t window_;
    std::deque<RowTable> tables_;
    std::vector<Word> silence_;  ///< Words of 0, enough for a stream of any channel.
};

/// A leaf's heads in each generation of a window, after the tails that it starts with. So the tails
/// of any generation come just before its heads.
using History = std::array<Word, longest_window + 2>;

/// A region of at most 64 cells. It is the only kind that applies the rule.
///
/// A pulse that comes into a leaf makes the cell at the cut a head, which the far cell could see in
/// turn. Such an echo does nothing, since the far cell is a tail by then, but it would make every
/// wire carry news in both directions. So an edge leaves out each head that follows an incoming
/// one. Where the two fall either side of the end of a window, a bit of the state, the carry, says
/// so. A carry that is lost only lets a harmless echo through.
class Leaf final : public Region {
public:
    /// `map`, `channels` and `commons` must outlive the leaf.
    Leaf(std::uint32_t number, const LeafMap& map, Channels& channels, Commons& commons);

    [[nodiscard]] std::uint32_t number() const { return number_; }

    StateId pack(std::span<const LeafSignals> signals) override;
    void unpack(StateId state, std::span<LeafSignals> signals) const override;

    /// The state that also makes a cell a head in that generation of its window. Throws OverBudget.
    StateId with_pulse(StateId state, std::uint32_t bit, std::uint32_t generation);

    /// Plays the window that `key` describes.
    void play(const Word* key, History& history) const;

private:
    void compute(const Word* key, Word* result) override;
    void gather_stimuli(const Word* key, std::span<Stimulus> stimuli) const;

    std::uint32_t number_;
    const LeafMap& map_;
    const LeafShape& shape_;
    Channels& channels_;
    std::size_t cut_edges_;

    /// Each state is a row: the heads, the tails, a list of pulses, and a carry for each cut edge.
    RowTable states_;
    RowTable pulses_;  ///< Lists of pulses: each row is a pulse, and the list of earlier ones.
    std::vector<Word> new_state_;
    std::vector<Word> new_stream_;
};

/// A region made of two others, which it asks in turn until they agree on what passes between them.
class Pair final : public Region {
public:
    using Children = std::array<std::unique_ptr<Region>, 2>;
    using States = std::array<StateId, 2>;
    using Entries = std::array<EntryId, 2>;

    /// A pair is quickest if the first child has the less predictable output to the other.
    Pair(Children children, Commons& commons);

    [[nodiscard]] Region& child(std::size_t side) const { return *children_[side]; }
    [[nodiscard]] std::size_t side_of(const Region& child) const {
        return &child == children_[0].get() ? 0 : 1;
    }

    /// Gives up the children. After that, the pair can only be destroyed.
    Children release_children();

    /// A pair's state stands for the states of its two children. `join` throws OverBudget.
    StateId join(const States& states);
    [[nodiscard]] States parts(StateId state) const;

    /// What the children do in the window that `key` describes. Throws what `look_up` does.
    Entries resolve(const Word* key);

    StateId pack(std::span<const LeafSignals> signals) override;
    void unpack(StateId state, std::span<LeafSignals> signals) const override;
    Pair* as_pair() override { return this; }

private:
    /// One pin, as two keys have it.
    struct Link {
        Slot from;
        Slot to;
    };

    struct Side {
        std::vector<Link> outer;  ///< From the pair to this child.
        std::vector<Link> inner;  ///< From this child to the other child.
        std::vector<Word> key;
    };

    void compute(const Word* key, Word* result) override;
    void start_key(std::size_t side, StateId state, const Word* key);
    bool pass_on(std::size_t side, EntryId entry);

    Children children_;
    std::array<Side, 2> sides_;
    RowTable states_;
};

}  // namespace ticktape::streams
