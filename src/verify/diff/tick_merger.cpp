#include "verify/diff/tick_merger.hpp"

#include "base/platform/resources.hpp"

namespace ticktape {
namespace {

/// Enough to be worth waking a thread for, and little enough to stay in its cache.
constexpr std::size_t batch_bytes = std::size_t{1} << 18;

bool may_have_entities(const TickReader& trace) {
    return !trace.has_entities() && trace.columns().entities().back();
}

/// A lone row of CSV is split sooner than another core could hand it over.
bool is_slow_to_parse(const TickReader& trace) {
    return trace.format().names_cells || trace.has_entities();
}

}  // namespace

TickMerger::TickMerger(Both<TickReader>& traces, const DiffOptions& options)
    : traces_(traces),
      options_(options),
      queues_{TickQueue(traces[0]), TickQueue(traces[1])},
      has_second_core_(options.may_use_thread && !options.stop_at_first && available_cores() > 1) {
    for (std::size_t side = 0; side < 2; ++side) {
        // A game may start with one entity, whose rows should be known as its own all the same.
        if (may_have_entities(traces[side])) {
            queues_[side].start_filling(batch_bytes, std::launch::deferred);
            queues_[side].finish_filling();
        }
        read(side);
    }
    if (!has_tick_[0] && !has_tick_[1]) {
        throw Error(traces[0].file().whole(), "neither trace has a row",
                    "check the programs that wrote them");
    }
}

bool TickMerger::next() {
    while (advance()) {
        if (!is_excluded()) {
            return true;
        }
        if (!options_.span && !cut_ && place_in_other() == LonePlace::after_end) {
            const std::size_t side = present_[0] ? 0 : 1;
            cut_ = {side, ticks_[side].moment()};
        }
    }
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
    refill();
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

/// Both queues are filled to the same size, so that they run empty together where the traces agree.
void TickMerger::refill() {
    const auto is_short = [this](std::size_t side) {
        return present_[side] && queues_[side].empty();
    };
    if (!is_short(0) && !is_short(1)) {
        return;
    }
    if (!is_reading() && do_threads_pay()) {
        for (std::size_t side = 0; side < 2; ++side) {
            if (present_[side]) {
                queues_[side].take_back(ticks_[side]);
            }
            queues_[side].start_filling(batch_bytes,
                                        side == 0 ? std::launch::deferred : std::launch::async);
        }
    }
    queues_[0].finish_filling();
    queues_[1].finish_filling();
}

void TickMerger::read_on_meanwhile() {
    if (!is_reading() && do_threads_pay()) {
        queues_[0].start_filling(2 * batch_bytes, std::launch::async);
        queues_[1].start_filling(2 * batch_bytes, std::launch::async);
    }
}

bool TickMerger::do_threads_pay() const {
    return has_second_core_ && bytes_since_skip_ > batch_bytes &&
           (is_slow_to_parse(traces_[0]) || is_slow_to_parse(traces_[1]));
}

bool TickMerger::is_excluded() const {
    if (!options_.span) {
        return options_.overlap && present_[0] != present_[1] &&
               place_in_other() != LonePlace::within;
    }
    const Moment& moment = ticks_[present_[0] ? 0 : 1].moment();
    const auto& [first, last] = *options_.span;
    const Tolerance& tolerance = traces_[0].options().key_tolerance;
    return (moment < first && !moment.is_near(first, tolerance)) ||
           (moment > last && !moment.is_near(last, tolerance));
}

}  // namespace ticktape
