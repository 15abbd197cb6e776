#include "table/formats/decoration.hpp"

#include <algorithm>
#include <array>

#include "base/text.hpp"

namespace ticktape {
namespace {

/// Takes text from the front, as long as it fits.
struct Scanner {
    std::string_view rest;

    template <class Test>
    std::size_t take_while(Test test) {
        const auto count =
            static_cast<std::size_t>(std::ranges::find_if_not(rest, test) - rest.begin());
        rest.remove_prefix(count);
        return count;
    }

    std::size_t take_digits() { return take_while(is_digit); }

    bool take(std::string_view text) {
        const bool fits = rest.starts_with(text);
        rest.remove_prefix(fits ? text.size() : 0);
        return fits;
    }

    /// Takes one of `signs` if a digit follows it, and the digits. Returns their count.
    std::size_t take_digits_after(std::string_view signs) {
        if (rest.size() < 2 || !is_digit(rest[1]) || std::ranges::count(signs, rest[0]) == 0) {
            return 0;
        }
        rest.remove_prefix(1);
        return take_digits();
    }
};

/// Such as `Mon ` or `Jan `.
bool take_calendar_word(Scanner& text) {
    constexpr std::string_view names =
        "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec Mon Tue Wed Thu Fri Sat Sun ";
    const bool fits = text.rest.size() > 4 && text.rest[3] == ' ' &&
                      names.find(text.rest.substr(0, 4)) != std::string_view::npos;
    text.rest.remove_prefix(fits ? 4 : 0);
    text.take(fits ? " " : "");
    return fits;
}

/// Such as `12:00:01.250`, `Jan 15 12:00:01`, `2024-01-15T12:00:01+01:00`, or Unreal's
/// `2024.01.15-12.00.01:250`.
bool take_time_of_day(Scanner& text) {
    constexpr std::size_t most_groups = 6;
    const bool has_word = take_calendar_word(text);
    const bool has_weekday = has_word && take_calendar_word(text);
    std::size_t groups = 0;
    std::size_t hour_digits = 0;
    for (std::size_t digits = text.take_digits(); digits > 0 && groups < most_groups;
         digits = text.take_digits_after("-/. T_")) {
        hour_digits = digits;
        ++groups;
    }
    const auto is_sixtieth = [&text] { return text.rest.size() > 1 && text.rest[1] < '6'; };
    const bool has_minutes = is_sixtieth();
    const std::size_t minute_digits = text.take_digits_after(":");
    const bool has_seconds = is_sixtieth() && text.take_digits_after(":.") > 1;
    const bool is_usual = has_minutes && minute_digits == 2 && (has_seconds || groups > 3);
    const bool is_of_unreal = minute_digits == 3 && groups == most_groups;
    // More groups of two digits are bytes.
    const bool has_bytes = text.take_digits_after(".,") == 0 && text.take_digits_after(":") == 2;
    if (hour_digits == 0 || hour_digits > 2 || (!is_usual && !is_of_unreal) || has_bytes) {
        return false;
    }
    Scanner zone = text;
    const bool is_apart = zone.take(" ");
    if (zone.take_digits_after("+-") > 0 && (zone.take_digits_after(":") > 0 || !is_apart)) {
        text = zone;
    }
    for (const std::string_view ending : {"Z", " AM", " PM", " UTC"}) {
        const std::string_view after = text.rest.substr(std::min(ending.size(), text.rest.size()));
        text.take(after.empty() || after.front() == ' ' || after.front() == ']' ? ending : "");
    }
    text.take_digits_after(has_weekday ? " " : "");  // The year.
    return true;
}

/// Such as the `12.345` of `[ 12.345]` or `12.345 Info`, or the seconds since 1970.
bool take_seconds(Scanner& text, bool is_in_brackets) {
    constexpr std::size_t digits_since_1970 = 10;
    const std::size_t digits = text.take_digits();
    const bool has_fraction = digits > 0 && text.take_digits_after(".") > 0;
    text.take("s");
    std::string_view rest = text.rest;
    return has_fraction && rest.size() > 2 &&
           (is_in_brackets ? rest.starts_with(']')
                           : digits == digits_since_1970 || is_log_level(take_word(rest)));
}

/// The length of the time stamp that `line` starts with, and of one blank after it; or else 0.
std::size_t stamp_length(std::string_view line) {
    Scanner text{line};
    const bool is_in_brackets =
        line.starts_with('[') && line.find(']') != std::string_view::npos && text.take("[");
    text.take_while([](char c) { return c == ' '; });
    text.take(is_in_brackets ? "t=" : "");
    if (const Scanner start = text; !take_time_of_day(text)) {
        text = start;
        if (!take_seconds(text, is_in_brackets)) {
            return 0;
        }
    }
    if (is_in_brackets && text.take("]")) {
        // Unreal adds the number of the frame that was drawn.
        Scanner frame = text;
        if (frame.take("[") &&
            frame.take_while([](char c) { return is_digit(c) || c == ' '; }) == 3 &&
            frame.take("]")) {
            text = frame;
        }
    }
    text.take(" ");
    return line.size() - text.rest.size();
}

/// The length of the level or the tag in brackets that `line` starts with; or else 0.
std::size_t tag_length(std::string_view line) {
    Scanner text{line};
    if (text.take("[")) {
        text.take_while([](char c) { return c != ']' && c != '=' && c != ':'; });
        if (!text.take("]")) {
            return 0;
        }
    } else if (const std::string_view word = line.substr(0, text.take_while(is_letter));
               !is_log_level(word) && word != "I" && word != "W" && word != "E") {
        return 0;
    }
    text.take_while([](char c) { return c == ' ' || c == ':' || c == '|'; });
    return line.size() - text.rest.size();
}

/// `#7` is a number, and `## Tick 7` a heading.
bool is_comment(std::string_view text) {
    const bool is_number = text.size() > 1 && is_digit(text[1]);
    const bool is_heading = text.starts_with("##") && std::ranges::any_of(text, is_digit);
    return text.starts_with('#') && !is_number && !is_heading;
}

std::string_view without_colours(std::string_view line, std::string& scratch) {
    constexpr std::string_view escape = "\x1b[";
    scratch.clear();
    for (std::size_t at = line.find(escape); at != std::string_view::npos; at = line.find(escape)) {
        const std::size_t last = line.find_first_not_of("0123456789;", at + escape.size());
        const bool is_colour =
            last != std::string_view::npos && (line[last] == 'm' || line[last] == 'K');
        scratch += line.substr(0, is_colour ? at : at + 1);
        line.remove_prefix(is_colour ? last + 1 : at + 1);
    }
    return scratch += line;
}

}  // namespace

bool is_log_level(std::string_view word) {
    constexpr auto levels =
        std::to_array<std::string_view>({"info", "debug", "trace", "verbose", "note", "warn",
                                         "warning", "error", "critical", "fatal"});
    return std::ranges::any_of(
        levels, [word](std::string_view level) { return equal_ignoring_case(word, level); });
}

bool is_time_stamp(std::string_view text) {
    Scanner scanner{text};
    return text.find_first_of("-/") < text.find(':') && take_time_of_day(scanner) &&
           scanner.rest.empty();
}

std::string_view without_decoration(std::string_view line, std::string& scratch) {
    if (line.starts_with('{')) {
        return trim(line);
    }
    if (line.find('\x1b') != std::string_view::npos) {
        line = without_colours(line, scratch);
    }
    constexpr std::size_t most_tags = 2;
    const auto may_start_stamp = [](char c) {
        return c == '[' || c == 'i' || is_digit(c) || (c >= 'A' && c <= 'Z');
    };
    // Seconds may be padded, but other blanks are indentation.
    std::size_t start = 0;
    if (const std::string_view padded = trim(line);
        line.starts_with(' ') && !padded.empty() && is_digit(padded.front()) &&
        padded.find(':') > padded.find(' ') && stamp_length(padded) > 0) {
        line = padded;
    }
    for (std::size_t tags = 0;
         tags <= most_tags && start < line.size() && may_start_stamp(line[start]); ++tags) {
        if (const std::size_t stamp = stamp_length(line.substr(start)); stamp > 0) {
            if (start == 0) {
                line.remove_prefix(stamp);
            } else {
                line = scratch =
                    std::string(line).replace(start, stamp, is_letter(line[start - 1]) ? " " : "");
            }
            break;
        }
        const std::size_t tag = tag_length(line.substr(start));
        start = tag > 0 ? start + tag : line.size();
    }
    const std::string_view text = trim(line);
    if (text.empty() || is_comment(text)) {
        return {};
    }
    return {line.data(), text.data() + text.size()};
}

std::string_view tag_of_row(std::string_view prefix, std::string& scratch) {
    for (std::size_t colon = prefix.find(':'); colon != std::string_view::npos;
         colon = prefix.find(':', colon + 1)) {
        const std::size_t start = prefix.substr(0, colon).find_last_not_of("0123456789") + 1;
        if (const std::size_t stamp = stamp_length(prefix.substr(start)); stamp > 0) {
            return trim(scratch = std::string(prefix).erase(start, stamp));
        }
    }
    return trim(prefix);
}

}  // namespace ticktape
