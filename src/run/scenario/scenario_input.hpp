// A scenario's input, apart from any run. All of these throw Error.
#pragma once

#include <memory>

#include "run/scenario/scenario.hpp"
#include "verify/diff/difference.hpp"

namespace ticktape {

/// The plan's clip, or else the scenario's recording; null if there is neither.
std::unique_ptr<Recording> open_input(const Scenario& scenario, const RunPlan& plan,
                                      const Warn& unfiltered);

/// What messages call the input.
Location input_name(const Scenario& scenario, const RunPlan& plan);

/// The whole input, at the scenario's length and rate, if it gives them.
Clip read_clip(const Scenario& scenario, const Warn& warn);

/// The whole input, or nothing if it has more than `most_changes`.
std::optional<Clip> read_short_clip(const Scenario& scenario, std::size_t most_changes,
                                    const Warn& warn);

/// Raises a doubt if a replay's own `ticks` end the run before its input.
void doubt_unplayed_input(const Scenario& scenario, const Warn& warn);

/// Raises a doubt if the recording has input after the tick `last`. `ending` says what ends there.
void doubt_input_after(std::uint64_t last, std::string_view ending, std::string_view remedy,
                       const Scenario& scenario, const Warn& warn);

// Ticks a second, and whether they have lengths of their own. Both open the recording, unless that
// is a pipe.
double rate_of_run(const Scenario& scenario);
bool is_uneven(const Scenario& scenario);

struct RecordingTarget {
    StartWriter* start_writer;
    Sink& sink;
    Location name;            ///< For warnings.
    bool states_rate = true;  ///< If not, the file starts with its header.
};

/// Writes the input as a file. Returns its outline, whose rate is the one to run at. Does not
/// finish the sink.
RecordingOutline write_recording(const Scenario& scenario, RunPlan plan,
                                 const RecordingTarget& target, const Warn& warn);

/// What a recording holds where the traces first differ, and where a cause sets in. Throws Error.
std::string describe_input_at(const Difference& difference, const Scenario& scenario);

}  // namespace ticktape
