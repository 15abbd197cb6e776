#include "run/scenario/scenario_input.hpp"

#include <cstdint>
#include <utility>

#include <fmt/format.h>

#include <ticktape/error.hpp>

#include "base/interrupt.hpp"
#include "base/limits.hpp"
#include "run/scenario/choices.hpp"

namespace ticktape {
namespace {

std::unique_ptr<Recording> open_at_length(const Scenario& scenario, const RunPlan& plan,
                                          const Warn& warn) {
    std::unique_ptr<Recording> recording = open_input(scenario, plan, warn);
    if (recording && !plan.ticks) {
        return recording;
    }
    return with_length(std::move(recording), plan.ticks.value_or(0));
}

}  // namespace

std::unique_ptr<Recording> open_input(const Scenario& scenario, const RunPlan& plan,
                                      const Warn& warn) {
    if (plan.clip != nullptr) {
        return play(*plan.clip);
    }
    const InputDescription& input = scenario.input;
    if (!input.recording) {
        return nullptr;
    }
    const RecordingOptions options{
        input.pointer,       input.first_frame, input.rate, input.second_recording.open,
        input.second_offset, input.take,        warn};
    return remapped(open_recording(input.recording.open(), options), input.remap);
}

Location input_name(const Scenario& scenario, const RunPlan& plan) {
    const InputRef& recording = scenario.input.recording;
    return recording && plan.clip == nullptr ? recording.name() : scenario.file;
}

Clip read_clip(const Scenario& scenario, const Warn& warn) {
    const std::unique_ptr<Recording> recording = open_at_length(scenario, scenario.plan, warn);
    Clip clip{{}, scenario.input.rate ? scenario.input.rate : recording->rate()};
    Input input;
    while (const std::uint64_t ticks = recording->next(input)) {
        stop_if_interrupted();
        clip.append(input, ticks);
        if (clip.takes.size() > limits::changes_in_memory) {
            throw Error(scenario.file,
                        fmt::format("the input is past the limit of {} changes in memory",
                                    limits::changes_in_memory),
                        "cut it with --ticks; to convert it whole, give a file and not a pipe");
        }
    }
    return clip;
}

RecordingOutline write_recording(const Scenario& scenario, RunPlan plan,
                                 const RecordingTarget& target, const Warn& warn) {
    // The outline takes a pass of its own, which a pipe does not allow.
    const InputDescription& input = scenario.input;
    Clip piped;
    if (plan.clip == nullptr && (input.recording.is_pipe() || input.second_recording.is_pipe())) {
        piped = read_clip(scenario, warn);
        plan.clip = &piped;
    }
    RecordingOutline outline = outline_of(*open_at_length(scenario, plan, warn));
    if (!target.states_rate) {
        outline.rate.reset();
    } else if (input.rate) {
        outline.rate = input.rate;
    }

    const std::unique_ptr<Recording> recording = open_at_length(scenario, plan, ignore_warning);
    copy_recording(*recording, *target.start_writer(outline, target.sink, target.name, warn));
    outline.rate = choose_rate(scenario, recording->rate());
    return outline;
}

}  // namespace ticktape
