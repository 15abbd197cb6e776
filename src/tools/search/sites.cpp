// A fall is put where the body last passed over a floor that some run has stood on. So a jump off
// an edge counts with the walks off that edge, and a hole in the floor stays apart from both.

#include "tools/search/sites.hpp"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>
#include <utility>

namespace ticktape {
namespace {

/// Failures that are no more cells apart than this are at one site.
constexpr double site_cells = 3;

constexpr std::size_t most_mishaps = 10'000;
constexpr std::size_t longest_flight = 200;  // Cells.

bool is_short(const math::Vec3& way, const PlaceRules& rules) {
    return way.cwiseAbs().maxCoeff() <= site_cells * rules.cell;
}

/// The height of the lowest floor that has been stood on, for each cell as seen from above.
using Floors = std::unordered_map<std::uint64_t, float>;

math::Vec3 place_of_flight(std::span<const math::Vec3> flight, const Floors& floors,
                           const PlaceRules& rules) {
    for (std::size_t index = flight.size() - 1; index > 0; --index) {
        const math::Vec3 below = rules.from_above(flight[index]);
        const auto floor = floors.find(rules.cell_of(below));
        if (floor != floors.end() &&
            math::dot(flight[index], rules.up) > floor->second - rules.cell / 2) {
            return below + rules.up * floor->second;
        }
    }
    return flight.front();
}

}  // namespace

void Mishap::locate(std::span<const Visit> visits, const PlaceRules& rules) {
    if (visits.empty() || rules.position.empty()) {
        return;
    }
    std::size_t last = visits.size() - 1;
    while (last > 0 && !visits[last].stands) {
        --last;
    }
    // The first visit in the air is at the very edge.
    for (const Visit& visit : visits.subspan(std::min(last + 1, visits.size() - 1))) {
        if (flight.size() < longest_flight) {
            flight.push_back(visit.position);
        }
        if (math::dot(visit.position - flight.front(), rules.up) > -rules.cell / 2) {
            brink = visit.position;
        }
    }
}

bool Mishap::is_like(const Mishap& other, const PlaceRules& rules) const {
    return failure.is_like(other.failure) && is_short(brink - other.brink, rules);
}

void Sites::add(Mishap mishap, const PlaceRules& rules) {
    const std::tuple key(mishap.failure.marks.front(),
                         mishap.flight.empty() ? 0 : rules.cell_of(mishap.flight.front()),
                         rules.cell_of(mishap.brink));
    const auto known = mishaps_.find(key);
    const bool is_wanted = known != mishaps_.end() ? mishap.spot.tick < known->second.spot.tick
                                                   : mishaps_.size() < most_mishaps;
    if (is_wanted) {
        mishaps_.insert_or_assign(key, std::move(mishap));
    }
}

std::vector<Site> Sites::sorted(const Archive& archive, const PlaceRules& rules) const {
    if (mishaps_.empty()) {
        return {};
    }
    Floors floors;
    for (const Archive::Place& place : archive.places()) {
        const float height = math::dot(place.position, rules.up);
        float& lowest = floors.try_emplace(rules.cell_of(rules.from_above(place.position)), height)
                            .first->second;
        lowest = std::min(lowest, height);
    }
    std::vector<std::pair<const Mishap*, math::Vec3>> left;
    left.reserve(mishaps_.size());
    for (const auto& [key, mishap] : mishaps_) {
        left.emplace_back(&mishap, mishap.flight.empty()
                                       ? math::Vec3(0, 0, 0)
                                       : place_of_flight(mishap.flight, floors, rules));
    }
    std::ranges::stable_sort(left, {}, [](const auto& one) { return one.first->spot.tick; });

    std::vector<Site> sites;
    while (!left.empty()) {
        Site& site = sites.emplace_back(Site{*left.front().first, {left.front().second}});
        left.erase(left.begin());
        std::unordered_set<std::uint64_t> cells = {rules.cell_of(site.positions.front())};
        for (std::size_t next = 0; next < site.positions.size(); ++next) {
            std::erase_if(left, [&, from = site.positions[next]](const auto& other) {
                // Falls through one hole are alike, from whatever height.
                const bool is_fall = other.first->flight.size() > 1;
                const math::Vec3 apart = other.second - from;
                const bool joins = is_short(is_fall ? rules.from_above(apart) : apart, rules) &&
                                   other.first->failure.is_like(site.example.failure);
                if (joins && cells.insert(rules.cell_of(other.second)).second) {
                    site.positions.push_back(other.second);
                }
                return joins;
            });
        }
        site.positions.resize(site.example.flight.empty() ? 0 : site.positions.size());
    }
    return sites;
}

}  // namespace ticktape
