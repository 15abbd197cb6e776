// Writing a table out.

#pragma once

#include <memory>

#include "table/table.hpp"
#include "table/table_format.hpp"

namespace ticktape {

/// Gives `writer`, which was started with the table's columns, the rows that are left, and
/// finishes it. Throws Error.
void copy_rows(Table& table, RowWriter& writer);

/// Does not finish `sink`. Throws Error.
void write_table(Table& table, const TableFormat& format, Sink& sink);

/// The table as CSV, whose rows are made as they are read. `table` must outlive it.
std::unique_ptr<Source> csv_source(Table& table);

}  // namespace ticktape
