// Input that is held in memory.
#pragma once

#include <memory>

#include "input/recording.hpp"

namespace ticktape {

/// One input, for some ticks in a row.
struct Take {
    Input input;
    std::uint64_t ticks = 1;

    bool operator==(const Take&) const = default;
};

struct Clip {
    std::vector<Take> takes;  ///< Each lasts a tick or more, and differs from the one before.
    std::optional<double> rate;
    bool is_from_devices = false;  ///< As in `RecordingTraits`.

    void append(const Input& input, std::uint64_t ticks);
    [[nodiscard]] std::uint64_t length() const;
    [[nodiscard]] bool has_frame_times() const { return !takes.empty() && takes.front().input.dt; }

    bool operator==(const Clip&) const = default;
};

/// A recording that plays `clip`, which must outlive it.
std::unique_ptr<Recording> play(const Clip& clip);

}  // namespace ticktape
