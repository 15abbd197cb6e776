#include "run/scenario/scenario_input.hpp"

#include <fmt/format.h>

#include "base/interrupt.hpp"
#include "base/limits.hpp"
#include "run/scenario/choices.hpp"

namespace ticktape {
namespace {

std::unique_ptr<Recording> open_at_length(const Scenario& scenario, const Warn& warn) {
    std::unique_ptr<Recording> recording = scenario.open_input(warn);
    return scenario.ticks || !recording
               ? with_length(std::move(recording), scenario.ticks.value_or(0))
               : std::move(recording);
}

}  // namespace

Clip read_clip(const Scenario& scenario, const Warn& warn) {
    const std::unique_ptr<Recording> recording = open_at_length(scenario, warn);
    Clip clip{{}, scenario.rate ? scenario.rate : recording->rate()};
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

RecordingOutline write_recording(Scenario scenario, RecordingTarget target, Sink& sink,
                                 const Location& name, const Warn& warn) {
    // The outline takes a pass of its own, which a pipe does not allow.
    if (!scenario.clip && (scenario.recording.is_pipe() || scenario.second_recording.is_pipe())) {
        scenario.clip = std::make_shared<Clip>(read_clip(scenario, warn));
    }
    RecordingOutline outline = outline_of(*open_at_length(scenario, warn));
    const std::unique_ptr<Recording> recording = open_at_length(scenario, ignore_warning);
    outline.rate = !target.states_rate ? std::nullopt
                   : scenario.rate     ? scenario.rate
                                       : outline.rate;
    copy_recording(*recording, *target.start_writer(outline, sink, name, warn));
    outline.rate = choose_rate(scenario, recording.get());
    return outline;
}

}  // namespace ticktape
