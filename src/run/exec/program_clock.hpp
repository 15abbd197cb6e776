// The time at a tick of an outside program, which does not print it.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>

#include "input/recording.hpp"

namespace ticktape {

class ProgramClock {
public:
    /// `outline` is that of the program's input.
    explicit ProgramClock(const RecordingOutline& outline)
        : clock_(*outline.rate, outline.usual_dt.has_value()) {}

    /// `tick` is no earlier than the last time. Uneven ticks are read from the file `input`. Throws
    /// Error.
    double seconds_at(std::uint64_t tick, const std::filesystem::path& input);

private:
    RunClock clock_;
    std::uint64_t tick_ = 0;
    std::unique_ptr<Recording> recording_;
    Input input_;
    std::uint64_t ticks_left_ = 0;  ///< For which that holds.
};

}  // namespace ticktape
