// The words that recordings, replays and flags share. Each reader throws Error on bad text.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include <ticktape/error.hpp>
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

/// The rate that a file's comments state, in a line such as `# rate=20`.
class StatedRate {
public:
    /// Takes any line of the file. Refuses a second rate.
    void read(std::string_view line, const Location& where);

    /// Refuses a file that states no rate, but has a comment such as `# at 30 fps`. That may be its
    /// rate, or mean something else.
    void require_clear() const;

    [[nodiscard]] std::optional<double> get() const { return rate_; }

private:
    std::optional<double> rate_;
    std::optional<Location> mention_;
};

/// In seconds. A longer frame is a rare hitch, a wrong unit, or a clock that started earlier.
inline constexpr float longest_likely_frame = 1;

/// Refuses two frames in a row that last so long that they must be in milliseconds, unless the
/// file's `rate` is that low.
void require_seconds(std::optional<float> before, std::optional<float> dt,
                     std::optional<double> rate);

}  // namespace ticktape
