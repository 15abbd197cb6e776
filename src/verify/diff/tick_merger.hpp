// The ticks of two traces, side by side in rising order.
#pragma once

#include <cstdint>
#include <optional>

#include "verify/diff/options.hpp"
#include "verify/diff/tick_queue.hpp"

namespace ticktape {

/// Where a tick that only one trace has lies in the other.
enum class LonePlace : std::uint8_t { before_start, within, after_end };

/// It leaves out the ticks that the options' `overlap` or `span` exclude. The functions throw
/// Error.
class TickMerger {
public:
    /// Both must outlive the merger. It reads the first tick of each trace.
    TickMerger(Both<TickReader>& traces, const DiffOptions& options);

    /// Moves to the next tick, or to the first; false when there is none.
    bool next();

    /// Those that are present are the caller's to use up, until the next call.
    [[nodiscard]] Both<TickRows>& ticks() { return ticks_; }
    [[nodiscard]] Both<bool> present() const { return present_; }

    /// For a tick that only one trace has.
    [[nodiscard]] LonePlace place_in_other() const;

    /// The trace that `overlap` has cut short because the other had ended, and the first tick left
    /// out.
    struct Cut {
        std::size_t side;
        Moment moment;
    };
    [[nodiscard]] const std::optional<Cut>& cut() const { return cut_; }

    /// Lets other threads parse the next ticks while this one is compared, if that pays.
    void read_on_meanwhile();

    /// Whether they are at it. The traces must then be left alone.
    [[nodiscard]] bool is_reading() const {
        return queues_[0].is_filling() || queues_[1].is_filling();
    }

    /// Whether no tick after the present one has been taken from the traces.
    [[nodiscard]] bool is_level() const {
        return !is_reading() && queues_[0].empty() && queues_[1].empty();
    }

    /// Says that the traces have skipped ticks, so that reading far ahead does not pay.
    void note_skip() { bytes_since_skip_ = 0; }

private:
    bool advance();
    void read(std::size_t side);
    void refill();
    [[nodiscard]] bool do_threads_pay() const;
    [[nodiscard]] bool is_excluded() const;

    Both<TickReader>& traces_;
    const DiffOptions& options_;
    Both<TickQueue> queues_;
    Both<TickRows> ticks_;
    Both<bool> has_tick_{};
    Both<bool> present_{};
    Both<bool> has_started_{};  ///< Whether a tick of it has been present.
    std::optional<Cut> cut_;
    std::uint64_t bytes_since_skip_ = 0;
    bool has_second_core_;
};

}  // namespace ticktape
