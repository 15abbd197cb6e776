// Merging members that have stopped meeting anything new, and splitting pairs that keep doing so.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <utility>
#include <vector>

#include "wireworld/streams/top.hpp"

namespace ticktape::streams {

/// Halving or doubling one of the usual values changes a run's time by less than a third.
struct GroupingRules {
    std::uint64_t shortest_epoch = 16;  ///< Windows between two regroupings.
    std::uint64_t longest_epoch = 8192;

    /// A pair is split once it misses more often than once in this many look-ups, for long enough.
    double look_ups_for_a_miss = 12;

    /// A new pair has everything to learn, so it is allowed these misses, and more for each window
    /// that the run has lasted.
    double first_credit = 128;
    double credit_for_a_window = 0.01;

    /// Two members merge if that saves this many look-ups for each miss that they have had.
    double saving_for_a_miss = 256;

    /// The share of their busy windows that two members must have in common to merge.
    double least_likeness = 0.3;

    /// The most pins of a new pair. More pins make fewer members, and larger entries.
    std::size_t most_pins = 30;
};

class Grouping {
public:
    /// `channels` and `commons` must outlive this object.
    Grouping(const GroupingRules& rules, const Channels& channels, Commons& commons);

    /// The length of the epoch that starts after `now` windows.
    [[nodiscard]] std::uint64_t epoch(std::uint64_t now) const;

    /// Ends an epoch. Returns whether the members have changed. Where memory is short, fewer merge.
    bool regroup(std::vector<Member>& members, std::span<const Activity> activity,
                 std::uint64_t now);

private:
    struct Merger;

    [[nodiscard]] double most_credit(std::uint64_t now) const;
    [[nodiscard]] std::vector<Merger> rank_mergers(std::span<const Member> members,
                                                   std::span<const Activity> activity,
                                                   std::uint64_t now) const;
    void split(Member& member, std::vector<Member>& into, std::uint64_t now);
    Member merge(Member& first, Member& second, std::uint64_t now);

    GroupingRules rules_;
    const Channels& channels_;
    Commons& commons_;

    /// The window from which two regions may merge again. The key is their serials, the lower
    /// first.
    std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint64_t> banned_until_;
};

/// Splits every pair, down to the leaves.
void dissolve(std::vector<Member>& members);

}  // namespace ticktape::streams
