// A place is worth going on from if few runs have been there. That is asked at three scales, in
// turn. The place itself finds the gap in a wall. A region a few cells wide finds the edge of what
// is known, and it starts afresh when a flag changes, such as for a key. A wide region ignores the
// flags, so that a level with many of them is still crossed.

#include "tools/search/archive.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace ticktape {
namespace {

constexpr double near_cells = 4;
constexpr double wide_cells = 16;

/// The places that are drawn for one choice.
constexpr std::int32_t candidates = 32;

/// With more moments the climb is slower, and with fewer it stops on the first hill.
constexpr std::size_t kept_moments = 3;

std::uint64_t in_combination(std::uint64_t key, std::uint64_t combination) {
    return key + scramble(combination);
}

}  // namespace

std::size_t Archive::add(const std::shared_ptr<const Leg>& leg, std::span<const Visit> visits,
                         const PlaceRules& rules) {
    const std::size_t known = places_.size();
    for (const Visit& visit : visits) {
        if (!visit.stands) {
            continue;  // The archive would fill up with jumps and falls.
        }
        const auto key = [&](std::uint64_t hash) { return in_combination(hash, leg->combination); };
        const auto [entry, is_new] = place_indexes_.try_emplace(
            key(visit.place), static_cast<std::uint32_t>(places_.size()));
        if (is_new) {
            const std::uint32_t near =
                region_of(key(rules.cell_of(visit.position, near_cells) + visit.traits));
            const std::uint32_t wide = region_of(key(rules.cell_of(visit.position, wide_cells)));
            places_.push_back({{leg, visit.tick}, visit.position, 0, near, wide});
        }
        Place& place = places_[entry->second];
        if (visit.tick < place.spot.tick) {
            place.spot = {leg, visit.tick};
        }
        count_visit(place);
    }
    return places_.size() - known;
}

std::uint32_t Archive::region_of(std::uint64_t key) {
    const auto [entry, is_new] =
        region_indexes_.try_emplace(key, static_cast<std::uint32_t>(region_visits_.size()));
    if (is_new) {
        region_visits_.push_back(0);
    }
    return entry->second;
}

void Archive::count_visit(Place& place) {
    ++place.visits;
    ++region_visits_[place.near_region];
    ++region_visits_[place.wide_region];
}

const Spot* Archive::choose_place(std::uint64_t before, Random& random) {
    const std::uint64_t scale = random.next() % 3;
    const auto rank_of = [&](const Place& place) {
        const std::uint32_t region = scale == 1 ? place.near_region : place.wide_region;
        return std::pair(scale == 0 ? place.visits : region_visits_[region], place.visits);
    };
    const std::uint64_t count = places_.size();
    Place* best = nullptr;
    for (std::int32_t drawn = 0; drawn < candidates; ++drawn) {
        // Half are among the newest ten, or hundred, or thousand.
        const std::uint64_t halvings =
            drawn % 2 == 0 ? 0 : random.next() % static_cast<std::uint64_t>(std::bit_width(count));
        Place& place = places_[count - 1 - random.next() % (count >> halvings)];
        if (place.spot.tick < before && (best == nullptr || rank_of(place) < rank_of(*best))) {
            best = &place;
        }
    }
    if (best == nullptr) {
        return nullptr;
    }
    count_visit(*best);
    return &best->spot;
}

bool Archive::add(const std::shared_ptr<const Leg>& leg, std::span<const Closeness> closeness) {
    bool is_closest = false;
    for (const auto& [text, margin, tick] : closeness) {
        if (!std::isfinite(margin)) {
            continue;
        }
        Target& target = targets_[text];
        std::vector<Close>& moments = target.moments;
        target.varies = target.varies || (!moments.empty() && moments.front().margin != margin);
        is_closest = is_closest || (!moments.empty() && margin < moments.front().margin);
        // A run with an equal margin replaces the older one, so that the search can cross level
        // ground.
        const auto place = std::ranges::lower_bound(moments, margin, {}, &Close::margin);
        if (place != moments.end() && place->margin == margin) {
            *place = {{leg, tick}, margin};
        } else {
            moments.insert(place, {{leg, tick}, margin});
            moments.resize(std::min(moments.size(), kept_moments));
        }
    }
    return is_closest;
}

bool Archive::can_steer() const {
    return std::ranges::any_of(targets_, [](const auto& entry) { return entry.second.varies; });
}

const Spot& Archive::choose_close(Random& random) const {
    std::vector<const Target*> varying;
    for (const auto& [text, target] : targets_) {
        if (target.varies) {
            varying.push_back(&target);
        }
    }
    const std::vector<Close>& moments = varying[random.next() % varying.size()]->moments;
    return moments[random.one_in(2) ? 0 : random.next() % moments.size()].spot;
}

std::vector<Closeness> Archive::closest() const {
    std::vector<Closeness> all;
    for (const auto& [text, target] : targets_) {
        if (target.varies) {
            all.push_back({text, target.moments.front().margin, target.moments.front().spot.tick});
        }
    }
    return all;
}

const Archive::Place* Archive::find(std::uint64_t place, std::uint64_t combination) const {
    const auto entry = place_indexes_.find(in_combination(place, combination));
    return entry != place_indexes_.end() ? &places_[entry->second] : nullptr;
}

std::size_t Archive::bytes() const {
    // These are fixed, so that a search fills up at the same run on every platform.
    constexpr std::size_t place_bytes = 100;
    constexpr std::size_t region_bytes = 56;
    return places_.size() * place_bytes + region_visits_.size() * region_bytes;
}

}  // namespace ticktape
