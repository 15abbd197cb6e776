#include "wireworld/streams/top.hpp"

#include <algorithm>
#include <bit>
#include <queue>
#include <utility>

namespace ticktape::streams {
namespace {

void mark(std::vector<Word>& marks, std::size_t member) {
    marks[member / word_bits] |= Word{1} << (member % word_bits);
}

}  // namespace

Top::Top(std::span<const Member> members, std::size_t channels)
    : due_(words_for(members.size())), visited_(due_.size()), activity_(members.size()) {
    std::uint32_t words = 0;
    for (const Member& member : members) {
        const auto width = static_cast<std::uint32_t>(member.region->width());
        seats_.push_back({member.region.get(), width, words});
        words += width;
        guessed_key_.resize(std::max<std::size_t>(guessed_key_.size(), width));
    }
    states_.resize(members.size());
    inputs_.resize(words);
    outputs_.resize(words);
    from_later_.resize(words);
    consumers_.resize(words * word_bits / stream_bits);

    const std::vector<MemberPin> leads_to = destinations(members, channels);
    for (std::uint32_t member = 0; member < members.size(); ++member) {
        const std::vector<ChannelId>& pins = region(member).pins();
        for (std::size_t pin = 0; pin < pins.size(); ++pin) {
            const MemberPin far = leads_to[pins[pin]];
            const Slot slot = seats_[far.member].start * word_bits + slot_of(far.pin);
            consumers_[(seats_[member].start * word_bits + slot_of(pin)) / stream_bits] = {
                far.member, slot};
            if (far.member < member) {
                flip_stream(from_later_.data(), slot, last_stream);
            }
        }
        region(member).member = member;
        set_state(member, members[member].state);
        activity_[member].misses = region(member).misses();
    }
}

void Top::set_state(std::size_t member, StateId state) {
    states_[member] = state;
    streams::set_state(&inputs_[seats_[member].start], state);
    mark(due_, member);
}

/// Visits the members that are due, in order, with those that come due ahead of it on the way.
template <class Visit>
void Top::sweep(Visit visit) {
    for (std::size_t word = 0; word < due_.size(); ++word) {
        for (Word ahead = ~Word{0}; (due_[word] & ahead) != 0;) {
            const auto bit = static_cast<std::uint32_t>(std::countr_zero(due_[word] & ahead));
            due_[word] ^= Word{1} << bit;
            ahead = ~Word{1} << bit;
            visit(static_cast<std::uint32_t>(word * word_bits + bit));
        }
    }
}

/// The sweeps end, because an output in one generation depends only on inputs before it.
std::uint64_t Top::resolve() {
    look_ups_ = 0;
    if (!std::exchange(has_swept_, true)) {
        sweep([this](std::uint32_t member) { visit_with_guess(member); });
    }
    while (std::ranges::any_of(due_, [](Word members) { return members != 0; })) {
        sweep([this](std::uint32_t member) { visit(member); });
    }
    return look_ups_;
}

/// In the first sweep, the inputs from later members are still those of the last window. What has
/// come in this situation before is a better guess.
void Top::visit_with_guess(std::uint32_t member) {
    const Seat& seat = seats_[member];
    const Word* const inputs = &inputs_[seat.start];
    const EntryId guess = guess_for(member);
    if (guess == no_entry) {
        publish(member, seat.region->look_up(inputs));
        return;
    }
    const Word* const usual = seat.region->key(guess);
    Word unusual = 0;
    Word assumed = 0;
    for (std::size_t i = 0; i < seat.width; ++i) {
        const Word difference = inputs[i] ^ usual[i];
        const Word later = difference & from_later_[seat.start + i];
        guessed_key_[i] = inputs[i] ^ later;
        assumed |= later;
        unusual |= difference ^ later;
    }
    due_[member / word_bits] |= Word{assumed != 0 ? 1U : 0U} << (member % word_bits);
    publish(member, unusual == 0 ? guess : look_up(seat, guessed_key_.data()));
}

EntryId Top::guess_for(std::size_t member) const {
    const Seat& seat = seats_[member];
    return seat.likely[0] != no_entry ? seat.likely[0] : seat.region->guess(states_[member]);
}

/// The tables are far larger than the processor's cache, and a look-up by hash waits for memory
/// twice. The likely entries were fetched at the end of the last window.
EntryId Top::look_up(const Seat& seat, const Word* key) {
    for (const EntryId entry : seat.likely) {
        if (entry != no_entry && same_words(seat.region->key(entry), key, seat.width)) {
            return entry;
        }
    }
    return seat.region->look_up(key);
}

void Top::visit(std::uint32_t member) {
    const Seat& seat = seats_[member];
    const Word* const inputs = &inputs_[seat.start];
    if (seat.entry == no_entry || !same_words(seat.region->key(seat.entry), inputs, seat.width)) {
        publish(member, look_up(seat, inputs));
    }
}

/// Hands the outputs that have changed to their consumers, which come due.
void Top::publish(std::uint32_t member, EntryId entry) {
    Seat& seat = seats_[member];
    seat.entry = entry;
    ++seat.look_ups;
    ++look_ups_;
    mark(visited_, member);
    const Word* const result = seat.region->result(entry);
    streams::set_state(&outputs_[seat.start], state_in(result));
    for (std::size_t i = 0; i < seat.width; ++i) {
        const std::size_t word = seat.start + i;
        for (Word changes = std::exchange(outputs_[word], result[i]) ^ result[i]; changes != 0;) {
            const auto shift =
                static_cast<std::uint32_t>(std::countr_zero(changes)) / stream_bits * stream_bits;
            const StreamId change = stream_in(&changes, shift);
            flip_stream(&changes, shift, change);
            const Consumer consumer = consumers_[(word * word_bits + shift) / stream_bits];
            flip_stream(inputs_.data(), consumer.slot, change);
            mark(due_, consumer.member);
        }
    }
}

void Top::commit(std::uint64_t windows_left) {
    for (std::size_t word = 0; word < visited_.size(); ++word) {
        for (Word rest = std::exchange(visited_[word], 0); rest != 0; rest &= rest - 1) {
            const std::size_t member =
                word * word_bits + static_cast<std::size_t>(std::countr_zero(rest));
            commit_member(member);
            if (windows_left < Activity::windows_kept) {
                activity_[member].windows[windows_left] = true;
            }
        }
    }
    has_swept_ = false;
}

void Top::commit_member(std::size_t member) {
    Seat& seat = seats_[member];
    Region& region = *seat.region;
    region.confirm(states_[member], seat.entry);
    if (const EntryId last = std::exchange(seat.last_entry, seat.entry); last != no_entry) {
        region.add_successor(last, seat.entry);
    }
    if (const StateId next = state_in(&outputs_[seat.start]); next != states_[member]) {
        set_state(member, next);
    }
    seat.likely = region.successors(seat.entry);
    region.prefetch(guess_for(member));
    region.prefetch(seat.likely[1]);
}

std::vector<Activity> Top::take_activity() {
    std::vector<Activity> past = activity_;
    for (std::size_t member = 0; member < size(); ++member) {
        past[member].look_ups = std::exchange(seats_[member].look_ups, 0);
        past[member].misses = region(member).misses() - past[member].misses;
        activity_[member] = {.misses = region(member).misses(), .windows = {}};
    }
    return past;
}

namespace {

/// The weight that passes between a member and those that have no place yet.
struct Flow {
    double in = 0;
    double out = 0;
    std::size_t pins = 0;
    bool is_placed = false;

