// Recordings made from other recordings.
#pragma once

#include "input/recording.hpp"
#include "input/remap.hpp"

namespace ticktape {

std::unique_ptr<Recording> remapped(std::unique_ptr<Recording> recording, Remap remap);

/// `recording`, which may be null, cut or padded with idle ticks to that length.
std::unique_ptr<Recording> with_length(std::unique_ptr<Recording> recording, std::uint64_t ticks);

/// `recording`, with `usual_dt` seconds for each tick that has no length of its own. It warns at
/// `name` if none has.
std::unique_ptr<Recording> with_frame_times(std::unique_ptr<Recording> recording, float usual_dt,
                                            Location name, Warn warn);

/// `recording`, ending with its last tick that has any input.
std::unique_ptr<Recording> without_idle_end(std::unique_ptr<Recording> recording);

}  // namespace ticktape
