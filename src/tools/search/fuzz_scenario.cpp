#include "tools/search/fuzz_scenario.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>
#include <map>
#include <span>
#include <unordered_set>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <ticktape/error.hpp>

#include "base/limits.hpp"
#include "base/stopwatch.hpp"
#include "base/text.hpp"
#include "run/exec/program_pool.hpp"
#include "run/loop/subject.hpp"
#include "run/scenario/choices.hpp"
#include "run/scenario/scenario_input.hpp"
#include "run/scenario/suite.hpp"
#include "tools/search/arrival.hpp"
#include "tools/search/controls.hpp"

namespace ticktape {
namespace {

constexpr std::uint64_t usual_ticks = 600;

/// `from = 1` only spares the start, and so is no range of ticks to speak of.
Expectation sparing_only_start(Expectation expectation) {
    expectation.from = expectation.from > 1 ? expectation.from : std::nullopt;
    return expectation;
}

/// A suite's replay expects things of its own input, which other input would break at once. Its
/// length must not keep the search short either.
void forget_own_demands(ScenarioBuilder& builder, const Warn& warn) {
    const Scenario scenario = builder.build();
    if (scenario.plan.ticks < usual_ticks) {
        builder.forget_all_but_flags(OptionGroup::length);
    }
    for (const Expectation& expectation : scenario.criteria.expectations) {
        const Expectation plain = sparing_only_start(expectation);
        if (is_in_replay(expectation.where) && !plain.after &&
            needs_its_own_input(plain, scenario)) {
            builder.forget_expectation(expectation.name);
            warn(expectation.where,
                 "this is about the replay's own input, so the search leaves it out");
        }
    }
}

ScenarioBuilder scenario_to_fuzz(const SearchRequest& search, const FuzzRequest& request,
                                 bool is_of_suite) {
    ScenarioBuilder builder = gather_search(search);
    if (is_of_suite || search.goal) {
        forget_own_demands(builder, search.goal ? ignore_warning : search.warn);
    }
    const Scenario given = builder.build();
    require_deliverable(search, given);
    const ModelType* const model = model_of(given, search.models);
    if (search.goal) {
        return builder;
    }
    if (FailureFinder(given, given.criteria.expectations, search.models, search.comparison)
            .has_criteria()) {
        return builder;
    }

    std::vector<Override> defaults = {{&option_for_flag("expect"), "column=* finite=true"}};
    std::string summary = "finite values";
    if (has_invariant("*", given, model)) {
        defaults.push_back({&option_for_flag("expect"), "invariant=*"});
        summary += " and the model's invariants";
    }
    builder.add_flags(defaults);
    request.on_default_criteria(summary, is_of_suite ? search.file.string() : "");
    return builder;
}

std::uint64_t runs_of(const FuzzRequest& request) {
    constexpr std::uint64_t usual_runs = 1000;
    return request.runs.value_or(request.seconds ? forever : usual_runs);
}

/// Whether the expectation means something else in a run of another length.
bool is_about_whole_run(const Expectation& expectation, const Scenario& scenario) {
    return expectation.at_last_tick || is_of_measure(expectation, scenario);
}

/// Whether a short run from the middle of a route can be judged by itself.
bool can_judge_parts(const Scenario& scenario, const FailureFinder& finder) {
    const auto needs_more = [&](const Expectation& expectation) {
        return needs_its_own_input(sparing_only_start(expectation), scenario) ||
               expectation.every > 1;
    };
    return !finder.has_rival() && std::ranges::none_of(scenario.criteria.expectations, needs_more);
}

/// The scenario's own, and the goal.
std::vector<Expectation> expectations_of(const Scenario& scenario, const SearchRequest& search) {
    std::vector<Expectation> all(scenario.criteria.expectations.begin(),
                                 scenario.criteria.expectations.end());
    if (search.goal) {
        Expectation& goal = all.emplace_back();
        goal.name = "goal";
        goal.where = search.goal->where();
        goal.always = search.goal;
        goal.is_goal = true;
    }
    return all;
}

FuzzedScenario prepare_to_fuzz(const Scenario& scenario, std::span<const Expectation> expectations,
                               const SearchRequest& search, ProgramPool& pool, const Warn& warn) {
    Clip recorded = read_clip(scenario, warn);
    const std::uint64_t ticks =
        scenario.plan.ticks.value_or(std::max(search.kept + usual_ticks, recorded.length()));
    if (ticks == 0 || ticks > limits::changes_in_memory) {
        throw Error(scenario.file,
                    fmt::format("a run of {} ticks is outside the limit of 1 to {}", ticks,
                                limits::changes_in_memory),
                    "pass --ticks");
    }
    TickLengths lengths(scenario, recorded);
    if (!scenario.input.recording) {
        recorded.takes.clear();
    }
    if (search.kept > recorded.length() || search.kept >= ticks) {
        throw Error(
            {"--keep"},
            search.kept > recorded.length()
                ? fmt::format("the recording has only {}", count_of(recorded.length(), "tick"))
                : fmt::format("a run has {}, so none would be left to search",
                              count_of(ticks, "tick")),
            "keep fewer");
    }
    // A finding ends where it fails, and after a change it may take longer to get there.
    const std::uint64_t near_ticks =
        scenario.plan.ticks.value_or(std::max(ticks, recorded.length() / 4 * 5));
    const bool has_set_length = scenario.plan.ticks || scenario.circuit.sets_length() ||
                                std::ranges::any_of(expectations, [&](const Expectation& one) {
                                    return is_about_whole_run(one, scenario);
                                });
    return {scenario,
            {scenario, expectations, search.models, search.comparison, &pool},
            std::move(recorded),
            search.kept,
            ticks,
            near_ticks,
            has_set_length ? ticks : limits::changes_in_memory,
            std::move(lengths)};
}

[[noreturn]] void refuse_untested(const Violation& untested) {
    if (untested.error) {
        throw Error(*untested.error);
    }
    if (untested.is_of_rule) {
        throw Error(untested.where,
                    fmt::format("no run put the rule {} to the test; in the first, {}",
                                quote(untested.column), untested.actual),
                    "play the --controls that it needs, or pass more --ticks");
    }
    throw Error(untested.where,
                fmt::format("no run had a number in {} to judge", quote(untested.column)),
                "expect something of a column that the runs fill in");
}

/// Two ticks with every control that the replays use, and each axis at its least and its most. It
/// is for a game that does not list its controls.
Clip input_of(const std::vector<SearchRequest>& searches) {
    Input least;
    Input most;
    for (const SearchRequest& search : searches) {
        const Scenario scenario = gather_search(search).build();
        if (scenario.input.recording) {
            for (const Take& take : read_clip(scenario, ignore_warning).takes) {
                for (const Channel& channel : channels_of(take.input)) {
                    const float value = channel.get(take.input);
                    if (channel.kind() != Channel::Kind::edits) {
                        channel.set(least, std::min(channel.get(least), value));
                        channel.set(most, std::max(channel.get(most), value));
                    }
                }
            }
        }
    }
    return {{{least, 1}, {most, 1}}, {}};
}

/// The searches from one start or many, which share their processes and their report.
class Campaign {
public:
    Campaign(FuzzRequest request, Warn warn)
        : request_(std::move(request)), warn_(std::move(warn)) {}