    /// The balance of the flow, from -1 for a source to 1 for a sink.
    [[nodiscard]] double balance() const { return pins == 0 ? -1 : (in - out) / (in + out); }
};

}  // namespace

std::vector<MemberPin> destinations(std::span<const Member> members, std::size_t channels) {
    std::vector<MemberPin> found(channels);
    for (std::uint32_t member = 0; member < members.size(); ++member) {
        const std::vector<ChannelId>& pins = members[member].region->pins();
        for (std::uint32_t pin = 0; pin < pins.size(); ++pin) {
            found[reverse_of(pins[pin])] = {member, pin};
        }
    }
    return found;
}

/// The greedy order of Eades, Lin and Smyth: whichever is most like a source goes next.
void sort_by_flow(std::vector<Member>& members, const Channels& channels) {
    const std::vector<MemberPin> leads_to = destinations(members, channels.size());
    std::vector<Flow> flows(members.size());
    using Candidate = std::pair<double, std::uint32_t>;  // A balance, perhaps an old one.
    std::priority_queue<Candidate, std::vector<Candidate>, std::greater<>> candidates;
    for (std::uint32_t member = 0; member < members.size(); ++member) {
        for (const ChannelId channel : members[member].region->pins()) {
            flows[member].out += channels.weight(channel);
            flows[member].in += channels.weight(reverse_of(channel));
            ++flows[member].pins;
        }
        candidates.emplace(flows[member].balance(), member);
    }

    std::vector<Member> sorted;
    while (sorted.size() < members.size()) {
        const auto [balance, member] = candidates.top();
        candidates.pop();
        if (flows[member].is_placed || balance != flows[member].balance()) {
            continue;
        }
        flows[member].is_placed = true;
        sorted.push_back(std::move(members[member]));
        for (const ChannelId channel : sorted.back().region->pins()) {
            if (Flow& far = flows[leads_to[channel].member]; !far.is_placed) {
                far.in -= channels.weight(channel);
                far.out -= channels.weight(reverse_of(channel));
                --far.pins;
                candidates.emplace(far.balance(), leads_to[channel].member);
            }
        }
    }
    members = std::move(sorted);
}

}  // namespace ticktape::streams
