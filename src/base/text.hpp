// Taking text apart, and preparing it for messages and pages. Letter case and blanks are ASCII's,
// so that no locale can change a result.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace ticktape {

constexpr bool is_space(char c) {
    return c == ' ' || c == '\t' || c == '\r' || c == '\n';
}

constexpr bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

constexpr char to_lower(char c) {
    return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
}

constexpr bool is_letter(char c) {
    return to_lower(c) >= 'a' && to_lower(c) <= 'z';
}

/// Whether `text` is one or more hexadecimal digits, and nothing else.
constexpr bool is_hexadecimal(std::string_view text) {
    return !text.empty() &&
           text.find_first_not_of("0123456789abcdefABCDEF") == std::string_view::npos;
}

constexpr std::string_view trim(std::string_view text) {
    while (!text.empty() && is_space(text.front())) {
        text.remove_prefix(1);
    }
    while (!text.empty() && is_space(text.back())) {
        text.remove_suffix(1);
    }
    return text;
}

/// Removes the first blank-separated word from `text` and returns it; empty if there is none.
constexpr std::string_view take_word(std::string_view& text) {
    text = trim(text);
    std::size_t length = 0;
    while (length < text.size() && !is_space(text[length])) {
        ++length;
    }
    const std::string_view word = text.substr(0, length);
    text.remove_prefix(length);
    return word;
}

/// Removes everything up to and including the first `separator`, and returns what came before it.
constexpr std::string_view take_until(std::string_view& text, char separator) {
    const std::string_view piece = text.substr(0, text.find(separator));
    text.remove_prefix(piece.size() == text.size() ? piece.size() : piece.size() + 1);
    return piece;
}

constexpr bool equal_ignoring_case(std::string_view a, std::string_view b) {
    return std::equal(a.begin(), a.end(), b.begin(), b.end(),
                      [](char x, char y) { return to_lower(x) == to_lower(y); });
}

std::string to_lower(std::string_view text);
bool starts_with_ignoring_case(std::string_view text, std::string_view prefix);

/// The trimmed pieces between separators, empty ones included.
std::vector<std::string_view> split(std::string_view text, char separator);

/// The blank-separated words of `text`.
std::vector<std::string_view> words(std::string_view text);

/// Whether `name` matches `pattern`, in which `*` is any run and `?` any character. Ignores case.
bool matches_glob(std::string_view pattern, std::string_view name);

/// Whether the glob `pattern` matches `name` or a group above it: `body.pos` selects `body.pos.x`.
bool selects(std::string_view pattern, std::string_view name);

/// Removes one UTF-8 character from `text`, which is not empty, or one byte if that starts none.
std::string_view take_character(std::string_view& text);

/// A user's text, with control characters and bytes that are not UTF-8 spelled out.
std::string without_controls(std::string_view text);

/// A user's text for a message: `without_controls`, and cut after about 60 bytes.
std::string printable(std::string_view text);

/// A user's text for a message: `printable`, and in single quotes.
std::string quote(std::string_view text);

/// The names with commas between. If there are more than `most`, the last item counts the rest.
std::string list_some(std::vector<std::string> names, std::size_t most);

/// What the JSON library says of a fault, without its error code and its quotation from the file,
/// which may be no JSON at all, and private.
std::string_view json_fault(std::string_view message);

/// The count with its noun: "1 row", "2 rows".
std::string count_of(std::uint64_t count, std::string_view noun);

/// The entry of `known` that `name` could be a slip of the keyboard for, or an empty view.
std::string_view nearest(std::string_view name, std::span<const std::string_view> known);

/// The remedy for an unknown name: the nearest of `known` if one is near, or else `otherwise` if
/// that is given, or else the list of `known`.
std::string suggest(std::string_view name, std::span<const std::string_view> known,
                    std::string_view otherwise = {});

/// The `name` of each element of `items`.
template <class Items>
std::vector<std::string_view> names_of(const Items& items) {
    std::vector<std::string_view> names;
    names.reserve(items.size());
    for (const auto& item : items) {
        names.emplace_back(item.name);
    }
    return names;
}

/// The element of `items` whose `name` is `name` in any letter case, or null.
template <class Items>
auto* find_named(Items& items, std::string_view name) {
    for (auto& item : items) {
        if (equal_ignoring_case(item.name, name)) {
            return &item;
        }
    }
    return static_cast<decltype(&*items.begin())>(nullptr);
}

/// `text` as element content or a quoted attribute of XML, SVG or HTML. What XML cannot hold, such
/// as a control character or a byte that is not UTF-8, becomes U+FFFD.
std::string escape_markup(std::string_view text);

/// Text in aligned columns, for people to read.
class AlignedText {
public:
    void add(std::vector<std::string> row) { rows_.push_back(std::move(row)); }

    /// One indented line for each row.
    [[nodiscard]] std::string text() const;

private:
    std::vector<std::vector<std::string>> rows_;
};

std::string base64_of(std::string_view bytes);

}  // namespace ticktape
