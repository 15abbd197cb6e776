// Putting the ticks of a file in order, with no more of them in memory than their disorder needs.
#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <string>

#include "table/files/tick_scanner.hpp"

namespace ticktape {

/// Runs wait in a window, which is enough for rollbacks and for rows that are a little out of
/// place. A run that comes too late for the window has to be fetched by a first pass. The functions
/// throw Error.
class TickSorter {
public:
    /// Both must outlive the sorter.
    TickSorter(TickScanner& scanner, const TableOptions& options)
        : scanner_(scanner), options_(options) {}

    /// Reads the scanner to its end, and keeps the runs that come too late. The scanner then has to
    /// start again.
    void fetch_late_runs();

    /// The next tick, which is not arranged. It may be out of order if there was no first pass.
    bool read(TickRows& tick);

    [[nodiscard]] bool is_empty() const { return rising_.empty() && heap_.empty(); }

    /// Whether a tick has come again after another.
    [[nodiscard]] bool has_gone_back() const { return has_gone_back_; }

    /// Whether ticks were left out, since the log ends in a rollback that never reached them again.
    [[nodiscard]] bool has_dropped_predictions() const { return has_dropped_predictions_; }

private:
    struct Run {
        Moment moment;
        std::uint64_t number = 0;  ///< Twice its place in the file, and one more if it is late.
        std::string packed;

        [[nodiscard]] bool is_late() const { return number % 2 == 1; }
        [[nodiscard]] std::size_t bytes() const;
    };

    static bool comes_after(const Run& a, const Run& b);
    bool is_new_version(TickRows& tick);
    bool fill_window();
    [[nodiscard]] Run run_of(const TickRows& tick, bool is_late);
    void hold(Run run);
    [[nodiscard]] const Run& earliest() const;
    Run take_earliest();

    TickScanner& scanner_;
    const TableOptions& options_;
    TickRows scanned_;
    TickRows again_;  ///< A second run of the tick that is being read.
    std::string packed_;
    std::uint64_t count_ = 0;  ///< Of the runs that have been scanned.

    std::deque<Run> rising_;  ///< Most runs come in order, and cost nothing to sort.
    std::deque<Run> heap_;
    std::size_t window_bytes_ = 0;
    std::deque<std::uint64_t> late_;  ///< The places of the late runs that are yet to be scanned.

    std::uint64_t final_count_ = 0;  ///< Of all runs, once that is known.
    bool is_over_ = false;
    bool has_gone_back_ = false;
    bool has_dropped_predictions_ = false;
};

}  // namespace ticktape
