// Comparing the cells of two rows, and keeping the totals of each column.
#pragma once

#include <string>
#include <vector>

#include "verify/diff/difference.hpp"
#include "verify/diff/row_pair.hpp"

namespace ticktape {

/// A mismatch of `row`, to be kept.
CellDifference cell_difference(const RowPair& row, const Mismatch& mismatch);

/// The running totals of one column's differences.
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

/// One pair of cells cannot tell whether 0.1 and 0.100000001 are one binary32 or two binary64s, but
/// its column can: if the traces agree on a number that no binary32 prints as, it is binary64.
/// Until then such pairs pass, and are tallied on the side in case the column turns out to be.
class CellComparer {
public:
    /// `pairing` must outlive the comparer.
    CellComparer(const Pairing& pairing, Precision precision)
        : pairing_(pairing), precision_(precision) {}

    /// Fills in the row's mismatches. True if its cells are equal in bytes; only others are parsed.
    bool compare(RowPair& row);

    /// Whether a pass depends on some column being binary32.
    [[nodiscard]] bool is_in_doubt() const;

    /// Learns the columns' precision from a tick of one trace in which the two agree.
    void survey(const TickRows& tick, std::span<const std::size_t> pairs_by_column);

    /// Fills in the columns, the late ones among them, and the tolerated cells.
    void hand_over(Difference& difference) const;

private:
    struct ColumnState {
        Precision precision;
        ColumnTally differences{};
        ColumnTally if_binary64{};
        bool is_checksum = false;  ///< Whether its first difference looks like that of a checksum.
        bool is_negated = false;   ///< Whether the second trace's cell is negated in this row.
        std::string negated{};     ///< The negated cell's text.
    };

    void note_agreement(std::size_t column, const Reading& cell);
    void align_quaternion(const RowPair& row, const Quadruple& columns);
    [[nodiscard]] Reading negated_cell(const RowPair& row, std::size_t column);
    void compare_cells(RowPair& row, std::size_t column);
    [[nodiscard]] Judgement judge_cells(Mismatch& cell) const;
    [[nodiscard]] Judgement judge_strings(RowPair& row, Mismatch& cell, Judgement as_values) const;

    const Pairing& pairing_;
    Precision precision_;
    std::vector<ColumnState> columns_;
    std::uint64_t tolerated_cells_ = 0;
    double largest_tolerated_ = 0;
};

}  // namespace ticktape
