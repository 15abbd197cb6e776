#include "input/sampler.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/format.h>

#include "base/text.hpp"

namespace ticktape {

std::uint64_t SampledRecording::next(Input& input) {
    if (!std::exchange(started_, true)) {
        read_ahead();
    }
    const std::uint64_t first = tick_;
    if (buttons_.backlog() == 0 && (!ahead_ || ahead_->tick > tick_)) {
        tick_ = ahead_ ? ahead_->tick : std::max(tick_, length() + 1);
        if (const std::uint64_t taps = tick_ == first ? buttons_.take_dropped_taps() : 0;
            taps > 0) {
            warn_.doubt(
                Doubt::lost_input, name_,
                fmt::format(
                    "dropped {} that came faster than ticks can hold; a higher --rate keeps them",
                    count_of(taps, "tap")));
        }
        show_state(input);
        return tick_ - first;
    }

    Change sum;
    for (; ahead_ && ahead_->tick <= tick_; read_ahead()) {
        for (const auto& [button, held] : ahead_->buttons) {
            buttons_.set(button, held);
        }
        if (ahead_->axes) {
            axes_.set_all(*ahead_->axes);
        }
        sum.mouse_dx += ahead_->mouse_dx;
        sum.mouse_dy += ahead_->mouse_dy;
        sum.wheel += ahead_->wheel;
        sum.dt = ahead_->dt;
    }
    buttons_.step();
    show_state(input);
    input.mouse_dx = static_cast<float>(sum.mouse_dx);
    input.mouse_dy = static_cast<float>(sum.mouse_dy);
    input.wheel = static_cast<float>(sum.wheel);
    input.dt = sum.dt;
    ++tick_;
    return 1;
}

void SampledRecording::read_ahead() {
    if (!read_change(ahead_.emplace())) {
        ahead_.reset();
    }
}

void SampledRecording::show_state(Input& input) {
    input.clear();
    buttons_.show(input);
    axes_.show(input);
}

void AxisSampler::set_all(const std::vector<Axis>& axes) {
    for (auto& [name, course] : courses_) {
        course.last = 0;
    }
    for (const Axis& axis : axes) {
        courses_[axis.name].last = axis.value;
    }
    for (auto& [name, course] : courses_) {
        if (std::abs(course.last - course.start) > std::abs(course.farthest - course.start)) {
            course.farthest = course.last;
        }
    }
}

void AxisSampler::show(Input& input) {
    for (auto& [name, course] : courses_) {
        input.set_axis(name, course.last == course.start ? course.farthest : course.last);
        course = {course.last, course.last, course.last};
    }
}

void ButtonQueue::set(const Channel& button, bool held) {
    Button& state = buttons_[button];
    const bool will_be_held = state.held != (state.waiting % 2 == 1);
    if (will_be_held != held && ++state.waiting > most_waiting_) {
        state.waiting -= 2;
        ++dropped_taps_;
    }
}

void ButtonQueue::set_all(const Input& input) {
    for (const auto& [button, state] : buttons_) {
        set(button, button.get(input) != 0);
    }
    for (const Channel& button : buttons_of(input)) {
        set(button, true);
    }
}

void ButtonQueue::step() {
    for (auto& [button, state] : buttons_) {
        if (state.waiting > 0) {
            state.held = !state.held;
            --state.waiting;
        }
    }
    std::erase_if(buttons_, [](const auto& entry) {
        return !entry.second.held && entry.second.waiting == 0;
    });
}

void ButtonQueue::show(Input& input) const {
    for (const auto& [button, state] : buttons_) {
        if (state.held) {
            button.set(input, 1);
        }
    }
}

std::uint64_t ButtonQueue::backlog() const {
    std::uint64_t most = 0;
    for (const auto& [button, state] : buttons_) {
        most = std::max(most, state.waiting);
    }
    return most;
}

bool ButtonQueue::owes_press() const {
    return std::ranges::any_of(buttons_, [](const auto& entry) {
        return entry.second.waiting > (entry.second.held ? 1U : 0U);
    });
}

std::uint64_t ButtonQueue::take_dropped_taps() {
    return std::exchange(dropped_taps_, 0);
}

}  // namespace ticktape
