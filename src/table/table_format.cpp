#include "table/table_format.hpp"

#include <algorithm>
#include <array>

#include "base/io/output_file.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"

namespace ticktape {
namespace {

/// The strictest come first: a reader that passes over other lines would lose a table's rows.
constexpr std::array table_formats = {&csv_format, &json_lines_format, &loose_table_format,
                                      &key_value_format, &vcd_format};

bool has_late_pairs(InputFile& file, const TableOptions& options) {
    const std::string key = to_lower(options.key.front());
    const std::string text = to_lower(file.peek(limits::log_preamble_bytes));
    for (std::size_t at = text.find(key); at != std::string::npos; at = text.find(key, at + 1)) {
        const std::array line = {std::string_view(text).substr(at, key.size() + 2)};
        if (key_value_format.recognises(line, options)) {
            return true;
        }
    }
    return false;
}

}  // namespace

const TableFormat* find_table_format(InputFile& file, const TableOptions& options) {
    // Most traces show it in their first line, and then a run need not be made far ahead.
    std::string_view start = file.peek(1);
    if (const std::array first = {trim(take_until(start, '\n'))};
        csv_format.recognises(first, options)) {
        return &csv_format;
    }
    const std::vector<std::string_view> lines = file.peek_lines();
    for (const TableFormat* format : table_formats) {
        if (format->recognises != nullptr && format->recognises(lines, options)) {
            return format;
        }
    }
    return nullptr;
}

const TableFormat& table_format_of(InputFile& file, const TableOptions& options) {
    if (const TableFormat* const format = find_table_format(file, options)) {
        return *format;
    }
    const std::vector<std::string_view> lines = file.peek_lines();
    const auto first = std::ranges::find_if_not(lines, &std::string_view::empty);
    if (first != lines.end() &&
        (first->starts_with('{') || first->starts_with("[{") || *first == "[")) {
        return json_lines_format;
    }
    // A header is near the top, but a game may print a great deal before its first frame.
    if (lines.size() == InputFile::most_peeked_lines && has_late_pairs(file, options)) {
        return key_value_format;
    }
    return options.has_header && !options.by_row ? csv_format : loose_table_format;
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

const TableFormat& table_format_for(const std::filesystem::path& path) {
    for (const TableFormat* format : table_formats) {
        if (format->start_writer != nullptr && format->extension == format_extension(path)) {
            return *format;
        }
    }
    return csv_format;
}

}  // namespace ticktape
