// Keeping the rows around the first difference.

#pragma once

#include <span>
#include <vector>

#include "verify/diff/difference.hpp"
#include "verify/diff/row_pair.hpp"

namespace ticktape {

class ContextKeeper {
public:
    void see(const RowPair& row);

    /// Fills in the context of `difference`.
    void hand_over(std::span<const ColumnPair> pairs, Difference& difference) const;

private:
    std::vector<ContextRow> rows_;      ///< With every column.
    std::vector<std::size_t> columns_;  ///< To show; none until a row differs.
    std::size_t rows_since_ = 0;        ///< From the one that differs on.
};

}  // namespace ticktape
