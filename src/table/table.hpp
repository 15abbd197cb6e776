// A stream of rows, from a run or from a file in any format.

#pragma once

#include <ticktape/error.hpp>

#include "table/column_set.hpp"
#include "table/reading.hpp"
#include "table/row_key.hpp"

namespace ticktape {

/// Rows come in rising order of their ticks, and only the present one can be read. With entities, a
/// tick has a row for each, and perhaps one for what belongs to the whole tick.
class Table {
public:
    Table() = default;
    Table(const Table&) = delete;  // Its columns read from it.
    Table& operator=(const Table&) = delete;
    virtual ~Table() = default;

    /// With the keys. Each reads its cell of the present row.
    [[nodiscard]] virtual const ColumnSet& columns() const = 0;

    /// Moves to the next row, or to the first; false when there is none. Throws Error.
    virtual bool next_row() = 0;

    /// A cell of the present row, with the digits that it is written with. It is valid until that
    /// column is read again.
    [[nodiscard]] virtual Reading reading(std::size_t column) = 0;

    /// Where the present row comes from, for messages.
    [[nodiscard]] virtual Location location() const = 0;

    /// The column of the tick or time.
    [[nodiscard]] virtual std::size_t key_column() const = 0;

    [[nodiscard]] virtual bool has_entities() const = 0;

    /// That of the present row; empty if it is of the whole tick.
    [[nodiscard]] virtual std::string_view entity() const = 0;

    /// Whether the next row may take long, so that the rows so far are worth showing.
    [[nodiscard]] virtual bool expects_pause() const { return false; }
};

}  // namespace ticktape
