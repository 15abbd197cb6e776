#include "wireworld/streams/streamer.hpp"

#include <algorithm>
#include <cassert>
#include <memory>
#include <utility>

namespace ticktape::streams {
namespace {

/// The memory that a leaf and a channel take besides their tables.
// This includes a pair, since there are fewer pairs than leaves.
constexpr std::uint64_t bytes_per_leaf = 3072;
constexpr std::uint64_t bytes_per_channel = 384;

/// Pairs within pairs can multiply the passes of a window when a circuit turns chaotic. Past this
/// many misses for each leaf, bare leaves are quicker.
constexpr std::uint64_t most_misses_per_leaf = 64;

/// An eviction frees this share of what the tables take.
constexpr double evicted_share = 0.3;

/// An inspector starts afresh at this size, since most of its sums are not asked for again.
constexpr std::uint64_t most_inspector_bytes = std::uint64_t{256} << 20;

std::uint64_t bytes_besides_tables(const LeafMap& map) {
    return map.leaves().size() * bytes_per_leaf + map.channels() * bytes_per_channel;
}

void list_regions(Region& region, std::vector<Region*>& all) {
    all.push_back(&region);
    if (const Pair* const pair = region.as_pair()) {
        list_regions(pair->child(0), all);
        list_regions(pair->child(1), all);
    }
}

}  // namespace

Streamer::Streamer(const LeafMap& map, std::uint32_t window, const GroupingRules& rules,
                   Budget& budget)
    : map_(map),
      rules_(rules),
      commons_(budget, bytes_besides_tables(map)),
      channels_(map, window, commons_.budget) {
    for (std::uint32_t number = 0; number < map.leaves().size(); ++number) {
        auto leaf = std::make_unique<Leaf>(number, map, channels_, commons_);
        leaves_.push_back(leaf.get());
        members_.push_back({std::move(leaf)});
    }
    restart_inspector();
    start_from_leaves();
}

void Streamer::pack(std::span<const LeafSignals> signals) {
    forget_period();
    is_resolved_ = false;
    for (std::size_t member = 0; member < top_.size(); ++member) {
        const StateId state = top_.region(member).pack(signals);
        if (state != top_.states()[member]) {
            top_.set_state(member, state);
        }
    }
}

std::vector<LeafSignals> Streamer::unpack() const {
    std::vector<LeafSignals> signals(leaves_.size());
    for (std::size_t member = 0; member < top_.size(); ++member) {
        top_.region(member).unpack(top_.states()[member], signals);
    }
    return signals;
}

/// The pulse becomes part of the leaf's state, so it is remembered like anything else.
bool Streamer::add_pulse(LeafCell cell, std::uint32_t generation) {
    forget_period();
    is_resolved_ = false;
    Leaf& fed = leaf(cell.leaf);
    return attempt([&] {
               set_state_of(fed, fed.with_pulse(state_of(fed), cell.bit, generation));
           }) == Outcome::done;
}

bool Streamer::next_window() {
    if (!is_resolved_ && !resolve()) {
        return false;
    }
    ++now_;
    top_.commit(epoch_end_ - now_);
    is_resolved_ = false;
    if (!period_) {
        period_ = cycle_finder_.observe(top_.states(), now_);
    }
    if (now_ == epoch_end_) {
        end_epoch();
    }
    return true;
}

bool Streamer::resolve() {
    if (inspector_->bytes() > most_inspector_bytes) {
        restart_inspector();
    }
    inspector_->window_changed();
    for (bool has_evicted = false; !is_spent_;) {
        const bool has_pairs = members_.size() < leaves_.size();
        commons_.misses_allowed = has_pairs ? most_misses_per_leaf * leaves_.size() : UINT64_MAX;
        const Outcome outcome = attempt([this] { top_.resolve(); });
        if (outcome == Outcome::done) {
            is_resolved_ = true;
            break;
        }
        collect_states();
        if (outcome == Outcome::too_many_misses) {
            ++events_.dissolutions;
            start_from_leaves();
        } else if (outcome == Outcome::over_budget && !has_evicted && evict()) {
            has_evicted = true;
            seat_members();
        } else {
            is_spent_ = true;
        }
    }
    return is_resolved_;
}

void Streamer::end_epoch() {
    collect_states();
    if (grouping_->regroup(members_, top_.take_activity(), now_)) {
        ++events_.regroupings;
        seat_members();
    }
    epoch_end_ = now_ + grouping_->epoch(now_);
}

void Streamer::start_from_leaves() {
    dissolve(members_);
    grouping_.emplace(rules_, channels_, commons_);
    now_ = 0;
    epoch_end_ = grouping_->epoch(now_);
    seat_members();
}

/// Drops the entries that have been of least use for their size. Only guesses, the top and the
/// inspector refer to entries. False if that does not free enough.
bool Streamer::evict() {
    ++events_.evictions;
    const std::uint64_t used = commons_.budget.used();
    const auto in_tables = static_cast<double>(used - bytes_besides_tables(map_));
    const std::uint64_t goal = used - static_cast<std::uint64_t>(evicted_share * in_tables);
    restart_inspector();
    std::vector<Region*> regions;
    for (const Member& member : members_) {
        list_regions(*member.region, regions);
    }
    std::ranges::stable_sort(regions, std::greater(), &Region::bytes_per_hit);
    for (Region* const region : regions) {
        if (commons_.budget.used() > goal) {
            region->evict();
        }
        region->start_review();
    }
    return commons_.budget.used() <= goal;
}

void Streamer::collect_states() {
    for (std::size_t member = 0; member < top_.size(); ++member) {
        members_[member].state = top_.states()[member];
    }
}

void Streamer::seat_members() {
    sort_by_flow(members_, channels_);
    top_ = Top(members_, channels_.size());
    cycle_finder_ = {};
    inspector_->members_changed();
}

void Streamer::restart_inspector() {
    inspector_.emplace(top_, map_, channels_.window(), commons_.budget);
}

void Streamer::forget_period() {
    cycle_finder_ = {};
    period_.reset();
}

StateId Streamer::state_of(const Region& region) const {
    const Pair* const pair = region.parent;
    return pair == nullptr ? top_.states()[region.member]
                           : pair->parts(state_of(*pair))[pair->side_of(region)];
}

void Streamer::set_state_of(const Region& region, StateId state) {
    Pair* const pair = region.parent;
    if (pair == nullptr) {
        top_.set_state(region.member, state);
        return;
    }
    Pair::States parts = pair->parts(state_of(*pair));
    parts[pair->side_of(region)] = state;
    set_state_of(*pair, pair->join(parts));
}

}  // namespace ticktape::streams
