// The syntax of one line of a tape.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "input/channel.hpp"
#include "input/recording.hpp"

namespace ticktape {

/// The ticks first, first + period, ... up to last.
struct TapeTicks {
    std::uint64_t first = 0;
    std::uint64_t last = 0;
    std::uint64_t period = 1;
    bool in_seconds = false;  ///< Whether the tape gave them in seconds.
};

/// Removes `FIRST`, `FIRST-LAST` or `FIRST-LAST/PERIOD` from `text`, and returns it. It may have
/// blanks in it.
std::string_view take_tape_ticks(std::string_view& text);

/// Reads the ticks of a line. A span of seconds is the ticks that start in it at `rate`. A single
/// moment, or a span in which no tick starts, is the next tick. Throws Error.
TapeTicks read_tape_ticks(std::string_view text, double rate);

/// Reads the tick of an `end` line, where a moment is the last tick that starts before it. Throws
/// Error.
TapeTicks read_tape_end(std::string_view text, double rate);

enum class TapeVerb : std::uint8_t { hold, move, wheel, axis, set, dt, end };

/// Something that happens in some ticks.
struct TapeLine : TapeTicks {
    std::uint64_t number = 0;  ///< The line's number. Lines that share a tick apply in this order.
    TapeVerb verb = TapeVerb::end;
    std::vector<Channel> buttons;  ///< What a `hold` line holds.
    std::uint32_t player = 1;      ///< Whose pointer or wheel a `move` or `wheel` line moves.
    Input effect;                  ///< What any line but `hold` does.

    /// Adds this line's effect to what other lines have put into `input`.
    void apply(Input& input) const;
};

/// What follows the ticks, in each of the lines that together give `input`. The line that holds
/// buttons comes first.
std::vector<std::string> tape_actions(const Input& input);

/// Whether `text` starts with ticks and a verb.
bool looks_like_tape_line(std::string_view text);

/// Reads one line; nothing for a blank line or a comment. `rate` turns seconds into ticks. Throws
/// Error.
std::optional<TapeLine> read_tape_line(std::string_view text, std::uint64_t number, double rate);

/// What a recording holds around one tick, for people: a few lines like a tape's, which also say
/// what is newly pressed and released. Throws Error.
std::string describe_input_around(Recording& recording, std::uint64_t tick);

/// The same for the ticks from `first` to `last`, with a line for each change. Throws Error.
std::string describe_input_between(Recording& recording, std::uint64_t first, std::uint64_t last);

}  // namespace ticktape
