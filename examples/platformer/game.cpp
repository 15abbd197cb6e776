// A game with a loop of its own, which records its input and writes its trace as it plays.

#include <iostream>

#include <ticktape/input/recorder.hpp>
#include <ticktape/math/trig.hpp>
#include <ticktape/trace/trace_file.hpp>

#include "platformer.hpp"

namespace {

/// Stands in for polling a gamepad.
ticktape::Input poll(std::uint32_t tick) {
    ticktape::Input input;
    input.set_axis("left_x", ticktape::math::sin(static_cast<float>(tick) / 40));
    input.keys.set("pad_a", tick % 50 >= 35);
    return input;
}

}  // namespace

int main() {
    try {
        const Platformer game{};
        Platformer::State state;
        ticktape::Recorder recorder("played.csv", 60, {"left_x"});
        ticktape::TraceFile trace("played.trace.csv", state);
        trace.add_row(0);
        for (std::uint32_t tick = 1; tick <= 600; ++tick) {
            const ticktape::Input input = poll(tick);
            recorder.record(input);
            game.step(state, input);
            trace.add_row(tick);
        }
        trace.finish();
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
        return 2;
    }
    return 0;
}
