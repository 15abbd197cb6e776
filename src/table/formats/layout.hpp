// Telling from its content how a trace is laid out. Whatever needs to know asks `find_layout`.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>

#include "table/formats/row_reader.hpp"
#include "table/table_options.hpp"

namespace ticktape {

/// A format in which each row names its own cells.
struct LogFormat {
    /// Whether one of these trimmed lines is a row in this format.
    bool (*has_row)(std::span<const std::string_view> lines, const TableOptions& options);

    /// `options` must outlive the reader. Throws Error.
    std::unique_ptr<RowReader> (*start_reader)(InputFile file, const TableOptions& options);
};

extern const LogFormat json_lines_format;
extern const LogFormat key_value_format;

/// With neither a table nor a log, nothing in the file looks like a trace.
struct Layout {
    std::optional<CsvLayout> table{};
    const LogFormat* log = nullptr;
    bool is_guess = false;  ///< Whether the log has no row among its first lines.
};

/// This only peeks. Throws Error.
Layout find_layout(InputFile& file, const TableOptions& options);

/// The rows of a file in any layout. `options` must outlive the reader. Throws Error.
std::unique_ptr<RowReader> rows_of_file(InputFile file, const TableOptions& options);

/// The Error for a file in which no rows are found.
Error no_rows_found(const Location& file, const TableOptions& options);

}  // namespace ticktape
