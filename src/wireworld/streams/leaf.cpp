// A pulse that comes into a leaf makes the cell at the cut a head, which the far cell could see in
// turn. Such an echo does nothing, since the far cell is a tail by then, but it would make every
// wire carry news in both directions. So an edge leaves out each head that follows an incoming one.
// Where the two fall either side of the end of a window, a bit of the state, the carry, says so.
// A carry that is lost only lets a harmless echo through.

#include "wireworld/streams/leaf.hpp"

#include <algorithm>
#include <bit>

namespace ticktape::streams {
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

/// For each cell, whether at least one, two or three of its neighbours are heads.
struct HeadsNear {
    Word one;
    Word two;
    Word three;

    void add(Word cells) {
        three |= two & cells;
        two |= one & cells;
        one |= cells;
    }
};

/// Bit t says whether the cell `bit` is in `heads[t]`, of which there are at most 64.
Word heads_over_time(std::span<const Word> heads, int bit) {
    Word pulses = 0;
    for (const Word cells : heads) {
        pulses = std::rotr(pulses | (cells & (Word{1} << bit)), 1);
    }
    return std::rotl(pulses, static_cast<int>(heads.size()) - bit);
}

/// Writes to `out` what the cell `bit` sends along one edge, without the echoes of what has come
/// `in` on it. Returns the next carry.
Word send(const History& history, std::size_t window, int bit, const Word* in, Word carry,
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

/// What comes from outside the leaf in each generation.
struct Leaf::Stimuli {
    struct Moment {
        HeadsNear near;
        Word fired;
    };
    std::array<Moment, longest_window> at;
};

Leaf::Leaf(std::uint32_t number, const LeafMap& map, Channels& channels, Commons& commons)
    : Region(map.leaves()[number].outputs, commons),
      number_(number),
      map_(map),
      shape_(map.leaves()[number]),
      channels_(channels),
      states_(first_carry_word + words_for(cut_edges(map, number)),
              first_carry_word + words_for(cut_edges(map, number)), commons.budget),
      pulses_(1, 1, commons.budget),
      new_state_(first_carry_word + words_for(cut_edges(map, number))),
      new_stream_(cut_edges(map, number) * channels.words()) {}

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

void Leaf::gather_stimuli(const Word* key, Stimuli& stimuli) const {
    std::fill_n(stimuli.at.begin(), channels_.window(), Stimuli::Moment{});
    for (std::size_t pin = 0; pin < pins().size(); ++pin) {
        const Word* pulses =
            channels_.pulses(reverse_of(pins()[pin]), stream_in(key, slot_of(pin)));
        for (const std::uint8_t bit : map_.sources(pins()[pin])) {
            for (std::size_t word = 0; word < channels_.words(); ++word) {
                for (Word rest = *pulses++; rest != 0; rest &= rest - 1) {
                    const auto t = static_cast<std::size_t>(std::countr_zero(rest));
                    stimuli.at[word * word_bits + t].near.add(Word{1} << bit);
                }
            }
        }
    }
    for (Word list = states_.row(state_in(key))[pulses_word]; list != 0;) {
        const auto pulse = std::bit_cast<Pulse>(*pulses_.row(static_cast<std::uint32_t>(list - 1)));
        stimuli.at[pulse.generation].fired |= Word{1} << pulse.bit;
        list = pulse.earlier;
    }
}

void Leaf::play(const Word* key, History& history) const {
    Stimuli stimuli;
    gather_stimuli(key, stimuli);
    Word heads = states_.row(state_in(key))[heads_word];
    Word tails = states_.row(state_in(key))[tails_word];
    const std::uint32_t window = channels_.window();
    history[0] = tails;
    for (std::uint32_t t = 0; t < window; ++t) {
        auto [near, fired] = stimuli.at[t];
        heads |= fired;
        history[t + 1] = heads;
        for (Word rest = heads; rest != 0; rest &= rest - 1) {
            near.add(shape_.neighbours[static_cast<std::size_t>(std::countr_zero(rest))]);
        }
        const Word next = near.one & ~near.three & ~heads & ~tails;
        tails = heads;
        heads = next;
    }
    history[window + 1] = heads;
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

}  // namespace ticktape::streams
