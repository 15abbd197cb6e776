// What rules and sweeps cost beyond their ticks, on one core.
#include <string>
#include <vector>

#include "base/io/output_file.hpp"
#include "base/io/scratch_file.hpp"
#include "play.hpp"
#include "race.hpp"
#include "run/criteria/checked_run.hpp"
#include "run/scenario/scenario_builder.hpp"
#include "sim/model/settings.hpp"
#include "tools/sweep/sweep.hpp"

namespace ticktape::bench {
namespace {

constexpr auto ten_rules = std::to_array({
    "length(body.vel) < 100",
    "body.pos.y >= 0",
    "distance(cam.pos, body.pos) < 2",
    "abs(look.pitch) < 1.58",
    "cam.fovy >= 54 and cam.fovy <= 61",
    "abs(length(cam.up) - 1) < 0.001",
    "abs(change(body.pos.y)) < 1",
    "not body.grounded or body.vel.y == 0",
    "dot(cam.target - cam.pos, cam.target - cam.pos) < 1.1",
    "not rises(body.vel.y) or pressed(space) or body.grounded",
});

/// `is_busy` changes the input in every tick. Otherwise the bare run takes many ticks at a time.
void ten_rules_against_none(benchmark::State& state, bool is_busy) {
    constexpr std::size_t ticks = 36'000;
    Clip clip;
    const std::vector<Input> play = busy_play(ticks);
    for (const Input& input : play) {
        clip.append(is_busy ? input : play[ticks / 2], 1);
    }
    std::vector<Override> flags = {{&option_for_flag("model"), "fps"}};
    for (const char* rule : ten_rules) {
        flags.push_back({&option_for_flag("always"), rule});
    }
    const Scenario scenario = scenario_of_flags(flags);
    const std::vector<ModelType> models = builtin_models();
    RunPlan plan = scenario.plan;
    plan.clip = &clip;
    const auto with = [&](std::span<const Expectation> rules) {
        return [&, rules] {
            if (!CheckedRun(scenario, plan, rules, models, ignore_warning)
                     .finish(Extent::whole_run)
                     .empty()) {
                state.SkipWithError("a rule is broken");
            }
        };
    };
    race(state, ticks, with(scenario.criteria.expectations), with({}));
}
BENCHMARK_CAPTURE(ten_rules_against_none, busy, true);
BENCHMARK_CAPTURE(ten_rules_against_none, steady, false);

void sweep_against_bare_ticks(benchmark::State& state) {
    constexpr std::uint64_t combinations = 10'000;
    constexpr std::uint64_t ticks = 600;
    const ScratchFile tape(".tape");
    write_file(tape.path(), "1-600 hold w d\n1-600 move 2 0\n10-600/60 hold space\n");
    const std::vector<Override> flags = {{&option_for_flag("model"), "fps"},
                                         {&option_for_flag("measure"), "apex=highest(body.pos.y)"}};
    const std::vector<std::string> varied = {"jump_speed=8:17.9:0.1", "gravity=20:39.8:0.2"};
    const std::vector<ModelType> models = builtin_models();
    const auto ours = [&] {
        benchmark::DoNotOptimize(
            run_sweep({tape.path(), flags, varied, {}, {}, models, 1, ignore_warning}));
    };

    Input input;
    input.keys.set("w");
    input.keys.set("d");
    input.mouse_dx = 2;
    const ModelType& fps = find_model(models, "fps");
    const auto peer = [&] {
        const std::unique_ptr<Simulation> simulation = fps.create(fps.presets.front().params, {});
        for (std::uint64_t run = 0; run < combinations; ++run) {
            simulation->start();
            for (std::uint64_t tick = 1; tick <= ticks; ++tick) {
                input.keys.set("space", tick % 60 == 10);
                simulation->step(input, 1);
            }
        }
    };
    race(state, combinations * ticks, ours, peer);
}
BENCHMARK(sweep_against_bare_ticks);

}  // namespace
}  // namespace ticktape::bench
