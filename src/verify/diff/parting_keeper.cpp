#include "verify/diff/parting_keeper.hpp"

#include <algorithm>
#include <functional>
#include <limits>
#include <utility>

#include "base/text.hpp"
#include "verify/diff/cell_comparer.hpp"

namespace ticktape {
namespace {

/// Entities come and go without end, and memory must not grow with a trace.
constexpr std::size_t most_partings = 20'000;

constexpr std::size_t most_context_columns = 2;

bool ranks_before(const Parting& a, const Parting& b) {
    if (a.only_in.has_value() != b.only_in.has_value()) {
        return a.only_in.has_value();
    }
    return a.severity > b.severity;
}

void rank_cells(std::vector<CellDifference>& cells) {
    std::ranges::stable_sort(cells, std::greater(), &CellDifference::severity);
}

}  // namespace

void PartingKeeper::see(const RowPair& row) {
    if (!admits(row.entity())) {
        return;
    }
    const Mismatch& worst = row.worst();
    partings_.push_back(
        {row.key(), std::nullopt, row.pairs()[worst.column].name, worst.severity()});
    if (ranked_ == 0 &&
        (first_cells_.empty() || worst.severity() > first_cells_.front().severity)) {
        first_cells_.clear();
        for (const Mismatch& cell : row.mismatches) {
            first_cells_.push_back(cell_difference(row, cell));
        }
        rank_cells(first_cells_);
    }
}

void PartingKeeper::see_lone(const RowPair& row, std::size_t side) {
    if (admits(row.entity())) {
        partings_.push_back({row.key(), side, "", std::numeric_limits<double>::infinity()});
    }
}

/// The first tick has to be ranked whole.
bool PartingKeeper::admits(std::string_view entity) {
    if (parted_.contains(entity)) {
        return false;
    }
    if (ranked_ >= most_partings) {
        has_more_ = true;
        return false;
    }
    parted_.emplace(entity);
    return true;
}

void PartingKeeper::end_tick() {
    if (ranked_ == partings_.size()) {
        return;
    }
    std::stable_sort(partings_.begin() + static_cast<std::ptrdiff_t>(ranked_), partings_.end(),
                     ranks_before);
    ranked_ = partings_.size();
    if (partings_.front().only_in) {
        first_cells_.clear();
    }
}

void PartingKeeper::see_late(const ColumnDifference& column) {
    const RowKey& key = column.first;
    if (partings_.empty() || key.moment < partings_.front().key.moment) {
        first_cells_ = {column.first_cell};
    } else if (const Parting& first = partings_.front();
               key.moment == first.key.moment && key.entity == first.key.entity && !first.only_in) {
        first_cells_.push_back(column.first_cell);
        rank_cells(first_cells_);
    }
    const auto is_same_entity = [&](const Parting& parting) {
        return parting.key.entity == key.entity;
    };
    const auto known = std::ranges::find_if(partings_, is_same_entity);
    if (known != partings_.end() && known->key.moment <= key.moment) {
        return;
    }
    std::erase_if(partings_, is_same_entity);
    const auto place = std::ranges::partition_point(
        partings_, [&](const Parting& parting) { return parting.key.moment <= key.moment; });
    partings_.insert(place,
                     {key, std::nullopt, column.first_cell.column, column.first_cell.severity});
}

void PartingKeeper::hand_over(Difference& difference) {
    std::set<std::string_view> binary64;
    for (const ColumnDifference& column : difference.columns) {
        if (column.binary64) {
            binary64.insert(column.name);
        }
    }
    for (CellDifference& cell : first_cells_) {
        cell.binary64 = binary64.contains(cell.column);
    }
    difference.partings = std::move(partings_);
    difference.has_more_partings = has_more_;
    difference.first_cells = std::move(first_cells_);
}

void ContextKeeper::see(Both<TickRows>& ticks, Both<bool> present, const RowPair& row,
                        const PartingKeeper& partings) {
    if (partings.first() == nullptr) {
        KeptTicks& oldest = before_[ticks_before_++ % before_.size()];
        oldest.ticks[0].swap(ticks[0]);
        oldest.ticks[1].swap(ticks[1]);
        oldest.present = present;
        return;
    }
    if (!focus_) {
        focus_ = partings.first()->key;
        choose_columns(ticks, row, partings);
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
    if (focus_->entity.empty() && tick.size() == 1) {
        return 0;
    }
    return tick.find(EntityId::of(focus_->entity), focus_->repeat);
}

/// The columns with the largest errors, or else the first that the lone row has.
void ContextKeeper::choose_columns(const Both<TickRows>& ticks, const RowPair& row,
                                   const PartingKeeper& partings) {
    const std::span<const ColumnPair> pairs = row.pairs();
    const std::vector<CellDifference>& cells = partings.first_cells();
    for (const CellDifference& cell :
         std::span(cells).first(std::min(cells.size(), most_context_columns))) {
        const auto pair = std::ranges::find(pairs, cell.column, &ColumnPair::name);
        columns_.push_back(static_cast<std::size_t>(pair - pairs.begin()));
    }
    if (const std::optional<std::size_t> side = partings.first()->only_in) {
        const std::size_t lone = *row_in(ticks[*side]);
        for (std::size_t column = 0;
             column < pairs.size() && columns_.size() < most_context_columns; ++column) {
            if (!ticks[*side].cell(lone, pairs[column].index[*side]).empty()) {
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
            added.values[i][side] = ticks[side].cell(*row, pairs[columns_[i]].index[side]);
        }
    }
    if (added.present[0] || added.present[1]) {
        rows_.push_back(std::move(added));
    }
}

void ContextKeeper::hand_over(Difference& difference) {
    if (focus_ && focus_->moment == difference.partings.front().key.moment) {
        difference.context_columns = std::move(names_);
        difference.context = std::move(rows_);
    }
}

}  // namespace ticktape
