// The rows of a table that has a fixed header, and one separator between its cells.
#pragma once

#include <memory>

#include "base/io/csv.hpp"
#include "table/table_format.hpp"

namespace ticktape {

std::unique_ptr<RowReader> read_separated_rows(CsvReader csv, const TableOptions& options);

}  // namespace ticktape
