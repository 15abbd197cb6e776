// The words that recordings, replays and flags share. Each reader throws Error on bad text.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include <ticktape/input/key.hpp>

namespace ticktape {

/// `w`, `mouse_left`, `pad_a`.
Key read_key(std::string_view name);

/// `left`, or `mouse_left`.
Key read_button(std::string_view name);

/// The names, with blanks between them.
std::string key_names(const KeySet& keys);

/// Ticks per second: `60`, `59.94` or `60000/1001`.
double read_rate(std::string_view text);

/// The line `# rate=20`; empty without a rate.
std::string rate_comment(std::optional<double> rate);

/// The rate in a `# rate=20` line, if `line` is one.
std::optional<double> read_rate_comment(std::string_view line);

/// Whether a line that is not one has a `rate=` somewhere in it all the same.
bool mentions_rate(std::string_view comment);

}  // namespace ticktape
