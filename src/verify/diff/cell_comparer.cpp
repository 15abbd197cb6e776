#include "verify/diff/cell_comparer.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace ticktape {
namespace {

/// Numbers that differ nearly always do so in their last digit, which saves a call.
bool are_equal_in_bytes(std::string_view a, std::string_view b) {
    if (a.size() != b.size() || a.empty()) {
        return a.size() == b.size();
    }
    return a.back() == b.back() && std::memcmp(a.data(), b.data(), a.size()) == 0;
}

}  // namespace

bool CellComparer::compare(RowPair& row) {
    if (columns_.size() < row.pairs().size()) {
        columns_.resize(row.pairs().size(), {precision_});
    }
    for (const Quadruple& quaternion : pairing_.quaternions()) {
        align_quaternion(row, quaternion);
    }
    bool same_bytes = true;
    for (std::size_t column = 0; column < columns_.size(); ++column) {
        if (!row.is_value(column)) {
            continue;
        }
        const ColumnState& state = columns_[column];
        const std::string_view text = row.text(0, column);
        if (!are_equal_in_bytes(text, row.text(1, column)) || state.is_negated) {
            same_bytes = false;
            compare_cells(row, column);
        } else if (!has_difference_ && state.precision == Precision::inferred && !text.empty()) {
            note_agreement(column, read_cell_text(text));
        }
    }
    has_difference_ = has_difference_ || !row.mismatches.empty();
    return same_bytes;
}

void CellComparer::align_quaternion(const RowPair& row, const Quadruple& columns) {
    double product = 0;
    bool are_numbers = true;
    for (const std::size_t column : columns) {
        const Both<Reading> cells = {row.reading(0, column), row.reading(1, column)};
        product += cells[0].value * cells[1].value;
        are_numbers = are_numbers && cells[0].finite() && cells[1].finite();
    }
    for (const std::size_t column : columns) {
        columns_[column].is_negated = are_numbers && product < 0;
    }
}

Reading CellComparer::negated_cell(const RowPair& row, std::size_t column) {
    ColumnState& state = columns_[column];
    std::string_view text = row.text(1, column);
    // Whether negating 0 gives -0 depends on how it is done, so the zero takes the other's sign.
    const bool is_negative = read_cell_text(text).digits == 0 ? row.text(0, column).starts_with('-')
                                                              : !text.starts_with('-');
    text.remove_prefix(text.starts_with('-') || text.starts_with('+') ? 1 : 0);
    state.negated.assign(is_negative ? 1 : 0, '-').append(text);
    return read_cell_text(state.negated);
}

void CellComparer::compare_cells(RowPair& row, std::size_t column) {
    ColumnState& state = columns_[column];
    Mismatch cell{column,
                  {row.reading(0, column),
                   state.is_negated ? negated_cell(row, column) : row.reading(1, column)},
                  0,
                  false,
                  false};
    const auto& [a, b] = cell.cells;
    if (state.precision == Precision::inferred && a.digits > binary32_digits &&
        need_binary64(a, b)) {
        note_agreement(column, a);
    }
    const ColumnPair& pair = row.pairs()[column];
    Judgement judgement;
    if (pair.is_exact() && are_plainly_apart(a, b)) {
        cell.distance = std::abs(a.value - b.value);
    } else {
        judgement = judge_cells(cell);
    }
    if (judgement.likeness == Likeness::different) {
        state.differences.add(row, cell);
        row.mismatches.push_back(cell);
        return;
    }
    if (judgement.likeness == Likeness::close) {
        ++tolerated_cells_;
        largest_tolerated_ = std::max(largest_tolerated_, cell.distance);
    }
    if (judgement.if_binary32) {
        state.if_binary64.add(row, cell);
    } else if (judgement.likeness == Likeness::same && !cell.is_digest && !cell.is_wrapped) {
        // The longer spelling may be that of a binary64 which a binary32 was read into.
        note_agreement(column, a.digits < b.digits ? a : b);
    }
}

/// Fills in the rest of `cell`.
Judgement CellComparer::judge_cells(Mismatch& cell) const {
    const ColumnPair& pair = pairing_.pairs()[cell.column];
    const Precision precision = columns_[cell.column].precision;
    const auto& [a, b] = cell.cells;
    cell.is_digest = are_digests(a, b, pair.kind);
    cell.distance = cell.is_digest ? INFINITY : distance(a, b);
    cell.is_wrapped =
        pair.wrap != nullptr && std::isfinite(cell.distance) && pair.wrap->applies(a, b);
    if (!cell.is_wrapped) {
        return judge(a, b, precision, pair.tolerance, pair.kind);
    }
    cell.distance = pair.wrap->rest_between(a, b);
    return {pair.wrap->judge(a, b, precision, pair.tolerance)};
}

bool CellComparer::is_in_doubt(std::size_t column) const {
    return column < columns_.size() && columns_[column].precision == Precision::inferred &&
           columns_[column].if_binary64.rows() > 0;
}

void CellComparer::note_agreement(std::size_t column, const Reading& cell) {
    ColumnState& state = columns_[column];
    if (state.precision == Precision::inferred && cell.finite() && !is_faithful<float>(cell)) {
        state.precision = Precision::inferred_binary64;
        state.differences.merge(state.if_binary64);
    }
}

std::vector<ColumnDifference> CellComparer::late_differences() const {
    std::vector<ColumnDifference> late;
    for (const ColumnState& state : columns_) {
        if (state.precision == Precision::inferred_binary64 && state.if_binary64.rows() > 0) {
            late.push_back(state.if_binary64.totals());
        }
    }
    return late;
}

void CellComparer::hand_over(Difference& difference) const {
    difference.tolerated_cells = tolerated_cells_;
    difference.largest_tolerated = largest_tolerated_;
    for (std::size_t column = 0; column < columns_.size(); ++column) {
        const ColumnState& state = columns_[column];
        if (state.differences.rows() == 0) {
            continue;
        }
        ColumnDifference& totals = difference.columns.emplace_back(state.differences.totals());
        totals.name = pairing_.pairs()[column].name;
        totals.binary64 = state.precision == Precision::inferred
                              ? state.differences.looks_binary64()
                              : state.precision != Precision::binary32;
        difference.differing_rows = std::max(difference.differing_rows, totals.rows);
    }
    const bool ranks_by_error = difference.has_entities;
    std::ranges::stable_sort(
        difference.columns, [=](const ColumnDifference& a, const ColumnDifference& b) {
            if (a.first.moment != b.first.moment) {
                return a.first.moment < b.first.moment;
            }
            return ranks_by_error && a.first_cell.severity > b.first_cell.severity;
        });
}

}  // namespace ticktape
