#include "verify/diff/row_pair.hpp"

#include <utility>

namespace ticktape {

void RowPair::follow(const Pairing& pairing, const Both<TickReader>& traces) {
    matches_ = pairing.matches();
    pairs_ = pairing.pairs();
    while (all_columns_.size() < pairs_.size()) {
        all_columns_.push_back(all_columns_.size());
    }
    for (std::size_t side = 0; side < 2; ++side) {
        const FileColumns& columns = traces[side].columns();
        pairs_by_column_[side] = pairing.pairs_by_column(side);
        cells_[side].resize(columns.size());
        for (const FileColumn& column : columns.all().subspan(is_value_[side].size())) {
            is_value_[side].push_back(column.role == ColumnRole::value);
        }
    }
}

void RowPair::show(const Both<TickRows>& ticks, Both<std::optional<std::size_t>> rows,
                   std::uint32_t step) {
    ticks_ = &ticks;
    rows_ = rows;
    for (std::size_t side = 0; side < 2; ++side) {
        if (rows[side]) {
            cells_[side].show(ticks[side], *rows[side]);
        } else {
            cells_[side].clear();
        }
    }
    const std::size_t side = rows[0] ? 0 : 1;
    moment_ = &ticks[side].moment();
    entity_ = ticks[side].entity(*rows[side]).name;
    if (rows[1] && ticks[1].entity(*rows[1]).name.empty()) {
        entity_ = {};  // Only the first trace has entities.
    }
    phase_ = ticks[side].phase(*rows[side]);
    repeat_ = ticks[side].repeat(*rows[side]);
    step_ = step;
    knows_quoted_ = false;
    mismatches.clear();
    if_binary64.clear();
    if (pairs_.size() > SpreadRow::narrow_columns) {
        find_filled_columns();
    }
}

/// A log may keep naming new columns, and a row must not cost as much as all of them.
void RowPair::find_filled_columns() {
    filled_.clear();
    for (std::size_t side = 0; side < 2; ++side) {
        const auto add = [&](std::size_t column, std::string_view /*text*/, bool /*is_quoted*/) {
            if (pairs_by_column_[side][column] != no_column) {
                filled_.push_back(pairs_by_column_[side][column]);
            }
        };
        if (rows_[side]) {
            (*ticks_)[side].visit_cells(*rows_[side], add);
        }
    }
    is_sparse_ = 4 * filled_.size() < pairs_.size();
    if (is_sparse_) {
        std::ranges::sort(filled_);
        filled_.erase(std::unique(filled_.begin(), filled_.end()), filled_.end());
    }
}

bool RowPair::is_quoted(std::size_t side, std::size_t column) {
    for (std::size_t each = 0; each < 2 && !knows_quoted_; ++each) {
        quoted_[each].clear();
        if (rows_[each]) {
            (*ticks_)[each].visit_cells(
                *rows_[each], [&](std::size_t own, std::string_view /*text*/, bool quoted) {
                    if (quoted) {
                        quoted_[each].push_back(own);
                    }
                });
        }
        std::ranges::sort(quoted_[each]);
    }
    knows_quoted_ = true;
    return std::ranges::binary_search(quoted_[side], pairs_[column].index[side]);
}

bool RowPair::is_filtered_out(std::size_t side) const {
    bool has_values = false;
    bool is_compared = false;
    (*ticks_)[side].visit_cells(
        *rows_[side], [&](std::size_t column, std::string_view /*text*/, bool /*is_quoted*/) {
            has_values = has_values || is_value_[side][column];
            is_compared = is_compared || pairs_by_column_[side][column] != no_column;
        });
    return has_values && !is_compared;
}

}  // namespace ticktape
