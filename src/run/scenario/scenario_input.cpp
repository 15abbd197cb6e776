#include "run/scenario/scenario_input.hpp"

#include <algorithm>
#include <cstdint>
#include <utility>

#include <fmt/format.h>

#include <ticktape/error.hpp>

#include "base/interrupt.hpp"
#include "base/limits.hpp"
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
                                   .assumed_rate = assumed_rate(input),
                                   .rate_of_motion = input.replay_rate.value_or(usual_rate),
                                   .is_piped = input.recording.is_pipe()};
    return remapped(open_recording(input.recording.open(), options), input.remap);
}

/// Unless the scenario says otherwise, input keeps the speed that it was recorded at.
Timing timing_of(const InputDescription& input, const RecordingTraits& recording) {
    if (input.jitter || input.timing) {
        return input.timing.value_or(Timing::resample);
    }
    const std::optional<double> recorded = recording.rate ? recording.rate : input.replay_rate;
    if (input.rate && input.rate != recorded && (recorded || recording.has_frame_times)) {
        return Timing::resample;
    }
    return recording.has_frame_times ? Timing::recorded : Timing::fixed;
}

RecordingTraits traits_of_input(const Scenario& scenario) {
    const InputDescription& input = scenario.input;
    if (!input.recording || input.is_piped()) {
        return {.has_frame_times = input.jitter || input.timing == Timing::recorded};
    }
    return open_input(scenario, scenario.plan, ignore_warning)->traits();
}

}  // namespace

std::unique_ptr<Recording> open_input(const Scenario& scenario, const RunPlan& plan,
                                      const Warn& unfiltered) {
    if (plan.clip != nullptr) {
        return play(*plan.clip);
    }
    const InputDescription& input = scenario.input;
    const bool jitters_idle_ticks = input.jitter && plan.ticks;
    if (!input.recording && !jitters_idle_ticks) {
        return nullptr;
    }
    const Warn warn = unfiltered.allowing(scenario.allowed);
    std::unique_ptr<Recording> recording =
        input.recording ? open_as_recorded(input, warn) : nullptr;
    const RecordingTraits traits = recording ? recording->traits() : RecordingTraits{};
    const double rate = choose_rate(scenario, traits.rate);
    const Timing timing = timing_of(input, traits);
    if (timing == Timing::resample) {
        const Resampling how{.recorded_rate = traits.rate.value_or(assumed_rate(input)),
                             .rate = rate,
                             .jitter = input.jitter,
                             .jitter_seed = input.jitter_seed,
                             .least_ticks = input.jitter ? plan.ticks.value_or(0) : 0};
        return resampled(std::move(recording), how, input_name(scenario, plan), warn);
    }
    if (timing == Timing::fixed) {
        return recording;
    }
    if (!traits.has_frame_times) {
        warn.doubt(Doubt::unused_flag, input.recording.name(),
                   "there are no frame times for --timing recorded; they belong in a column `dt`");
    }
    return with_frame_times(std::move(recording), step_of(rate));
}

void doubt_unplayed_input(const Scenario& scenario, const Warn& warn) {
    if (scenario.plan.ticks && !has_flag_of(scenario, OptionGroup::length)) {
        doubt_input_after(*scenario.plan.ticks, "the run ends", "raise `ticks`, or leave it out",
                          scenario, warn);
    }
}

void doubt_input_after(std::uint64_t last, std::string_view ending, std::string_view remedy,
                       const Scenario& scenario, const Warn& warn) {
    if (!scenario.input.recording || scenario.input.is_piped()) {
        return;
    }
    const std::unique_ptr<Recording> recording = open_input(scenario, scenario.plan, warn);
    Input input;
    std::uint64_t tick = 0;
    while (const std::uint64_t ticks = recording->next(input)) {
        stop_if_interrupted();
        if (tick + ticks > last && !input.idle()) {
            Warning doubt{scenario.input.recording.name(),
                          fmt::format("{} at tick {}, but there is input in tick {}; {}", ending,
                                      last, std::max(tick, last) + 1, remedy),
                          Doubt::unread_input};
            doubt.is_of_end = true;
            warn.allowing(scenario.allowed)(doubt);
            return;
        }
        tick += ticks;
    }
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
    Clip clip{{},
              scenario.input.rate ? scenario.input.rate : recording->rate(),
              recording->traits().is_from_devices};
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
    return choose_rate(scenario, traits_of_input(scenario).rate);
}

bool is_uneven(const Scenario& scenario) {
    return traits_of_input(scenario).has_frame_times;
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
    const std::unique_ptr<Recording> surveyed = open_at_length(scenario, plan, warn);
    RecordingOutline outline = outline_of(*surveyed);
    const double rate = choose_rate(scenario, outline.rate);
    if (surveyed->traits().has_frame_times) {
        outline.usual_dt = step_of(rate);
    }
    if (!target.states_rate) {
        outline.rate.reset();
    } else if (input.rate) {
        outline.rate = input.rate;
    }

    const std::unique_ptr<Recording> recording = open_at_length(scenario, plan, ignore_warning);
    copy_recording(*recording, *target.start_writer(outline, target.sink, target.name,
                                                    warn.allowing(scenario.allowed)));
    outline.rate = rate;
    return outline;
}

std::string describe_input_at(const Difference& difference, const Scenario& scenario) {
    if (difference.first_differences.empty() || !scenario.input.recording) {
        return "";
    }
    if (difference.skipped_from) {
        const std::int64_t last = *difference.first_differences.front().key.moment.tick;
        return describe_input_between(*open_input(scenario, scenario.plan, ignore_warning),
                                      *difference.skipped_from, static_cast<std::uint64_t>(last));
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
