#include "verify/diff/context_keeper.hpp"

#include <algorithm>
#include <utility>

namespace ticktape {
namespace {

constexpr std::size_t most_context_columns = 2;

}  // namespace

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
    if (ticks_since_++ <= rows_held_back) {
        add_row(ticks, present, row.pairs());
    }
}

/// Where the column `entity` has not proved to be one, a tick's only row is meant.
std::optional<std::size_t> ContextKeeper::row_in(const TickRows& tick) const {
    if (focus_->entity.empty() && tick.size() == 1) {
        return 0;
    }
    return tick.find(EntityId::of(focus_->entity), focus_->repeat);
}

/// Those with the largest errors, or else the first that the lone row has.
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
            if (row.is_value(column) &&
                !ticks[*side].cell(lone, pairs[column].index[*side]).empty()) {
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
