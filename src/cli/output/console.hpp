// Data goes to stdout. Messages and the progress bar go to stderr.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include <ticktape/error.hpp>

#include "base/stopwatch.hpp"
#include "run/loop/subject.hpp"

namespace ticktape {

/// Writes to stdout. Throws Error.
void print(std::string_view text);

void print_to_stderr(const std::string& text);

/// Writes a line to stderr, after the program's name.
void complain(std::string_view message);

/// A `Warn` that complains.
void print_warning(const Location& where, std::string_view message);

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
