// Rows such as `[body] frame=3 pos=(1.5, 2) state=on ground`, among other lines of a log.
// A line is a row if it has the key.

#include <algorithm>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "base/error.hpp"
#include "base/io/cell_splitter.hpp"
#include "base/text.hpp"
#include "table/formats/layout.hpp"

namespace ticktape {
namespace {

constexpr std::size_t nowhere = std::string_view::npos;

bool is_name_character(char c) {
    const char lower = to_lower(c);
    const bool is_beyond_ascii = static_cast<std::uint8_t>(c) > 0x7f;
    return (lower >= 'a' && lower <= 'z') || is_digit(c) || is_beyond_ascii ||
           std::string_view("_.-/]").find(c) != nowhere;
}

bool is_punctuation(char c) {
    return is_space(c) || c == ',' || c == ';' || c == '|' || c == ':';
}

/// The name that `text` ends in, with any subscripts, as in `wheel[2].slip`.
std::string_view last_name(std::string_view text) {
    text = trim(text);
    std::size_t start = text.size();
    while (start > 0 && is_name_character(text[start - 1])) {
        --start;
        if (text[start] != ']') {
            continue;
        }
        const std::size_t opening = text.find_last_not_of("0123456789", start - 1);
        if (start == 0 || opening == nowhere || opening == 0 || text[opening] != '[') {
            return text.substr(start + 1);
        }
        start = opening;
    }
    return text.substr(start);
}

/// How much of the text after a `=` is in quotes or brackets, where another `=` starts no pair.
std::size_t enclosed_length(std::string_view text) {
    if (text.starts_with('"') || text.starts_with('\'')) {
        std::size_t end = 1;
        while (end < text.size() && text[end] != text.front()) {
            end += text[end] == '\\' ? 2U : 1U;
        }
        return end < text.size() ? end + 1 : 0;
    }
    if (const std::size_t kind = opening_brackets.find(text.substr(0, 1));
        !text.empty() && kind != nowhere) {
        const std::size_t end = text.find(closing_brackets[kind]);
        return end == nowhere ? 0 : end + 1;
    }
    return 0;
}

/// How much of the text after a `=` is a vector as Unreal prints it, such as `X=1.0 Y=2.0`.
std::size_t labelled_length(std::string_view text) {
    std::size_t length = 0;
    for (std::string_view rest = text;
         rest.size() > 2 && rest[0] >= 'A' && rest[0] <= 'Z' && rest[1] == '='; rest = trim(rest)) {
        const std::string_view part = take_word(rest);
        length = static_cast<std::size_t>(part.data() + part.size() - text.data());
    }
    return length;
}

/// The value without quotes, and without the punctuation before the next pair.
std::string_view bare_value(std::string_view text) {
    text = trim(text);
    const auto is_stray = [&](char c) {
        const std::size_t kind = closing_brackets.find(c);
        const bool closes_nothing = kind != nowhere && text.find(opening_brackets[kind]) == nowhere;
        return is_punctuation(c) || closes_nothing || opening_brackets.find(c) != nowhere;
    };
    while (!text.empty() && is_stray(text.back())) {
        text.remove_suffix(1);
    }
    const bool is_quoted = text.starts_with('"') || text.starts_with('\'');
    return is_quoted && enclosed_length(text) == text.size() ? text.substr(1, text.size() - 2)
                                                             : text;
}

/// How much of the text after a `=` is one value for certain.
std::size_t certain_length(std::string_view text) {
    std::size_t start = std::min(text.find_first_not_of(" \t"), text.size());
    // A type may come before the brackets, as in `V(X=1)`.
    std::size_t type_end = start;
    while (type_end < text.size() && is_name_character(text[type_end])) {
        ++type_end;
    }
    if (text.substr(type_end).starts_with('(')) {
        start = type_end;
    }
    const std::size_t enclosed = enclosed_length(text.substr(start));
    return enclosed > 0 ? start + enclosed : labelled_length(text);
}

/// `Loc` if `before` ends in `Loc: ` and `rest` is a vector such as `X=1 Y=2`; otherwise empty.
std::string_view name_of_vector(std::string_view before, std::string_view rest) {
    before = trim(before);
    if (!before.ends_with(':') || labelled_length(rest) <= rest.find(' ')) {
        return {};
    }
    const std::string_view name = last_name(before.substr(0, before.size() - 1));
    return name.empty() || is_digit(name.front()) ? std::string_view() : name;
}

struct NamedValue {
    std::string_view name;
    std::string_view value;
};

/// What comes before the first pair, such as the time of day, is skipped, and so are a
/// terminal's colours. A value runs up to the next pair, so that no word of it goes uncompared.
class PairFinder {
public:
    /// The pairs refer to `line` or to the finder, until the next call.
    std::span<const NamedValue> find(std::string_view line);

private:
    std::string_view without_colours(std::string_view line);

