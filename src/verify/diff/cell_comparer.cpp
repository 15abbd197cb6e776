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

/// A quantity starts to differ by little. Two huge integers that have nothing to do with each other
/// are checksums, whatever their column is called.
bool look_random(const Reading& a, const Reading& b) {
    constexpr double huge = 0x1p24;
    constexpr double least_share = 0.01;
    const double smaller = std::min(std::abs(a.value), std::abs(b.value));
    const double apart = std::abs(a.value - b.value);
    return a.kind == CellKind::integer && b.kind == CellKind::integer && smaller > huge &&
           apart > std::max(4 * huge, least_share * smaller);
}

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
        if (is_first || !totals_.first.is_before(totals_.largest_at)) {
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
    if (rows() == 0 || late.first.is_before(totals_.first)) {
        totals_.first = late.first;
        totals_.first_cell = late.first_cell;
    }
    if (rows() == 0 || late.largest.distance > totals_.largest.distance) {
        totals_.largest_at = late.largest_at;
        totals_.largest = late.largest;
    }
    totals_.rows += late.rows;
}

bool CellComparer::compare(RowPair& row) {
    if (columns_.size() < row.pairs().size()) {
        columns_.resize(row.pairs().size(), {precision_});
    }
    for (const Quadruple& quaternion : pairing_.quaternions()) {
        align_quaternion(row, quaternion);
    }
    bool same_bytes = true;
    for (const std::size_t column : row.columns()) {
        if (!are_equal_in_bytes(row.text(0, column), row.text(1, column)) ||
            columns_[column].is_negated) {
            same_bytes = false;
            compare_cells(row, column);
        }
    }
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
    if (state.differences.rows() == 0 && pair.is_exact()) {
        state.is_checksum = look_random(a, b);
    }
    Judgement judgement;
    if (pair.is_exact() && are_plainly_apart(a, b)) {
        cell.distance = std::abs(a.value - b.value);
    } else {
        judgement = judge_cells(cell);
        const bool is_spelling = judgement.likeness == Likeness::same && !cell.is_digest &&
                                 !cell.is_wrapped && !state.is_negated;
        if (is_spelling || (judgement.likeness == Likeness::different && !cell.is_digest &&
                            !(a.finite() && b.finite()))) {
            judgement = judge_strings(row, cell, judgement);
        }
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
        row.if_binary64.push_back(cell);
    } else if (judgement.likeness == Likeness::same && !cell.is_digest && !cell.is_wrapped) {
        // The longer spelling may be that of a binary64 which a binary32 was read into.
        note_agreement(column, a.digits < b.digits ? a : b);
    }
}

/// A string is what it is: "007" is not "7". Only a table drops the blanks around one.
Judgement CellComparer::judge_strings(RowPair& row, Mismatch& cell, Judgement as_values) const {
    const auto& [a, b] = cell.cells;
    const Both<bool> is_string = {row.is_quoted(0, cell.column), row.is_quoted(1, cell.column)};
    if (as_values.likeness == Likeness::different) {
        const bool is_trimmed =
            is_string[0] != is_string[1] && as_csv_keeps(a.text) == as_csv_keeps(b.text);
        return is_trimmed ? Judgement{Likeness::same} : as_values;
    }
    const bool is_loose = !row.pairs()[cell.column].is_exact() || precision_ != Precision::inferred;
    const bool is_exact =
        a.finite() ? (is_string[0] || is_string[1]) && !is_loose : is_string[0] && is_string[1];
    if (is_exact) {
        cell.distance = INFINITY;
    }
    return is_exact ? Judgement{} : as_values;
}

/// Fills in the rest of `cell`.
Judgement CellComparer::judge_cells(Mismatch& cell) const {
    const ColumnPair& pair = pairing_.pairs()[cell.column];
    const Precision precision = columns_[cell.column].precision;
    const auto& [a, b] = cell.cells;
    const auto may_be_checksum = [](const Reading& own) {
        return !own.text.empty() && own.last_place >= 0;
    };
    cell.is_digest =
        are_digests(a, b, pair.kind) || ((pair.is_checksum || columns_[cell.column].is_checksum) &&
                                         may_be_checksum(a) && may_be_checksum(b));
    cell.distance = cell.is_digest || are_hexadecimal_words(a, b) ? INFINITY : distance(a, b);
    cell.is_wrapped =
        pair.wrap != nullptr && std::isfinite(cell.distance) && pair.wrap->applies(a, b);
    if (!cell.is_wrapped) {
        return judge(a, b, precision, pair.tolerance, pair.kind);
    }
    cell.distance = pair.wrap->rest_between(a, b);
    return {pair.wrap->judge(a, b, precision, pair.tolerance)};
}

bool CellComparer::is_in_doubt() const {
    return std::ranges::any_of(columns_, [](const ColumnState& state) {
        return state.precision == Precision::inferred && state.if_binary64.rows() > 0;
    });
}

void CellComparer::survey(const TickRows& tick, std::span<const std::size_t> pairs_by_column) {
    for (std::size_t row = 0; row < tick.size(); ++row) {
        tick.visit_cells(row, [&](std::size_t column, std::string_view text, bool /*is_quoted*/) {
            const std::size_t pair = pairs_by_column[column];
            if (pair < columns_.size() && columns_[pair].precision == Precision::inferred) {
                note_agreement(pair, read_cell_text(text));
            }
        });
    }
}

void CellComparer::note_agreement(std::size_t column, const Reading& cell) {
    ColumnState& state = columns_[column];
    if (state.precision == Precision::inferred && cell.finite() && !is_faithful<float>(cell)) {
        state.precision = Precision::inferred_binary64;
        state.differences.merge(state.if_binary64);
    }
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
        if (state.precision == Precision::inferred_binary64 && state.if_binary64.rows() > 0) {
            difference.late_columns.push_back(state.if_binary64.totals());
            difference.late_columns.back().name = totals.name;
        }
    }
    const bool ranks_by_error = difference.has_entities;
    std::ranges::stable_sort(
        difference.columns, [=](const ColumnDifference& a, const ColumnDifference& b) {
            if (a.first.is_before(b.first) || b.first.is_before(a.first)) {
                return a.first.is_before(b.first);
            }
            return ranks_by_error && a.first_cell.severity > b.first_cell.severity;
        });
}

}  // namespace ticktape
