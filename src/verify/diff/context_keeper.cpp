#include "verify/diff/context_keeper.hpp"

#include <algorithm>

#include "verify/diff/equal_rows.hpp"

namespace ticktape {

void ContextKeeper::see(const RowPair& row) {
    if (rows_since_ > rows_held_back) {
        return;
    }
    if (columns_.empty() && rows_.size() > rows_held_back) {
        std::rotate(rows_.begin(), rows_.begin() + 1, rows_.end());
    } else {
        rows_.emplace_back().values.resize(row.pairs().size());
    }
    rows_.back().key = row.key();
    for (std::size_t column = 0; column < row.pairs().size(); ++column) {
        rows_.back().values[column][0] = row.text(0, column);
        rows_.back().values[column][1] = row.text(1, column);
    }
    constexpr std::size_t most_columns = 2;
    for (std::size_t i = 0; rows_since_ == 0 && i < std::min(row.mismatches.size(), most_columns);
         ++i) {
        columns_.push_back(row.mismatches[i].column);
    }
    if (!columns_.empty()) {
        ++rows_since_;
    }
}

void ContextKeeper::hand_over(std::span<const ColumnPair> pairs, Difference& difference) const {
    if (columns_.empty()) {
        return;
    }
    for (const std::size_t column : columns_) {
        difference.context_columns.push_back(pairs[column].name);
    }
    for (const ContextRow& row : rows_) {
        difference.context.push_back({row.key, {}});
        for (const std::size_t column : columns_) {
            difference.context.back().values.push_back(row.values[column]);
        }
    }
}

}  // namespace ticktape
