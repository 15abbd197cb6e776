// When a line of a tape applies, in ticks or in seconds.
#pragma once

#include <cstdint>
#include <string_view>

namespace ticktape {

/// The ticks first, first + period, ... up to last.
struct TapeTicks {
    std::uint64_t first = 0;
    std::uint64_t last = 0;
    std::uint64_t period = 1;
    bool in_seconds = false;  ///< Whether they were written so.
};

/// Removes `FIRST`, `FIRST-LAST` or `FIRST-LAST/PERIOD` from `text`. It may have blanks in it.
std::string_view take_tape_ticks(std::string_view& text);

/// A span of seconds is the ticks that start in it at `rate`. One in which none starts, and a
/// single moment, is the next tick. Throws Error.
TapeTicks read_tape_ticks(std::string_view text, double rate);

/// The same for `end`: a moment is the last tick that starts before it.
TapeTicks read_tape_end(std::string_view text, double rate);

}  // namespace ticktape
