#include "tools/search/controls.hpp"

#include <algorithm>
#include <iterator>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <ticktape/error.hpp>

#include "base/text.hpp"
#include "run/exec/program_subject.hpp"
#include "run/loop/model_subject.hpp"

namespace ticktape {
namespace {

/// The plan with the first combination of the `--vary` values.
RunPlan first_plan_of(const Variations& variations) {
    RunPlan plan = variations.scenarios().front().plan;
    std::ranges::copy(variations.assignments_of(0), std::back_inserter(plan.subject.assignments));
    return plan;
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
    RunPlan plan = first_plan_of(variations);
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
    RunPlan plan = first_plan_of(variations);
    plan.subject.command = scenario.criteria.against.command;
    plan.subject.is_other_build = true;
    for (const ListedControl& control :
         greeted_controls(scenario, plan, {{{Input{}, 1}}, recorded.rate}, false)) {
        if (std::ranges::count(listed, control.channel, &ListedControl::channel) == 0) {
            listed.push_back(control);
        }
    }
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

}  // namespace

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
    generator.learn_ranges(suite_input);
    generator.learn_ranges(recorded);
    if (!generator.knows_anything() && recorded.takes.empty()) {
        throw Error("nothing says what can be pressed",
                    "pass --controls, such as 'w a s d,space,mouse', or give a recording");
    }
    return generator;
}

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

}  // namespace ticktape
