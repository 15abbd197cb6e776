// A line on the terminal that shows how far a long run has come.
#pragma once

#include <cstdint>
#include <optional>

#include "base/stopwatch.hpp"
#include "run/loop/subject.hpp"

namespace ticktape {

/// Does nothing unless stderr is a terminal, and nothing in the first half second.
class ProgressBar {
public:
    ProgressBar();
    ProgressBar(const ProgressBar&) = delete;
    ProgressBar& operator=(const ProgressBar&) = delete;
    ~ProgressBar() { erase(); }

    /// For a run that the bar outlives. Warnings go to `warn`, with the bar out of the way.
    RunHooks hooks(const Warn& warn);

    /// `sink`, but with the bar out of the way of what it writes.
    std::unique_ptr<Sink> sharing_the_terminal(std::unique_ptr<Sink> sink);

    void erase();

private:
    void show(std::uint64_t tick, std::optional<std::uint64_t> ticks);
    bool enabled_;
    bool visible_ = false;
    Stopwatch stopwatch_;
    double next_frame_ = 0.5;  ///< Seconds.
};

}  // namespace ticktape
