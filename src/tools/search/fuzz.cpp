// The first few runs are surveyed, to see what tells places apart. From then on every run is
// tracked through its places, and the archive keeps the soonest route to each. Most runs go on from
// one of those: from a saved state if there is one, and otherwise by playing the route again.
//
// A saved state is only a short cut. Whatever is reported has been played from tick 0.

#include "tools/search/fuzz.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <memory>
#include <set>
#include <string>
#include <utility>

#include "base/limits.hpp"
#include "base/stopwatch.hpp"
#include "base/threads.hpp"
#include "tools/search/clip_edits.hpp"
#include "tools/search/route_shortener.hpp"
#include "tools/search/tally.hpp"
#include "tools/search/trial_player.hpp"

namespace ticktape {
namespace {

constexpr std::uint64_t most_surveyed_runs = 8;

// Smaller rounds learn sooner, and larger ones keep more cores busy. So they grow with the search.
constexpr std::uint64_t smallest_round = 16;
constexpr std::uint64_t largest_round = 1024;
constexpr std::uint64_t places_per_trial = 2000;

constexpr std::size_t most_findings = 12;

/// A player who can move at all leaves the first place within a run of this length.
constexpr std::uint64_t ticks_to_move = 60;

bool is_crash(const std::optional<Failure>& failure) {
    return failure && failure->kind == FailureKind::program && !failure->is_time_out();
}

Trial first_half_of(Trial trial) {
    trial.cost /= 2;
    trial.make_input = [make = trial.make_input] {
        const Clip whole = make();
        return slice(whole, {0, whole.length() / 2});
    };
    return trial;
}

class Fuzzer {
public:
    Fuzzer(const Variations& variations, const std::deque<FuzzedScenario>& scenarios,
           const InputGenerator& generator, const FuzzPlan& plan, const Warn& warn)
        : variations_(variations),
          plan_(plan),
          warn_(warn),
          maker_(variations, scenarios, generator, plan.seed, plan.runs, plan.is_steered),
          player_(variations, maker_, result_.rules),
          tally_(variations, warn),
          resumes_(plan.may_resume) {}

    FuzzResult search() {
        survey();
        while (goes_on()) {
            result_.is_full =
                result_.is_full || archive_.bytes() + leg_bytes_ > limits::archive_bytes;
            const auto by_size = std::max<std::uint64_t>(
                archive_.places().size() / places_per_trial, runs() / places_per_trial);
            player_.attempt_all(next_trials(std::clamp(by_size, smallest_round, largest_round)),
                                resumes_, plan_.threads,
                                [this](const Trial& trial, const TrialOutcome& outcome) {
                                    take_in(trial, outcome);
                                    return !is_over();
                                });
            if (growth_.empty() || growth_.back().second != archive_.places().size()) {
                growth_.emplace_back(spent_, archive_.places().size());
            }
        }
        sum_up();
        list_findings();
        if (result_.findings.empty()) {
            require_play();
            tally_.raise_doubts();
        }
        return std::move(result_);
    }

private:
    [[nodiscard]] std::uint64_t runs() const {
        return std::min(plan_.runs, static_cast<std::uint64_t>(std::ceil(spent_)));
    }

    [[nodiscard]] bool is_over() const {
        return is_settled_ || (plan_.seconds && stopwatch_.seconds() >= *plan_.seconds);
    }

    [[nodiscard]] bool goes_on() const {
        return !is_over() && spent_ < static_cast<double>(plan_.runs);
    }

    std::vector<Trial> next_trials(std::uint64_t most) {
        std::vector<Trial> trials;
        for (double planned = spent_;
             trials.size() < most && planned < static_cast<double>(plan_.runs);) {
            if (halves_.empty()) {
                trials.push_back(maker_.next(archive_, resumes_));
            } else {
                trials.push_back(std::move(halves_.front()));
                halves_.pop_front();
            }
            planned += trials.back().cost;
        }
        return trials;
    }

