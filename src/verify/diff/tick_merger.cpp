#include "verify/diff/tick_merger.hpp"

#include <algorithm>
#include <utility>

#include "base/platform/resources.hpp"

namespace ticktape {
namespace {

/// Enough to be worth waking a thread for, and little enough to stay in its cache.
constexpr std::size_t batch_bytes = std::size_t{1} << 19;

/// Three threads share two cores well only if none has to wait for each batch of the others.
constexpr std::size_t most_batches = 2;

/// A lone row of CSV is split sooner than another core could hand it over.
bool is_slow_to_parse(const TickReader& trace) {
    return trace.names_cells() || trace.columns().has_entities();
}

}  // namespace

bool TickQueue::read(TickRows& tick) {
    if (taken_.empty()) {
        take_batch();
    }
    if (taken_.empty()) {
        if (failure_) {
            std::rethrow_exception(failure_);
        }
        return reader_.read(tick);
    }
    tick.swap(taken_[next_++]);
    if (next_ == taken_.size()) {
        const std::scoped_lock lock(mutex_);
        spare_.push_back(std::exchange(taken_, {}));
    }
    return true;
}

void TickQueue::take_batch() {
    if (!is_filling() && batches_.empty()) {
        return;
    }
    std::unique_lock lock(mutex_);
    change_.wait(lock, [this] { return is_over_ || !batches_.empty(); });
    if (!batches_.empty()) {
        taken_ = std::move(batches_.front());
        batches_.pop_front();
        next_ = 0;
    }
    const bool is_over = is_over_;
    lock.unlock();
    change_.notify_one();
    if (is_over) {
        finish_filling();
    }
}

void TickQueue::start_filling() {
    is_over_ = false;
    filling_ = std::async(std::launch::async, [this] { fill(); });
}

void TickQueue::finish_filling() {
    if (!is_filling()) {
        return;
    }
    {
        const std::scoped_lock lock(mutex_);
        is_over_ = true;
    }
    change_.notify_one();
    filling_.get();
}

void TickQueue::fill() {
    std::unique_lock lock(mutex_);
    for (;;) {
        change_.wait(lock, [this] { return is_over_ || batches_.size() < most_batches; });
        if (is_over_) {
            return;
        }
        Batch batch;
        if (!spare_.empty()) {
            batch = std::move(spare_.back());
            spare_.pop_back();
        }
        lock.unlock();
        const bool goes_on = fill_batch(batch);
        lock.lock();
        is_over_ = is_over_ || !goes_on;
        if (!batch.empty()) {
            batches_.push_back(std::move(batch));
        }
        change_.notify_one();
    }
}

/// False at the end, after a failure, and if the trace has gained columns.
bool TickQueue::fill_batch(Batch& batch) {
    const std::size_t columns = reader_.columns().size();
    std::size_t count = 0;
    try {
        for (std::size_t bytes = 0; bytes < batch_bytes; bytes += batch[count++].bytes()) {
            batch.resize(std::max(batch.size(), count + 1));
            if (!reader_.read(batch[count])) {
                break;
            }
        }
    } catch (...) {
        failure_ = std::current_exception();
    }
    batch.resize(count);
    return !failure_ && !reader_.is_at_end() && reader_.columns().size() == columns;
}

TickMerger::TickMerger(Both<TickReader>& traces, const DiffOptions& options)
    : traces_(traces),
      options_(options),
      queues_{TickQueue(traces[0]), TickQueue(traces[1])},
      has_second_core_(options.may_use_thread && !options.stop_at_first && available_cores() > 1) {
    read(0);
    read(1);
    if (!has_tick_[0] && !has_tick_[1]) {
        throw Error(traces[0].name(), "neither trace has a row",
                    "check the programs that wrote them");
    }
}

bool TickMerger::next() {
    while (advance() && !is_past_span()) {
        if (!is_excluded()) {
            return true;
        }
        if (!options_.span && place_in_other() == LonePlace::after_end) {
            first_to_end_ = present_[0] ? 1 : 0;
        }
    }
    stop_reading();
    return false;
}

LonePlace TickMerger::place_in_other() const {
    const std::size_t other = present_[0] ? 1 : 0;
    if (!has_tick_[other]) {
        return LonePlace::after_end;
    }
    return has_started_[other] ? LonePlace::within : LonePlace::before_start;
}

bool TickMerger::advance() {
    for (std::size_t side = 0; side < 2; ++side) {
        if (present_[side]) {
            has_started_[side] = true;
            read(side);
        }
    }
    present_ = has_tick_;
    const auto& [a, b] = ticks_;
    if (has_tick_[0] && has_tick_[1] &&
        !a.moment().is_near(b.moment(), traces_[0].options().key_tolerance)) {
        present_[a.moment() < b.moment() ? 1 : 0] = false;
    }
    return present_[0] || present_[1];
}

void TickMerger::read(std::size_t side) {
    has_tick_[side] = queues_[side].read(ticks_[side]);
    // The tick may have new columns, and those can only be paired while no thread reads.
    if (!queues_[side].is_filling()) {
        stop_reading();
    }
    bytes_since_skip_ += ticks_[side].bytes();
}

void TickMerger::read_on_meanwhile() {
    const bool may_pay = has_second_core_ && bytes_since_skip_ > batch_bytes && !is_reading();
    if (may_pay && queues_[0].can_fill() && queues_[1].can_fill() &&
        std::ranges::any_of(traces_, is_slow_to_parse)) {
        queues_[0].start_filling();
        queues_[1].start_filling();
    }
}

void TickMerger::stop_reading() {
    queues_[0].finish_filling();
    queues_[1].finish_filling();
}

bool TickMerger::is_past_span() const {
    const Moment& moment = ticks_[present_[0] ? 0 : 1].moment();
    return options_.span && moment > options_.span->last &&
           !moment.is_near(options_.span->last, traces_[0].options().key_tolerance);
}

bool TickMerger::is_excluded() const {
    if (!options_.span) {
        return options_.overlap && present_[0] != present_[1] &&
               place_in_other() != LonePlace::within;
    }
    const Moment& moment = ticks_[present_[0] ? 0 : 1].moment();
    return moment < options_.span->first &&
           !moment.is_near(options_.span->first, traces_[0].options().key_tolerance);
}

}  // namespace ticktape
