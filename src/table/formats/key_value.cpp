// Rows such as `[body] frame=3 pos=(1.5, 2) state=on ground`, among other lines of a log.
//
// A line is a row if it has the key. What comes before its first pair, such as the time of day, is
// passed over. A value runs up to the next pair, so that no word of it goes uncompared.

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "base/io/cell_splitter.hpp"
#include "base/text.hpp"
#include "table/formats/growing_header.hpp"
#include "table/table_format.hpp"

namespace ticktape {
namespace {

constexpr std::size_t nowhere = std::string_view::npos;

struct NamedValue {
    std::string_view name;
    std::string_view value;
};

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

/// Likewise for a vector as Unreal prints it, such as `X=1.0 Y=2.0`.
std::size_t labelled_length(std::string_view text) {
    std::size_t length = 0;
    for (std::string_view rest = text;
         rest.size() > 2 && rest[0] >= 'A' && rest[0] <= 'Z' && rest[1] == '='; rest = trim(rest)) {
        const std::string_view part = take_word(rest);
        length = static_cast<std::size_t>(part.data() + part.size() - text.data());
    }
    return length;
}

/// Without the punctuation that parts it from the next pair, and without quotes.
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

void find_pairs(std::string_view line, std::vector<NamedValue>& pairs) {
    pairs.clear();
    std::size_t value_start = 0;
    std::size_t free_start = 0;  // From here on, a name can start.
    for (std::size_t sign = line.find('='); sign != nowhere; sign = line.find('=', free_start)) {
        const std::string_view name = last_name(line.substr(free_start, sign - free_start));
        const std::string_view after = line.substr(sign + 1);
        free_start = sign + 1;
        if (name.empty() || after.starts_with('=')) {
            continue;
        }
        const auto name_start = static_cast<std::size_t>(name.data() - line.data());
        if (!pairs.empty() && name_start == value_start) {
            continue;  // As in `query=a=b`.
        }
        if (!pairs.empty()) {
            pairs.back().value = bare_value(line.substr(value_start, name_start - value_start));
        }
        pairs.push_back({name, {}});
        value_start = free_start;
        const std::size_t padding = std::min(after.find_first_not_of(" \t"), after.size());
        const std::size_t enclosed = enclosed_length(after.substr(padding));
        free_start += enclosed > 0 ? padding + enclosed : labelled_length(after);
    }
    if (!pairs.empty()) {
        pairs.back().value = bare_value(line.substr(value_start));
    }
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
            find_pairs(*line, pairs_);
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

    [[nodiscard]] InputFile& file() override { return file_; }
    [[nodiscard]] std::string doubt() const override { return doubt_; }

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
            const bool has_tag = value.find(' ') != nowhere && is_digit(value.front());
            if (has_tag && options_.is_key(name)) {
                value = bare_value(take_word(value));  // As in `[frame=3] [body] x=1`.
            }
            cells_[i] = {column, value};
        }
    }

    void note_other_line() {
        if (doubt_.empty() && !pairs_.empty() && !header().empty()) {
            doubt_ = located_message(
                file_.location(),
                fmt::format("this line has {} but no {}, so it and all like it are passed over",
                            quote(pairs_.front().name), quote(options_.key.front())));
        }
    }

    InputFile file_;
    const TableOptions& options_;
    GrowingHeader header_;
    std::vector<NamedValue> pairs_;
    std::vector<FileCell> cells_;
    std::string doubt_;
};

bool has_key_value_row(std::span<const std::string_view> lines, const TableOptions& options) {
    std::vector<NamedValue> pairs;
    return options.has_header && std::ranges::any_of(lines, [&](std::string_view line) {
               find_pairs(line, pairs);
               return !line.starts_with('#') && is_row(pairs, options);
           });
}

std::unique_ptr<RowReader> start_key_value_reader(InputFile file, const TableOptions& options) {
    return std::make_unique<KeyValueReader>(std::move(file), options);
}

}  // namespace

const TableFormat key_value_format{.extension = ".log",
                                   .recognises = has_key_value_row,
                                   .start_reader = start_key_value_reader,
                                   .start_writer = nullptr,
                                   .names_cells = true};

}  // namespace ticktape