    FuzzReport search_from(const SearchRequest& start) {
        search(start, request_);
        return finish();
    }

    FuzzReport search_from(const std::vector<SearchRequest>& starts) {
        suite_input_ = input_of(starts);
        FuzzRequest share = request_;
        share.on_default_criteria = [this, is_told = false](std::string_view expected,
                                                            const std::string& start) mutable {
            if (!std::exchange(is_told, true)) {
                request_.on_default_criteria(expected, start);
            }
        };
        const std::uint64_t runs = runs_of(request_);
        const Stopwatch stopwatch;
        for (std::size_t left = starts.size();
             left > 0 && (!report_.replay || request_.keeps_going); --left) {
            share.seed = request_.seed + report_.starts * seed_stride;
            share.runs = std::max<std::uint64_t>((runs - std::min(runs, report_.runs)) / left, 1);
            if (request_.seconds) {
                share.seconds =
                    (*request_.seconds - stopwatch.seconds()) / static_cast<double>(left);
            }
            search(starts[report_.starts++], share);
        }
        return finish();
    }

private:
    /// Keeps the starts of one seed apart from those of the next.
    static constexpr std::uint64_t seed_stride = std::uint64_t{1} << 32;

    void search(const SearchRequest& start, const FuzzRequest& request) {
        const bool is_of_suite = report_.starts > 0;
        const Variations variations(scenario_to_fuzz(start, request, is_of_suite), request.varied,
                                    start.warn);
        const Scenario& first = variations.scenarios().front();
        const SearchRequest search = with_goal_on_ground(start, first);
        const bool has_margins =
            std::ranges::any_of(first.criteria.expectations, &Expectation::is_rule) ||
            !first.definitions.measures.empty();
        std::deque<std::vector<Expectation>> expectations;
        std::deque<FuzzedScenario> scenarios;
        for (const Scenario& scenario : variations.scenarios()) {
            FuzzedScenario& prepared = scenarios.emplace_back(prepare_to_fuzz(
                scenario, expectations.emplace_back(expectations_of(scenario, search)), search,
                pool_, scenarios.empty() ? warn_ : ignore_warning));
            if (has_margins && !search.goal) {
                prepared.finder.keep_closeness();
            }
        }
        const InputGenerator generator =
            generator_for(request, model_of(first, search.models), variations, scenarios.front(),
                          suite_input_, pool_);
        require_used_controls(first, search.models, generator, scenarios.front().recorded);
        for (const std::string& control : generator.controls()) {
            if (std::ranges::count(report_.controls, control) == 0) {
                report_.controls.push_back(control);
            }
        }

        const FuzzPlan plan{.seed = request.seed,
                            .runs = runs_of(request),
                            .seconds = request.seconds,
                            .threads = request.threads,
                            .is_steered = !request.is_blind,
                            .may_resume = can_judge_parts(first, scenarios.front().finder),
                            .has_goal = search.goal.has_value(),
                            .keeps_going = request.keeps_going,
                            .effort = search.effort,
                            .places = request_.places,
                            .space = request.space,
                            .models = search.models};
        const Warn warn = warn_.allowing(first.allowed);
        FuzzResult result = fuzz(variations, scenarios, generator, plan, warn);
        const std::vector<std::size_t> levels = take_in_places(result, variations);
        for (PlacedFinding& finding : result.findings) {
            if (finding.failure.kind == FailureKind::goal) {
                doubt_arrival(finding.failure, *search.goal, result.rules, warn);
            }
            const std::size_t level = levels[variations.scenario_of(finding.combination)];
            list(std::move(finding), level, search, variations, report_.runs + result.found_in);
        }
        report_.runs += result.runs;
        report_.unlisted += result.unlisted;
        report_.cut = report_.cut ? report_.cut : result.cut;
        if (result.findings.empty()) {
            take_in(result, expectations.front());
            if (result.runs < variations.size()) {
                warn_({"--vary"},
                      "there are more combinations than runs, so some were never tried");
            }
        }
    }

