// The syntax of one line of a tape.
#pragma once

#include <optional>

#include "input/channel.hpp"
#include "input/formats/tape_ticks.hpp"

namespace ticktape {

enum class TapeVerb : std::uint8_t { hold, move, wheel, axis, set, dt, end };

/// Something that happens in some ticks.
struct TapeLine : TapeTicks {
    std::uint64_t number = 0;  ///< In its file. Lines that share a tick apply in this order.
    TapeVerb verb = TapeVerb::end;
    std::vector<Channel> buttons;  ///< For `hold`.
    std::uint32_t player = 1;      ///< For `move` and `wheel`.
    Input effect;                  ///< For all but `hold`.

    /// Adds this line's effect to what other lines have put into `input`.
    void apply(Input& input) const;
};

/// What follows the ticks, in each of the lines that together give `input`. Its buttons are the
/// first.
std::vector<std::string> tape_actions(const Input& input);

/// Whether `text` starts with ticks and a verb.
bool looks_like_tape_line(std::string_view text);

/// Nothing for a blank line or a comment. `rate` turns seconds into ticks. Throws Error.
std::optional<TapeLine> read_tape_line(std::string_view text, std::uint64_t number, double rate);

}  // namespace ticktape
