#include "table/formats/pair_line.hpp"

#include <algorithm>
#include <array>
#include <cstdint>

#include "base/io/cell_splitter.hpp"
#include "base/text.hpp"
#include "table/formats/decoration.hpp"
#include "table/reading.hpp"

namespace ticktape {
namespace {

/// A test for one of some bytes, which is quicker than a search among them.
class ByteSet {
public:
    constexpr explicit ByteSet(std::string_view bytes, bool with_words = false) {
        for (std::size_t byte = 0; byte < has_.size(); ++byte) {
            const auto c = static_cast<char>(byte);
            const bool is_of_word = is_letter(c) || is_digit(c) || byte > 0x7f;
            has_[byte] = bytes.find(c) != std::string_view::npos || (with_words && is_of_word);
        }
    }

    constexpr bool operator()(char c) const { return has_[static_cast<std::uint8_t>(c)]; }

private:
    std::array<bool, 256> has_{};
};

constexpr ByteSet is_in_name("_.-/", true);
constexpr ByteSet is_separator(",;|:");
constexpr ByteSet is_quote("\"'");
constexpr ByteSet ends_word(" \t,;|:()[]{}");
constexpr ByteSet may_follow_value(" \t,;|:()[]{}<>");

bool can_start_name(char c) {
    return is_letter(c) || c == '_' || static_cast<std::uint8_t>(c) > 0x7f;
}

/// How much of `text` is in quotes or brackets from its start, where no pair can begin.
std::size_t enclosed_length(std::string_view text) {
    if (!text.empty() && is_quote(text.front())) {
        std::size_t end = 1;
        while (end < text.size() && text[end] != text.front()) {
            end += text[end] == '\\' ? 2U : 1U;
        }
        return end < text.size() ? end + 1 : 0;
    }
    const std::size_t kind =
        text.empty() ? std::string_view::npos : opening_brackets.find(text.front());
    if (kind == std::string_view::npos) {
        return 0;
    }
    // A line of brackets that never close must not take a search for each.
    constexpr std::size_t deepest = 16;
    std::size_t depth = 0;
    for (std::size_t end = 0; end < text.size() && depth <= deepest; ++end) {
        depth += text[end] == text.front() ? 1U : 0U;
        if (text[end] == closing_brackets[kind] && --depth == 0) {
            return end + 1;
        }
    }
    return 0;
}

/// How much of `text` is a vector as Unreal prints it, such as `X=1.0 Y=2.0`.
std::size_t labelled_length(std::string_view text) {
    std::size_t length = 0;
    for (std::string_view rest = text;
         rest.size() > 2 && rest[0] >= 'A' && rest[0] <= 'Z' && rest[1] == '='; rest = trim(rest)) {
        const std::string_view part = take_word(rest);
        length = static_cast<std::size_t>(part.data() + part.size() - text.data());
    }
    return length;
}

/// How much of `text` is one value for certain. A type may come before brackets, as in `V(X=1)`.
std::size_t certain_length(std::string_view text) {
    const auto word =
        static_cast<std::size_t>(std::ranges::find_if_not(text, is_in_name) - text.begin());
    if (word > 0 && (word == text.size() || text[word] == ' ' || text[word] == ',')) {
        return word;
    }
    const std::size_t start = text.substr(word).starts_with('(') ? word : 0;
    const std::size_t enclosed = enclosed_length(text.substr(start));
    return enclosed > 0 ? start + enclosed : std::max(word, labelled_length(text));
}

/// Without brackets that it does not open, separators, and a rule such as `===` at its end.
std::string_view without_punctuation(std::string_view value) {
    if (const std::size_t last = value.find_last_not_of("=-*");
        last != std::string_view::npos && last + 2 < value.size() && value[last] == ' ') {
        value = value.substr(0, last);
    }
    std::array<bool, 4> is_unopened{};
    while (!value.empty() && may_follow_value(value.back())) {
        const std::size_t kind = closing_brackets.find(value.back());
        if (kind != std::string_view::npos && !is_unopened[kind]) {
            if (value.find(opening_brackets[kind]) != std::string_view::npos) {
                break;
            }
            is_unopened[kind] = true;
        }
        value.remove_suffix(1);
    }
    return value;
}

/// `text` follows a value.
std::string_view without_separator(std::string_view text) {
    text = trim(text);
    return !text.empty() && is_separator(text.front()) ? trim(text.substr(1)) : text;
}

bool is_number_or_hex(std::string_view word) {
    return read_cell_text(word).kind != CellKind::text ||
           is_hexadecimal(word.substr(word.starts_with("0x") ? 2 : 0));
}

}  // namespace

void Pair::keep_first_number() {
    if (is_quoted || value.find(' ') == std::string_view::npos) {
        return;
    }
    const std::string_view first = value.substr(0, value.find_first_of(" ])>}:,;|"));
    if (is_number_or_hex(first)) {
        const char* const end =
            after.empty() ? value.data() + value.size() : after.data() + after.size();
        after = without_separator({first.data() + first.size(), end});
        value = first;
    }
}

void PairLine::parse(std::string_view line) {
    text_ = trim(line);
    pairs_.clear();
    separator_ = 0;
    std::size_t index = 0;
    // Python's logger starts a line with its level and its name, as in `INFO:root:`.
    if (const Head level = at(0) < 'a' ? head_at(0) : Head{};
        level.sign == ':' && at(level.value_start) != ' ' && is_log_level(name_of(level))) {
        const Head logger = head_at(level.value_start);
        index = logger.sign == ':' && at(logger.value_start) != ' ' ? logger.value_start : 0;
    }
    message_start_ = index;
    while (index < text_.size()) {
        index = try_pair(index);
    }
    end_last_pair(text_.size());
}

void PairLine::move_to(std::string_view copy) {
    const auto moved = [&](std::string_view part) {
        return part.empty()
                   ? part
                   : std::string_view(copy.data() + (part.data() - text_.data()), part.size());
    };
    for (Pair& pair : pairs_) {
        pair.name = moved(pair.name);
        pair.value = moved(pair.value);
        pair.after = moved(pair.after);
        pair.start = copy.data() + (pair.start - text_.data());
    }
    text_ = copy;
}

void PairLine::drop_pairs(std::size_t count) {
    pairs_.erase(pairs_.begin(), pairs_.begin() + static_cast<std::ptrdiff_t>(count));
}

std::string_view PairLine::prefix() const {
    return pairs_.empty() ? text_ : trim({text_.data(), pairs_.front().start});
}

std::size_t PairLine::after_blanks(std::size_t index) const {
    while (at(index) == ' ' || at(index) == '\t') {
        ++index;
    }
    return index;
}

/// A name may be in quotes, and have subscripts, as in `wheel[2].slip`.
PairLine::Head PairLine::head_at(std::size_t start) const {
    const bool is_quoted = is_quote(at(start));
    Head head{.name_start = start + (is_quoted ? 1 : 0)};
    std::size_t end = head.name_start;
    for (;; ++end) {
        while (is_in_name(at(end))) {
            ++end;
        }
        std::size_t closing = end + 1;
        while (at(end) == '[' && is_digit(at(closing))) {
            ++closing;
        }
        if (end == head.name_start || closing == end + 1 || at(closing) != ']') {
            break;
        }
        end = closing;
    }
    head.name_end = end;
    if (end == head.name_start || (is_quoted && at(end) != at(start))) {
        return head;
    }
    end += is_quoted ? 1 : 0;
    const std::size_t place = after_blanks(end);
    const char sign = at(place);
    const char next = at(place + 1);
    const bool has_word = can_start_name(at(head.name_start));
    const bool is_equals =
        sign == '=' && next != '=' && (has_word || (place == end && at(head.name_start) != '-'));
    const bool is_colon =
        sign == ':' && has_word && next != ':' && (next != '/' || at(place + 2) != '/');
    if (is_equals || is_colon) {
        head.sign = sign;
        head.value_start = place + 1;
    }
    return head;
}

/// A word that ends in `=` may be Base64.
bool PairLine::surely_starts_pair(std::size_t start) const {
    if (!can_start_name(at(start))) {
        return false;
    }
    const Head head = head_at(start);
    const bool is_tight = head.value_start == head.name_end + 1;
    const bool has_value =
        head.value_start < text_.size() && !may_follow_value(at(head.value_start));
    const bool has_vector = opening_brackets.find(at(head.value_start)) != std::string_view::npos;
    return head.sign == ':' || (head.sign == '=' && (!is_tight || has_value || has_vector));
}

/// Where the numbers end that follow a name without a sign; 0 if there are none.
std::size_t PairLine::end_of_numbers(const Head& head, bool is_key) const {
    std::size_t end = 0;
    std::size_t start = head.value_start;
    do {
        std::size_t stop =
            start +
            (at(start) == '(' && !is_key && end == 0 ? enclosed_length(text_.substr(start)) : 0);
        while (is_in_name(at(stop)) || at(stop) == '+') {
            ++stop;
        }
        const std::string_view word = text_.substr(start, stop - start);
        const bool is_vector =
            word.size() > 2 && word.starts_with('(') && (is_digit(word[1]) || word[1] == '-');
        const bool may_be_hex =
            is_key || word.size() >= digest_word_digits || word.starts_with("0x");
        if (!is_vector &&
            (may_be_hex ? !is_number_or_hex(word) : read_cell_text(word).kind == CellKind::text)) {
            break;
        }
        end = stop;
        start = after_blanks(stop);
    } while (!is_key && start > end);
    return end;
}

/// Within a value, a pair can only start after a blank, a separator or a bracket.
std::size_t PairLine::next_start(std::size_t index) const {
    if (pairs_.empty()) {
        while (is_in_name(at(index))) {
            ++index;
        }
        return index + 1;
    }
    while (index < text_.size() && !ends_word(text_[index])) {
        ++index;
    }
    return index + 1;
}

/// A colon also follows a label, as in `WARNING: slow` or `body: x=1`, and may be among the words
/// of a value, as in `log=found item: sword`.
bool PairLine::is_only_label(std::size_t start, const Head& head) const {
    const std::size_t value_start = after_blanks(head.value_start);
    const std::string_view value = text_.substr(value_start);
    const bool is_vector = at(value_start + 1) == '=' && labelled_length(value) > value.find(' ');
    if (value.empty() || (!is_vector && surely_starts_pair(value_start))) {
        return true;
    }
    if (pairs_.empty()) {
        const bool has_number = is_digit(value.front()) || value.front() == '-';
        return !has_number && is_log_level(name_of(head));
    }
    const bool follows_words =
        pairs_.back().sign == '=' && value_start_ < start && can_start_name(at(value_start_));
    return follows_words && at(start - 1) == ' ' && !is_separator(at(start - 2));
}

/// Adds the pair that starts there, if one does. Returns the next place where one could.
std::size_t PairLine::try_pair(std::size_t start) {
    const Head head = head_at(start);
    if (head.sign == 0) {
        return try_bare_pair(start, head);
    }
    const std::size_t value_start = after_blanks(head.value_start);
    if (head.sign == ':' && is_only_label(start, head)) {
        return value_start;
    }
    const std::string_view value = text_.substr(value_start);
    const bool is_empty = head.sign == '=' && value_start > head.value_start &&
                          surely_starts_pair(value_start) && labelled_length(value) == 0;
    end_last_pair(start);
    pairs_.push_back({name_of(head), {}, {}, text_.data() + start, head.sign});
    value_start_ = value_start;
    value_end_ = value_start + (is_empty ? 0 : certain_length(value));
    return is_empty ? value_start : next_start(value_end_);
}

/// A word and a number are a pair at the start of a line, after another such pair, and as the key.
std::size_t PairLine::try_bare_pair(std::size_t start, const Head& head) {
    const std::string_view name = name_of(head);
    const bool has_signed_pair = !pairs_.empty() && pairs_.back().sign != ' ';
    if (has_signed_pair || !can_start_name(at(start)) || at(head.name_end) != ' ') {
        return next_start(start);
    }
    const bool is_key = has_bare_key_ && options_.is_key(name);
    const std::size_t last_end = pairs_.empty() ? message_start_ : value_end_;
    const std::string_view before = trim(text_.substr(last_end, start - last_end));
    const bool is_after_tag = pairs_.empty() && before.starts_with('[') && before.ends_with(']');
    const bool is_first =
        before.empty() || is_after_tag ||
        (before.size() == 1 && !is_letter(before.front()) && !is_digit(before.front()));
    Head bare = head;
    bare.value_start = after_blanks(head.name_end);
    bare.value_start += at(bare.value_start) == '#' ? 1U : 0U;
    const std::size_t end = is_key || is_first ? end_of_numbers(bare, is_key) : 0;
    if (end == 0) {
        return next_start(start);
    }
    end_last_pair(start);
    pairs_.push_back({name, {}, {}, text_.data() + start, ' '});
    value_start_ = bare.value_start;
    value_end_ = end;
    return next_start(end);
}

void PairLine::end_last_pair(std::size_t end) {
    if (pairs_.empty()) {
        return;
    }
    Pair& pair = pairs_.back();
    const std::string_view all = trim(text_.substr(value_start_, end - value_start_));
    std::string_view value = all.substr(0, value_end_ - value_start_);
    const bool has_only_separator =
        !value.empty() && value.size() + 1 == all.size() && is_separator(all.back());
    if (value.size() < all.size() && !has_only_separator && pair.sign != ' ') {
        const std::string_view bare = without_punctuation(all);
        value = bare.size() > value.size() ? bare : value;
        // A value may be nothing but signs, as in `facing=>`.
        if (value.empty()) {
            value = all.substr(0, all.find(' '));
            const bool is_separated =
                value.size() > 1 ? is_separator(value.back()) : value.back() == separator_;
            value.remove_suffix(is_separated ? 1 : 0);
        }
    }
    if (value.size() < all.size()) {
        separator_ = is_separator(all[value.size()]) ? all[value.size()] : separator_;
        pair.after = without_separator(all.substr(value.size()));
    }
    pair.is_quoted =
        !value.empty() && is_quote(value.front()) && enclosed_length(value) == value.size();
    pair.value = pair.is_quoted ? value.substr(1, value.size() - 2) : value;
}

}  // namespace ticktape
