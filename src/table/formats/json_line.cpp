// No JSON library reads what games log. Numbers have to keep their digits and signs. Python writes
// NaN and Infinity, and Godot 1e99999, inf and (1, 2). Other text may follow the object.

#include "table/formats/json_line.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cstring>

#include <fmt/format.h>
#include <utf8.h>

#include "base/limits.hpp"
#include "base/text.hpp"

namespace ticktape {
namespace {

bool is_plain_in_string(char c) {
    return c != '"' && c != '\\' && static_cast<std::uint8_t>(c) >= ' ';
}

constexpr std::size_t word_bytes = 8;

inline char* after_blanks(char* at) {
    while (*at == ' ' || *at == '\t') {
        ++at;
    }
    return at;
}

/// Skips blanks, and takes `c` if that comes next.
inline bool take(char c, char*& at) {
    if (*at != c) {
        at = after_blanks(at);
        if (*at != c) {
            return false;
        }
    }
    ++at;
    return true;
}

inline char* after_digits(char* at) {
    while (is_digit(*at)) {
        ++at;
    }
    return at;
}

/// Tests eight bytes at a time, since a fraction is long and its length comes at random.
inline char* after_decimals(char* at) {
    constexpr std::uint64_t each_byte = 0x0101010101010101;
    for (;; at += word_bytes) {
        std::uint64_t word = 0;
        std::memcpy(&word, at, word_bytes);
        word ^= each_byte * '0';
        const std::uint64_t others =
            (((word & each_byte * 0x7f) + each_byte * (0x80 - 10)) | word) & each_byte * 0x80;
        if (others != 0) {
            const bool is_little = std::endian::native == std::endian::little;
            return at + (is_little ? std::countr_zero(others) : std::countl_zero(others)) / 8;
        }
    }
}

/// Where the longest number ends that starts at `start`, or `start` if there is none.
inline char* after_number(char* start) {
    char* const digits = start + (*start == '-' ? 1 : 0);
    char* at = after_digits(digits);
    if (at == digits) {
        return start;
    }
    if (*at == '.' && is_digit(at[1])) {
        at = after_decimals(at + 1);
    }
    if (*at == 'e' || *at == 'E') {
        char* const exponent = at + (at[1] == '+' || at[1] == '-' ? 2 : 1);
        at = is_digit(*exponent) ? after_digits(exponent) : at;
    }
    return at;
}

}  // namespace

std::size_t find_json_object(std::string_view line) {
    std::size_t start = line.find('{');
    while (start != std::string_view::npos && !trim(line.substr(start + 1)).starts_with('"')) {
        start = line.find('{', start + 1);
    }
    return start;
}

bool mentions_json_key(std::string_view text, const TableOptions& options) {
    const std::string_view last_name = split(options.key.front(), '.').back();
    while (!text.empty()) {
        const std::string_view name = take_until(text, '"');
        if (options.is_key(name) || equal_ignoring_case(name, last_name)) {
            return true;
        }
    }
    return false;
}

std::size_t JsonParser::parse(std::string_view text) {
    text_.assign(text).append(word_bytes, '\0');
    return static_cast<std::size_t>(read_members(text_.data() + 1, NameTree::root, nullptr, 1) -
                                    text_.data());
}

bool JsonParser::has_key() {
    return rows_.has_value([this](Path path) { return use_of(path) == Use::key; });
}

/// `element` is null unless the object is in an array.
char* JsonParser::read_members(char* at, Path object, LogRows::Stretch* element,
                               std::size_t depth) {
    do {
        if (!take('"', at)) {
            fail(at, "a name in quotes");
        }
        const Text name = read_string(at);
        const Path path = rows_.names().member(object, name.text());
        at = name.next;
        if (!take(':', at)) {
            fail(at, "a colon");
        }
        at = after_blanks(at);
        if (*at == '{' || *at == '[') {
            at = read_container(at, path, depth + 1);
            continue;
        }
        const Text value = read_scalar(at);
        const std::size_t index = rows_.add(path, value.text(), *at == '"');
        at = value.next;
        const Use use = element != nullptr && value.start != value.end ? use_of(path) : Use::value;
        if (use == Use::phase) {
            element->phase = index;
        } else if (use == Use::given_id || (use == Use::usual_id && !element->id)) {
            element->id = index;
        }
    } while (take(',', at));
    if (!take('}', at)) {
        fail(at, "a comma or a brace");
    }
    return at;
}

/// An object's id may be its last member, so it is read as an entity, and its values are moved
/// under its index if it ends without one.
char* JsonParser::read_elements(char* at, Path array, std::size_t depth) {
    NameTree& names = rows_.names();
    std::uint32_t index = 0;
    do {
        if (take('{', at)) {
            LogRows::Stretch object = rows_.start_stretch();
            if (take('}', at)) {
                rows_.add(array, "{}");
            } else {
                at = read_members(at, array, &object, depth + 1);
            }
            if (object.id || object.phase) {
                rows_.make_part(object);
            } else {
                rows_.move(object, array, names.element(array, index));
            }
        } else if (*at == '[') {
            at = read_container(at, names.element(array, index), depth + 1);
        } else {
            const Text value = read_scalar(at);
            rows_.add(names.element(array, index), value.text(), *at == '"');
            at = value.next;
        }
        ++index;
    } while (take(',', at));
    if (!take(']', at)) {
        fail(at, "a comma or a bracket");
    }
    return at;
}

char* JsonParser::read_container(char* at, Path path, std::size_t depth) {
    if (depth > limits::log_depth) {
        throw nested_too_deeply();
    }
    if (*at++ == '{') {
        if (!take('}', at)) {
            return read_members(at, path, nullptr, depth);
        }
        rows_.add(path, "{}");
    } else if (take(']', at)) {
        rows_.add_empty_list(path);
    } else {
        return read_elements(at, path, depth);
    }
    return at;
}

inline JsonParser::Text JsonParser::read_scalar(char* start) const {
    if (*start == '"') {
        return read_string(start + 1);
    }
    char* const end = after_number(start);
    return end != start ? Text{start, end, end} : read_word(start);
}

/// `start` is after the opening quote.
inline JsonParser::Text JsonParser::read_string(char* start) const {
    char* end = start;
    while (is_plain_in_string(*end)) {
        ++end;
    }
    return *end == '"' ? Text{start, end, end + 1} : read_escaped_string(start);
}

JsonParser::Text JsonParser::read_escaped_string(char* start) const {
    constexpr std::string_view letters = "\"\\/bfnrt";
    constexpr std::string_view meanings = "\"\\/\b\f\n\r\t";
    char* at = start;
    char* end = start;
    while (*at != '"') {
        std::u16string units;
        for (std::uint16_t unit = 0; at[0] == '\\' && at[1] == 'u' &&
                                     std::from_chars(at + 2, at + 6, unit, 16).ptr == at + 6;
             at += 6) {
            units += static_cast<char16_t>(unit);
        }
        if (!units.empty()) {
            try {
                end = utf8::utf16to8(units.begin(), units.end(), end);
            } catch (const utf8::exception&) {
                fail(at, "the other half of a character");
            }
        } else if (is_plain_in_string(*at)) {
            *end++ = *at++;
        } else if (*at == '\\' && letters.find(at[1]) != std::string_view::npos) {
            *end++ = meanings[letters.find(at[1])];
            at += 2;
        } else {
            fail(at, "a known escape or a closing quote");
        }
    }
    return {start, end, at + 1};
}

JsonParser::Text JsonParser::read_word(char* start) const {
    constexpr auto words =
        std::to_array<std::string_view>({"true", "false", "null", "<null>", "NaN", "-NaN", "nan",
                                         "-nan", "Infinity", "-Infinity", "inf", "-inf"});
    const bool is_vector = *start == '(';
    char* end = start + std::strcspn(start, is_vector ? ")" : ",]} \t");
    if (is_vector ? *end++ != ')' : std::ranges::count(words, std::string_view(start, end)) == 0) {
        fail(start, "a value");
    }
    return {start, end, end};
}

void JsonParser::fail(const char* at, std::string_view wanted) const {
    throw Error(fmt::format("this is no JSON, at byte {} of the object: {} has to come here",
                            at - text_.data() + 1, wanted),
                "write one whole object in each line");
}

JsonParser::Use JsonParser::learn_use(Path path) {
    const std::string full_name = rows_.names().full_name(path);
    const std::string_view name = rows_.names().name(path);
    Use use = Use::value;
    if (options_.is_key(full_name)) {
        use = Use::key;
    } else if (options_.is_phase(name)) {
        use = Use::phase;
    } else if (!options_.entity.empty() && equal_ignoring_case(name, options_.entity)) {
        use = Use::given_id;
    } else if (equal_ignoring_case(name, "id")) {
        use = Use::usual_id;
    }
    uses_.resize(std::max<std::size_t>(uses_.size(), path + 1));
    return uses_[path] = use;
}

}  // namespace ticktape
