#include "tools/search/fuzz_scenario.hpp"

#include <algorithm>
#include <span>

#include <fmt/format.h>

#include <ticktape/error.hpp>

#include "base/limits.hpp"
#include "base/text.hpp"
#include "run/scenario/choices.hpp"
#include "run/scenario/scenario_input.hpp"
#include "sim/model/model_columns.hpp"

namespace ticktape {
namespace {

/// Null for an outside program that reimplements none.
const ModelType* model_to_fuzz(const Scenario& scenario, std::span<const ModelType> models) {
    return scenario.plan.subject.command ? find_chosen_model(scenario, models)
                                         : &choose_model(scenario, models);
}

Scenario scenario_to_fuzz(const SearchRequest& search, const FuzzRequest& request) {
    ScenarioBuilder builder = gather_search(search);
    const Scenario given = builder.build();
    require_deliverable(search, given);
    const ModelType* const model = model_to_fuzz(given, search.models);
    if (FailureFinder(given, given.criteria.expectations, search.models, search.comparison)
            .has_criteria()) {
        return builder.build();
    }

    std::vector<Override> defaults = {{&option_for_flag("expect"), "column=* finite=true"}};
    const bool has_invariants =
        !given.plan.subject.command && offers_invariants(*model, static_cast<bool>(given.scene));
    if (has_invariants) {
        defaults.push_back({&option_for_flag("expect"), "invariant=*"});
    }
    builder.add_flags(defaults);
    request.on_default_criteria(has_invariants ? "finite values and the model's invariants"
                                               : "finite values");
    return builder.build();
}

FuzzPlan plan_to_fuzz(const Scenario& scenario, const FuzzRequest& request, const Clip& recorded) {
    constexpr std::uint64_t usual_ticks = 600;
    constexpr std::uint64_t usual_runs = 1000;
    const std::uint64_t ticks =
        scenario.plan.ticks.value_or(std::max(usual_ticks, recorded.length()));
    if (ticks == 0 || ticks > limits::changes_in_memory) {
        throw Error(scenario.file,
                    fmt::format("a run of {} ticks is outside the limit of 1 to {}", ticks,
                                limits::changes_in_memory),
                    "pass --ticks");
    }
    return {request.seed, request.runs.value_or(request.seconds ? forever : usual_runs),
            request.seconds, ticks, request.threads};
}

InputGenerator generator_for(const FuzzRequest& request, const ModelType* model,
                             const Clip& recorded) {
    InputGenerator generator;
    for (const std::string& inputs : request.controls) {
        blame({"--controls"}, [&] { generator.learn(inputs); });
    }
    if (!generator.knows_anything() && model != nullptr) {
        for (const Control& control : model->controls) {
            generator.learn(control.inputs);
        }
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

}  // namespace

FuzzReport fuzz_scenario(const SearchRequest& search, const FuzzRequest& request) {
    const Scenario scenario = scenario_to_fuzz(search, request);
    Clip recorded = read_clip(scenario, search.warn);
    const FuzzPlan plan = plan_to_fuzz(scenario, request, recorded);
    if (!scenario.input.recording) {
        recorded.takes.clear();
    }
    const InputGenerator generator =
        generator_for(request, model_to_fuzz(scenario, search.models), recorded);

    const FailureFinder finder(scenario, scenario.criteria.expectations, search.models,
                               search.comparison);
    const FuzzResult result = fuzz(finder, generator, recorded, plan, search.warn);
    if (!result.finding) {
        if (!result.untested.empty()) {
            const Violation& untested = result.untested.front();
            throw Error(untested.where,
                        fmt::format("no run had a number in {} to judge", quote(untested.column)),
                        "expect something of a column that the runs fill in");
        }
        return {plan, result.runs, std::nullopt};
    }
    require_reached(result.finding->failure, scenario);
    request.on_finding(result.runs);
    return {plan, result.runs, make_small_replay(search, scenario, finder, *result.finding)};
}

}  // namespace ticktape
