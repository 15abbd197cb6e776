#include "verify/diff/parting_keeper.hpp"

#include <algorithm>
#include <functional>
#include <limits>
#include <utility>

#include "base/text.hpp"
#include "verify/diff/column_tally.hpp"

namespace ticktape {
namespace {

/// Entities come and go without end, and memory must not grow with a trace.
constexpr std::size_t most_partings = 20'000;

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

}  // namespace ticktape
