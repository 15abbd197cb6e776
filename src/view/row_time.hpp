// What drawing asks of a table's rows: that there are some, and that each has a time.
#pragma once

#include <cstddef>

#include "base/text.hpp"
#include "table/table.hpp"

namespace ticktape {

inline Error no_rows(const Table& table) {
    return {{table.location().source}, "the trace has no rows", "check the program that wrote it"};
}

/// The present row's number in that column. Throws Error.
inline double time_of_row(Table& table, std::size_t column) {
    const Reading time = table.reading(column);
    if (!time.finite()) {
        throw Error(table.location(), quote(time.text) + " is no number",
                    "name a column of numbers with --key");
    }
    return time.value;
}

}  // namespace ticktape
