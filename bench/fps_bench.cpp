#include <cstdio>

#include "base/io/output_file.hpp"
#include "input/clip.hpp"
#include "libm_fps.hpp"
#include "models/fps.hpp"
#include "play.hpp"
#include "race.hpp"
#include "run/loop/model_subject.hpp"
#include "run/loop/run.hpp"
#include "sim/model/settings.hpp"
#include "table/table_writer.hpp"

namespace ticktape::bench {
namespace {

using models::fps::Fps;

constexpr std::size_t ticks = 36'000;

std::unique_ptr<Simulation> start(const ModelType& model) {
    std::unique_ptr<Simulation> simulation = model.create(model.presets.front().params, {});
    simulation->start();
    return simulation;
}

void fps_against_libm(benchmark::State& state) {
    const std::vector<Input> play = busy_play(ticks);
    const auto playing = [&](const ModelType& model) {
        return [&play, model] {
            const std::unique_ptr<Simulation> simulation = start(model);
            for (const Input& input : play) {
                simulation->step(input, 1);
            }
        };
    };
    race(state, ticks, playing(find_model(builtin_models(), "fps")), playing(libm_fps()));
}
BENCHMARK(fps_against_libm);

/// Both sides simulate, and write the default columns to /dev/null.
void fps_trace_against_fprintf(benchmark::State& state) {
    const std::vector<Input> play = busy_play(ticks);
    const ModelType model = find_model(builtin_models(), "fps");
    Clip clip;
    for (const Input& input : play) {
        clip.append(input, 1);
    }
    const Scenario scenario;
    RunPlan plan;
    plan.clip = &clip;
    const auto ours = [&] {
        ModelSubject subject(scenario, plan, {&model, 1}, {ignore_warning});
        Run run(subject, plan);
        const std::unique_ptr<Sink> sink = open_output("/dev/null");
        write_table(run, csv_format, *sink);
        sink->finish();
    };
    const auto peer = [&] {
        const Fps fps({}, {});
        Fps::State s;
        fps.start(s);
        const FileHandle file = open_file("/dev/null", "wb");
        for (std::size_t tick = 0; tick < play.size(); ++tick) {
            fps.step(s, play[tick]);
            benchmark::DoNotOptimize(
                std::fprintf(file.get(),
                             "%zu,%.9g,%.9g,%.9g,%.9g,%.9g,%.9g,%d,%.9g,%.9g,%.9g,%.9g,%.9g,%.9g,%."
                             "9g,%.9g,%.9g,%.9g,%.9g,%.9g\n",
                             tick, s.position.x(), s.position.y(), s.position.z(), s.velocity.x(),
                             s.velocity.y(), s.velocity.z(), s.grounded ? 1 : 0, s.yaw, s.pitch,
                             s.camera_position.x(), s.camera_position.y(), s.camera_position.z(),
                             s.camera_target.x(), s.camera_target.y(), s.camera_target.z(),
                             s.camera_up.x(), s.camera_up.y(), s.camera_up.z(), s.fov));
        }
    };
    race(state, ticks, ours, peer);
}
BENCHMARK(fps_trace_against_fprintf);

}  // namespace
}  // namespace ticktape::bench
