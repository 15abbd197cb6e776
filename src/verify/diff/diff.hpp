// Comparing two traces, from any program.
#pragma once

#include "verify/diff/difference.hpp"
#include "verify/diff/row_pair.hpp"

namespace ticktape {

/// Sees every row, which makes a comparison as slow as parsing both traces.
class DiffObserver {
public:
    virtual ~DiffObserver() = default;

    /// Called again if the comparison has to start over.
    virtual void start(std::span<const ColumnPair> pairs) = 0;

    /// `present` says which traces have the row.
    virtual void see(const RowPair& row, const RowKey& key, Both<bool> present) = 0;
};

/// Matches columns by name and rows by key, and `judge`s the cells. Memory does not grow with the
/// traces, unless their rows have to be sorted. `names` stand for them in the result, if given.
///
/// Throws Error on a ragged row, a repeated key, an option that matches no column, and if there is
/// nothing to compare.
Difference diff_traces(InputFile a, InputFile b, const DiffOptions& options = {},
                       const Both<std::string>& names = {}, DiffObserver* observer = nullptr);

}  // namespace ticktape
