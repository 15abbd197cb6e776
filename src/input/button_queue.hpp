// Presses and releases that come faster than ticks.
#pragma once

#include <cstdint>
#include <map>

#include "input/channel.hpp"

namespace ticktape {

/// A button changes at most once a tick, and a further change waits for the next. So a tap that is
/// shorter than a tick is still pressed and released.
class ButtonQueue {
public:
    /// With more than `most_waiting` changes of one button, a tap is dropped.
    explicit ButtonQueue(std::uint64_t most_waiting) : most_waiting_(most_waiting) {}

    /// The button may be held or free already.
    void set(const Channel& button, bool held);

    /// Presses those of `input`, and releases all others.
    void set_all(const Input& input);

    /// Lets the next change of each button happen.
    void step();

    /// Holds the buttons in `input` that are held now.
    void show(Input& input) const;

    /// The most changes that one button has waiting.
    [[nodiscard]] std::uint64_t backlog() const;

    /// Whether a press is among those that wait.
    [[nodiscard]] bool owes_press() const;

    /// How many have been dropped since the last call.
    std::uint64_t take_dropped_taps();

private:
    struct Button {
        bool held = false;
        std::uint64_t waiting = 0;  ///< Changes.
    };

    std::uint64_t most_waiting_;
    std::map<Channel, Button> buttons_;  ///< Those that are held or have changes waiting.
    std::uint64_t dropped_taps_ = 0;
};

}  // namespace ticktape
