#include "base/text.hpp"

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <numeric>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <utf8.h>

namespace ticktape {
namespace {

/// Whether `character` is a C0 or C1 control character, or delete.
bool is_control(std::uint32_t character) {
    return character < 0x20 || (character >= 0x7f && character < 0xa0);
}

/// Insertions, deletions, replacements and swaps of neighbours needed to turn `a` into `b`.
std::size_t edit_distance(std::string_view a, std::string_view b) {
    std::vector<std::size_t> older(b.size() + 1);
    std::vector<std::size_t> old(b.size() + 1);
    std::vector<std::size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (std::size_t i = 1; i <= a.size(); ++i) {
        older.swap(old);
        old.swap(row);
        row[0] = i;
        for (std::size_t j = 1; j <= b.size(); ++j) {
            const std::size_t replace = old[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1);
            row[j] = std::min({old[j] + 1, row[j - 1] + 1, replace});
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
                row[j] = std::min(row[j], older[j - 2] + 1);
            }
        }
    }
    return row.back();
}

constexpr std::string_view replacement_character = "\xef\xbf\xbd";

/// What XML wants in place of a character; empty if it can stand for itself.
std::string_view escape_of(std::uint32_t character) {
    switch (character) {
        case '&': return "&amp;";
        case '<': return "&lt;";
        case '>': return "&gt;";
        case '"': return "&quot;";
        case '\'': return "&#39;";
        case '\n':
        case '\t': return "";
        case 0xfffe:
        case 0xffff: return replacement_character;
        default: return character < ' ' ? replacement_character : "";
    }
}

}  // namespace

std::string to_lower(std::string_view text) {
    std::string lower(text);
    for (char& c : lower) {
        c = to_lower(c);
    }
    return lower;
}

bool starts_with_ignoring_case(std::string_view text, std::string_view prefix) {
    return equal_ignoring_case(text.substr(0, prefix.size()), prefix);
}

std::vector<std::string_view> split(std::string_view text, char separator) {
    std::vector<std::string_view> pieces;
    for (auto left = std::count(text.begin(), text.end(), separator); left >= 0; --left) {
        pieces.push_back(trim(take_until(text, separator)));
    }
    return pieces;
}

std::vector<std::string_view> words(std::string_view text) {
    std::vector<std::string_view> found;
    for (auto word = take_word(text); !word.empty(); word = take_word(text)) {
        found.push_back(word);
    }
    return found;
}

bool matches_glob(std::string_view pattern, std::string_view name) {
    // On a mismatch, the latest star swallows one more character. Earlier stars never need to.
    std::size_t after_star = std::string_view::npos;
    std::size_t star_end = 0;
    std::size_t p = 0;
    for (std::size_t n = 0; n < name.size();) {
        if (p < pattern.size() && pattern[p] == '*') {
            after_star = ++p;
            star_end = n;
        } else if (p < pattern.size() &&
                   (pattern[p] == '?' || to_lower(pattern[p]) == to_lower(name[n]))) {
            ++p;
            ++n;
        } else if (after_star != std::string_view::npos) {
            p = after_star;
            n = ++star_end;
        } else {
            return false;
        }
    }
    return pattern.find_first_not_of('*', p) == std::string_view::npos;
}

bool selects(std::string_view pattern, std::string_view name) {
    return matches_glob(pattern, name) || matches_glob(std::string(pattern) + ".*", name);
}

std::string without_controls(std::string_view text) {
    std::string result;
    const auto spell_bytes = [&result](std::string_view bytes) {
        for (const char c : bytes) {
            result += fmt::format("\\x{:02x}", static_cast<std::uint8_t>(c));
        }
    };
    while (!text.empty()) {
        const std::string_view character = take_character(text);
        if (utf8::is_valid(character) &&
            !is_control(utf8::peek_next(character.begin(), character.end()))) {
            result += character;
        } else {
            spell_bytes(character);
        }
    }
    // GitHub Actions obeys a line that starts with two colons, and `##[` anywhere.
    for (std::size_t at = result.find("##["); at != std::string::npos;
         at = result.find("##[", at)) {
        result.replace(at + 2, 1, "\\x5b");
    }
    if (trim(result).starts_with("::")) {
        result.replace(result.find(':'), 1, "\\x3a");
    }
    return result;
}

