#include "verify/diff/column_tally.hpp"

#include <cmath>

namespace ticktape {
namespace {

Gap gap_of(const Mismatch& mismatch) {
    const auto& [a, b] = mismatch.cells;
    const bool are_counts =
        a.kind == CellKind::integer && b.kind == CellKind::integer && mismatch.distance > 0;
    if (!std::isfinite(mismatch.distance) || are_counts || mismatch.is_wrapped) {
        return {mismatch.distance};
    }
    return {mismatch.distance,
            Both<std::uint64_t>{ulps_between(nearest_binary32(a), nearest_binary32(b)),
                                ulps_between(a.value, b.value)}};
}

}  // namespace

CellDifference cell_difference(const RowPair& row, const Mismatch& mismatch) {
    const std::size_t column = mismatch.column;
    return {row.pairs()[column].name,
            {std::string(row.text(0, column)), std::string(row.text(1, column))},
            gap_of(mismatch),
            mismatch.severity()};
}

void ColumnTally::add(const RowPair& row, const Mismatch& mismatch) {
    const bool is_first = totals_.rows++ == 0;
    if (is_first || mismatch.distance > totals_.largest.distance) {
        totals_.largest_at = row.key();
        totals_.largest = gap_of(mismatch);
        if (is_first || row.moment() == totals_.first.moment) {
            totals_.first = totals_.largest_at;
            totals_.first_cell = cell_difference(row, mismatch);
        }
    }
    // The first few are enough to tell, and a binary32 seldom takes more than nine digits.
    constexpr std::uint64_t rows_looked_at = 64;
    const auto& [a, b] = mismatch.cells;
    if (!looks_binary64_ && totals_.rows <= rows_looked_at && a.finite() && b.finite()) {
        const auto is_wide = [](const Reading& number) {
            return number.kind == CellKind::real && !is_faithful<float>(number);
        };
        const bool same_float = nearest_binary32(a) == nearest_binary32(b) && a.value != b.value;
        looks_binary64_ = (is_wide(a) && is_wide(b)) || same_float;
    }
}

void ColumnTally::merge(const ColumnTally& other) {
    if (other.rows() == 0) {
        return;
    }
    const ColumnDifference& late = other.totals_;
    if (rows() == 0 || late.first.moment < totals_.first.moment) {
        totals_.first = late.first;
        totals_.first_cell = late.first_cell;
    }
    if (rows() == 0 || late.largest.distance > totals_.largest.distance) {
        totals_.largest_at = late.largest_at;
        totals_.largest = late.largest;
    }
    totals_.rows += late.rows;
}

}  // namespace ticktape
