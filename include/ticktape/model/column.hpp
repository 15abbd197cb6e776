// The columns that a list of fields gives a trace.
#pragma once

#include <functional>
#include <span>

#include <ticktape/model/fields.hpp>
#include <ticktape/table/column.hpp>

namespace ticktape {

/// A column for each number among `leaves`, the counts of a grid, and for a vector `NAME.count`,
/// `NAME.largest` if it has reals, and its first elements. They read from the object that the
/// leaves are of.
std::vector<Column> columns_of(std::span<const Leaf> leaves);

/// Those that are not hidden.
std::vector<Column> default_columns(std::vector<Column> columns);

}  // namespace ticktape
