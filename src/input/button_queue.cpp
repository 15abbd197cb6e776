#include "input/button_queue.hpp"

#include <algorithm>
#include <utility>

namespace ticktape {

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
