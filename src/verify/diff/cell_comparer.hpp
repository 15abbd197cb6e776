// Comparing the cells of two rows, and keeping the totals of each column.
#pragma once

#include <string>
#include <vector>

#include "verify/diff/column_tally.hpp"

namespace ticktape {

/// One pair of cells cannot tell whether 0.1 and 0.100000001 are one binary32 or two binary64s, but
/// its column can: if in some row both traces have a number that no binary32 prints as, it is
/// binary64. Until then such pairs pass, and are tallied on the side in case the column turns out
/// to be.
class CellComparer {
public:
    /// `pairing` must outlive the comparer.
    CellComparer(const Pairing& pairing, Precision precision)
        : pairing_(pairing), precision_(precision) {}

    /// Fills in the row's mismatches. True if its cells are equal in bytes; only others are parsed,
    /// once a difference is known.
    bool compare(RowPair& row);

    /// Whether a pass hangs on that column being binary32.
    [[nodiscard]] bool is_in_doubt(std::size_t column) const;

    /// Shows it a number that both traces have in that column.
    void note_agreement(std::size_t column, const Reading& cell);

    /// The first of each column's differences that came to light late.
    [[nodiscard]] std::vector<ColumnDifference> late_differences() const;

    /// Fills in the columns and the tolerated cells.
    void hand_over(Difference& difference) const;

private:
    struct ColumnState {
        Precision precision;
        ColumnTally differences{};
        ColumnTally if_binary64{};
        bool is_negated = false;  ///< Whether the second trace's cell is, in this row.
        std::string negated{};    ///< That cell's text.
    };

    void align_quaternion(const RowPair& row, const Quadruple& columns);
    [[nodiscard]] Reading negated_cell(const RowPair& row, std::size_t column);
    void compare_cells(RowPair& row, std::size_t column);
    [[nodiscard]] Judgement judge_cells(Mismatch& cell) const;

    const Pairing& pairing_;
    Precision precision_;
    std::vector<ColumnState> columns_;
    bool has_difference_ = false;
    std::uint64_t tolerated_cells_ = 0;
    double largest_tolerated_ = 0;
};

}  // namespace ticktape
