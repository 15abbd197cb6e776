// Input for the benchmarks.
#pragma once

#include <vector>

#include <ticktape/input/input.hpp>

#include "base/random.hpp"

namespace ticktape::bench {

/// Busy play: keys change a few times a second and the mouse never rests, so that no value in the
/// state settles.
inline std::vector<Input> busy_play(std::size_t ticks) {
    Random random(1);
    std::vector<Input> play(ticks);
    Input input;
    for (Input& tick : play) {
        for (const Key key :
             {Key("w"), Key("a"), Key("s"), Key("d"), Key("space"), Key("left_control")}) {
            input.keys.set(key, input.held(key) != random.one_in(40));
        }
        input.mouse_dx = static_cast<float>(random.between(-12, 12));
        input.mouse_dy = static_cast<float>(random.between(-6, 6));
        tick = input;
    }
    return play;
}

}  // namespace ticktape::bench