    void survey() {
        const auto count =
            std::clamp<std::uint64_t>(plan_.runs / most_surveyed_runs, 1, most_surveyed_runs);
        std::shared_ptr<PlaceSurvey> all;
        std::vector<Trial> failed;
        do {
            survey(next_trials(count), all, failed);
        } while (!all && !halves_.empty() && goes_on());
        const Scenario& scenario = maker_.scenario_of(0).scenario;
        const bool is_model = !scenario.plan.subject.command;
        result_.rules = all ? all->rules(plan_.places, plan_.space.up,
                                         is_model ? &scenario : nullptr, plan_.models)
                            : PlaceRules{.given = plan_.places};
        resumes_ = resumes_ && all && all->can_save();
        if (!failed.empty()) {
            halves_.clear();  // Those trials are played again now, and that halves them anew.
        }
        player_.attempt_all(failed, resumes_, plan_.threads,
                            [this](const Trial& trial, const TrialOutcome& outcome) {
                                take_in(trial, outcome);
                                return true;
                            });
    }

    /// Adds to `all`. The trials that fail while the search goes on are put off, into `failed`.
    void survey(const std::vector<Trial>& trials, std::shared_ptr<PlaceSurvey>& all,
                std::vector<Trial>& failed) {
        run_in_order(trials.size(), plan_.threads, [&](std::uint64_t index) -> Delivery {
            std::shared_ptr<PlaceSurvey> survey;
            const auto watch = [&](Subject& subject) -> Watcher& {
                const Scenario& scenario = maker_.scenario_of(trials[index].combination).scenario;
                survey = std::make_shared<PlaceSurvey>(subject, scenario.definitions, plan_.space);
                return *survey;
            };
            TrialOutcome outcome =
                player_.play(trials[index], trials[index].make_input(), {nullptr, watch});
            return [&, index, survey, outcome = std::move(outcome)] {
                if (all && survey) {
                    all->add(*survey);
                }
                all = all ? all : survey;
                if (outcome.found.failure && plan_.keeps_going &&
                    !outcome.found.failure->is_time_out()) {
                    failed.push_back(trials[index]);  // Its place is not known yet.
                    halve_if_crashed(trials[index], outcome);
                } else {
                    take_in(trials[index], outcome);
                }
                return !is_over();
            };
        });
    }

    /// A program that crashes takes its trace with it, and so all that it saw on the way.
    void halve_if_crashed(const Trial& trial, const TrialOutcome& outcome) {
        if (is_crash(outcome.found.failure) && outcome.leg->last_tick > trial.origin.tick + 1) {
            halves_.push_back(first_half_of(trial));
        }
    }

    void take_in(const Trial& trial, const TrialOutcome& outcome) {
        halve_if_crashed(trial, outcome);
        has_played_ = has_played_ || !is_crash(outcome.found.failure);
        spent_ += trial.cost + outcome.further_cost;
        result_.longest = std::max(result_.longest, outcome.leg->last_tick);
        if (outcome.was_resumed && !resumes_) {
            return;
        }
        if (outcome.found.failure) {
            take_in_failure(outcome);
        }
        tally_.add(trial.combination, outcome.found.untested, outcome.warnings, outcome.played);
        maker_.reward(trial, remember(outcome));
    }

    /// Returns how many new places and closer margins the outcome had.
    std::size_t remember(const TrialOutcome& outcome) {
        if (result_.is_full) {
            return 0;
        }
        outcome.leg->count_in(leg_bytes_, outcome.input_bytes);
        const std::span<const Visit> visits = outcome.visits;
        if (outcome.found.failure) {
            // Whatever went on from the last place would fail too.
            return archive_.add(outcome.leg,
                                visits.first(std::max<std::size_t>(visits.size(), 1) - 1),
                                result_.rules);
        }
        const bool is_closer = archive_.add(outcome.leg, outcome.found.closeness);
        return archive_.add(outcome.leg, visits, result_.rules) + (is_closer ? 1 : 0);
    }

    void take_in_failure(const TrialOutcome& outcome) {
        Mishap mishap = outcome.mishap(result_.rules);
        const Failure& failure = mishap.failure;
        const bool is_new = !confirmed_.contains(failure.marks.front());
        if (is_new && outcome.was_resumed && !player_.replay(mishap)) {
            warn_({},
                  "a run from a saved state went another way than its route does from the "
                  "start, so the search now plays each route again; `synctest` finds state that "
                  "a model hides");
            resumes_ = false;
            return;
        }
        confirmed_.insert(failure.marks.front());
        const bool is_final =
            failure.kind == FailureKind::goal || failure.kind == FailureKind::unreached;
        const bool is_cut = plan_.has_goal && !is_final;
        // Each further time-out would cost as long.
        is_settled_ =
            is_settled_ || is_final || failure.is_time_out() || (!is_cut && !plan_.keeps_going);
        if (is_cut) {
            result_.cut = result_.cut.value_or(failure);
            return;
        }
        result_.found_in = result_.found_in > 0 ? result_.found_in : runs();
        sites_.add(std::move(mishap), result_.rules);
    }

