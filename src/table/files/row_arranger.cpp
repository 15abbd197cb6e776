#include "table/files/row_arranger.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <utility>

namespace ticktape {

void RowArranger::arrange(TickRows& tick) {
    // Most traces have one row a tick, which needs no arranging.
    if (tick.records_.size() == 1 && !scanner_.names_cells()) {
        tick.order_.push_back(0);
        tick.rows_.push_back({1, 0});
        tick.steps_.push_back({0, 1});
        return;
    }
    fillings_.resize(scanner_.columns().size());
    tick.order_.resize(tick.records_.size());
    std::iota(tick.order_.begin(), tick.order_.end(), 0);
    const bool has_phases = scanner_.columns().phase() && tick.has_phases();
    if (has_phases) {
        number_steps(tick, false);
        sort_records(tick);
        find_rivals(tick);
        number_steps(tick, true);
    }
    sort_records(tick);
    if (options_.repeats == Repeats::last && has_phases) {
        drop_before(start_of_last_round(tick), tick);
    } else if (options_.repeats == Repeats::last) {
        find_rivals(tick);
        drop_before(start_of_last_version(tick), tick);
    }
    if (scanner_.names_cells()) {
        drop_empty_holders(tick);
    }
    make_rows(tick);
}

void RowArranger::sort_records(TickRows& tick) {
    const auto is_before = [&tick](std::uint32_t a, std::uint32_t b) {
        const Record& first = tick.records_[a];
        const Record& second = tick.records_[b];
        if (first.step != second.step) {
            return first.step < second.step;
        }
        const std::strong_ordering order = tick.entity_of(first) <=> tick.entity_of(second);
        return std::is_eq(order) ? a < b : std::is_lt(order);
    };
    if (!std::is_sorted(tick.order_.begin(), tick.order_.end(), is_before)) {
        std::sort(tick.order_.begin(), tick.order_.end(), is_before);
    }
}

/// Whether the record at that place in the order is the first of its step and entity.
bool RowArranger::starts_entity(const TickRows& tick, std::size_t place) {
    if (place == 0) {
        return true;
    }
    const Record& before = tick.records_[tick.order_[place - 1]];
    const Record& record = tick.records_[tick.order_[place]];
    return record.step != before.step || record.number != before.number ||
           (!record.number && tick.entity_of(record) != tick.entity_of(before));
}

void RowArranger::find_rivals(const TickRows& tick) {
    rivals_.resize(tick.records_.size());
    for (std::size_t place = 0; place < tick.order_.size(); ++place) {
        if (starts_entity(tick, place)) {
            start_entity();
        }
        rivals_[tick.order_[place]] = take_record(tick, tick.order_[place]);
    }
}

/// All that has no phase is one step. That comes first if the tick starts with it, or else last.
void RowArranger::number_steps(TickRows& tick, bool splits_at_rivals) const {
    std::uint32_t first_with_cells = 0;
    while (first_with_cells + 1 < tick.records_.size() && is_holder(tick, first_with_cells)) {
        ++first_with_cells;
    }
    const std::uint32_t nameless = tick.records_[first_with_cells].phase_size == 0 ? 0 : UINT32_MAX;
    std::string_view phase;
    std::uint32_t start = 0;
    std::uint32_t start_of_line = 0;
    for (std::uint32_t index = 0; index < tick.records_.size(); ++index) {
        Record& record = tick.records_[index];
        const std::string_view own = tick.phase_of(record);
        if (record.line != tick.records_[start_of_line].line || own != phase) {
            start_of_line = index;
        }
        if (own.empty()) {
            record.step = nameless;
            continue;
        }
        const bool is_again = splits_at_rivals && rivals_[index] && *rivals_[index] >= start;
        if (own != phase || is_again) {
            // The entities of one line stay together, unless that line itself repeats one.
            start = is_again && *rivals_[index] >= start_of_line ? index : start_of_line;
            for (std::uint32_t earlier = start; earlier < index; ++earlier) {
                tick.records_[earlier].step = start + 1;
            }
            phase = own;
        }
        record.step = start + 1;
    }
}

/// A tick that is logged twice in a row starts again with the first line that repeats something.
std::uint32_t RowArranger::start_of_last_version(const TickRows& tick) const {
    const std::vector<Record>& records = tick.records_;
    std::uint32_t start = 0;
    std::uint32_t start_of_line = 0;
    for (std::uint32_t index = 0; index < records.size(); ++index) {
        if (records[index].line != records[start_of_line].line) {
            start_of_line = index;
        }
        if (rivals_[index] && *rivals_[index] >= start) {
            start = start_of_line;
        }
    }
    return start;
}

/// A phase may well come twice in a tick. So a tick with phases has only been logged again if it
/// goes through just the phases of the tick before, several times, and for the same entities.
std::uint32_t RowArranger::start_of_last_round(const TickRows& tick) {
    const std::vector<Record>& records = tick.records_;
    std::vector<std::uint32_t> starts;
    std::vector<std::string> phases;
    for (std::uint32_t index = 0; index < records.size(); ++index) {
        if (records[index].phase_size > 0 && records[index].step == index + 1) {
            starts.push_back(index);
            phases.emplace_back(tick.phase_of(records[index]));
        }
    }
    const std::size_t round = last_phases_.size();
    bool is_repeated = round > 1 && phases.size() > round && phases.size() % round == 0;
    for (std::size_t step = 0; step < phases.size() && is_repeated; ++step) {
        is_repeated = phases[step] == last_phases_[step % round];
    }
    const std::size_t last_round = is_repeated ? phases.size() - round : 0;
    const auto has_first_entity = [&](const Record& record) {
        return record.step == starts[last_round] + 1 &&
               tick.entity_of(record) == tick.entity_of(records[starts.front()]);
    };
    if (!is_repeated || std::ranges::none_of(records, has_first_entity)) {
        last_phases_ = std::move(phases);
        return 0;
    }
    // What comes before the first phase also comes before each later round.
    return starts[last_round] -
           std::min(starts.front(), starts[last_round] - starts[last_round - 1] - 1);
}

void RowArranger::drop_before(std::uint32_t start, TickRows& tick) {
    if (start > 0 && !first_superseded_line_) {
        first_superseded_line_ = tick.first_line();
    }
    if (start > 0 && !first_lost_line_ && scanner_.names_cells()) {
        const std::vector<std::uint32_t> lost = scanner_.columns().filled_by(tick, 0, 1);
        const std::vector<std::uint32_t> kept = scanner_.columns().filled_by(tick, start);
        if (!lost.empty() && std::ranges::find_first_of(lost, kept) == lost.end()) {
            first_lost_line_ = tick.first_line();
        }
    }
    std::erase_if(tick.order_, [start](std::uint32_t index) { return index < start; });
    std::erase_if(tick.others_,
                  [start](const TickRows::Other& other) { return other.record < start; });
}

/// Whether a record has nothing but its key and perhaps its phase. One with a phase has to hold the
/// entities of its line, since it is otherwise a step of its own.
bool RowArranger::is_holder(const TickRows& tick, std::uint32_t index) {
    const Record& record = tick.records_[index];
    if (record.name_size > 0 ||
        record.end_cell - record.first_cell > (record.phase_size > 0 ? 1U : 0U)) {
        return false;
    }
    const Record* const next =
        index + 1 < tick.records_.size() ? &tick.records_[index + 1] : nullptr;
    return record.phase_size == 0 ||
           (next != nullptr && next->line == record.line && next->name_size > 0 &&
            tick.phase_of(*next) == tick.phase_of(record));
}

void RowArranger::drop_empty_holders(TickRows& tick) {
    const auto is_empty = [&](std::uint32_t index) { return is_holder(tick, index); };
    if (!std::ranges::all_of(tick.order_, is_empty)) {
        std::erase_if(tick.order_, is_empty);
    }
}

void RowArranger::make_rows(TickRows& tick) {
    std::map<std::string_view, std::uint32_t> counts;  // Of each phase, so far.
    std::uint32_t first_repeat = 0;
    for (std::uint32_t place = 0; place < tick.order_.size(); ++place) {
        const std::uint32_t index = tick.order_[place];
        const Record& record = tick.records_[index];
        if (place == 0 || record.step != tick.records_[tick.order_[place - 1]].step) {
            tick.steps_.push_back({static_cast<std::uint32_t>(tick.size())});
            first_repeat = record.phase_size > 0 ? counts[tick.phase_of(record)]++ : 0;
        }
        if (starts_entity(tick, place)) {
            start_entity();
            tick.rows_.push_back({0, first_repeat});
        }
        if (take_record(tick, index)) {
            if (options_.repeats != Repeats::in_order) {
                throw repeated_row({scanner_.reader().location().source, record.line}, tick,
                                   tick.entity_of(record).name, options_);
            }
            start_entity();
            take_record(tick, index);
            tick.rows_.push_back({0, tick.rows_.back().repeat + 1});
        }
        tick.rows_.back().end = place + 1;
        tick.steps_.back().end = static_cast<std::uint32_t>(tick.size());
    }
}

void RowArranger::start_entity() {
    ++row_;
    last_record_.reset();
}

/// Returns the latest record since `start_entity` that this record cannot share a row with.
std::optional<std::uint32_t> RowArranger::take_record(const TickRows& tick, std::uint32_t index) {
    if (!scanner_.names_cells()) {
        return std::exchange(last_record_, index);
    }
    std::optional<std::uint32_t> rival;
    const Record& record = tick.records_[index];
    const bool is_bare_step = record.phase_size > 0 && record.name_size == 0 &&
                              record.end_cell == record.first_cell + 1 && !is_holder(tick, index);
    for (const TickRows::Cell& cell : tick.cells_of(record)) {
        const Filling earlier = std::exchange(fillings_[cell.column], {row_, index});
        if (earlier.row != row_) {
            continue;
        }
        const FileColumn& column = scanner_.columns()[cell.column];
        if (earlier.record == index) {
            throw named_twice(column, {scanner_.reader().location().source, record.line});
        }
        if (column.role == ColumnRole::value || is_bare_step) {
            rival = std::max(rival.value_or(0), earlier.record);
        }
    }
    return rival;
}

}  // namespace ticktape
