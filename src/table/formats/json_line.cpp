// No JSON library reads what games log. Numbers have to keep their digits and signs. Python writes
// NaN and Infinity, and Godot 1e99999, inf and (1, 2). Other text may follow the object.

#include "table/formats/json_line.hpp"

#include <algorithm>
#include <array>
#include <charconv>

#include <fmt/format.h>
#include <utf8.h>

#include "base/limits.hpp"
#include "base/text.hpp"

namespace ticktape {
namespace {

bool is_plain_in_string(char c) {
    return c != '"' && c != '\\' && static_cast<std::uint8_t>(c) >= ' ';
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
    text_ = text;
    at_ = text_.data() + 1;
    read_members(NameTree::root, nullptr, 1);
    return static_cast<std::size_t>(at_ - text_.data());
}

bool JsonParser::has_key() {
    return rows_.has_value([this](Path path) { return use_of(path) == Use::key; });
}

/// `element` is null unless the object is in an array.
void JsonParser::read_members(Path object, LogRows::Stretch* element, std::size_t depth) {
    do {
        if (!take('"')) {
            fail("a name in quotes");
        }
        const Path path = rows_.names().member(object, read_string());
        if (!take(':')) {
            fail("a colon");
        }
        const bool is_quoted = take('"');
        if (!is_quoted && (*at_ == '{' || *at_ == '[')) {
            read_container(path, depth + 1);
            continue;
        }
        const std::string_view value = is_quoted ? read_string() : read_bare_value();
        const std::size_t index = rows_.add(path, value, is_quoted);
        const Use use = element != nullptr && !value.empty() ? use_of(path) : Use::value;
        if (use == Use::phase) {
            element->phase = index;
        } else if (use == Use::given_id || (use == Use::usual_id && !element->id)) {
            element->id = index;
        }
    } while (take(','));
    if (!take('}')) {
        fail("a comma or a brace");
    }
}

/// An object's id may be its last member, so it is read as an entity, and its values are moved
/// under its index if it ends without one.
void JsonParser::read_elements(Path array, std::size_t depth) {
    NameTree& names = rows_.names();
    std::uint32_t index = 0;
    do {
        const bool is_quoted = take('"');
        if (!is_quoted && take('{')) {
            LogRows::Stretch object = rows_.start_stretch();
            if (take('}')) {
                rows_.add(array, "{}");
            } else {
                read_members(array, &object, depth + 1);
            }
            if (object.id || object.phase) {
                rows_.make_part(object);
            } else {
                rows_.move(object, array, names.element(array, index));
            }
        } else if (!is_quoted && *at_ == '[') {
            read_container(names.element(array, index), depth + 1);
        } else {
            rows_.add(names.element(array, index), is_quoted ? read_string() : read_bare_value(),
                      is_quoted);
        }
        ++index;
    } while (take(','));
    if (!take(']')) {
        fail("a comma or a bracket");
    }
}

void JsonParser::read_container(Path path, std::size_t depth) {
    if (depth > limits::log_depth) {
        throw nested_too_deeply();
    }
    if (*at_++ == '{') {
        if (take('}')) {
            rows_.add(path, "{}");
        } else {
            read_members(path, nullptr, depth);
        }
    } else if (take(']')) {
        rows_.add_empty_list(path);
    } else {
        read_elements(path, depth);
    }
}

/// The opening quote has been taken.
std::string_view JsonParser::read_string() {
    char* const start = at_;
    char* end = start;
    while (is_plain_in_string(*end)) {
        ++end;
    }
    if (*end != '"') {
        return read_escaped_string(start);
    }
    at_ = end + 1;
    return {start, end};
}

std::string_view JsonParser::read_escaped_string(char* start) {
    constexpr std::string_view letters = "\"\\/bfnrt";
    constexpr std::string_view meanings = "\"\\/\b\f\n\r\t";
    const auto take_unit = [this](std::u16string& units) {
        const std::string_view rest(at_, text_.data() + text_.size());
        std::uint16_t unit = 0;
        if (rest.size() < 6 || !rest.starts_with("\\u") ||
            std::from_chars(at_ + 2, at_ + 6, unit, 16).ptr != at_ + 6) {
            return false;
        }
        units += static_cast<char16_t>(unit);
        at_ += 6;
        return true;
    };
    char* end = start;
    while (*at_ != '"') {
        std::u16string units;
        while (*at_ == '\\' && take_unit(units)) {
        }
        if (!units.empty()) {
            try {
                end = utf8::utf16to8(units.begin(), units.end(), end);
            } catch (const utf8::exception&) {
                fail("the other half of a character");
            }
        } else if (is_plain_in_string(*at_)) {
            *end++ = *at_++;
        } else if (*at_ == '\\' && letters.find(at_[1]) != std::string_view::npos) {
            *end++ = meanings[letters.find(at_[1])];
            at_ += 2;
        } else {
            fail("a known escape or a closing quote");
        }
    }
    ++at_;
    return {start, end};
}

std::string_view JsonParser::read_bare_value() {
    char* const start = at_;
    at_ += *at_ == '-' ? 1 : 0;
    if (is_digit(*at_)) {
        skip_digits();
        if (*at_ == '.') {
            ++at_;
            skip_digits();
        }
        if (*at_ == 'e' || *at_ == 'E') {
            at_ += at_[1] == '+' || at_[1] == '-' ? 2 : 1;
            skip_digits();
        }
        return {start, at_};
    }
    const std::string_view rest(start, text_.data() + text_.size());
    const std::size_t length =
        rest.starts_with('(') ? rest.find(')') + 1 : rest.find_first_of(",]} ");
    const std::string_view word = rest.substr(0, length);
    constexpr auto words =
        std::to_array<std::string_view>({"true", "false", "null", "<null>", "NaN", "-NaN", "nan",
                                         "-nan", "Infinity", "-Infinity", "inf", "-inf"});
    if (!word.starts_with('(') && std::ranges::count(words, word) == 0) {
        fail("a value");
    }
    at_ = start + word.size();
    return word;
}

/// Skips blanks, and takes `c` if that comes next.
bool JsonParser::take(char c) {
    skip_blanks();
    const bool is_next = *at_ == c;
    if (is_next) {
        ++at_;
    }
    return is_next;
}

void JsonParser::skip_blanks() {
    char* at = at_;
    while (*at == ' ' || *at == '\t') {
        ++at;
    }
    at_ = at;
}

void JsonParser::skip_digits() {
    char* at = at_;
    while (is_digit(*at)) {
        ++at;
    }
    if (at == at_) {
        fail("a digit");
    }
    at_ = at;
}

void JsonParser::fail(std::string_view wanted) const {
    throw Error(fmt::format("this is no JSON, at byte {} of the object: {} has to come here",
                            at_ - text_.data() + 1, wanted),
                "write one whole object in each line");
}

JsonParser::Use JsonParser::use_of(Path path) {
    if (path < uses_.size() && uses_[path] != Use::unknown) {
        return uses_[path];
    }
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
