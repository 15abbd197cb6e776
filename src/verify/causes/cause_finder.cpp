#include "verify/causes/cause_finder.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace ticktape {
namespace {

/// A trace that stops early, with nothing wrong up to there but perhaps half a last cell.
std::optional<Cause> find_truncation(const Difference& difference, const RowKey& last_shared,
                                     Both<bool> ends_in_mid_line) {
    for (std::size_t side = 0; side < 2; ++side) {
        const Surplus& missing = difference.only_in[1 - side];
        const std::span<const ColumnDifference> columns = difference.columns;
        const bool half_cell =
            ends_in_mid_line[side] && columns.size() == 1 && columns[0].first == last_shared &&
            columns[0].first_values[1 - side].starts_with(columns[0].first_values[side]);
        const bool stops_early =
            missing.rows > 0 && (difference.shared_rows == 0 || missing.first > last_shared);
        const bool is_cut = half_cell || (columns.empty() && stops_early);
        if (!is_cut || difference.only_in[side].rows > 0) {
            continue;
        }
        if (difference.shared_rows == 0) {
            return Cause{CauseKind::truncated,
                         fmt::format("{} is cut short: it has a header and no rows.",
                                     difference.labels[side])};
        }
        return Cause{CauseKind::truncated,
                     fmt::format("{} is cut short {} {} {}; all is equal up to there.",
                                 difference.labels[side], half_cell ? "within" : "after",
                                 difference.key_name, last_shared.text())};
    }
    return std::nullopt;
}

}  // namespace

CauseFinder::CauseFinder(std::span<const ColumnPair> pairs) : nan_{nan_hypothesis()} {
    candidates_.push_back({zero_signs_hypothesis()});
    candidates_.push_back({too_few_digits_hypothesis()});
    candidates_.push_back({tick_shift_hypothesis(pairs.size())});
    candidates_.push_back({mixed_up_columns_hypothesis(pairs.size())});
    candidates_.push_back({noise_hypothesis(pairs)});
}

void CauseFinder::see(const RowPair& row) {
    for (Candidate& candidate : candidates_) {
        candidate.open = candidate.open && candidate.hypothesis->see(row);
    }
    nan_.open = nan_.open && nan_.hypothesis->see(row);
    last_shared_ = row.key();
    for (const Mismatch& cell : row.mismatches) {
        evidence_ = std::max(evidence_, cell.is_digest ? Evidence::only_digests : Evidence::values);
    }
}

void CauseFinder::see_lone(const RowPair& row, std::size_t side) {
    for (const Candidate& candidate : candidates_) {
        if (candidate.open) {
            candidate.hypothesis->see_lone(row, side);
        }
    }
}

std::vector<Cause> CauseFinder::conclude(const Difference& difference,
                                         Both<bool> ends_in_mid_line) const {
    if (std::optional<Cause> cut = find_truncation(difference, last_shared_, ends_in_mid_line)) {
        return {std::move(*cut)};
    }
    // Cells that only turned out to differ once their column was known to be binary64 are not seen.
    if (evidence_ == Evidence::none) {
        return {};
    }
    if (evidence_ == Evidence::only_digests) {
        return {
            {CauseKind::hidden_state,
             "Only digests differ: the change is in state that has no column, or between rows."}};
    }
    std::vector<Cause> causes;
    for (const Candidate& candidate : candidates_) {
        if (causes.empty()) {
            candidate.hypothesis->conclude(difference, causes);
        }
    }
    nan_.hypothesis->conclude(difference, causes);
    return causes;
}

}  // namespace ticktape
