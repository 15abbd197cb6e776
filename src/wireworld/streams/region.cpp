#include "wireworld/streams/region.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <iterator>
#include <utility>

namespace ticktape::streams {

Region::Region(std::vector<ChannelId> pins, Commons& commons)
    : width_(key_words_for(pins.size())),
      entries_(width_, 2 * width_ + 1, commons.budget),
      commons_(commons),
      guess_budget_(&commons.budget),
      serial_(commons.regions_made++),
      pins_(std::move(pins)),
      new_entry_(2 * width_ + 1) {}

EntryId Region::learn(const Word* key) {
    if (commons_.misses_allowed == 0) {
        throw TooManyMisses{};
    }
    --commons_.misses_allowed;
    ++misses_;
    add_work(cost::region_miss);
    for (std::size_t i = 0; i < width_; ++i) {
        new_entry_[i] = key[i];
        new_entry_[width_ + i] = 0;
    }
    compute(key, &new_entry_[width_]);
    return entries_.add(new_entry_.data());
}

StateId Region::intern_state(RowTable& states, const Word* words) {
    constexpr std::size_t fewest_guesses = 16;
    if (states.size() == guesses_.size()) {
        const std::size_t count = std::max(fewest_guesses, 2 * guesses_.size());
        guess_budget_.reserve(guesses_, count);
        guesses_.resize(count);
    }
    return states.intern(words);
}

double Region::bytes_per_hit() const {
    const std::uint64_t hits =
        confirmations_ - std::min(confirmations_, misses_ - misses_at_review_);
    return static_cast<double>(entries_.bytes()) / static_cast<double>(hits + 1);
}

void Region::start_review() {
    confirmations_ = 0;
    misses_at_review_ = misses_;
}

void Region::evict() {
    entries_.clear();
    std::ranges::fill(guesses_, 0);
}

Channels::Channels(const LeafMap& map, std::uint32_t window, Budget& budget) : window_(window) {
    for (ChannelId channel = 0; channel < map.channels(); ++channel) {
        const std::size_t row_words = map.sources(channel).size() * words();
        tables_.emplace_back(row_words, row_words, budget);
        silence_.resize(std::max(silence_.size(), row_words));
    }
}

StreamId Channels::intern(ChannelId channel, const Word* pulses) {
    RowTable& table = tables_[channel];
    if (same_words(pulses, silence_.data(), table.key_words())) {
        return 0;
    }
    const StreamId stream = table.intern(pulses) + 1;
    if (stream > last_stream) {
        throw TooManyStreams{};
    }
    return stream;
}

double Channels::weight(ChannelId channel) const {
    constexpr double of_silence = 0.01;
    // The bits of a positive float rise as its logarithm does, by 2^23 for each doubling.
    const auto bits = [](std::uint32_t count) {
        return std::bit_cast<std::uint32_t>(static_cast<float>(count));
    };
    return (bits(tables_[channel].size() + 1) - bits(1)) * 0x1p-23 + of_silence;
}

namespace {

// The words of a leaf's state.
constexpr std::size_t heads_word = 0;
constexpr std::size_t tails_word = 1;
constexpr std::size_t pulses_word = 2;
constexpr std::size_t first_carry_word = 3;

std::size_t cut_edges(const LeafMap& map, std::uint32_t leaf) {
    std::size_t edges = 0;
    for (const ChannelId channel : map.leaves()[leaf].outputs) {
        edges += map.sources(channel).size();
    }
    return edges;
}

/// One link of a list of pulses.
struct Pulse {
    std::uint32_t earlier;  ///< The rest of the list: a row plus one, or 0.
    std::uint16_t generation;
    std::uint16_t bit;
};

/// Writes to `out` what the cell `bit` sends along one edge, without the echoes of what has come
/// `in` on it. Returns the next carry.
Word send(const History& history, std::size_t window, std::uint32_t bit, const Word* in, Word carry,
          Word* out) {
    for (std::size_t start = 0; start < window; start += word_bits, ++in, ++out) {
        const std::size_t count = std::min<std::size_t>(word_bits, window - start);
        *out = heads_over_time(std::span(history).subspan(start + 1, count), bit) &
               ~(*in << 1 | carry);
        carry = *in >> (count - 1);
    }
    return carry & (history[window + 1] >> bit);
}

}  // namespace

Leaf::Leaf(std::uint32_t number, const LeafMap& map, Channels& channels, Commons& commons)
    : Region(map.leaves()[number].outputs, commons),
      number_(number),
      map_(map),
      shape_(map.leaves()[number]),
      channels_(channels),
      cut_edges_(cut_edges(map, number)),
      states_(first_carry_word + words_for(cut_edges_), first_carry_word + words_for(cut_edges_),
              commons.budget),
      pulses_(1, 1, commons.budget),
      new_state_(first_carry_word + words_for(cut_edges_)),
      new_stream_(cut_edges_ * channels.words()) {}

StateId Leaf::pack(std::span<const LeafSignals> signals) {
    std::ranges::fill(new_state_, 0);
    new_state_[heads_word] = signals[number_].heads;
    new_state_[tails_word] = signals[number_].tails;
    return intern_state(states_, new_state_.data());
}

void Leaf::unpack(StateId state, std::span<LeafSignals> signals) const {
    signals[number_] = {states_.row(state)[heads_word], states_.row(state)[tails_word]};
}

StateId Leaf::with_pulse(StateId state, std::uint32_t bit, std::uint32_t generation) {
    std::copy_n(states_.row(state), new_state_.size(), new_state_.begin());
    const auto link = std::bit_cast<Word>(Pulse{static_cast<std::uint32_t>(new_state_[pulses_word]),
                                                static_cast<std::uint16_t>(generation),
                                                static_cast<std::uint16_t>(bit)});
    new_state_[pulses_word] = pulses_.intern(&link) + 1;
    return intern_state(states_, new_state_.data());
}

void Leaf::gather_stimuli(const Word* key, std::span<Stimulus> stimuli) const {
    // A leaf that misses has seldom been used of late, so its data is fetched all at once.
    for (std::size_t pin = 0; pin < pins().size(); ++pin) {
        hwy::Prefetch(map_.sources(pins()[pin]).data());
        hwy::Prefetch(channels_.pulses(reverse_of(pins()[pin]), stream_in(key, slot_of(pin))));
    }
    std::memset(stimuli.data(), 0, stimuli.size_bytes());
    for (std::size_t pin = 0; pin < pins().size(); ++pin) {
        const Word* pulses =
            channels_.pulses(reverse_of(pins()[pin]), stream_in(key, slot_of(pin)));
        for (const std::uint8_t bit : map_.sources(pins()[pin])) {
            for (std::size_t word = 0; word < channels_.words(); ++word) {
                for (Word rest = *pulses++; rest != 0; rest &= rest - 1) {
                    const auto t = static_cast<std::size_t>(std::countr_zero(rest));
                    stimuli[word * word_bits + t].near.add(Word{1} << bit);
                }
            }
        }
    }
    for (Word list = states_.row(state_in(key))[pulses_word]; list != 0;) {
        const auto pulse = std::bit_cast<Pulse>(*pulses_.row(static_cast<std::uint32_t>(list - 1)));
        stimuli[pulse.generation].fired |= Word{1} << pulse.bit;
        list = pulse.earlier;
    }
}

void Leaf::play(const Word* key, History& history) const {
    std::array<Stimulus, longest_window> room;
    const std::span<Stimulus> stimuli = std::span(room).first(channels_.window());
    gather_stimuli(key, stimuli);
    history[0] = states_.row(state_in(key))[tails_word];
    history[1] = states_.row(state_in(key))[heads_word];
    play_leaf(shape_.neighbours.data(), stimuli, history.data());
    add_work(stimuli.size() * cost::leaf_generation + cut_edges_ * cost::cut_edge);
}

void Leaf::compute(const Word* key, Word* result) {
    History history;
    play(key, history);
    const std::size_t window = channels_.window();
    std::ranges::fill(new_state_, 0);
    new_state_[heads_word] = history[window + 1];
    new_state_[tails_word] = history[window];

    const Word* const carries = states_.row(state_in(key)) + first_carry_word;
    std::size_t edge = 0;
    for (std::size_t pin = 0; pin < pins().size(); ++pin) {
        const Word* in = channels_.pulses(reverse_of(pins()[pin]), stream_in(key, slot_of(pin)));
        Word* out = new_stream_.data();
        for (const std::uint8_t bit : map_.sources(pins()[pin])) {
            const Word carry = (carries[edge / word_bits] >> (edge % word_bits)) & 1;
            new_state_[first_carry_word + edge / word_bits] |=
                send(history, window, bit, in, carry, out) << (edge % word_bits);
            in += channels_.words();
            out += channels_.words();
            ++edge;
        }
        flip_stream(result, slot_of(pin), channels_.intern(pins()[pin], new_stream_.data()));
    }
    set_state(result, intern_state(states_, new_state_.data()));
}

namespace {

/// The pin of `region` at the other end of `channel`, or the number of its pins if it has none.
std::size_t far_pin(const Region& region, ChannelId channel) {
    return static_cast<std::size_t>(std::ranges::find(region.pins(), reverse_of(channel)) -
                                    region.pins().begin());
}

std::vector<ChannelId> outer_pins(const Pair::Children& children) {
    std::vector<ChannelId> pins;
    for (const std::size_t side : {0U, 1U}) {
        const Region& other = *children[1 - side];
        std::ranges::copy_if(children[side]->pins(), std::back_inserter(pins), [&](ChannelId pin) {
            return far_pin(other, pin) == other.pins().size();
        });
    }
    return pins;
}

}  // namespace

Pair::Pair(Children children, Commons& commons)
    : Region(outer_pins(children), commons),
      children_(std::move(children)),
      states_(1, 1, commons.budget) {
    std::size_t own_pin = 0;
    for (const std::size_t side : {0U, 1U}) {
        const Region& other = child(1 - side);
        const std::vector<ChannelId>& pins = child(side).pins();
        for (std::size_t pin = 0; pin < pins.size(); ++pin) {
            if (const std::size_t far = far_pin(other, pins[pin]); far < other.pins().size()) {
                sides_[side].inner.push_back({slot_of(pin), slot_of(far)});
            } else {
                sides_[side].outer.push_back({slot_of(own_pin++), slot_of(pin)});
            }
        }
        sides_[side].key.resize(child(side).width());
        child(side).parent = this;
    }
}

Pair::Children Pair::release_children() {
    child(0).parent = child(1).parent = nullptr;
    return std::move(children_);
}

StateId Pair::join(const States& states) {
    const auto both = std::bit_cast<Word>(states);
    return intern_state(states_, &both);
}

Pair::States Pair::parts(StateId state) const {
    return std::bit_cast<States>(*states_.row(state));
}

StateId Pair::pack(std::span<const LeafSignals> signals) {
    return join({child(0).pack(signals), child(1).pack(signals)});
}

void Pair::unpack(StateId state, std::span<LeafSignals> signals) const {
    child(0).unpack(parts(state)[0], signals);
    child(1).unpack(parts(state)[1], signals);
}

/// An output in one generation depends only on inputs before it. So each pass makes at least one
/// more generation right, and a wrong guess costs only time.
Pair::Entries Pair::resolve(const Word* key) {
    const States states = parts(state_in(key));
    start_key(0, states[0], key);
    start_key(1, states[1], key);
    if (const EntryId guess = child(0).guess(states[0]); guess != no_entry) {
        const Word* const guessed = child(0).key(guess);
        for (const Link& link : sides_[0].inner) {
            flip_stream(sides_[0].key.data(), link.from, stream_in(guessed, link.from));
        }
    }

    Entries entries{child(0).look_up(sides_[0].key.data())};
    pass_on(0, entries[0]);
    for (std::size_t side = 1;; side = 1 - side) {
        entries[side] = child(side).look_up(sides_[side].key.data());
        if (!pass_on(side, entries[side])) {
            return entries;
        }
    }
}

void Pair::compute(const Word* key, Word* result) {
    const Entries entries = resolve(key);
    States next{};
    for (const std::size_t side : {0U, 1U}) {
        child(side).confirm(state_in(sides_[side].key.data()), entries[side]);
        const Word* const outputs = child(side).result(entries[side]);
        next[side] = state_in(outputs);
        for (const Link& link : sides_[side].outer) {
            flip_stream(result, link.from, stream_in(outputs, link.to));
        }
    }
    set_state(result, join(next));
}

/// A child's key with what comes from outside the pair, and silence from the other child.
void Pair::start_key(std::size_t side, StateId state, const Word* key) {
    std::vector<Word>& own = sides_[side].key;
    std::ranges::fill(own, 0);
    own[0] = state;
    for (const Link& link : sides_[side].outer) {
        flip_stream(own.data(), link.to, stream_in(key, link.from));
    }
}

/// Puts a child's outputs into the other's key. Returns whether that has changed it.
bool Pair::pass_on(std::size_t side, EntryId entry) {
    const Word* const outputs = child(side).result(entry);
    Word* const inputs = sides_[1 - side].key.data();
    StreamId changes = 0;
    for (const Link& link : sides_[side].inner) {
        const StreamId change = stream_in(outputs, link.from) ^ stream_in(inputs, link.to);
        flip_stream(inputs, link.to, change);
        changes |= change;
    }
    return changes != 0;
}

}  // namespace ticktape::streams