    /// Returns the index of each scenario's level.
    std::vector<std::size_t> take_in_places(const FuzzResult& result,
                                            const Variations& variations) {
        std::vector<std::size_t> levels;
        for (const Scenario& scenario : variations.scenarios()) {
            const auto known = std::ranges::find_if(report_.levels, [&](const SeenLevel& level) {
                std::error_code ignored;
                const std::filesystem::path& path = level.scenario->scene.file().path;
                return level.rules.position == result.rules.position &&
                       (path == scenario.scene.file().path ||
                        equivalent(path, scenario.scene.file().path, ignored));
            });
            levels.push_back(static_cast<std::size_t>(known - report_.levels.begin()));
            if (known == report_.levels.end()) {
                report_.levels.push_back({std::make_shared<Scenario>(scenario), result.rules});
                report_.levels.back().rules.given = {};
            }
        }
        for (const SeenPlace& place : result.places) {
            report_.levels[levels[place.scenario]].places.push_back(place);
        }
        report_.places += result.places.size();
        report_.late_places += result.late_places;
        report_.is_full = report_.is_full || result.is_full;
        report_.ticks = std::max(report_.ticks, result.longest);
        if (report_.told_apart_by.empty()) {
            report_.told_apart_by = result.rules.text();
        }
        return levels;
    }

