// Which column of one trace goes with which of the other.
#pragma once

#include "table/file_table.hpp"
#include "verify/diff/options.hpp"

namespace ticktape {

/// Something of each trace, the first one's first.
template <class T>
using Both = std::array<T, 2>;

struct ColumnPair {
    std::string name;  ///< In the first trace.
    Both<std::size_t> index;
    Tolerance tolerance;
    ColumnKind kind = ColumnKind::number;  ///< In the first trace.
};

struct Pairing {
    std::vector<ColumnPair> pairs;  ///< In the order of the first trace.
    Both<std::vector<std::string>> unpaired;
};

KeyNames key_names(const DiffOptions& options);

/// Pairs renamed columns, then equal names, then names that differ only in letter case. Leaves out
/// the keys and what is filtered. Throws Error if an option matches no column, or none is left.
Pairing pair_columns(const Both<FileTable>& traces, const DiffOptions& options);

}  // namespace ticktape
