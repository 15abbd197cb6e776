// One line of a libTAS movie's `inputs`.
#pragma once

#include <optional>

#include <ticktape/input/input.hpp>

#include "input/recording.hpp"
#include "input/timing.hpp"

namespace ticktape {

/// The devices that the lines of libTAS 1.3 have, in their order.
struct MovieDevices {
    bool keyboard = true;
    bool mouse = false;
    std::uint64_t controllers = 0;
};

/// The whole state of a frame. What a line leaves out has its default.
struct MovieFrame {
    Input input;                   ///< All of the frame's input but the pointer's motion.
    Input tapped;                  ///< The buttons that were pressed and released in the frame.
    std::optional<Point> pointer;  ///< A position in the window, or motion if it is `relative`.
    bool relative = false;
    Fraction rate;  ///< Frames a second; 0 means the movie's own rate.
};

/// Reads one frame. `line` starts with a bar. Throws Error.
MovieFrame read_movie_frame(std::string_view line, const MovieDevices& devices, Losses& losses);

}  // namespace ticktape
