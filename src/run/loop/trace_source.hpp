// A run as a stream of text, which is simulated as it is read.
#pragma once

#include "run/loop/model_subject.hpp"

namespace ticktape {

/// The trace of `runner`, which must outlive the source.
std::unique_ptr<Source> trace_source(Runner& runner);

/// Writes the whole trace. Does not finish `sink`. Throws Error.
void write_trace(Runner& runner, Sink& sink);

/// The same as a VCD waveform.
void write_waveform(Runner& runner, Sink& sink);

}  // namespace ticktape
