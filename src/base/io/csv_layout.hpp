// Finding the header of a table, and what separates its cells.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/io/input_file.hpp"

namespace ticktape {

/// Tells whether a cell is a name that the header of the wanted kind of file would have.
using HeaderTest = std::function<bool(std::string_view cell)>;

/// A quoted cell may run over this many lines.
inline constexpr std::size_t most_lines_in_row = 100;

struct CsvLayout {
    std::size_t lines_above_rows = 0;
    char separator = ',';
    std::vector<std::string> header;
    std::vector<std::string> preamble{};  ///< The lines above the header, unless it is loose.

    /// Whether the table is not quite CSV: it has blanks between its cells, a header in a `#`
    /// comment, no header, or no known name. Other kinds of file can look like that by chance.
    bool is_loose = false;
};

/// The header is the first line with a cell that passes `is_known`, between commas, semicolons,
/// tabs or bars. There is none if `is_known` is null. This only peeks. Throws Error.
std::optional<CsvLayout> find_csv_layout(InputFile& file, const HeaderTest& is_known);

/// For a file that is not quite CSV: the header is the first line that fits the row below it. If
/// `is_known` is null, any names will do. This only peeks. Throws Error.
std::optional<CsvLayout> find_loose_layout(InputFile& file, const HeaderTest& is_known);

/// The layout of a table that has no header. Its columns are named by their numbers, from 1.
std::optional<CsvLayout> find_headless_layout(InputFile& file);

/// Whether a trimmed line is more than a blank, a comment or a rule.
bool is_data_line(std::string_view line);

/// Whether the cell is a number, perhaps with a decimal comma.
bool is_numeral(std::string_view cell);

/// Whether `find_csv_layout` would take `line` for a header.
bool is_csv_header(std::string_view line, const HeaderTest& is_known);

/// For a file in which no header is found. Throws Error if it is empty, or its header is a comment.
void refuse_hidden_header(InputFile& file, const HeaderTest& is_known);

}  // namespace ticktape
