#include "tools/search/trial_player.hpp"

#include <algorithm>
#include <utility>

#include "base/threads.hpp"
#include "tools/search/tally.hpp"

namespace ticktape {
namespace {

// A short run that has been in the air for so long at its end is played again with more ticks.
constexpr std::uint64_t long_flight = 48;
constexpr std::uint64_t ticks_to_fall = 240;

std::uint64_t ticks_in_air(std::span<const Visit> visits, std::uint64_t last) {
    std::uint64_t since = last;
    for (auto visit = visits.rbegin(); visit != visits.rend() && !visit->stands; ++visit) {
        since = visit->tick;
    }
    return last - since;
}

}  // namespace

Mishap TrialOutcome::mishap(const PlaceRules& rules) const {
    const std::uint64_t tick = std::min(found.failure->tick, leg->last_tick);
    Mishap mishap{*found.failure, Spot{leg, leg->last_tick}.back_at(tick)};
    mishap.locate(visits, rules);
    return mishap;
}

Examination TrialPlayer::examine(std::uint64_t combination, const Clip& clip, const Warn& warn,
                                 const Tracking& tracking) const {
    const FailureFinder& finder = maker_.scenario_of(combination).finder;
    const std::vector<SourcedText> parameters = variations_.assignments_of(combination);
    return parameters.empty() ? finder.examine(clip, warn, tracking)
                              : finder.with_parameters(parameters).examine(clip, warn, tracking);
}

TrialOutcome TrialPlayer::play(const Trial& trial, Clip own, const Tracking& tracking) const {
    constexpr std::size_t take_bytes = 200;
    TrialOutcome outcome{std::make_shared<Leg>(), own.takes.size() * take_bytes,
                         tracking.start != nullptr};
    Clip clip =
        joined(trial.origin.input_since(outcome.was_resumed ? tracking.start->tick : 0), own);
    clip.rate = own.rate;
    clip.is_from_devices = own.is_from_devices;
    outcome.found = examine(trial.combination, clip, Warn::into(outcome.warnings), tracking);
    outcome.played = controls_in(clip);

    Leg& leg = *outcome.leg;
    leg.origin = trial.origin;
    leg.last_tick = trial.origin.tick + own.length();
    leg.combination = trial.combination;
    leg.style = trial.style;
    leg.input = [kept = std::make_shared<const Clip>(std::move(own))] { return kept; };
    return outcome;
}

TrialOutcome TrialPlayer::track(const Trial& trial, Clip own, bool resumes) const {
    std::optional<Tracker> tracker;
    const auto watch = [&](Subject& subject) -> Watcher& {
        return tracker.emplace(subject, maker_.scenario_of(trial.combination).scenario.definitions,
                               rules_, trial.origin.tick, resumes);
    };
    TrialOutcome outcome =
        play(trial, std::move(own), {resumes ? trial.origin.checkpoint() : nullptr, watch});
    if (tracker) {
        outcome.visits = std::move(tracker->visits);
        outcome.leg->checkpoints.assign(tracker->checkpoints.begin(), tracker->checkpoints.end());
    }
    if (const std::optional<Failure>& failure = outcome.found.failure) {
        std::erase_if(outcome.visits,
                      [&](const Visit& visit) { return visit.tick > failure->tick; });
    }
    return outcome;
}

TrialOutcome TrialPlayer::attempt(const Trial& trial, bool resumes) const {
    TrialOutcome outcome = track(trial, trial.make_input(), resumes);
    if (trial.kind != TrialKind::exploring) {
        return outcome;
    }
    const FuzzedScenario& scenario = maker_.scenario_of(trial.combination);
    const std::uint64_t last = outcome.leg->last_tick;
    const bool still_falls = resumes && !outcome.found.failure && last < scenario.route_ticks &&
                             ticks_in_air(outcome.visits, last) >= long_flight;
    if (!still_falls) {
        outcome.input_bytes = 0;
        outcome.leg->input = [make = trial.make_input] {
            return std::make_shared<const Clip>(make());
        };
        return outcome;
    }
    Clip own = *outcome.leg->input();
    const std::uint64_t more = std::min(ticks_to_fall, scenario.route_ticks - last);
    own.takes.back().ticks += more;
    outcome = track(trial, std::move(own), resumes);
    outcome.further_cost = static_cast<double>(more) / static_cast<double>(scenario.ticks);
    return outcome;
}

void TrialPlayer::attempt_all(
    std::span<const Trial> trials, bool resumes, std::uint32_t threads,
    const std::function<bool(const Trial&, const TrialOutcome&)>& take) const {
    run_in_order(trials.size(), threads, [&](std::uint64_t index) -> Delivery {
        return [&, index, outcome = attempt(trials[index], resumes)] {
            return take(trials[index], outcome);
        };
    });
}

Clip TrialPlayer::route_to(const Spot& spot) const {
    Clip clip = spot.input_since(0);
    clip.rate = maker_.scenario_of(spot.leg->combination).recorded.rate;
    return clip;
}

std::optional<TrialOutcome> TrialPlayer::replay(const Mishap& mishap) const {
    TrialOutcome again =
        track({.combination = mishap.spot.leg->combination}, route_to(mishap.spot), false);
    const std::optional<Failure>& failure = again.found.failure;
    return failure && failure->is_like(mishap.failure) ? std::optional(std::move(again))
                                                       : std::nullopt;
}

}  // namespace ticktape
