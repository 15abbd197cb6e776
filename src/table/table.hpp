// A stream of rows, from a run or from a file in any format.

#pragma once

#include "table/column_set.hpp"

namespace ticktape {

/// Rows come in rising order of their ticks, and only the present one can be read. With entities, a
/// tick has a row for each, and perhaps one for what belongs to the whole tick.
class Table {
public:
    Table() = default;
    Table(const Table&) = delete;  // Its columns read from it.
    Table& operator=(const Table&) = delete;
    virtual ~Table() = default;

    /// The keys are among the columns. Each column reads its cell of the present row.
    [[nodiscard]] virtual const ColumnSet& columns() const = 0;

    /// Moves to the next row, or to the first; false when there is none. Throws Error.
    virtual bool next_row() = 0;

    /// Whether the next row may take long, so that the rows so far are worth showing.
    [[nodiscard]] virtual bool expects_pause() const { return false; }
};

}  // namespace ticktape
