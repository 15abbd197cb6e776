#include "verify/diff/tick_queue.hpp"

#include <algorithm>
#include <cassert>
#include <iterator>
#include <utility>

namespace ticktape {

bool TickQueue::read(TickRows& tick) {
    if (ready_.empty()) {
        if (failure_) {
            std::rethrow_exception(failure_);
        }
        assert(!is_filling());
        return reader_.read(tick);
    }
    take_back(tick);
    tick.swap(ready_.front());
    ready_.pop_front();
    ready_bytes_ -= tick.bytes();
    return true;
}

void TickQueue::take_back(TickRows& tick) {
    if (tick.has_records()) {
        used_.emplace_back().swap(tick);
    }
}

void TickQueue::start_filling(std::size_t bytes, std::launch how) {
    if (is_filling() || failure_ || ready_bytes_ >= bytes || reader_.is_at_end()) {
        return;
    }
    std::ranges::move(used_, std::back_inserter(spare_));
    used_.clear();
    filling_ = std::async(how, [this, wanted = bytes - ready_bytes_] { fill(wanted); });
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

}  // namespace ticktape
