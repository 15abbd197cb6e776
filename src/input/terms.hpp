// The words that recordings, replays and flags share. Each reader throws Error on bad text.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include <ticktape/input/input.hpp>

namespace ticktape {

/// Reads a key or button, such as `w`, `mouse_left` or `pad_a`.
Key read_key(std::string_view name);

/// Reads a mouse button, such as `left` or `mouse_left`.
Key read_button(std::string_view name);

/// The names of `keys`, with blanks between them.
std::string key_names(const KeySet& keys);

/// Removes a prefix from `p2.` to `p16.`, and returns its number; 1 if there is none.
std::uint32_t take_further_player(std::string_view& name);

/// `name` without a prefix `p1.`. An axis that was recorded with that prefix keeps it in its name.
std::string_view without_first_player(std::string_view name);

/// Removes any prefix like `p1.`, and returns its number; 1 if there is none.
std::uint32_t read_player_prefix(std::string_view& name);

/// The number in a word like `p2`; nothing for a word of another form.
std::optional<std::uint32_t> read_player(std::string_view word);

/// A prefix like `p2.`; empty for the first player.
std::string player_prefix(std::uint32_t player);

/// An axis or action may have any name. As a word, its blanks and the like are written as `%20`.
std::string name_as_word(std::string_view name);
std::string name_of_word(std::string_view word);

/// Reads the seconds that one tick lasts, which may be 0.
float read_frame_time(std::string_view text);

/// Reads ticks per second: `60`, `59.94` or `60000/1001`.
double read_rate(std::string_view text);

/// The line `# rate=20`; empty without a rate.
std::string rate_comment(std::optional<double> rate);

/// The rate in a `# rate=20` line, if `line` is one.
std::optional<double> read_rate_comment(std::string_view line);

/// Whether a comment has `rate=` somewhere in it, even if `read_rate_comment` finds no rate there.
bool mentions_rate(std::string_view comment);

}  // namespace ticktape
