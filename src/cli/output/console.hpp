// Data goes to stdout. Messages and the progress bar go to stderr.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <ticktape/error.hpp>

#include "base/stopwatch.hpp"
#include "run/loop/subject.hpp"

namespace ticktape {

/// Writes to stdout. Throws Error.
void print(std::string_view text);

void print_to_stderr(const std::string& text);

/// Writes a line to stderr, after the program's name.
void complain(std::string_view message);

/// Prints a command's warnings, each once, and keeps its doubts.
class WarningLog {
public:
    /// Without `gives_verdict`, a doubt that only matters to a verdict is a mere warning.
    WarningLog(const Doubts& allowed, bool gives_verdict);
    WarningLog(const WarningLog&) = delete;  // Its `Warn` refers to it.
    WarningLog& operator=(const WarningLog&) = delete;

    /// Many threads may use it at once.
    [[nodiscard]] const Warn& warn() const { return warn_; }
    [[nodiscard]] const std::vector<Warning>& doubts() const { return doubts_; }

private:
    std::vector<Warning> doubts_;
    Warn warn_;
};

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
