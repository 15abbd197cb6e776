#include "run/scenario/scenario_input.hpp"

#include <cstdint>
#include <utility>

#include <fmt/format.h>

#include <ticktape/error.hpp>

#include "base/interrupt.hpp"
#include "base/limits.hpp"
#include "base/spell.hpp"
#include "input/adaptors.hpp"
#include "input/formats/tape_line.hpp"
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

/// The rate of a file that states none.
double assumed_rate(const InputDescription& input) {
    if (input.replay_rate && !input.replay_resamples) {
        return *input.replay_rate;
    }
    return input.timing == Timing::resample ? usual_rate : input.rate.value_or(usual_rate);
}

std::unique_ptr<Recording> open_as_recorded(const InputDescription& input, const Warn& warn) {
    const RecordingOptions options{.pointer = input.pointer,
                                   .first_frame = input.first_frame,
                                   .rate = input.rate,
                                   .open_second = input.second_recording.open,
                                   .second_offset = input.second_offset,
                                   .take = input.take,
                                   .warn = warn,
                                   .timing = input.jitter ? Timing::resample : input.timing,
                                   .assumed_rate = assumed_rate(input)};
    return remapped(open_recording(input.recording.open(), options), input.remap);
}

std::unique_ptr<Recording> open_resampled(const Scenario& scenario, const RunPlan& plan,
                                          const Warn& warn) {
    const InputDescription& input = scenario.input;
    std::unique_ptr<Recording> recording;
    std::optional<double> stated;
    if (input.recording) {
        recording = open_as_recorded(input, warn);
        stated = recording->rate();
    }
    const Resampling how{.recorded_rate = stated.value_or(assumed_rate(input)),
                         .rate = choose_rate(scenario, stated),
                         .jitter = input.jitter,
                         .jitter_seed = input.jitter_seed,
                         .least_ticks = input.jitter ? plan.ticks.value_or(0) : 0};
    return resampled(std::move(recording), how, input_name(scenario, plan), warn);
}

void warn_of_other_rate(const InputDescription& input, std::optional<double> stated,
                        const Warn& warn) {
    const std::optional<double> recorded = stated ? stated : input.replay_rate;
    if (recorded && input.rate && *recorded != *input.rate) {
        warn(input.recording.name(),
             fmt::format("it was recorded at {} Hz, so at {} Hz it plays at another speed; "
                         "--timing resample keeps its speed, and --timing fixed its ticks",
                         spelled(*recorded), spelled(*input.rate)));
    }
}

}  // namespace

std::unique_ptr<Recording> open_input(const Scenario& scenario, const RunPlan& plan,
                                      const Warn& warn) {
    if (plan.clip != nullptr) {
        return play(*plan.clip);
    }
    const InputDescription& input = scenario.input;
    const bool jitters_idle_ticks = input.jitter && plan.ticks;
    if (!input.recording && !jitters_idle_ticks) {
        return nullptr;
    }
    if (input.resamples()) {
        return open_resampled(scenario, plan, warn);
    }
    std::unique_ptr<Recording> recording = open_as_recorded(input, warn);
    if (!input.timing) {
        warn_of_other_rate(input, recording->rate(), warn);
    }
    if (input.timing != Timing::recorded) {
        return recording;
    }
    const float usual_dt = step_of(choose_rate(scenario, recording->rate()));
    return with_frame_times(std::move(recording), usual_dt, input.recording.name(), warn);
}

Location input_name(const Scenario& scenario, const RunPlan& plan) {
    const InputRef& recording = scenario.input.recording;
    return recording && plan.clip == nullptr ? recording.name() : scenario.file;
}

Clip read_clip(const Scenario& scenario, const Warn& warn) {
    std::optional<Clip> clip = read_short_clip(scenario, limits::changes_in_memory, warn);
    if (!clip) {
        throw Error(scenario.file,
                    fmt::format("the input is past the limit of {} changes in memory",
                                limits::changes_in_memory),
                    "cut it with --ticks; to convert it whole, give a file and not a pipe");
    }
    return std::move(*clip);
}

std::optional<Clip> read_short_clip(const Scenario& scenario, std::size_t most_changes,
                                    const Warn& warn) {
    const std::unique_ptr<Recording> recording = open_at_length(scenario, scenario.plan, warn);
    Clip clip{{}, scenario.input.rate ? scenario.input.rate : recording->rate()};
    Input input;
    while (const std::uint64_t ticks = recording->next(input)) {
        stop_if_interrupted();
        clip.append(input, ticks);
        if (clip.takes.size() > most_changes) {
            return std::nullopt;
        }
    }
    return clip;
}

double rate_of_run(const Scenario& scenario) {
    if (!scenario.input.recording || scenario.input.is_piped()) {
        return choose_rate(scenario, std::nullopt);
    }
    return choose_rate(scenario, open_input(scenario, scenario.plan, ignore_warning)->rate());
}

RecordingOutline write_recording(const Scenario& scenario, RunPlan plan,
                                 const RecordingTarget& target, const Warn& warn) {
    // The outline takes a pass of its own, which a pipe does not allow.
    const InputDescription& input = scenario.input;
    Clip piped;
    if (plan.clip == nullptr && input.is_piped()) {
        piped = read_clip(scenario, warn);
        plan.clip = &piped;
    }
    RecordingOutline outline = outline_of(*open_at_length(scenario, plan, warn));
    const double rate = choose_rate(scenario, outline.rate);
    if (input.is_uneven()) {
        outline.usual_dt = step_of(rate);
    }
    if (!target.states_rate) {
        outline.rate.reset();
    } else if (input.rate) {
        outline.rate = input.rate;
    }

    const std::unique_ptr<Recording> recording = open_at_length(scenario, plan, ignore_warning);
    copy_recording(*recording, *target.start_writer(outline, target.sink, target.name, warn));
    outline.rate = rate;
    return outline;
}

std::string describe_input_at(const Difference& difference, const Scenario& scenario) {
    if (difference.first_differences.empty() || !scenario.input.recording) {
        return "";
    }
    std::vector<std::optional<std::int64_t>> ticks = {
        difference.first_differences.front().key.moment.tick};
    for (const Cause& cause : difference.causes) {
        if (cause.at && cause.at->moment.tick != ticks.back() && ticks.size() < 2) {
            ticks.push_back(cause.at->moment.tick);
        }
    }
    std::string text;
    // A pipe can be read only once, and the later tick says more.
    for (std::size_t i = scenario.input.recording.is_pipe() ? ticks.size() - 1 : 0;
         i < ticks.size(); ++i) {
        if (ticks[i] > 0) {
            text += describe_input_around(*open_input(scenario, scenario.plan, ignore_warning),
                                          static_cast<std::uint64_t>(*ticks[i]));
        }
    }
    return text;
}

}  // namespace ticktape
