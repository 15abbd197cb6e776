#include "table/formats/layout.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "base/limits.hpp"
#include "base/parse.hpp"
#include "base/text.hpp"

namespace ticktape {
namespace {

/// Null if rows go by their numbers, so that no name is known.
HeaderTest key_test(const TableOptions& options) {
    if (options.by_row) {
        return nullptr;
    }
    return [&options](std::string_view cell) { return options.is_key(cell); };
}

bool starts_like_json(std::span<const std::string_view> lines) {
    const auto first = std::ranges::find_if_not(lines, &std::string_view::empty);
    return first != lines.end() &&
           (first->starts_with('{') || first->starts_with("[{") || *first == "[");
}

/// A header is near the top, but a game may print a great deal before its first frame.
bool has_late_pairs(InputFile& file, const TableOptions& options) {
    const std::string key = to_lower(options.key.front());
    const std::string text = to_lower(file.peek(limits::log_preamble_bytes));
    for (std::size_t at = text.find(key); at != std::string::npos; at = text.find(key, at + 1)) {
        const std::array line = {std::string_view(text).substr(at, key.size() + 2)};
        if (key_value_format.has_row(line, options)) {
            return true;
        }
    }
    return false;
}

}  // namespace

/// The strictest layouts come first: a reader that skips other lines would lose a table's rows.
Layout find_layout(InputFile& file, const TableOptions& options) {
    const HeaderTest is_key = key_test(options);
    std::optional<CsvLayout> table =
        options.has_header ? find_csv_layout(file, is_key) : std::nullopt;
    if (table) {
        return {std::move(table)};
    }
    if (options.has_header && json_lines_format.has_row(file.peek_lines(), options)) {
        return {.log = &json_lines_format};
    }
    table = options.has_header ? find_loose_layout(file, is_key) : find_headless_layout(file);
    if (table) {
        return {std::move(table)};
    }
    const std::vector<std::string_view> lines = file.peek_lines();
    if (options.has_header && key_value_format.has_row(lines, options)) {
        return {.log = &key_value_format};
    }
    if (starts_like_json(lines)) {
        return {.log = &json_lines_format, .is_guess = true};
    }
    if (lines.size() == InputFile::most_peeked_lines && has_late_pairs(file, options)) {
        return {.log = &key_value_format, .is_guess = true};
    }
    return {};
}

std::unique_ptr<RowReader> rows_of_file(InputFile file, const TableOptions& options) {
    Layout layout = find_layout(file, options);
    if (layout.table) {
        return rows_of_csv(CsvReader(std::move(file), std::move(*layout.table)));
    }
    if (layout.log != nullptr) {
        return layout.log->start_reader(std::move(file), options);
    }
    // A title alone, as from a program that could not start, is not mended by any flag.
    const auto may_be_row = [](std::string_view line) {
        return line.find_first_of(",;|\t=") != std::string_view::npos ||
               parse_finite<double>(take_word(line)).has_value();
    };
    const std::vector<std::string_view> lines = file.peek_lines();
    if (!options.has_header || (!lines.empty() && std::ranges::none_of(lines, may_be_row))) {
        throw Error(file.whole(), "the file has no rows", "check the program that wrote it");
    }
    throw missing_header(file, key_test(options), no_rows_found(file.whole(), options));
}

Error no_rows_found(const Location& file, const TableOptions& options) {
    if (options.by_row) {
        return {file, "no line of column names was found",
                "pass --no-header to name the columns by their numbers"};
    }
    return {file, "no header names " + quote(options.key.front()) + ", and no row does",
            "name the column that numbers the rows with --key; pass --by-row if there is none, "
            "and --no-header if the columns have no names"};
}

}  // namespace ticktape
