#include "tools/search/fuzz_scenario.hpp"

#include <algorithm>
#include <iterator>
#include <span>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <ticktape/error.hpp>
#include <ticktape/scene/scene.hpp>

#include "base/limits.hpp"
#include "base/text.hpp"
#include "run/exec/program_pool.hpp"
#include "run/exec/program_subject.hpp"
#include "run/loop/model_subject.hpp"
#include "run/loop/subject.hpp"
#include "run/scenario/choices.hpp"
#include "run/scenario/scenario_input.hpp"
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

ScenarioBuilder scenario_to_fuzz(const SearchRequest& search, const FuzzRequest& request) {
    ScenarioBuilder builder = gather_search(search);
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
    request.on_default_criteria(summary);
    return builder;
}

FuzzPlan plan_to_fuzz(const Scenario& scenario, const FuzzRequest& request) {
    constexpr std::uint64_t usual_runs = 1000;
    const bool has_margins =
        std::ranges::any_of(scenario.criteria.expectations, &Expectation::is_rule) ||
        !scenario.definitions.measures.empty();
    return {request.seed,    request.runs.value_or(request.seconds ? forever : usual_runs),
            request.seconds, request.threads,
            has_margins,     has_margins && !request.is_blind};
}

FuzzedScenario prepare_to_fuzz(const Scenario& scenario, const SearchRequest& search,
                               ProgramPool& pool, const Warn& warn) {
    constexpr std::uint64_t usual_ticks = 600;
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
    return {{scenario, scenario.criteria.expectations, search.models, search.comparison, &pool},
            std::move(recorded),
            ticks,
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

InputGenerator generator_for(const FuzzRequest& request, const ModelType* model,
                             const Variations& variations, const FuzzedScenario& fuzzed,
                             ProgramPool& pool) {
    const Clip& recorded = fuzzed.recorded;
    InputGenerator generator;
    for (const std::string& inputs : request.controls) {
        blame({"--controls"}, [&] { generator.learn(inputs); });
    }
    if (!generator.knows_anything() && model != nullptr) {
        for (const Control& control : model->controls) {
            generator.learn(control.inputs);
        }
    }
    if (model == nullptr) {
        generator.learn(ask_game(variations, generator, fuzzed, pool));
    }
    if (!generator.knows_anything()) {
        generator.learn(recorded);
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

void require_all_tested(const FuzzResult& result) {
    if (result.untested.empty()) {
        return;
    }
    const Violation& untested = result.untested.front();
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

}  // namespace

FuzzReport fuzz_scenario(const SearchRequest& search, const FuzzRequest& request) {
    const Variations variations(scenario_to_fuzz(search, request), request.varied);
    const Scenario& first = variations.scenarios().front();
    FuzzReport report;
    report.plan = plan_to_fuzz(first, request);
    ProgramPool pool;
    std::deque<FuzzedScenario> scenarios;
    for (const Scenario& scenario : variations.scenarios()) {
        FuzzedScenario& prepared = scenarios.emplace_back(prepare_to_fuzz(
            scenario, search, pool, scenarios.empty() ? search.warn : ignore_warning));
        if (report.plan.has_margins) {
            prepared.finder.keep_closeness();
        }
        report.ticks = std::max(report.ticks, prepared.ticks);
    }
    const Clip& recorded = scenarios.front().recorded;
    const InputGenerator generator =
        generator_for(request, model_of(first, search.models), variations, scenarios.front(), pool);
    require_used_controls(first, search.models, generator, recorded);
    report.controls = generator.controls();

    const FuzzResult result =
        fuzz(variations, scenarios, generator, report.plan, search.warn.allowing(first.allowed));
    report.runs = result.runs;
    if (!result.finding) {
        pool.finish(search.warn);
        require_all_tested(result);
        if (result.runs < variations.size()) {
            search.warn({"--vary"},
                        "there are more combinations than runs, so some were never tried");
        }
        report.closest = result.closest;
        return report;
    }
    const Scenario scenario = variations.whole_scenario(result.combination);
    require_reached(result.finding->failure, scenario);
    request.on_finding(result.runs);
    const FailureFinder finder(scenario, scenario.criteria.expectations, search.models,
                               search.comparison, &pool);
    report.replay = make_small_replay(search, scenario, finder, *result.finding);
    return report;
}

}  // namespace ticktape
