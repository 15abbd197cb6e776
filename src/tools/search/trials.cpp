#include "tools/search/trials.hpp"

#include <algorithm>
#include <memory>
#include <utility>

// No expression here draws two random numbers, since compilers evaluate them in different orders.

namespace ticktape {
namespace {

/// Up to so many runs, and up to half of all, first try the recording with another timing.
constexpr std::uint64_t most_near_runs = 200;

/// The shares of the budget, by kind. Some runs are always fresh, since a bug need not lie in a new
/// place or uphill.
constexpr std::array<double, 3> shares = {1, 4, 4};

/// With `--vary`, only a fresh run draws other values.
constexpr double fresh_share_if_varied = 4;

/// The part of its cost that a trial is let off if it finds something new.
constexpr double rebate = 0.75;

// The ticks that a run adds after a saved state. With fewer, starting the run is most of the work.
constexpr std::int64_t shortest_leg = 40;
constexpr std::int64_t longest_leg = 200;

// The styles of so many finds are remembered, and of so many from one trial.
constexpr std::size_t remembered_finds = 256;
constexpr std::size_t most_finds_of_trial = 32;

std::size_t index_of(TrialKind kind) {
    return static_cast<std::size_t>(kind);
}

}  // namespace

TrialMaker::TrialMaker(const Variations& variations, const std::deque<FuzzedScenario>& scenarios,
                       const InputGenerator& generator, std::uint64_t seed, std::uint64_t runs,
                       bool may_steer)
    : variations_(variations),
      scenarios_(scenarios),
      generator_(generator),
      seed_(seed),
      near_runs_(scenarios.front().recorded.length() > scenarios.front().kept
                     ? std::min(runs / 2, most_near_runs)
                     : 0),
      may_steer_(may_steer),
      random_(scramble(seed)) {}

Trial TrialMaker::next(Archive& archive, bool resumes) {
    if (fresh_runs_ <= near_runs_ || fresh_runs_ < variations_.most_values()) {
        return fresh();
    }
    const TrialKind kind = next_kind(archive);
    const Spot* const place = kind == TrialKind::exploring
                                  ? archive.choose_place(scenarios_.front().route_ticks, random_)
                                  : nullptr;
    Trial trial;
    if (kind == TrialKind::steered) {
        trial = steered(archive.choose_close(random_), resumes);
    } else {
        trial = place != nullptr ? going_on(*place, resumes) : fresh();
    }
    spent_[index_of(kind)] += trial.cost;
    return trial;
}

void TrialMaker::reward(const Trial& trial, std::size_t finds) {
    if (trial.kind == TrialKind::fresh) {
        return;
    }
    if (finds > 0) {
        spent_[index_of(trial.kind)] -= rebate * trial.cost;
        good_styles_.insert(good_styles_.end(), std::min(finds, most_finds_of_trial), trial.style);
    } else if (!good_styles_.empty()) {
        good_styles_.pop_front();  // A search that is stuck needs new styles.
    }
    while (good_styles_.size() > remembered_finds) {
        good_styles_.pop_front();
    }
}

/// What has led here may well lead further, and so may what has worked elsewhere.
std::uint64_t TrialMaker::style_after(const Leg& leg) {
    if (random_.one_in(8)) {
        return leg.style;
    }
    if (good_styles_.empty() || random_.one_in(7)) {
        return random_.next();
    }
    return good_styles_[random_.next() % good_styles_.size()];
}

/// The kind that is furthest behind its share.
TrialKind TrialMaker::next_kind(const Archive& archive) const {
    TrialKind kind = TrialKind::fresh;
    double least = spent_[0] / (variations_.size() > 1 ? fresh_share_if_varied : shares[0]);
    const auto offer = [&](TrialKind other) {
        if (const double used = spent_[index_of(other)] / shares[index_of(other)]; used < least) {
            kind = other;
            least = used;
        }
    };
    if (archive.places().size() > 1 && generator_.knows_anything()) {
        offer(TrialKind::exploring);
    }
    if (may_steer_ && archive.can_steer()) {
        offer(TrialKind::steered);
    }
    return kind;
}

/// The end of the ticks that are kept.
Spot TrialMaker::start_of(std::uint64_t combination) const {
    const FuzzedScenario& scenario = scenario_of(combination);
    if (scenario.kept == 0) {
        return {};
    }
    auto leg = std::make_shared<Leg>();
    leg->last_tick = scenario.kept;
    leg->combination = combination;
    leg->input = [&scenario] {
        return std::shared_ptr<const Clip>(std::shared_ptr<void>(), &scenario.recorded);
    };
    return {std::move(leg), scenario.kept};
}

double TrialMaker::cost_of(const Spot& origin, std::uint64_t ticks, bool resumes) const {
    const Checkpoint* const start = resumes ? origin.checkpoint() : nullptr;
    const std::uint64_t played = origin.tick + ticks - (start != nullptr ? start->tick : 0);
    return static_cast<double>(played) /
           static_cast<double>(scenario_of(origin.leg->combination).ticks);
}

Trial TrialMaker::fresh() {
    const std::uint64_t run = fresh_runs_++;
    Random random(scramble(scramble(seed_) + run));
    const std::uint64_t drawn = variations_.size() > 1 ? random.next() % variations_.size() : 0;
    const std::uint64_t combination =
        run < variations_.size() ? variations_.spread_out(run, seed_) : drawn;
    return {.origin = start_of(combination),
            .combination = combination,
            .style = random_.next(),
            .make_input = [this, run, combination, random] {
                return fresh_input(run, scenario_of(combination), random);
            }};
}

Clip TrialMaker::fresh_input(std::uint64_t run, const FuzzedScenario& scenario,
                             Random random) const {
    Clip recorded = slice(scenario.recorded, {scenario.kept, UINT64_MAX});
    const bool has_recording = !recorded.takes.empty();
    if (run == 0 && has_recording) {
        recorded.is_from_devices = scenario.recorded.is_from_devices;
        return recorded;
    }
    const bool is_first_of_value = variations_.size() > 1 && run < variations_.most_values();
    const std::uint64_t ticks = scenario.ticks - scenario.kept;
    Clip clip;
    if (has_recording && run <= near_runs_ && !is_first_of_value) {
        clip = retimed(without_lengths(recorded), run, scenario.near_ticks - scenario.kept, random);
    } else if (has_recording && (run % 2 == 0 || !generator_.knows_anything())) {
        clip = generator_.vary(without_lengths(recorded), random);
    } else if (is_first_of_value) {
        clip = generator_.use_everything(ticks, random);
    } else {
        clip = generator_.improvise(ticks, random);
    }
    clip.rate = recorded.rate;
    return scenario.lengths.given_to(std::move(clip), random);
}

Trial TrialMaker::going_on(const Spot& spot, bool resumes) {
    const FuzzedScenario& scenario = scenario_of(spot.leg->combination);
    // A route that has to be played again is worth a longer stretch, and makes a whole run.
    const std::uint64_t wanted =
        resumes
            ? static_cast<std::uint64_t>(random_.between(shortest_leg, longest_leg))
            : std::max(spot.tick + std::max(spot.tick / 2, scenario.ticks / 2), scenario.ticks) -
                  spot.tick;
    const std::uint64_t ticks =
        std::min(wanted, scenario.route_ticks - std::min(spot.tick, scenario.route_ticks));
    const std::uint64_t style = style_after(*spot.leg);
    return {TrialKind::exploring,
            spot,
            spot.leg->combination,
            style,
            cost_of(spot, ticks, resumes),
            [this, &scenario, ticks, style, seed = random_.next()] {
                Random random(seed);
                Clip clip = generator_.wander(ticks, style, random);
                clip.rate = scenario.recorded.rate;
                return scenario.lengths.given_to(std::move(clip), random);
            }};
}

/// The route of a close moment, with a small change that leads up to that.
Trial TrialMaker::steered(const Spot& closest, bool resumes) {
    const Spot end{closest.leg, closest.leg->last_tick};
    const std::uint64_t combination = end.leg->combination;
    const FuzzedScenario& scenario = scenario_of(combination);
    const std::uint64_t moment = std::max(closest.tick, scenario.kept);
    const std::uint64_t other = random_.next() % variations_.size();
    if (other != combination && &scenario_of(other) == &scenario && random_.one_in(4)) {
        return {TrialKind::steered,
                start_of(other),
                other,
                end.leg->style,
                cost_of(end, 0, false),
                [end, &scenario] { return end.input_since(scenario.kept); }};
    }
    // What has just happened matters most, but the reach is as often short as long.
    const std::uint64_t reach = std::uint64_t{8} << random_.between(0, 6);
    const Spot origin = end.back_at(moment - std::min(reach, moment - scenario.kept));
    const std::uint64_t further =
        moment + static_cast<std::uint64_t>(random_.between(shortest_leg, longest_leg));
    std::uint64_t last = resumes ? further : std::max(further, end.tick);
    last = std::min(
        last, generator_.knows_anything() ? std::max(scenario.route_ticks, end.tick) : end.tick);
    const std::uint64_t style = style_after(*end.leg);
    return {
        TrialKind::steered,
        origin,
        combination,
        style,
        cost_of(origin, last - origin.tick, resumes),
        [this, &scenario, end, first = origin.tick, moment, last, style, seed = random_.next()] {
            Random random(seed);
            Clip clip = end.back_at(std::min(last, end.tick)).input_since(first);
            const Clip more = generator_.wander(last - std::min(last, end.tick), style, random);
            clip = joined(std::move(clip), scenario.lengths.given_to(more, random));
            clip.rate = scenario.recorded.rate;
            return with_lengths_of(clip,
                                   generator_.nudge(without_lengths(clip), moment - first, random));
        }};
}

}  // namespace ticktape
