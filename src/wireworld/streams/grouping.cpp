#include "wireworld/streams/grouping.hpp"

#include <algorithm>
#include <iterator>
#include <optional>

#include "wireworld/streams/region.hpp"

namespace ticktape::streams {
namespace {

/// The children of a pair that has failed get this share of a new pair's credit.
constexpr double credit_after_a_split = 0.25;

/// The children of a pair that was split stay apart until the run is this many times as long.
constexpr std::uint64_t ban_factor = 3;

/// What lies between a member and one of its neighbours.
struct Border {
    std::size_t pins = 0;
    double outflow = 0;  ///< The weight that the member sends, less what it gets.
};

/// From 0 to about 1, how well two members would do as one. Nothing if they should not merge.
std::optional<double> rate_merger(const Activity& a, const Activity& b,
                                  const GroupingRules& rules) {
    const auto busy = static_cast<double>(a.windows.count() + b.windows.count());
    const auto both = static_cast<double>((a.windows & b.windows).count());
    const double saving = static_cast<double>(a.look_ups + b.look_ups) * both / std::max(busy, 1.0);
    const double cost = rules.saving_for_a_miss * static_cast<double>(a.misses + b.misses);
    const double likeness = (both + 1) / (busy - both + 1);
    const bool one_is_idle = a.windows.none() || b.windows.none();
    if (cost > saving || (likeness < rules.least_likeness && !one_is_idle)) {
        return std::nullopt;
    }
    return likeness * (saving - cost + 1) / (saving + 1);
}

void split_into(Member& member, std::vector<Member>& into, double credit) {
    Pair& pair = *member.region->as_pair();
    const Pair::States states = pair.parts(member.state);
    Pair::Children children = pair.release_children();
    member.region.reset();
    into.push_back({std::move(children[0]), states[0], credit});
    into.push_back({std::move(children[1]), states[1], credit});
}

bool is_gone(const Member& member) {
    return !member.region;
}

}  // namespace

struct Grouping::Merger {
    double rank;
    std::uint32_t first;  ///< The member that has more to tell the other.
    std::uint32_t second;
};

Grouping::Grouping(const GroupingRules& rules, const Channels& channels, Commons& commons)
    : rules_(rules), channels_(channels), commons_(commons) {}

std::uint64_t Grouping::epoch(std::uint64_t now) const {
    constexpr std::uint64_t epochs_in_the_past = 8;
    return std::clamp(now / epochs_in_the_past, rules_.shortest_epoch, rules_.longest_epoch);
}

bool Grouping::regroup(std::vector<Member>& members, std::span<const Activity> activity,
                       std::uint64_t now) {
    const std::vector<Merger> mergers = rank_mergers(members, activity, now);
    std::vector<Member> made;
    for (std::size_t i = 0; i < members.size(); ++i) {
        Member& member = members[i];
        const double earned =
            static_cast<double>(activity[i].look_ups) / rules_.look_ups_for_a_miss;
        member.credit = std::min(member.credit + earned - static_cast<double>(activity[i].misses),
                                 most_credit(now));
        if (member.credit < 0 && member.region->as_pair() != nullptr) {
            split(member, made, now);
        }
    }
    for (const Merger& merger : mergers) {
        constexpr std::uint64_t bytes_to_start_a_pair = 4096;
        Member& first = members[merger.first];
        Member& second = members[merger.second];
        if (!is_gone(first) && !is_gone(second) &&
            commons_.budget.left() >= bytes_to_start_a_pair) {
            made.push_back(merge(first, second, now));
        }
    }
    std::erase_if(members, is_gone);
    std::ranges::move(made, std::back_inserter(members));
    return !made.empty();
}

double Grouping::most_credit(std::uint64_t now) const {
    return rules_.first_credit + rules_.credit_for_a_window * static_cast<double>(now);
}

std::vector<Grouping::Merger> Grouping::rank_mergers(std::span<const Member> members,
                                                     std::span<const Activity> activity,
                                                     std::uint64_t now) const {
    const std::vector<MemberPin> leads_to = destinations(members, channels_.size());
    std::vector<Merger> mergers;
    for (std::uint32_t a = 0; a < members.size(); ++a) {
        const Region& region = *members[a].region;
        std::map<std::uint32_t, Border> borders;
        for (const ChannelId channel : region.pins()) {
            if (const std::uint32_t b = leads_to[channel].member; b > a) {
                ++borders[b].pins;
                borders[b].outflow +=
                    channels_.weight(channel) - channels_.weight(reverse_of(channel));
            }
        }
        for (const auto& [b, border] : borders) {
            const Region& other = *members[b].region;
            const std::size_t fewer = std::min(region.pins().size(), other.pins().size());
            const std::size_t more = std::max(region.pins().size(), other.pins().size());
            const bool fits = fewer + more - 2 * border.pins <= std::max(rules_.most_pins, more);
            const auto ban = banned_until_.find(std::minmax(region.serial(), other.serial()));
            const bool is_banned = ban != banned_until_.end() && now < ban->second;
            const std::optional<double> rating = rate_merger(activity[a], activity[b], rules_);
            if (fits && !is_banned && rating) {
                const double rank =
                    *rating * static_cast<double>(border.pins) / static_cast<double>(fewer);
                mergers.push_back(border.outflow >= 0 ? Merger{rank, a, b} : Merger{rank, b, a});
            }
        }
    }
    std::ranges::stable_sort(mergers, std::greater(), &Merger::rank);
    return mergers;
}

void Grouping::split(Member& member, std::vector<Member>& into, std::uint64_t now) {
    const Pair& pair = *member.region->as_pair();
    banned_until_[std::minmax(pair.child(0).serial(), pair.child(1).serial())] = ban_factor * now;
    split_into(member, into, credit_after_a_split * (most_credit(now) - rules_.first_credit));
}

Member Grouping::merge(Member& first, Member& second, std::uint64_t now) {
    auto pair = std::make_unique<Pair>(
        Pair::Children{std::move(first.region), std::move(second.region)}, commons_);
    const StateId state = pair->join({first.state, second.state});
    return {std::move(pair), state, most_credit(now)};
}

void dissolve(std::vector<Member>& members) {
    for (std::size_t i = 0; i < members.size(); ++i) {
        if (members[i].region->as_pair() != nullptr) {
            Member pair = std::move(members[i]);
            split_into(pair, members, 0);
        }
    }
    std::erase_if(members, is_gone);
}

}  // namespace ticktape::streams
