#include "table/files/row_arranger.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include <fmt/format.h>

#include "base/text.hpp"

namespace ticktape {

void RowArranger::arrange(TickRows& tick) {
    // Most traces have one row a tick, which needs no arranging.
    if (tick.records_.size() == 1 && !scanner_.format().names_cells) {
        tick.order_.push_back(0);
        tick.rows_.push_back({1, 0});
        return;
    }
    fillings_.resize(scanner_.columns().size());
    sort_records(tick);
    if (options_.repeats == Repeats::last) {
        drop_superseded(tick);
    }
    if (scanner_.format().names_cells) {
        drop_empty_holders(tick);
    }
    make_rows(tick);
}

void RowArranger::sort_records(TickRows& tick) {
    tick.order_.resize(tick.records_.size());
    std::iota(tick.order_.begin(), tick.order_.end(), 0);
    const auto is_before = [&tick](std::uint32_t a, std::uint32_t b) {
        const std::strong_ordering order =
            tick.entity_of(tick.records_[a]) <=> tick.entity_of(tick.records_[b]);
        return std::is_eq(order) ? a < b : std::is_lt(order);
    };
    if (!std::is_sorted(tick.order_.begin(), tick.order_.end(), is_before)) {
        std::sort(tick.order_.begin(), tick.order_.end(), is_before);
    }
}

/// A tick that is logged twice in a row starts again with the first line that repeats something.
void RowArranger::drop_superseded(TickRows& tick) {
    const std::vector<Record>& records = tick.records_;
    std::vector<std::optional<std::uint32_t>> repeats(records.size());
    for (std::size_t place = 0; place < records.size(); ++place) {
        const std::uint32_t index = tick.order_[place];
        if (place == 0 ||
            tick.entity_of(records[index]) != tick.entity_of(records[tick.order_[place - 1]])) {
            start_entity();
        }
        repeats[index] = take_record(tick, index);
    }
    std::uint32_t start = 0;
    std::uint32_t start_of_line = 0;
    for (std::uint32_t index = 0; index < records.size(); ++index) {
        if (records[index].line != records[start_of_line].line) {
            start_of_line = index;
        }
        if (repeats[index] && *repeats[index] >= start) {
            start = start_of_line;
        }
    }
    if (start > 0 && !first_superseded_line_) {
        first_superseded_line_ = records.front().line;
    }
    std::erase_if(tick.order_, [start](std::uint32_t index) { return index < start; });
}

/// A line that has nothing but its key and its entities is no row of its own.
void RowArranger::drop_empty_holders(TickRows& tick) {
    const auto is_empty = [&tick](std::uint32_t index) {
        const Record& record = tick.records_[index];
        return record.name_size == 0 && record.first_cell == record.end_cell;
    };
    if (!std::ranges::all_of(tick.order_, is_empty)) {
        std::erase_if(tick.order_, is_empty);
    }
}

void RowArranger::make_rows(TickRows& tick) {
    for (std::uint32_t place = 0; place < tick.order_.size(); ++place) {
        const std::uint32_t index = tick.order_[place];
        const Record& record = tick.records_[index];
        if (place == 0 ||
            tick.entity_of(record) != tick.entity_of(tick.records_[tick.order_[place - 1]])) {
            start_entity();
            tick.rows_.emplace_back();
        }
        if (take_record(tick, index)) {
            if (options_.repeats != Repeats::in_order) {
                throw repeated(tick, record);
            }
            start_entity();
            take_record(tick, index);
            tick.rows_.push_back({0, tick.rows_.back().repeat + 1});
        }
        tick.rows_.back().end = place + 1;
    }
}

void RowArranger::start_entity() {
    ++row_;
    last_record_.reset();
}

/// Returns the latest record since `start_entity` that it cannot share a row with.
std::optional<std::uint32_t> RowArranger::take_record(const TickRows& tick, std::uint32_t index) {
    if (!scanner_.format().names_cells) {
        return std::exchange(last_record_, index);
    }
    std::optional<std::uint32_t> rival;
    const Record& record = tick.records_[index];
    for (const TickRows::Cell& cell : tick.cells_of(record)) {
        const FileColumn& column = scanner_.columns()[cell.column];
        const Filling earlier = std::exchange(fillings_[cell.column], {row_, index});
        if (earlier.row == row_ && earlier.record == index) {
            throw named_twice(column, {scanner_.reader().file().whole().source, record.line});
        }
        if (earlier.row == row_ && column.role != ColumnRole::entity) {
            rival = std::max(rival.value_or(0), earlier.record);
        }
    }
    return rival;
}

Error RowArranger::repeated(const TickRows& tick, const Record& record) const {
    const Location where{scanner_.reader().file().whole().source, record.line};
    const std::string moment =
        fmt::format("{} {}", options_.key_name(), printable(tick.key_cell()));
    constexpr std::string_view repeats =
        "--repeats last if ticks are logged again after a rollback, or --repeats in-order";
    if (const std::string_view entity = tick.entity_of(record).name; !entity.empty()) {
        return {where, fmt::format("entity {} is repeated in {}", printable(entity), moment),
                fmt::format("give each its own id; or pass {}", repeats)};
    }
    const std::span<const FileColumn> columns = scanner_.columns().all();
    const FileColumn* const id = find_named(columns, "id");
    return {where, moment + " is repeated",
            fmt::format("pass --entity {} if that tells its rows apart, {}",
                        id != nullptr ? id->name : "COLUMN", repeats)};
}

}  // namespace ticktape
