// The search is hill climbing. For each comparison in a rule, the few runs that came closest to
// breaking it are kept. A new input is one of those, with a small change before its closest moment.

#include "tools/search/fuzz.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <utility>

#include <fmt/format.h>

#include "base/error.hpp"
#include "base/stopwatch.hpp"
#include "base/text.hpp"
#include "base/threads.hpp"
#include "run/criteria/lasting_doubts.hpp"

namespace ticktape {
namespace {

/// Smaller rounds learn sooner, and larger ones keep more cores busy.
constexpr std::uint64_t runs_in_round = 16;

/// The runs before the first steered one, so that the climb starts from a good place.
constexpr std::uint64_t first_blind_runs = 4 * runs_in_round;

/// Up to so many runs, and up to half of all, first try the recording with another timing.
constexpr std::uint64_t most_near_runs = 200;

/// One run in so many is blind all the same, since a bug need not lie uphill.
constexpr std::uint64_t blind_share = 4;

/// With more parents the climb is slower, and with fewer it stops on the first hill.
constexpr std::size_t kept_parents = 3;

/// All that one run is given.
struct Trial {
    Clip clip;
    std::uint64_t combination = 0;  ///< Which combination of the `--vary` values it has.
};

class Steering {
public:
    struct Parent {
        std::shared_ptr<const Trial> trial;
        double margin = 0;
        std::uint64_t tick = 0;
    };

    /// Takes in how close a run came. Call it in the order of the runs.
    void add(const std::shared_ptr<const Trial>& trial, std::span<const Closeness> closeness);

    /// A run to change. Null while no margin has been seen to depend on the input.
    [[nodiscard]] const Parent* choose(Random& random) const;

    /// The closest run for each margin that depends on the input.
    [[nodiscard]] std::vector<Closeness> closest() const;

private:
    struct Target {
        std::vector<Parent> parents;  ///< The closest first.
        bool varies = false;
    };

    std::map<std::string, Target> targets_;  ///< By the text of the comparison.
};

void Steering::add(const std::shared_ptr<const Trial>& trial,
                   std::span<const Closeness> closeness) {
    for (const auto& [text, margin, tick] : closeness) {
        if (!std::isfinite(margin)) {
            continue;
        }
        Target& target = targets_[text];
        std::vector<Parent>& parents = target.parents;
        target.varies = target.varies || (!parents.empty() && parents.front().margin != margin);
        // A run with an equal margin replaces the older one, so that the search can cross level
        // ground.
        const auto place = std::ranges::lower_bound(parents, margin, {}, &Parent::margin);
        if (place != parents.end() && place->margin == margin) {
            *place = {trial, margin, tick};
        } else {
            parents.insert(place, {trial, margin, tick});
            parents.resize(std::min(parents.size(), kept_parents));
        }
    }
}

const Steering::Parent* Steering::choose(Random& random) const {
    std::vector<const Target*> varying;
    for (const auto& [text, target] : targets_) {
        if (target.varies) {
            varying.push_back(&target);
        }
    }
    if (varying.empty()) {
        return nullptr;
    }
    const std::vector<Parent>& parents = varying[random.next() % varying.size()]->parents;
    return &parents[random.one_in(2) ? 0 : random.next() % parents.size()];
}

std::vector<Closeness> Steering::closest() const {
    std::vector<Closeness> all;
    for (const auto& [text, target] : targets_) {
        if (target.varies) {
            all.push_back({text, target.parents.front().margin, target.parents.front().tick});
        }
    }
    return all;
}

/// The expectations that none of some runs has given anything to judge. Nothing without a run.
using Untested = std::optional<std::vector<Violation>>;

void add_run(Untested& so_far, const std::vector<Violation>& untested) {
    if (!so_far) {
        so_far = untested;
    }
    std::erase_if(*so_far, [&](const Violation& violation) {
        return std::ranges::count(untested, violation.expectation, &Violation::expectation) == 0;
    });
}

std::set<std::string> controls_in(const Clip& clip) {
    Input all;
    for (const Take& take : clip.takes) {
        add_used_channels(all, take.input);
    }
    std::set<std::string> names;
    for (const Channel& channel : channels_of(all)) {
        names.insert(channel.control_name());
    }
    return names;
}

class Fuzzer {
public:
    Fuzzer(const Variations& variations, const std::deque<FuzzedScenario>& scenarios,
           const InputGenerator& generator, const FuzzPlan& plan, const Warn& warn)
        : variations_(variations),
          scenarios_(scenarios),
          generator_(generator),
          plan_(plan),
          warn_(warn),
          doubts_(warn) {
        for (const Varied& varied : variations.varied()) {
            untested_by_value_.emplace_back(varied.values.size());
        }
    }

    FuzzResult search() {
        while (goes_on_ && result_.runs < plan_.runs) {
            const std::uint64_t first = result_.runs;
            const std::uint64_t left = plan_.runs - first;
            const Steering known = steering_;
            run_in_order(
                plan_.is_steered ? std::min(left, runs_in_round) : left, plan_.threads,
                [&](std::uint64_t index) { return attempt(trial_of(first + index, known)); });
        }
        result_.closest = steering_.closest();
        result_.untested = *untested_;
        if (!result_.finding) {
            doubts_.report();
            doubt_untried_values();
        }
        return std::move(result_);
    }

private:
    [[nodiscard]] const FuzzedScenario& scenario_of(std::uint64_t combination) const {
        return scenarios_[variations_.scenario_of(combination)];
    }

