#include "input/terms.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdlib>
#include <string_view>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include <ticktape/error.hpp>
#include <ticktape/input/input.hpp>

#include "base/error.hpp"
#include "base/limits.hpp"
#include "base/line_pattern.hpp"
#include "base/parse.hpp"
#include "base/spell.hpp"
#include "base/text.hpp"

namespace ticktape {

namespace {

/// The settings in a comment like `seed=4, rate=30`. There are none unless every word is a setting,
/// since prose may mention a rate too.
std::vector<std::string_view> settings_in(std::string_view comment) {
    std::vector<std::string_view> settings;
    for (std::string_view word : words(comment)) {
        // A comma before a digit is a decimal comma.
        for (std::size_t i = 0; i < word.size(); ++i) {
            const bool is_separator =
                word[i] == ';' ||
                (word[i] == ',' && (i + 1 == word.size() || !is_digit(word[i + 1])));
            if (is_separator) {
                settings.push_back(word.substr(0, i));
                word.remove_prefix(std::exchange(i, 0) + 1);
            }
        }
        settings.push_back(word);
    }
    std::erase_if(settings, [](std::string_view word) {
        return word.empty() || equal_ignoring_case(word, "hz");
    });
    const auto is_setting = [](std::string_view word) {
        return word.find('=') != std::string_view::npos;
    };
    return std::ranges::all_of(settings, is_setting) ? settings : std::vector<std::string_view>();
}

/// What follows `rate=` or `rate:`.
std::optional<std::string_view> rate_text_of(std::string_view setting) {
    const std::size_t equals = setting.find_first_of("=:");
    if (equals == std::string_view::npos ||
        !equal_ignoring_case(trim(setting.substr(0, equals)), "rate")) {
        return std::nullopt;
    }
    return trim(setting.substr(equals + 1));
}

double read_rate_value(std::string_view text) {
    std::string value = to_lower(text);
    value.resize(value.size() - (value.ends_with("hz") ? 2 : 0));
    std::ranges::replace(value, ',', '.');
    return read_rate(value);
}

std::optional<double> read_rate_comment(std::string_view line) {
    // A spreadsheet pads the line with separators, and may quote it.
    line = trim(line.substr(0, line.find_last_not_of(",;\t|\" ") + 1));
    line.remove_prefix(line.starts_with('"') ? 1 : 0);
    if (!line.starts_with('#')) {
        return std::nullopt;
    }
    line.remove_prefix(1);
    if (const std::vector<std::string_view> settings = settings_in(line); settings.size() > 1) {
        const auto rate = std::ranges::find_if(
            settings, [](std::string_view setting) { return rate_text_of(setting).has_value(); });
        return rate == settings.end() ? std::nullopt
                                      : std::optional(read_rate_value(*rate_text_of(*rate)));
    }
    const std::optional<std::string_view> text = rate_text_of(line);
    return text ? std::optional(read_rate_value(*text)) : std::nullopt;
}

/// Whether a comment speaks of a rate other than the usual 60, as in `tick rate: 30` or `30 fps`.
bool mentions_other_rate(std::string_view line) {
    if (!trim(line).starts_with('#')) {
        return false;
    }
    static const LinePattern pattern(
        R"((\brate *[=:]|^# *rate |\b(tick|frame)[ _]?rate *[=:]?|\b(fps|hz) *[=:]) *(?!60\b)\d)"
        R"(|(?<![\d.])(?!60\b)\d[\d.]* *(fps|hz)\b)");
    return pattern.search(to_lower(trim(line))) != Match::no;
}

/// The number of a word like `p2`, whether or not there is such a player.
std::optional<std::int64_t> number_of_player(std::string_view word) {
    const bool has_form = word.size() > 1 && to_lower(word.front()) == 'p' &&
                          std::ranges::all_of(word.substr(1), is_digit);
    return has_form ? parse_integer(word.substr(1)) : std::nullopt;
}

/// What comes before a dot that is not the end of `name`; otherwise nothing.
std::string_view prefix_of(std::string_view name) {
    const std::size_t dot = name.find('.');
    return dot != std::string_view::npos && dot + 1 < name.size() ? name.substr(0, dot) : "";
}

}  // namespace

Key read_key(std::string_view name) {
    if (const std::optional<Key> key = Key::find(name)) {
        return *key;
    }
    // People write "shift" or "ctrl" for the left one.
    const std::string left = "left_" + (to_lower(name) == "ctrl" ? "control" : to_lower(name));
    throw Error("unknown key " + quote(name),
                suggest(Key::find(left) ? left : name, Key::names,
                        "use raylib's names without KEY_, such as w, 1, space or left_control, or "
                        "action.NAME for one of the game's own"));
}

Key read_button(std::string_view name) {
    constexpr std::string_view prefix = "mouse_";
    const std::string_view bare = name.substr(starts_with_ignoring_case(name, prefix) ? 6 : 0);
    if (const std::optional<Key> key = Key::find(std::string(prefix).append(bare))) {
        return *key;
    }
    std::vector<std::string_view> buttons;
    for (const std::string_view known : Key::names) {
        if (known.starts_with(prefix)) {
            buttons.push_back(known.substr(prefix.size()));
        }
    }
    throw Error("unknown mouse button " + quote(name), suggest(bare, buttons));
}

std::string key_names(const KeySet& keys) {
    std::string names;
    for (std::size_t i = 0; i < Key::names.size(); ++i) {
        if (keys.contains(Key::at(i))) {
            names.append(names.empty() ? 0 : 1, ' ').append(Key::names[i]);
        }
    }
    return names;
}

std::uint32_t take_further_player(std::string_view& name) {
    const std::string_view prefix = prefix_of(name);
    const std::int64_t number = number_of_player(prefix).value_or(1);
    if (number < 2 || std::cmp_greater(number, most_players) || prefix[1] == '0') {
        return 1;
    }
    name.remove_prefix(prefix.size() + 1);
    return static_cast<std::uint32_t>(number);
}

std::string_view without_first_player(std::string_view name) {
    constexpr std::string_view prefix = "p1.";
    return name.substr(starts_with_ignoring_case(name, prefix) ? prefix.size() : 0);
}

std::uint32_t read_player_prefix(std::string_view& name) {
    const std::string_view prefix = prefix_of(name);
    const std::optional<std::uint32_t> player = read_player(prefix);
    name.remove_prefix(player ? prefix.size() + 1 : 0);
    return player.value_or(1);
}

std::optional<std::uint32_t> read_player(std::string_view word) {
    const std::optional<std::int64_t> number = number_of_player(word);
    if (!number) {
        return std::nullopt;
    }
    if (*number < 1 || std::cmp_greater(*number, most_players)) {
        throw Error("there is no player " + quote(word),
                    fmt::format("players go from p1 to p{}", most_players));
    }
    return static_cast<std::uint32_t>(*number);
}

std::string player_prefix(std::uint32_t player) {
    return player == 1 ? "" : fmt::format("p{}.", player);
}

std::string name_as_word(std::string_view name) {
    std::string word;
    for (const char c : name) {
        const auto byte = static_cast<std::uint8_t>(c);
        const bool is_special = byte <= ' ' || c == '#' || c == '%' || c == ',';
        word += is_special ? fmt::format("%{:02X}", byte) : std::string(1, c);
    }
    return word;
}

std::string name_of_word(std::string_view word) {
    std::string name;
    for (std::size_t i = 0; i < word.size(); ++i) {
        const auto code = word[i] == '%' && i + 2 < word.size()
                              ? parse_word(fmt::format("0x{}", word.substr(i + 1, 2)))
                              : std::nullopt;
        name += code ? static_cast<char>(*code) : word[i];
        i += code ? 2U : 0U;
    }
    return name;
}

float read_frame_time(std::string_view text) {
    const auto seconds = read_finite<float>(text, "dt");
    if (seconds < 0 || seconds > limits::frame_seconds) {
        throw Error("dt is " + quote(text),
                    fmt::format("write seconds, from 0 to the limit of {}", limits::frame_seconds));
    }
    return std::abs(seconds);  // No -0.
}

double read_rate(std::string_view text) {
    std::string_view divisor = text;
    const double dividend = parse_finite<double>(trim(take_until(divisor, '/'))).value_or(0);
    const bool fraction = text.find('/') != std::string_view::npos;
    const double rate = dividend / (fraction ? parse_finite<double>(trim(divisor)).value_or(0) : 1);
    if (std::isnan(rate) || rate < 1e-3 || rate > 1e9) {
        throw Error("the rate is " + quote(text),
                    "write ticks per second, from 0.001 to 1e9, such as 60 or 60000/1001");
    }
    return rate;
}

std::string rate_comment(std::optional<double> rate) {
    return rate ? fmt::format("# rate={}\n", spelled(*rate)) : "";
}

void StatedRate::read(std::string_view line, const Location& where) {
    const std::optional<double> rate = blame(where, [line] { return read_rate_comment(line); });
    if (rate && rate_ && rate != rate_) {
        throw Error(where, "the rate changes in the middle of the recording",
                    "state one rate, at the top");
    }
    if (rate) {
        rate_ = rate;
    } else if (!rate_ && !mention_ && mentions_other_rate(line)) {
        mention_ = where;
    }
}

void StatedRate::require_clear() const {
    if (mention_ && !rate_) {
        throw Error(*mention_, "this comment may or may not give the rate of the ticks",
                    "state the rate on a line of its own, such as `# rate=30`");
    }
}

void require_seconds(std::optional<float> before, std::optional<float> dt,
                     std::optional<double> rate) {
    const bool is_slow = rate && *rate <= 1 / longest_likely_frame;
    if (before > longest_likely_frame && dt > longest_likely_frame && !is_slow) {
        throw Error(fmt::format("frames of {} seconds look like milliseconds", spelled(*dt)),
                    "write seconds, or pass --timing fixed; if they do last so long, state "
                    "`# rate=1`");
    }
}

}  // namespace ticktape
