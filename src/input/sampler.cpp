#include "input/sampler.hpp"

#include <utility>

#include <fmt/format.h>

#include "base/text.hpp"

namespace ticktape {
namespace {

/// More would put a key further and further behind its time.
constexpr std::uint32_t most_waiting = 4;

}  // namespace

std::uint64_t SampledRecording::next(Input& input) {
    if (!std::exchange(started_, true)) {
        read_ahead();
    }
    const std::uint64_t first = tick_;
    if (waiting_.empty() && (!ahead_ || ahead_->tick > tick_)) {
        tick_ = ahead_ ? ahead_->tick : std::max(tick_, length() + 1);
        if (tick_ == first && merged_taps_ > 0) {
            warn_(name_,
                  fmt::format(
                      "dropped {} that came faster than ticks can hold; a higher --rate keeps them",
                      count_of(std::exchange(merged_taps_, 0), "tap")));
        }
        input = state_;
        return tick_ - first;
    }

    Change sum;
    for (; ahead_ && ahead_->tick <= tick_; read_ahead()) {
        take(*ahead_);
        sum.mouse_dx += ahead_->mouse_dx;
        sum.mouse_dy += ahead_->mouse_dy;
        sum.wheel += ahead_->wheel;
    }
    for (auto& [index, changes] : waiting_) {
        state_.keys.set(Key::at(index), !state_.held(Key::at(index)));
        --changes;
    }
    std::erase_if(waiting_, [](const auto& entry) { return entry.second == 0; });
    input = state_;
    input.mouse_dx = static_cast<float>(sum.mouse_dx);
    input.mouse_dy = static_cast<float>(sum.mouse_dy);
    input.wheel = static_cast<float>(sum.wheel);
    ++tick_;
    return 1;
}

void SampledRecording::read_ahead() {
    if (!read_change(ahead_.emplace())) {
        ahead_.reset();
    }
}

void SampledRecording::take(const Change& change) {
    for (const auto& [key, held] : change.keys) {
        if (latest_.contains(key) == held) {
            continue;
        }
        latest_.set(key, held);
        if (std::uint32_t& changes = waiting_[key.index()]; ++changes > most_waiting) {
            changes -= 2;
            ++merged_taps_;
        }
    }
    if (change.axes) {
        state_.axes = *change.axes;
    }
}

}  // namespace ticktape
