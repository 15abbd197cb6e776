// The ticks of two traces, side by side in rising order.
#pragma once

#include <condition_variable>
#include <cstdint>
#include <deque>
#include <exception>
#include <future>
#include <mutex>
#include <optional>
#include <vector>

#include "table/files/tick_reader.hpp"
#include "verify/diff/options.hpp"

namespace ticktape {

/// Ticks that another thread reads before they are wanted. From `start_filling` to
/// `finish_filling`, nobody else may touch the reader.
class TickQueue {
public:
    /// `reader` must outlive the queue.
    explicit TickQueue(TickReader& reader) : reader_(reader) {}
    TickQueue(const TickQueue&) = delete;
    TickQueue& operator=(const TickQueue&) = delete;
    ~TickQueue() { finish_filling(); }

    /// Does what the reader's `read` does. An exception in filling comes out here, in its turn.
    /// Filling finishes by itself before a tick is handed out that has new columns.
    bool read(TickRows& tick);

    /// Whether the next tick would come from the reader.
    [[nodiscard]] bool is_level() const {
        return !is_filling() && taken_.empty() && batches_.empty() && !failure_;
    }

    [[nodiscard]] bool can_fill() const {
        return !is_filling() && !failure_ && !reader_.is_at_end();
    }

    void start_filling();
    void finish_filling();

    [[nodiscard]] bool is_filling() const { return filling_.valid(); }

private:
    using Batch = std::vector<TickRows>;

    void take_batch();
    void fill();
    bool fill_batch(Batch& batch);

    TickReader& reader_;
    Batch taken_;  ///< The batch that `read` hands out. It is empty once that is used up.
    std::size_t next_ = 0;

    // While it is filling, the mutex guards these.
    std::mutex mutex_;
    std::condition_variable change_;
    std::deque<Batch> batches_;
    std::vector<Batch> spare_;  ///< Kept for their memory.
    bool is_over_ = false;      ///< Whether the other thread has stopped, or is to.

    std::exception_ptr failure_;  ///< It comes after the ticks that are ready.
    std::future<void> filling_;
};

/// Where a tick that only one trace has lies in the other.
enum class LonePlace : std::uint8_t { before_start, within, after_end };

/// The merger leaves out the ticks that the options' `overlap` or `span` exclude. The functions
/// throw Error.
class TickMerger {
public:
    /// `traces` and `options` must outlive the merger. It reads the first tick of each trace.
    TickMerger(Both<TickReader>& traces, const DiffOptions& options);

    /// Moves to the next tick, or to the first; false when there is none.
    bool next();

    /// The ticks that are present are the caller's to use up, until the next call.
    [[nodiscard]] Both<TickRows>& ticks() { return ticks_; }
    [[nodiscard]] Both<bool> present() const { return present_; }

    /// For a tick that only one trace has.
    [[nodiscard]] LonePlace place_in_other() const;

    /// The trace whose end has made `overlap` leave out ticks of the other.
    [[nodiscard]] std::optional<std::size_t> first_to_end() const { return first_to_end_; }

    /// Lets other threads parse the next ticks while this one is compared, if that pays.
    void read_on_meanwhile();
    void stop_reading();

    /// Whether other threads are reading. The traces must then be left alone.
    [[nodiscard]] bool is_reading() const {
        return queues_[0].is_filling() || queues_[1].is_filling();
    }

    /// Whether no tick after the present one has been taken from the traces.
    [[nodiscard]] bool is_level() const { return queues_[0].is_level() && queues_[1].is_level(); }

    /// Says that the traces have skipped ticks. Reading far ahead then pays only after a while.
    void note_skip() { bytes_since_skip_ = 0; }

private:
    bool advance();
    void read(std::size_t side);
    [[nodiscard]] bool is_past_span() const;
    [[nodiscard]] bool is_excluded() const;

    Both<TickReader>& traces_;
    const DiffOptions& options_;
    Both<TickQueue> queues_;
    Both<TickRows> ticks_;
    Both<bool> has_tick_{};
    Both<bool> present_{};
    Both<bool> has_started_{};  ///< Whether a tick of it has been present.
    std::optional<std::size_t> first_to_end_;
    std::uint64_t bytes_since_skip_ = 0;
    bool has_second_core_;
};

}  // namespace ticktape
