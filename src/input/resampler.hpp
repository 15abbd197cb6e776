// A recording at another rate, or on uneven frames.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "input/recording.hpp"

namespace ticktape {

struct Resampling {
    double recorded_rate = usual_rate;  ///< Of the rows that have no length of their own.
    double rate = usual_rate;           ///< Of the ticks that come out.
    std::optional<double> jitter{};     ///< The share by which their lengths may differ from that.
    std::uint64_t jitter_seed = 1;
    std::uint64_t least_ticks = 0;  ///< Idle ticks are added up to that length.
};

/// A press, a release, a stick's new place, a notch or an edit goes to the tick in which its row
/// starts. A row's pointer motion is shared among the ticks that it overlaps. `recording` may be
/// null. The result warns at `name`.
std::unique_ptr<Recording> resampled(std::unique_ptr<Recording> recording, const Resampling& how,
                                     Location name, Warn warn);

}  // namespace ticktape
