#include "tools/search/fuzz_scenario.hpp"

#include <algorithm>
#include <array>
#include <iterator>
#include <map>
#include <span>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <ticktape/error.hpp>
#include <ticktape/scene/scene.hpp>

#include "base/limits.hpp"
#include "base/stopwatch.hpp"
#include "base/text.hpp"
#include "run/exec/program_pool.hpp"
#include "run/exec/program_subject.hpp"
#include "run/loop/model_subject.hpp"
#include "run/loop/subject.hpp"
#include "run/scenario/choices.hpp"
#include "run/scenario/scenario_input.hpp"
#include "run/scenario/suite.hpp"
#include "sim/model/model_columns.hpp"

namespace ticktape {
namespace {

bool has_invariant_that_can_break(const Scenario& scenario, const ModelType& model) {
    Context context;
    context.scene = scenario.scene.get();
    const std::unique_ptr<Simulation> simulation = blame(scenario.file, [&] {
        return model.create(choose_settings(scenario.plan.subject, model), context);
    });
    return std::ranges::any_of(simulation->computed_columns(), [&](const Column& column) {
        return column.kind == ColumnKind::invariant && (!column.needs_scene || scenario.scene);
    });
}

constexpr std::uint64_t usual_ticks = 600;

/// A suite's replay expects things of its own input, which other input would break at once. Its
/// length must not keep the search short either.
void forget_own_demands(ScenarioBuilder& builder, const Warn& warn) {
    const Scenario scenario = builder.build();
    if (scenario.plan.ticks < usual_ticks) {
        builder.forget_all_but_flags(OptionGroup::length);
    }
    for (const Expectation& expectation : scenario.criteria.expectations) {
        const bool is_for_all =
            expectation.where.line == 0 || is_in_project_file(expectation.where);
        // `from = 1` only spares the start.
        Expectation plain = expectation;
        plain.from = plain.from > 1 ? plain.from : std::nullopt;
        if (!is_for_all && !plain.after && needs_its_own_input(plain, scenario)) {
            builder.forget_expectation(expectation.name);
            warn(expectation.where,
                 "this is about the replay's own input, so the search leaves it out");
        }
    }
}

ScenarioBuilder scenario_to_fuzz(const SearchRequest& search, const FuzzRequest& request,
                                 bool is_of_suite) {
    ScenarioBuilder builder = gather_search(search);
    if (is_of_suite) {
        forget_own_demands(builder, search.warn);
    }
    const Scenario given = builder.build();
    require_deliverable(search, given);
    const ModelType* const model = model_of(given, search.models);
    if (FailureFinder(given, given.criteria.expectations, search.models, search.comparison)
            .has_criteria()) {
        return builder;
    }

    std::vector<Override> defaults = {{&option_for_flag("expect"), "column=* finite=true"}};
    std::string summary = "finite values";
    if (traits_of(given.plan.subject).shows_state && has_invariant_that_can_break(given, *model)) {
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

FuzzPlan plan_to_fuzz(const Scenario& scenario, const FuzzRequest& request) {
    const bool has_margins =
        std::ranges::any_of(scenario.criteria.expectations, &Expectation::is_rule) ||
        !scenario.definitions.measures.empty();
    return {request.seed,    runs_of(request), request.seconds,
            request.threads, has_margins,      has_margins && !request.is_blind};
}

FuzzedScenario prepare_to_fuzz(const Scenario& scenario, const SearchRequest& search,
                               ProgramPool& pool, const Warn& warn) {
    Clip recorded = read_clip(scenario, warn);
    const std::uint64_t ticks =
        scenario.plan.ticks.value_or(std::max(usual_ticks, recorded.length()));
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
    // A finding ends where it fails, and after a change it may take longer to get there.
    const std::uint64_t longest =
        scenario.plan.ticks.value_or(std::max(ticks, recorded.length() / 4 * 5));
    return {{scenario, scenario.criteria.expectations, search.models, search.comparison, &pool},
            std::move(recorded),
            ticks,
            longest,
            std::move(lengths)};
}

/// Plays `clip` for the game's greeting. If `checks_names`, it throws Error for a control that the
/// game neither lists nor reads. Throws ProgramFailure.
std::vector<ListedControl> greeted_controls(const Scenario& scenario, RunPlan plan,
                                            const Clip& clip, bool checks_names) {
    plan.clip = &clip;
    plan.ticks.reset();
    const ProgramSubject game(scenario, plan, {}, ignore_warning);
    const Greeting greeting = game.greeting().value_or(Greeting{});
    if (!checks_names || greeting.controls.empty() ||
        scenario.allowed.contains(Doubt::unread_input)) {
        return greeting.controls;
    }
    for (const Channel& channel : game.unread_controls()) {
        if (!greeting.lists(channel) && !channel.is_motion()) {
            throw Error({"--controls"}, "the game has no control " + quote(channel.control_name()),
                        greeting.advice_on(channel));
        }
    }
    return greeting.controls;
}

/// The controls that a game lists. If there is input to ask with, the process stays for the search.
/// An idle run would be of no use there, since a process's first run is what shows leaks later.
std::vector<ListedControl> ask_game(const Variations& variations, const InputGenerator& chosen,
                                    const FuzzedScenario& fuzzed, ProgramPool& pool) {
    const Scenario& scenario = variations.scenarios().front();
    RunPlan plan = scenario.plan;
    std::ranges::copy(variations.assignments_of(0), std::back_inserter(plan.subject.assignments));
    Random random(0);
    Clip clip =
        chosen.knows_anything() ? chosen.use_everything(fuzzed.ticks, random) : fuzzed.recorded;
    clip.rate = fuzzed.recorded.rate;
    const bool has_input = !clip.takes.empty();
    try {
        if (has_input) {
            plan.pool = &pool;
            return greeted_controls(scenario, plan, clip, chosen.knows_anything());
        }
    } catch (const ProgramFailure&) {
        plan.pool = nullptr;  // The input may have been out of the ranges that are not known yet.
    }
    try {
        return greeted_controls(scenario, plan, {{{Input{}, 1}}, clip.rate}, false);
    } catch (const ProgramFailure&) {
        if (!has_input) {
            throw;
        }
        return {};  // The search meets this failure too, and makes a replay of it.
    }
}

/// A control that only the other build has is a difference too, which playing it will show.
void add_controls_of_other_build(std::vector<ListedControl>& listed, const Variations& variations,
                                 const Clip& recorded) {
    const Scenario& scenario = variations.scenarios().front();
    if (!scenario.criteria.against.command) {
        return;
    }
    RunPlan plan = scenario.plan;
    std::ranges::copy(variations.assignments_of(0), std::back_inserter(plan.subject.assignments));
    plan.subject.command = scenario.criteria.against.command;
    plan.subject.is_other_build = true;
    for (const ListedControl& control :
         greeted_controls(scenario, plan, {{{Input{}, 1}}, recorded.rate}, false)) {
        if (std::ranges::count(listed, control.channel, &ListedControl::channel) == 0) {
            listed.push_back(control);
        }
    }
}

InputGenerator generator_for(const FuzzRequest& request, const ModelType* model,
                             const Variations& variations, const FuzzedScenario& fuzzed,
                             const Clip& suite_input, ProgramPool& pool) {
    const Clip& recorded = fuzzed.recorded;
    InputGenerator generator;
    for (const std::string& inputs : request.controls) {
        blame(request.controls_place, [&] { generator.learn(inputs); });
    }
    if (!generator.knows_anything() && model != nullptr) {
        for (const Control& control : model->controls) {
            generator.learn(control.inputs);
        }
    }
    if (model == nullptr) {
        std::vector<ListedControl> listed = ask_game(variations, generator, fuzzed, pool);
        add_controls_of_other_build(listed, variations, fuzzed.recorded);
        generator.learn(listed);
    }
    if (!generator.knows_anything()) {
        generator.learn(suite_input.takes.empty() ? recorded : suite_input);
    }
    if (!generator.knows_anything() && recorded.takes.empty()) {
        throw Error("nothing says what can be pressed",
                    "pass --controls, such as 'w a s d,space,mouse', or give a recording");
    }
    return generator;
}

bool lists_one_of(const ModelType& model, const std::vector<std::string>& played) {
    return std::ranges::any_of(model.controls, [&](const Control& control) {
        const std::vector<std::string_view> inputs = words(control.inputs);
        return std::ranges::find_first_of(inputs, played, equal_ignoring_case) != inputs.end();
    });
}

/// For a model that lists no controls: whether some runs go another way than one without input.
bool reacts_to(const Scenario& scenario, std::span<const ModelType> models,
               const InputGenerator& generator, std::uint64_t ticks) {
    const auto chain_of = [&](const Clip& clip) {
        RunPlan plan = scenario.plan;
        plan.clip = &clip;
        plan.ticks = ticks;
        plan.rows.last_only = true;
        plan.columns.list = {std::string(chain_name), {}};
        ModelSubject model(scenario, plan, models, {ignore_warning});
        Run run(model, plan);
        run.next_row();
        return run.columns()[1].read();
    };
    constexpr std::uint64_t tries = 50;
    const Value idle = chain_of({});
    for (std::uint64_t seed = 0; seed < tries; ++seed) {
        if (Random random(seed); chain_of(generator.improvise(ticks, random)) != idle) {
            return true;
        }
    }
    return false;
}

/// A search that presses only what the model never reads could find nothing.
void require_used_controls(const Scenario& scenario, std::span<const ModelType> models,
                           const InputGenerator& generator, const Clip& recorded) {
    constexpr std::uint64_t ticks_to_react = 600;
    const ModelType* const model = model_of(scenario, models);
    const bool has_edits = std::ranges::any_of(
        recorded.takes, [](const Take& take) { return !take.input.edits.empty(); });
    if (model == nullptr || has_edits || lists_one_of(*model, generator.controls())) {
        return;
    }
    if (!traits_of(scenario.plan.subject).shows_state ||
        (generator.knows_anything() && reacts_to(scenario, models, generator, ticks_to_react))) {
        return;
    }
    throw Error(
        fmt::format("the model {} uses none of the controls that would be played ({})", model->name,
                    printable(fmt::format("{}", fmt::join(generator.controls(), " ")))),
        fmt::format("pass --controls with some that `models {}` lists", model->name));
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

/// One tick with every control that the replays use, for a game that does not list its controls.
Clip input_of(const std::vector<SearchRequest>& searches) {
    Input used;
    for (const SearchRequest& search : searches) {
        const Scenario scenario = gather_search(search).build();
        if (scenario.input.recording) {
            for (const Take& take : read_clip(scenario, ignore_warning).takes) {
                add_used_channels(used, take.input);
            }
        }
    }
    return {{{used, 1}}, {}};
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
        for (std::size_t left = starts.size(); left > 0 && !report_.replay; --left) {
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

    void search(const SearchRequest& search, const FuzzRequest& request) {
        const bool is_of_suite = report_.starts > 0;
        const Variations variations(scenario_to_fuzz(search, request, is_of_suite), request.varied);
        const Scenario& first = variations.scenarios().front();
        const FuzzPlan plan = plan_to_fuzz(first, request);
        std::deque<FuzzedScenario> scenarios;
        for (const Scenario& scenario : variations.scenarios()) {
            FuzzedScenario& prepared = scenarios.emplace_back(prepare_to_fuzz(
                scenario, search, pool_, scenarios.empty() ? warn_ : ignore_warning));
            if (plan.has_margins) {
                prepared.finder.keep_closeness();
            }
            report_.ticks = std::max(report_.ticks, prepared.longest);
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

        const FuzzResult result =
            fuzz(variations, scenarios, generator, plan, warn_.allowing(first.allowed));
        report_.runs += result.runs;
        if (!result.finding) {
            take_in(result, first);
            if (result.runs < variations.size()) {
                warn_({"--vary"},
                      "there are more combinations than runs, so some were never tried");
            }
            return;
        }
        const Scenario scenario = variations.whole_scenario(result.combination);
        require_reached(result.finding->failure, scenario);
        request.on_finding(report_.runs, is_of_suite ? search.file.string() : "");
        const FailureFinder finder(scenario, scenario.criteria.expectations, search.models,
                                   search.comparison, &pool_);
        report_.replay = make_small_replay(search, scenario, finder, *result.finding);
    }

    /// An expectation that all starts share is tested if the runs from one of them test it.
    void take_in(const FuzzResult& result, const Scenario& scenario) {
        std::map<std::string, std::uint64_t> seen_at;
        for (const Expectation& expectation : scenario.criteria.expectations) {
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

FuzzReport fuzz_scenario(const SearchRequest& search, const FuzzRequest& request) {
    Campaign campaign(request, search.warn);
    if (!is_directory(search.file)) {
        return campaign.search_from(search);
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
