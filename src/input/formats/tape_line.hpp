// The syntax of one line of a tape.
#pragma once

#include <optional>

#include <ticktape/input/input.hpp>

namespace ticktape {

enum class TapeVerb : std::uint8_t { hold, move, wheel, axis, set, end };

/// Something that happens in the ticks first, first + period, ... up to last.
struct TapeLine {
    std::uint64_t number = 0;  ///< In its file. Lines that share a tick apply in this order.
    std::uint64_t first = 0;
    std::uint64_t last = 0;
    std::uint64_t period = 1;
    TapeVerb verb = TapeVerb::end;
    Input effect;

    /// Adds this line's effect to what other lines have put into `input`.
    void apply(Input& input) const;
};

/// What follows the ticks, in each of the lines that together give `input`. Its keys are the first.
std::vector<std::string> tape_actions(const Input& input);

/// Whether `text` starts with ticks and a verb.
bool looks_like_tape_line(std::string_view text);

/// Nothing for a blank line or a comment. Throws Error.
std::optional<TapeLine> read_tape_line(std::string_view text, std::uint64_t number);

}  // namespace ticktape