    /// To find nothing means little if the game never got going.
    void require_play() const {
        if (!has_played_ && result_.cut) {
            throw Error({"--exec"}, "every run failed; in the first, " + result_.cut->summary,
                        "try the program with `ticktape run`");
        }
        const bool could_move = maker_.scenario_of(0).scenario.plan.subject.command &&
                                !result_.rules.position.empty() && plan_.places.empty() &&
                                result_.longest >= ticks_to_move;
        if (could_move && result_.places.size() == 1) {
            warn_.doubt(Doubt::unread_input, {"--controls"},
                        "the player never left the first place, so the game may not read these");
        }
    }

    void sum_up() {
        result_.runs = runs();
        result_.untested = tally_.untested();
        result_.closest = archive_.closest();
        for (const Archive::Place& place : archive_.places()) {
            result_.places.push_back(
                {place.position, static_cast<std::uint32_t>(place.spot.tick),
                 static_cast<std::uint32_t>(variations_.scenario_of(place.spot.leg->combination))});
        }
        const auto late = std::ranges::upper_bound(growth_, 0.9 * spent_, {},
                                                   &std::pair<double, std::size_t>::first);
        result_.late_places =
            result_.places.size() - (late == growth_.begin() ? 0 : late[-1].second);
    }

    void list_findings() {
        const RouteShortener shortener{player_,
                                       maker_,
                                       archive_,
                                       result_.rules,
                                       [this](const TrialOutcome& outcome) { remember(outcome); },
                                       plan_.effort,
                                       plan_.threads};
        for (Site& site : sites_.sorted(archive_, result_.rules)) {
            if (result_.findings.size() == most_findings) {
                ++result_.unlisted;
                continue;
            }
            Mishap& mishap = site.example;
            const std::uint64_t combination = mishap.spot.leg->combination;
            const bool is_long = mishap.spot.tick > maker_.scenario_of(combination).ticks;
            const bool needs_route =
                (resumes_ || plan_.keeps_going || is_long) && !mishap.failure.is_time_out();
            std::optional<TrialOutcome> whole = needs_route ? player_.replay(mishap) : std::nullopt;
            if (needs_route && !whole && !result_.findings.empty()) {
                continue;  // The caller looks into a first finding that does not repeat.
            }
            if (whole && is_long) {
                shortener.shorten(mishap, *whole, resumes_);
            }
            PlacedFinding& finding = result_.findings.emplace_back(
                PlacedFinding{{player_.route_to(mishap.spot), mishap.failure},
                              combination,
                              std::move(site.positions)});
            for (const Visit& visit : whole ? whole->visits : std::vector<Visit>()) {
                finding.route.push_back(visit.position);
                finding.takeoff = visit.stands
                                      ? std::nullopt
                                      : std::optional(finding.takeoff.value_or(visit.tick));
            }
        }
    }

    const Variations& variations_;
    const FuzzPlan& plan_;
    Warn warn_;
    std::atomic<std::size_t> leg_bytes_ = 0;  ///< It has to outlive all legs.
    TrialMaker maker_;
    FuzzResult result_;
    TrialPlayer player_;
    Tally tally_;
    Archive archive_;
    Sites sites_;
    std::set<std::string> confirmed_;  ///< The kinds of failure that are known to be real.
    std::deque<Trial> halves_;  ///< The first halves of runs that have crashed, yet to be played.
    bool resumes_;
    bool has_played_ = false;  ///< Whether some run has not crashed.
    bool is_settled_ = false;
    double spent_ = 0;                                    ///< In runs.
    std::vector<std::pair<double, std::size_t>> growth_;  ///< The places after so many runs.
    Stopwatch stopwatch_;
};

}  // namespace

FuzzResult fuzz(const Variations& variations, const std::deque<FuzzedScenario>& scenarios,
                const InputGenerator& generator, const FuzzPlan& plan, const Warn& warn) {
    return Fuzzer(variations, scenarios, generator, plan, warn).search();
}

}  // namespace ticktape
