// The running totals of one column's differences.
#pragma once

#include "verify/diff/difference.hpp"
#include "verify/diff/row_pair.hpp"

namespace ticktape {

/// A mismatch of `row`, to be kept.
CellDifference cell_difference(const RowPair& row, const Mismatch& mismatch);

class ColumnTally {
public:
    void add(const RowPair& row, const Mismatch& mismatch);

    /// Takes in differences that came to light late.
    void merge(const ColumnTally& other);

    [[nodiscard]] const ColumnDifference& totals() const { return totals_; }
    [[nodiscard]] std::uint64_t rows() const { return totals_.rows; }

    /// Whether a difference had a number that no binary32 prints as, on both sides.
    [[nodiscard]] bool looks_binary64() const { return looks_binary64_; }

private:
    ColumnDifference totals_;
    bool looks_binary64_ = false;
};

}  // namespace ticktape
