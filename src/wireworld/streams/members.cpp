#include "wireworld/streams/members.hpp"

#include <algorithm>
#include <queue>
#include <utility>

namespace ticktape::streams {
namespace {

/// The weight that passes between a member and those that have no place yet.
struct Flow {
    double in = 0;
    double out = 0;
    std::size_t pins = 0;
    bool is_placed = false;

    /// From -1 for a source to 1 for a sink.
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
