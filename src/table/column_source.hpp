// Where a watcher of a run gets the columns that it reads.

#pragma once

#include <string_view>
#include <vector>

#include <ticktape/table/column.hpp>

namespace ticktape {

class ColumnSource {
public:
    virtual ~ColumnSource() = default;

    /// The columns that one name or glob selects, without the tick. Throws Error if it matches
    /// nothing.
    [[nodiscard]] virtual std::vector<Column> select(std::string_view pattern) const = 0;

    /// Call it before the first tick for each column that will be read, as some take work to keep.
    /// Throws Error if the column cannot be had.
    virtual void will_read(const Column& /*column*/) {}

    /// Columns that have appeared since the last call, as a vector's do when it grows.
    virtual std::vector<Column> new_columns() { return {}; }
};

}  // namespace ticktape