    std::vector<NamedValue> pairs_;
    std::string plain_;
};

std::span<const NamedValue> PairFinder::find(std::string_view line) {
    line = without_colours(line);
    pairs_.clear();
    const auto start_of = [line](std::string_view part) {
        return static_cast<std::size_t>(part.data() - line.data());
    };
    std::size_t value_start = 0;
    std::size_t free_start = 0;  // From here on, a name can start.
    for (std::size_t sign = line.find('='); sign != nowhere; sign = line.find('=', free_start)) {
        const std::string_view before = line.substr(free_start, sign - free_start);
        std::string_view name = last_name(before);
        free_start = sign + 1;
        const bool is_within_value =
            !pairs_.empty() && start_of(name) == value_start;  // As in `url=a=b`.
        if (name.empty() || is_within_value || line.substr(free_start).starts_with('=')) {
            continue;
        }
        const std::string_view vector =
            name_of_vector({before.data(), name.data()}, line.substr(start_of(name)));
        if (!vector.empty() && (pairs_.empty() || start_of(vector) > value_start)) {
            free_start = start_of(name);
            name = vector;
        }
        if (!pairs_.empty()) {
            pairs_.back().value =
                bare_value(line.substr(value_start, start_of(name) - value_start));
        }
        pairs_.push_back({name, {}});
        value_start = free_start;
        free_start += certain_length(line.substr(value_start));
    }
    if (!pairs_.empty()) {
        pairs_.back().value = bare_value(line.substr(value_start));
    }
    return pairs_;
}

std::string_view PairFinder::without_colours(std::string_view line) {
    constexpr std::string_view escape = "\x1b[";
    if (line.find(escape) == nowhere) {
        return line;
    }
    plain_.clear();
    for (std::size_t at = line.find(escape); at != nowhere; at = line.find(escape)) {
        plain_ += line.substr(0, at);
        const std::size_t last = line.find_first_not_of("0123456789;", at + escape.size());
        line.remove_prefix(last == nowhere ? line.size() : last + 1);
    }
    return plain_ += line;
}

bool is_row(std::span<const NamedValue> pairs, const TableOptions& options) {
    return std::ranges::any_of(
        pairs, [&](const NamedValue& pair) { return options.by_row || options.is_key(pair.name); });
}

class KeyValueReader final : public RowReader {
public:
    KeyValueReader(InputFile file, const TableOptions& options)
        : file_(std::move(file)), options_(options) {}

    [[nodiscard]] const std::vector<std::string>& header() const override {
        return header_.names();
    }

    std::optional<FileRow> next_row() override {
        while (const std::optional<std::string_view> line = file_.next_line()) {
            if (trim(*line).starts_with('#')) {
                continue;
            }
            pairs_ = finder_.find(*line);
            if (is_row(pairs_, options_)) {
                blame(file_.location(), [this] { name_cells(); });
                return FileRow{cells_};
            }
            note_other_line();
        }
        if (header().empty()) {
            throw no_rows_found(file_.whole(), options_);
        }
        return std::nullopt;
    }

    [[nodiscard]] bool names_cells() const override { return true; }
    [[nodiscard]] const Location& location() const override { return file_.location(); }
    [[nodiscard]] bool line_is_unfinished() const override { return file_.line_is_unfinished(); }
    [[nodiscard]] std::optional<Warning> doubt() const override { return doubt_; }

private:
    void name_cells() {
        cells_.resize(pairs_.size());
        for (std::size_t i = 0; i < pairs_.size(); ++i) {
            auto [name, value] = pairs_[i];
            // Most rows have their pairs in the order of the row before.
            std::uint32_t column = cells_[i].column;
            if (column >= header().size() || header()[column] != name) {
                column = header_.column_of(name);
            }
            const bool has_tag =
                value.find(' ') != std::string_view::npos && is_digit(value.front());
            if (has_tag && options_.is_key(name)) {
                value = value.substr(
                    0, value.find_first_of(" ])>}:,;|"));  // As in `[frame=3] [body] x=1`.
            }
            cells_[i] = {column, value};
        }
    }

    void note_other_line() {
        if (!doubt_ && !pairs_.empty() && !header().empty()) {
            doubt_ = Warning{
                file_.location(),
                fmt::format("this line has {} but no {}, so it and all like it are not read",
                            quote(pairs_.front().name), quote(options_.key.front())),
                Doubt::other_lines};
        }
    }

    InputFile file_;
    const TableOptions& options_;
    GrowingHeader header_;
    PairFinder finder_;
    std::span<const NamedValue> pairs_;
    std::vector<FileCell> cells_;
    std::optional<Warning> doubt_;
};

bool has_key_value_row(std::span<const std::string_view> lines, const TableOptions& options) {
    PairFinder finder;
    return std::ranges::any_of(lines, [&](std::string_view line) {
        return !line.starts_with('#') && is_row(finder.find(line), options);
    });
}

std::unique_ptr<RowReader> start_key_value_reader(InputFile file, const TableOptions& options) {
    return std::make_unique<KeyValueReader>(std::move(file), options);
}

}  // namespace

const LogFormat key_value_format{has_key_value_row, start_key_value_reader};

}  // namespace ticktape
