// The search is hill climbing. For each comparison in a rule, the few runs that came closest to
// breaking it are kept. A new input is one of those, with a small change before its closest moment.

#include "tools/search/fuzz.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>

#include "base/error.hpp"
#include "base/stopwatch.hpp"
#include "base/threads.hpp"

namespace ticktape {
namespace {

/// Smaller rounds learn sooner, and larger ones keep more cores busy.
constexpr std::uint64_t runs_in_round = 16;

/// The runs before the first steered one, so that the climb starts from a good place.
constexpr std::uint64_t first_blind_runs = 4 * runs_in_round;

/// One run in so many is blind all the same, since a bug need not lie uphill.
constexpr std::uint64_t blind_share = 4;

/// The first run may be the recording, so only the second is sure to have the played controls.
constexpr std::uint64_t runs_that_warn = 2;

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

void keep_those_among(std::vector<Violation>& kept, const std::vector<Violation>& others) {
    std::erase_if(kept, [&](const Violation& violation) {
        return std::ranges::count(others, violation.expectation, &Violation::expectation) == 0;
    });
}

class Fuzzer {
public:
    Fuzzer(const Variations& variations, const std::deque<FuzzedScenario>& scenarios,
           const InputGenerator& generator, const FuzzPlan& plan)
        : variations_(variations), scenarios_(scenarios), generator_(generator), plan_(plan) {}

    FuzzResult search(const Warn& warn) {
        while (goes_on_ && result_.runs < plan_.runs) {
            const std::uint64_t first = result_.runs;
            const std::uint64_t left = plan_.runs - first;
            const Steering known = steering_;
            run_in_order(plan_.is_steered ? std::min(left, runs_in_round) : left, plan_.threads,
                         [&](std::uint64_t index) {
                             const std::uint64_t run = first + index;
                             return attempt(trial_of(run, known),
                                            run < runs_that_warn ? warn : ignore_warning);
                         });
        }
        result_.closest = steering_.closest();
        return std::move(result_);
    }

private:
    [[nodiscard]] const FuzzedScenario& scenario_of(std::uint64_t combination) const {
        return scenarios_[variations_.scenario_of(combination)];
    }

    [[nodiscard]] Trial trial_of(std::uint64_t run, const Steering& known) const {
        Random random(scramble(scramble(plan_.seed) + run));
        const std::uint64_t combination =
            variations_.size() > 1 ? random.next() % variations_.size() : 0;
        const bool may_steer = run >= first_blind_runs && run / 2 % blind_share != 0;
        const Steering::Parent* const parent = may_steer ? known.choose(random) : nullptr;
        if (parent == nullptr) {
            return {blind_input(run, scenario_of(combination), random), combination};
        }
        const Trial& before = *parent->trial;
        const bool suits_clip = &scenario_of(combination) == &scenario_of(before.combination);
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
        const bool varies =
            !recorded.takes.empty() && (run % 2 == 0 || !generator_.knows_anything());
        Clip clip = varies ? generator_.vary(without_lengths(recorded), random)
                           : generator_.improvise(scenario.ticks, random);
        clip.rate = recorded.rate;
        return scenario.lengths.given_to(std::move(clip), random);
    }

    Delivery attempt(Trial trial, const Warn& warn) {
        const FailureFinder& finder = scenario_of(trial.combination).finder;
        const std::vector<SourcedText> parameters = variations_.assignments_of(trial.combination);
        Examination found = parameters.empty()
                                ? finder.examine(trial.clip, warn)
                                : finder.with_parameters(parameters).examine(trial.clip, warn);
        const bool is_kept = found.failure || plan_.has_margins;
        auto kept = is_kept ? std::make_shared<const Trial>(std::move(trial)) : nullptr;
        return [this, kept = std::move(kept), found = std::move(found)] {
            take_in(kept, found);
            return goes_on_;
        };
    }

    void take_in(const std::shared_ptr<const Trial>& trial, const Examination& found) {
        if (++result_.runs == 1) {
            result_.untested = found.untested;
        }
        keep_those_among(result_.untested, found.untested);
        steering_.add(trial, found.closeness);
        if (found.failure) {
            result_.finding = {trial->clip, *found.failure};
            result_.combination = trial->combination;
        }
        goes_on_ = !found.failure && (!plan_.seconds || stopwatch_.seconds() < *plan_.seconds);
    }

    const Variations& variations_;
    const std::deque<FuzzedScenario>& scenarios_;
    const InputGenerator& generator_;
    const FuzzPlan& plan_;
    Stopwatch stopwatch_;
    Steering steering_;
    FuzzResult result_;
    bool goes_on_ = true;
};

}  // namespace

FuzzResult fuzz(const Variations& variations, const std::deque<FuzzedScenario>& scenarios,
                const InputGenerator& generator, const FuzzPlan& plan, const Warn& warn) {
    return Fuzzer(variations, scenarios, generator, plan).search(warn.once_each());
}

}  // namespace ticktape
