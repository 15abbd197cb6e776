// A scenario's input, apart from any run.
#pragma once

#include "run/scenario/scenario.hpp"

namespace ticktape {

/// At the scenario's length and rate, if it gives them. Throws Error.
Clip read_clip(const Scenario& scenario, const Warn& warn);

struct RecordingTarget {
    StartWriter* start_writer;
    bool states_rate = true;  ///< If not, the file starts with its header.
};

/// Writes the same input as a file. Returns its outline, whose rate is the one to run at. Does not
/// finish `sink`. Throws Error.
RecordingOutline write_recording(Scenario scenario, RecordingTarget target, Sink& sink,
                                 const Location& name, const Warn& warn);

}  // namespace ticktape
