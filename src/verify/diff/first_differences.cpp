#include "verify/diff/first_differences.hpp"

#include <algorithm>
#include <functional>
#include <limits>
#include <set>
#include <utility>

#include "base/text.hpp"
#include "verify/diff/cell_comparer.hpp"

namespace ticktape {
namespace {

/// Entities come and go without end, and memory must not grow with a trace.
constexpr std::size_t most_first_differences = 20'000;

constexpr std::size_t most_context_columns = 2;

bool ranks_before(const FirstDifference& a, const FirstDifference& b) {
    if (a.key.step != b.key.step) {
        return a.key.step < b.key.step;
    }
    if (a.only_in.has_value() != b.only_in.has_value()) {
        return a.only_in.has_value();
    }
    return a.severity > b.severity;
}

void rank_cells(std::vector<CellDifference>& cells) {
    std::ranges::stable_sort(cells, std::greater(), &CellDifference::severity);
}

}  // namespace

void FirstDifferenceKeeper::see(const RowPair& row) {
    if (!admits(row.entity())) {
        return;
    }
    const Mismatch& worst = row.worst();
    first_differences_.push_back(
        {row.key(), std::nullopt, row.pairs()[worst.column].name, worst.severity()});
    if (ranked_ == 0 && row.step() == first_differences_.front().key.step &&
        (first_cells_.empty() || worst.severity() > first_cells_.front().severity)) {
        first_cells_.clear();
        for (const Mismatch& cell : row.mismatches) {
            first_cells_.push_back(cell_difference(row, cell));
        }
        rank_cells(first_cells_);
    }
}

void FirstDifferenceKeeper::see_lone(const RowPair& row, std::size_t side, Absence absence) {
    if (admits(row.entity())) {
        first_differences_.push_back(
            {row.key(), side, "", std::numeric_limits<double>::infinity(), absence});
    }
}

/// The first tick has to be ranked whole.
bool FirstDifferenceKeeper::admits(std::string_view entity) {
    if (differing_entities_.contains(std::string(entity))) {
        return false;
    }
    if (ranked_ >= most_first_differences) {
        has_more_ = true;
        return false;
    }
    differing_entities_.emplace(entity);
    return true;
}

void FirstDifferenceKeeper::end_tick() {
    if (ranked_ == first_differences_.size()) {
        return;
    }
    std::stable_sort(first_differences_.begin() + static_cast<std::ptrdiff_t>(ranked_),
                     first_differences_.end(), ranks_before);
    ranked_ = first_differences_.size();
    if (first_differences_.front().only_in) {
        first_cells_.clear();
    }
}

void FirstDifferenceKeeper::see_late(const ColumnDifference& column) {
    const RowKey& key = column.first;
    if (first_differences_.empty() || key.is_before(first_differences_.front().key)) {
        first_cells_ = {column.first_cell};
    } else if (const FirstDifference& first = first_differences_.front();
               !first.key.is_before(key) && key.entity == first.key.entity && !first.only_in) {
        first_cells_.push_back(column.first_cell);
        rank_cells(first_cells_);
    }
    const auto is_same_entity = [&](const FirstDifference& first_difference) {
        return first_difference.key.entity == key.entity;
    };
    const auto known = std::ranges::find_if(first_differences_, is_same_entity);
    if (known != first_differences_.end() && !key.is_before(known->key)) {
        return;
    }
    std::erase_if(first_differences_, is_same_entity);
    const auto place = std::ranges::partition_point(first_differences_,
                                                    [&](const FirstDifference& first_difference) {
                                                        return !key.is_before(first_difference.key);
                                                    });
    first_differences_.insert(
        place, {key, std::nullopt, column.first_cell.column, column.first_cell.severity});
}

void FirstDifferenceKeeper::hand_over(Difference& difference) {
    std::set<std::string_view> binary64;
    for (const ColumnDifference& column : difference.columns) {
        if (column.binary64) {
            binary64.insert(column.name);
        }
    }
    for (CellDifference& cell : first_cells_) {
        cell.binary64 = binary64.contains(cell.column);
    }
    difference.first_differences = std::move(first_differences_);
    difference.has_more_first_differences = has_more_;
    difference.first_cells = std::move(first_cells_);
}

void ContextKeeper::see(Both<TickRows>& ticks, Both<bool> present, const RowPair& row,
                        const FirstDifferenceKeeper& first_differences) {
    if (first_differences.first() == nullptr) {
        KeptTicks& oldest = before_[ticks_before_++ % before_.size()];
        oldest.ticks[0].swap(ticks[0]);
        oldest.ticks[1].swap(ticks[1]);
        oldest.present = present;
        return;
    }
    if (!focus_) {
        focus_ = first_differences.first()->key;
        choose_columns(ticks, row, first_differences);
        for (std::size_t i = 0; i < before_.size(); ++i) {
            const KeptTicks kept = std::exchange(before_[(ticks_before_ + i) % before_.size()], {});
            add_row(kept.ticks, kept.present, row.pairs());
        }
    }
    if (ticks_since_++ <= context_ticks) {
        add_row(ticks, present, row.pairs());
    }
}

/// A difference that is of no entity is in a tick's only row, whatever entity that has.
std::optional<std::size_t> ContextKeeper::row_in(const TickRows& tick) const {
    if (focus_->entity.empty() && tick.size() == 1 && tick.phase(0) == focus_->phase &&
        (focus_->phase.empty() || focus_->repeat == 0)) {
        return 0;
    }
    return tick.find(*focus_);
}

/// The columns with the largest errors, or else the first that the lone row has.
void ContextKeeper::choose_columns(const Both<TickRows>& ticks, const RowPair& row,
                                   const FirstDifferenceKeeper& first_differences) {
    const std::span<const ColumnPair> pairs = row.pairs();
    const std::vector<CellDifference>& cells = first_differences.first_cells();
    for (const CellDifference& cell :
         std::span(cells).first(std::min(cells.size(), most_context_columns))) {
        const auto pair = std::ranges::find(pairs, cell.column, &ColumnPair::name);
        columns_.push_back(static_cast<std::size_t>(pair - pairs.begin()));
    }
    if (const std::optional<std::size_t> side = first_differences.first()->only_in) {
        const std::size_t lone = *row_in(ticks[*side]);
        for (std::size_t column = 0;
             column < pairs.size() && columns_.size() < most_context_columns; ++column) {
            if (!ticks[*side].cell(lone, pairs[column].index[*side]).text.empty()) {
                columns_.push_back(column);
            }
        }
    }
    for (const std::size_t column : columns_) {
        names_.push_back(pairs[column].name);
    }
}

void ContextKeeper::add_row(const Both<TickRows>& ticks, Both<bool> present,
                            std::span<const ColumnPair> pairs) {
    ContextRow added{ticks[present[0] ? 0 : 1].moment()};
    added.values.resize(columns_.size());
    for (std::size_t side = 0; side < 2; ++side) {
        const std::optional<std::size_t> row = present[side] ? row_in(ticks[side]) : std::nullopt;
        added.present[side] = row.has_value();
        for (std::size_t i = 0; row && i < columns_.size(); ++i) {
            added.values[i][side] = ticks[side].cell(*row, pairs[columns_[i]].index[side]).text;
        }
    }
    if (added.present[0] || added.present[1]) {
        rows_.push_back(std::move(added));
    }
}

void ContextKeeper::hand_over(Difference& difference) {
    if (focus_ && focus_->moment == difference.first_differences.front().key.moment) {
        difference.context_columns = std::move(names_);
        difference.context = std::move(rows_);
    }
}

}  // namespace ticktape
