// Telling from its content how a trace is laid out. Whatever needs to know asks `find_layout`.
#pragma once

#include <memory>
#include <optional>

#include "table/formats/log_reader.hpp"
#include "table/table_options.hpp"

namespace ticktape {

/// With neither a table nor a log, nothing in the file looks like a trace.
struct Layout {
    std::optional<CsvLayout> table{};
    std::optional<RowForm> log{};
    bool is_guess = false;  ///< Whether the log has no row among its first lines.
};

/// This only peeks. Throws Error.
Layout find_layout(InputFile& file, const TableOptions& options);

/// The rows of a file in any layout. `options` must outlive the reader. Throws Error.
std::unique_ptr<RowReader> rows_of_file(InputFile file, const TableOptions& options);

/// The Error for a file in which no rows are found.
NeedsFlags no_rows_found(const Location& file, const TableOptions& options);

}  // namespace ticktape