    [[nodiscard]] Trial trial_of(std::uint64_t run, const Steering& known) const {
        Random random(scramble(scramble(plan_.seed) + run));
        const std::uint64_t drawn = variations_.size() > 1 ? random.next() % variations_.size() : 0;
        const std::uint64_t combination =
            run < variations_.size() ? variations_.spread_out(run, plan_.seed) : drawn;
        const FuzzedScenario& scenario = scenario_of(combination);
        const std::uint64_t near_runs = std::min(plan_.runs / 2, most_near_runs);
        const bool has_tried_values = variations_.size() == 1 || run >= variations_.most_values();
        if (run > 0 && run <= near_runs && has_tried_values && !scenario.recorded.takes.empty()) {
            Clip near = retimed(without_lengths(scenario.recorded), run, scenario.longest, random);
            return {scenario.lengths.given_to(std::move(near), random), combination};
        }
        const bool may_steer = run >= std::max(first_blind_runs, variations_.most_values()) &&
                               run / 2 % blind_share != 0;
        const Steering::Parent* const parent = may_steer ? known.choose(random) : nullptr;
        if (parent == nullptr) {
            return {blind_input(run, scenario, random), combination};
        }
        const Trial& before = *parent->trial;
        const bool suits_clip = &scenario == &scenario_of(before.combination);
        if (combination != before.combination && suits_clip && random.one_in(4)) {
            return {before.clip, combination};
        }
        return {with_lengths_of(before.clip, generator_.nudge(without_lengths(before.clip),
                                                              parent->tick, random)),
                before.combination};
    }

    [[nodiscard]] Clip blind_input(std::uint64_t run, const FuzzedScenario& scenario,
                                   Random& random) const {
        const Clip& recorded = scenario.recorded;
        if (run == 0 && !recorded.takes.empty()) {
            return recorded;
        }
        const bool is_first_of_value = variations_.size() > 1 && run < variations_.most_values();
        Clip clip;
        if (!recorded.takes.empty() && (run % 2 == 0 || !generator_.knows_anything())) {
            clip = generator_.vary(without_lengths(recorded), random);
        } else if (is_first_of_value) {
            clip = generator_.use_everything(scenario.ticks, random);
        } else {
            clip = generator_.improvise(scenario.ticks, random);
        }
        clip.rate = recorded.rate;
        return scenario.lengths.given_to(std::move(clip), random);
    }

    Delivery attempt(Trial trial) {
        const std::uint64_t combination = trial.combination;
        const FailureFinder& finder = scenario_of(combination).finder;
        const std::vector<SourcedText> parameters = variations_.assignments_of(combination);
        std::vector<Warning> warnings;
        const Warn warn = Warn::into(warnings);
        Examination found = parameters.empty()
                                ? finder.examine(trial.clip, warn)
                                : finder.with_parameters(parameters).examine(trial.clip, warn);
        std::set<std::string> played = controls_in(trial.clip);
        const bool is_kept = found.failure || plan_.has_margins;
        auto kept = is_kept ? std::make_shared<const Trial>(std::move(trial)) : nullptr;
        return [this, combination, kept = std::move(kept), found = std::move(found),
                warnings = std::move(warnings), played = std::move(played)] {
            doubts_.add(warnings, &played);
            take_in(kept, combination, found);
            return goes_on_;
        };
    }

    void take_in(const std::shared_ptr<const Trial>& trial, std::uint64_t combination,
                 const Examination& found) {
        ++result_.runs;
        add_run(untested_, found.untested);
        const std::vector<std::size_t> places = variations_.places_of(combination);
        for (std::size_t name = 0; name < places.size(); ++name) {
            add_run(untested_by_value_[name][places[name]], found.untested);
        }
        steering_.add(trial, found.closeness);
        if (found.failure) {
            result_.finding = {trial->clip, *found.failure};
            result_.combination = combination;
        }
        goes_on_ = !found.failure && (!plan_.seconds || stopwatch_.seconds() < *plan_.seconds);
    }

    /// Raises a doubt for the first such value of each name.
    void doubt_untried_values() const {
        const auto is_untried = [](const Untested& untested) {
            return !untested || !untested->empty();
        };
        for (std::size_t name = 0; name < untested_by_value_.size() && untested_->empty(); ++name) {
            const std::vector<Untested>& values = untested_by_value_[name];
            const auto found = std::ranges::find_if(values, is_untried);
            if (found == values.end()) {
                continue;
            }
            const Varied& varied = variations_.varied()[name];
            const std::string value =
                printable(varied.name + '=' +
                          varied.values[static_cast<std::size_t>(found - values.begin())]);
            warn_.doubt(Doubt::untried_value, {"--vary"},
                        *found ? fmt::format("no run with {} put {} to the test", value,
                                             quote((*found)->front().column))
                               : fmt::format("no run had {}; pass more --runs", value));
        }
    }

    const Variations& variations_;
    const std::deque<FuzzedScenario>& scenarios_;
    const InputGenerator& generator_;
    const FuzzPlan& plan_;
    Warn warn_;
    LastingDoubts doubts_;
    Untested untested_;
    std::vector<std::vector<Untested>> untested_by_value_;  ///< For each name of `--vary`.
    Stopwatch stopwatch_;
    Steering steering_;
    FuzzResult result_;
    bool goes_on_ = true;
};

}  // namespace

FuzzResult fuzz(const Variations& variations, const std::deque<FuzzedScenario>& scenarios,
                const InputGenerator& generator, const FuzzPlan& plan, const Warn& warn) {
    return Fuzzer(variations, scenarios, generator, plan, warn).search();
}

}  // namespace ticktape