std::string printable(std::string_view text) {
    constexpr std::size_t longest = 60;
    std::string_view rest = text;
    while (!rest.empty() && text.size() - rest.size() < longest) {
        take_character(rest);
    }
    text.remove_suffix(rest.size());
    return without_controls(text) + (rest.empty() ? "" : "...");
}

std::string_view take_character(std::string_view& text) {
    const auto lead = static_cast<std::uint8_t>(text.front());
    const std::string_view whole =
        text.substr(0, static_cast<std::size_t>(std::max(std::countl_one(lead), 1)));
    const std::string_view character =
        whole.size() == 1 || utf8::is_valid(whole) ? whole : whole.substr(0, 1);
    text.remove_prefix(character.size());
    return character;
}

std::string quote(std::string_view text) {
    // Pasted text often has one, and it looks just like a blank.
    const bool has_no_break_space = text.find("\xc2\xa0") != std::string_view::npos;
    return fmt::format("'{}'{}", printable(text),
                       has_no_break_space ? " (with a no-break space)" : "");
}

std::string list_some(std::vector<std::string> names, std::size_t most) {
    if (names.size() > most) {
        names[most - 1] = fmt::format("and {} more", names.size() - most + 1);
        names.resize(most);
    }
    return without_controls(fmt::format("{}", fmt::join(names, ", ")));
}

std::string_view json_fault(std::string_view message) {
    take_until(message, ']');
    return trim(message.substr(0, message.find("; last read")));
}

std::string count_of(std::uint64_t count, std::string_view noun) {
    return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string_view nearest(std::string_view name, std::span<const std::string_view> known) {
    const std::string lower = to_lower(name.substr(0, 100));
    std::string_view best;
    std::size_t best_distance = (lower.size() + 1) / 3 + 1;
    for (const std::string_view candidate : known) {
        const std::size_t distance = edit_distance(lower, to_lower(candidate));
        if (distance < best_distance) {
            best = candidate;
            best_distance = distance;
        }
    }
    return best;
}

std::string suggest(std::string_view name, std::span<const std::string_view> known,
                    std::string_view otherwise) {
    if (const std::string_view near = nearest(name, known); !near.empty()) {
        return fmt::format("did you mean '{}'?", near);
    }
    if (!otherwise.empty()) {
        return std::string(otherwise);
    }
    return known.empty() ? "there are none" : fmt::format("use one of: {}", fmt::join(known, ", "));
}

std::string escape_markup(std::string_view text) {
    const std::string valid = utf8::replace_invalid(text);
    std::string escaped;
    for (auto next = valid.begin(); next != valid.end();) {
        const auto first = next;
        const std::string_view escape = escape_of(utf8::next(next, valid.end()));
        escaped += escape.empty() ? std::string_view(first, next) : escape;
    }
    return escaped;
}

std::string AlignedText::text() const {
    std::vector<std::size_t> widths;
    for (const auto& row : rows_) {
        widths.resize(std::max(widths.size(), row.size()));
        for (std::size_t i = 0; i < row.size(); ++i) {
            widths[i] = std::max(widths[i], row[i].size());
        }
    }
    std::string text;
    for (const auto& row : rows_) {
        std::string line;
        for (std::size_t i = 0; i < row.size(); ++i) {
            line += fmt::format("  {:{}}", row[i], widths[i]);
        }
        text.append(line, 0, line.find_last_not_of(' ') + 1) += '\n';
    }
    return text;
}

std::string base64_of(std::string_view bytes) {
    constexpr std::string_view digits =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::string text;
    for (std::size_t first = 0; first < bytes.size(); first += 3) {
        const std::string_view group = bytes.substr(first, 3);
        std::uint32_t bits = 0;
        for (std::size_t i = 0; i < group.size(); ++i) {
            bits |= std::uint32_t{static_cast<std::uint8_t>(group[i])} << (16 - 8 * i);
        }
        for (std::size_t i = 0; i < 4; ++i) {
            text += i <= group.size() ? digits[(bits >> (18 - 6 * i)) % digits.size()] : '=';
        }
    }
    return text;
}

}  // namespace ticktape
