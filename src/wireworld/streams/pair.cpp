#include "wireworld/streams/pair.hpp"

#include <algorithm>
#include <bit>
#include <iterator>
#include <utility>

namespace ticktape::streams {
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
