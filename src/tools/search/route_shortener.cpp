#include "tools/search/route_shortener.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <utility>
#include <vector>

#include "tools/search/clip_edits.hpp"

namespace ticktape {
namespace {

/// `count` times the effort, within reason.
std::size_t scaled(double count, const RouteShortener& tools) {
    constexpr double most_effort = 64;
    return static_cast<std::size_t>(count * std::min(tools.effort, most_effort));
}

/// Replaces `best` if the outcome is like `original`, and sooner. Returns whether it did.
bool improve(Mishap& best, const TrialOutcome& outcome, const Mishap& original,
             const PlaceRules& rules) {
    if (!outcome.found.failure || outcome.found.failure->tick >= best.spot.tick) {
        return false;
    }
    Mishap sooner = outcome.mishap(rules);
    if (!sooner.is_like(original, rules)) {
        return false;
    }
    best = std::move(sooner);
    return true;
}

/// A place on a route, and the tick in which that route is first there.
struct Waypoint {
    const Archive::Place* place;
    std::uint64_t tick;
};

std::vector<Waypoint> waypoints_of(std::span<const Visit> route, std::uint64_t combination,
                                   const Archive& archive) {
    std::vector<Waypoint> points;
    std::set<const Archive::Place*> seen;
    for (const Visit& visit : route) {
        const Archive::Place* const place = archive.find(visit.place, combination);
        if (place != nullptr && visit.stands && seen.insert(place).second) {
            points.push_back({place, visit.tick});
        }
    }
    return points;
}

/// The most ticks by which the archive is sooner at one of the points than their route.
std::uint64_t lead_in(std::span<const Waypoint> points) {
    std::uint64_t lead = 0;
    for (const auto& [place, tick] : points) {
        lead = std::max(lead, tick - std::min(tick, place->spot.tick));
    }
    return lead;
}

/// Searches along the route once more. Each run that is sooner at a later place hands its lead on
/// to the next, through the archive.
Mishap searched_again(const Mishap& original, std::span<const Visit> route,
                      const RouteShortener& tools) {
    constexpr std::size_t places_per_round = 3;
    constexpr double trials_per_round = 16;
    constexpr std::int32_t most_repeats = 24;
    const std::vector<Waypoint> points =
        waypoints_of(route, original.spot.leg->combination, tools.archive);
    Mishap best = original;
    std::int32_t repeats = 0;
    for (std::size_t end = std::min(points.size(), places_per_round); end > 0;) {
        const auto behind = std::span(points).first(end).last(std::min(end, 2 * places_per_round));
        std::vector<Trial> trials(scaled(trials_per_round, tools));
        for (std::size_t number = 0; number < trials.size(); ++number) {
            trials[number] = tools.maker.going_on(behind[number % behind.size()].place->spot, true);
        }
        tools.player.attempt_all(trials, true, tools.threads,
                                 [&](const Trial& /*trial*/, const TrialOutcome& outcome) {
                                     tools.remember(outcome);
                                     improve(best, outcome, original, tools.rules);
                                     return true;
                                 });
        // A door, or the end of the route, takes many tries, and the lead must not be lost there.
        const auto ahead = std::span(points).subspan(end).first(
            std::min(points.size() - end, 2 * places_per_round));
        const std::uint64_t handed_on =
            ahead.empty() ? original.spot.tick - best.spot.tick : lead_in(ahead);
        if (handed_on < lead_in(behind) / 4 * 3 && ++repeats < most_repeats) {
            continue;
        }
        repeats = 0;
        end = ahead.empty() ? 0 : std::min(points.size(), end + places_per_round);
    }
    return best;
}

/// The ticks between two visits to one place.
struct Loop {
    std::uint64_t place;
    TickRange ticks;
    double promise;  ///< It is more if the loop is long, and if it ends just where it began.
};

/// The most promising first.
std::vector<Loop> loops_in(std::span<const Visit> route, std::uint64_t kept, double cell) {
    constexpr std::size_t most_visits = 16;
    std::map<std::uint64_t, std::vector<const Visit*>> visits_to;
    std::vector<Loop> loops;
    for (const Visit& visit : route) {
        std::vector<const Visit*>& earlier = visits_to[visit.place];
        for (const Visit* const first : earlier) {
            const double miss =
                math::length((visit.position - first->position).cast<double>()) / cell;
            const TickRange ticks{first->tick, visit.tick};
            loops.push_back(
                {visit.place, ticks, static_cast<double>(ticks.size()) / (1 + 16 * miss)});
        }
        if (visit.tick >= kept && earlier.size() < most_visits) {
            earlier.push_back(&visit);
        }
    }
    std::ranges::stable_sort(loops, std::greater(), &Loop::promise);
    return loops;
}

/// Without saved states every trial plays the whole route, so there are few. Each cuts out a loop.
void cut_loops(Mishap& best, TrialOutcome& whole, const RouteShortener& tools) {
    constexpr double usual_trials = 200;
    const Mishap original = best;
    const std::uint64_t combination = best.spot.leg->combination;
    const FuzzedScenario& scenario = tools.maker.scenario_of(combination);
    std::set<std::pair<std::uint64_t, std::uint64_t>> tried;  // The places and lengths of loops.
    for (bool has_gained = true; has_gained;) {
        std::vector<Loop> loops = loops_in(whole.visits, scenario.kept, tools.rules.cell);
        std::erase_if(loops, [&](const Loop& loop) {
            return tried.contains({loop.place, loop.ticks.size()});
        });
        const std::size_t most = scaled(usual_trials, tools);
        loops.resize(std::min(loops.size(), most - std::min(most, tried.size())));
        const Clip route = tools.player.route_to(best.spot);
        std::vector<Trial> trials;
        for (const Loop& loop : loops) {
            Trial& trial = trials.emplace_back();
            trial.combination = combination;
            trial.make_input = [&route, ticks = loop.ticks] { return splice(route, ticks, {}); };
        }
        has_gained = false;
        tools.player.attempt_all(
            trials, false, tools.threads, [&](const Trial& trial, const TrialOutcome& outcome) {
                const Loop& loop = loops[static_cast<std::size_t>(&trial - trials.data())];
                tried.emplace(loop.place, loop.ticks.size());
                has_gained = improve(best, outcome, original, tools.rules);
                if (has_gained) {
                    whole = outcome;
                }
                return !has_gained;
            });
    }
}

}  // namespace

void RouteShortener::shorten(Mishap& mishap, TrialOutcome& whole, bool resumes) const {
    constexpr std::uint64_t least_gain = 30;  // A pass has to gain one tick in so many.
    if (!resumes) {
        cut_loops(mishap, whole, *this);
        return;
    }
    for (std::uint64_t wanted = forever; mishap.spot.tick < wanted;) {
        wanted = mishap.spot.tick - mishap.spot.tick / least_gain;
        const Mishap sooner = searched_again(mishap, whole.visits, *this);
        if (std::optional<TrialOutcome> again = player.replay(sooner)) {
            mishap = sooner;
            whole = std::move(*again);
        }
    }
}

}  // namespace ticktape