    /// The first finding of all is shrunk.
    void list(PlacedFinding finding, std::size_t level, const SearchRequest& search,
              const Variations& variations, std::uint64_t run) {
        const auto scenario =
            std::make_shared<Scenario>(variations.whole_scenario(finding.combination));
        const std::string start = report_.starts > 0 ? search.file.string() : "";
        require_reached(finding.failure, *scenario);
        const std::vector<Expectation> expectations = expectations_of(*scenario, search);
        const FailureFinder finder(*scenario, expectations, search.models, search.comparison,
                                   &pool_);
        if (!report_.replay) {
            request_.on_finding(run, start);
            report_.replay = make_small_replay(search, *scenario, finder, finding);
        }
        std::string replay = request_.keeps_going ? replay_of(finding, search, *scenario, finder)
                                                  : report_.replay->text;
        report_.findings.push_back({std::move(finding), scenario, start, std::move(replay), level});
    }

    /// An expectation that all starts share is tested if the runs from one of them test it.
    void take_in(const FuzzResult& result, std::span<const Expectation> expectations) {
        std::map<std::string, std::uint64_t> seen_at;
        for (const Expectation& expectation : expectations) {
            const std::string place = located_message(expectation.where, "");
            const auto untested =
                std::ranges::find(result.untested, expectation.name, &Violation::expectation);
            const std::pair key(place, seen_at[place]++);
            if (untested == result.untested.end()) {
                untested_[key].reset();
            } else {
                untested_.try_emplace(key, *untested);
            }
        }
        for (const Closeness& closest : result.closest) {
            const auto known = std::ranges::find(report_.closest, closest.text, &Closeness::text);
            if (known == report_.closest.end()) {
                report_.closest.push_back(closest);
            } else if (closest.margin < known->margin) {
                *known = closest;
            }
        }
    }

    FuzzReport finish() {
        report_.seed = request_.seed;
        if (report_.replay) {
            report_.closest.clear();
            if (report_.replay->shrunk.failure.kind == FailureKind::goal &&
                !report_.replay->shrunk.interrupt) {
                pool_.finish(warn_);
            }
            return std::move(report_);
        }
        pool_.finish(warn_);
        for (const auto& [place, untested] : untested_) {
            if (untested) {
                refuse_untested(*untested);
            }
        }
        return std::move(report_);
    }

    FuzzRequest request_;
    Warn warn_;
    ProgramPool pool_;
    Clip suite_input_;
    FuzzReport report_;

    /// By where each expectation is given, and its number there. Nothing once it has been tested.
    std::map<std::pair<std::string, std::uint64_t>, std::optional<Violation>> untested_;
};

}  // namespace

std::uint64_t SeenLevel::cells_from_above(double times) const {
    std::unordered_set<std::uint64_t> cells;
    for (const SeenPlace& place : places) {
        cells.insert(rules.cell_of(
            rules.position.size() == 3 ? rules.from_above(place.position) : place.position, times));
    }
    return cells.size();
}

std::string ListedFinding::site_text(std::size_t parts) const {
    if (positions.empty()) {
        return "";
    }
    std::vector<std::string> numbers;
    for (const float number : std::span(positions.front().data(), parts)) {
        numbers.push_back(fmt::format("{:g}", std::round(double{number} * 10) / 10 + 0.0));
    }
    return fmt::format("at {}{}", fmt::join(numbers, ", "),
                       positions.size() > 1 ? fmt::format(" and in {} nearby",
                                                          count_of(positions.size() - 1, "cell"))
                                            : "");
}

FuzzReport fuzz_scenario(const SearchRequest& search, const FuzzRequest& request) {
    Campaign campaign(request, search.warn);
    if (!is_directory(search.file)) {
        return campaign.search_from(search);
    }
    if (search.goal) {
        throw Error({search.file.string()}, "this is a folder, and `reach` answers for one start",
                    "run it once for each replay");
    }
    const std::array folder = {search.file.string()};
    const Warn of_names([&](const Warning& doubt) {
        if (doubt.doubt == Doubt::misnamed_replay) {
            search.warn(doubt);
        }
    });
    std::vector<SearchRequest> starts;
    for (const SuiteEntry& entry : find_suite(folder, "", of_names).entries) {
        starts.emplace_back(search).file = entry.replay;
        if (search.output != "-") {
            files_of(gather_search(starts.back()).build()).require_unused(search.output);
        }
    }
    return campaign.search_from(starts);
}

}  // namespace ticktape
