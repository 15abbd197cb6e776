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
        if (difference.only_in[side].rows == 0 && (half_cell || (columns.empty() && stops_early))) {
            return Cause{CauseKind::truncated,
                         difference.shared_rows == 0
                             ? fmt::format("{} is cut short: it has a header and no rows.",
                                           difference.labels[side])
                             : fmt::format("{} is cut short {} {} {}; all is equal up to there.",
                                           difference.labels[side], half_cell ? "within" : "after",
                                           difference.key_name, last_shared.text())};
        }
    }
    return std::nullopt;
}

}  // namespace

CauseFinder::CauseFinder(std::span<const ColumnPair> pairs) : nan_{suspect_nan()} {
    leads_.push_back({suspect_zero_signs()});
    leads_.push_back({suspect_too_few_digits()});
    leads_.push_back({suspect_tick_shift(pairs.size())});
    leads_.push_back({suspect_mixed_up_columns(pairs.size())});
    leads_.push_back({suspect_noise(pairs)});
}

void CauseFinder::see(const RowPair& row) {
    for (Lead& lead : leads_) {
        lead.open = lead.open && lead.hypothesis->see(row);
    }
    nan_.open = nan_.open && nan_.hypothesis->see(row);
    last_shared_ = row.key();
    any_mismatch_ = any_mismatch_ || !row.mismatches.empty();
    only_hashes_ = only_hashes_ && std::all_of(row.mismatches.begin(), row.mismatches.end(),
                                               [](const Mismatch& cell) { return cell.is_hash; });
}

void CauseFinder::see_lone(const RowPair& row, std::size_t side) {
    for (const Lead& lead : leads_) {
        if (lead.open) {
            lead.hypothesis->see_lone(row, side);
        }
    }
}

std::vector<Cause> CauseFinder::conclude(const Difference& difference,
                                         Both<bool> ends_in_mid_line) const {
    if (std::optional<Cause> cut = find_truncation(difference, last_shared_, ends_in_mid_line)) {
        return {std::move(*cut)};
    }
    // Cells that only turned out to differ once their column was known to be binary64 are not seen.
    if (!any_mismatch_) {
        return {};
    }
    if (only_hashes_) {
        return {
            {CauseKind::hidden_state,
             "Only digests differ: the change is in state that has no column, or between rows."}};
    }
    std::vector<Cause> causes;
    for (const Lead& lead : leads_) {
        if (causes.empty()) {
            lead.hypothesis->conclude(difference, causes);
        }
    }
    nan_.hypothesis->conclude(difference, causes);
    return causes;
}

}  // namespace ticktape
