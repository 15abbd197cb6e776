#include "verify/diff/tick_merger.hpp"

#include <algorithm>
#include <cassert>
#include <iterator>
#include <utility>

#include "base/platform/resources.hpp"

namespace ticktape {
namespace {

/// Enough to be worth waking a thread for, and little enough to stay in its cache.
constexpr std::size_t batch_bytes = std::size_t{1} << 19;

/// A lone row of CSV is split sooner than another core could hand it over.
bool is_slow_to_parse(const TickReader& trace) {
    return trace.names_cells() || trace.columns().has_entities();
}

}  // namespace

bool TickQueue::read(TickRows& tick) {
    if (ready_.empty()) {
        if (failure_) {
            std::rethrow_exception(failure_);
        }
        assert(!is_filling());
        return reader_.read(tick);
    }
    used_.emplace_back().swap(tick);
    tick.swap(ready_.front());
    ready_.pop_front();
    ready_bytes_ -= tick.bytes();
    return true;
}

void TickQueue::start_filling() {
    if (is_filling() || failure_ || ready_bytes_ >= batch_bytes || reader_.is_at_end()) {
        return;
    }
    std::ranges::move(used_, std::back_inserter(spare_));
    used_.clear();
    filling_ = std::async(std::launch::async,
                          [this, wanted = batch_bytes - ready_bytes_] { fill(wanted); });
}

void TickQueue::finish_filling() {
    if (!is_filling()) {
        return;
    }
    try {
        filling_.get();
    } catch (...) {
        failure_ = std::current_exception();
    }
    for (TickRows& tick : filled_) {
        ready_bytes_ += tick.bytes();
        ready_.push_back(std::move(tick));
    }
    filled_.clear();
}

void TickQueue::fill(std::size_t bytes) {
    for (std::size_t so_far = 0; so_far < bytes; so_far += filled_.back().bytes()) {
        TickRows tick;
        if (!spare_.empty()) {
            tick.swap(spare_.back());
            spare_.pop_back();
        }
        if (!reader_.read(tick)) {
            return;
        }
        filled_.push_back(std::move(tick));
    }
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
    if ((present_[0] && queues_[0].empty()) || (present_[1] && queues_[1].empty())) {
        stop_reading();
    }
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
    bytes_since_skip_ += ticks_[side].bytes();
}

void TickMerger::read_on_meanwhile() {
    const bool pays = has_second_core_ && bytes_since_skip_ > batch_bytes &&
                      std::ranges::any_of(traces_, is_slow_to_parse);
    if (pays && !is_reading()) {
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
