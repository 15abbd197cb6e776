#include "verify/expression/row_block.hpp"

#include <algorithm>
#include <bit>
#include <cassert>
#include <limits>
#include <unordered_map>
#include <utility>

#include <fmt/format.h>

#include "base/cell_text.hpp"
#include "base/parse.hpp"
#include "base/spell.hpp"
#include "base/text.hpp"
#include "base/value.hpp"
#include "table/reading.hpp"
#include "table/table_options.hpp"

namespace ticktape {
namespace {

/// A NaN that no arithmetic makes of itself.
constexpr std::uint64_t empty_cell_bits = 0x7ff8'0000'0000'e397;
constexpr auto empty_cell = std::bit_cast<double>(empty_cell_bits);

/// A file's number is taken as it is written, and not as the binary32 that it may have been.
double number_of_text(std::string_view text) {
    if (text.empty()) {
        return empty_cell;
    }
    const Reading cell = read_cell_text(text);
    return cell.kind == CellKind::text ? to_double(value_of(cell).value_or(Absent{})) : cell.value;
}

double number_of_value(const Value& value) {
    if (const auto* const flag_or_count = std::get_if<std::uint64_t>(&value)) {
        return static_cast<double>(*flag_or_count);
    }
    return std::holds_alternative<Absent>(value) ? empty_cell : to_double(value);
}

/// A word as `text_of_cell` would give it.
std::string as_cell_of(const Column& column, std::string_view word) {
    if (column.kind == ColumnKind::cell) {
        return std::to_string(static_cast<int>(read_cell(word)));
    }
    if (const std::optional<std::int64_t> id = parse_integer(word); id && column.names_entity) {
        return spelled(*id);
    }
    std::string text(word);
    if (!column.read_verbatim) {
        // These only group the digits of a digest or a bit string.
        std::erase_if(text, [](char c) { return is_space(c) || c == '_'; });
    }
    return text;
}

std::string text_of_cell(const Column& column) {
    if (column.read_verbatim) {
        return std::string(column.read_verbatim());
    }
    return spelled(column.read());
}

}  // namespace

Slot RowBlock::number_in(const Column& column) {
    if (column.read_verbatim) {
        return add_reader(column.name, column,
                          [read = column.read_verbatim] { return number_of_text(read()); });
    }
    if (column.binary32 == nullptr) {
        return add_reader(column.name, column,
                          [read = column.read] { return number_of_value(read()); });
    }
    const auto [entry, is_new] = slots_.try_emplace(column.name);
    if (is_new) {
        entry->second = calculation_.add_input(false);
        floats_.push_back({entry->second, column.binary32});
    }
    return entry->second;
}

Slot RowBlock::word_in(const Column& column, std::string_view word) {
    const std::string wanted = as_cell_of(column, word);
    return add_reader(fmt::format("{}\n{}", column.name, wanted), column, [column, wanted] {
        const std::string text = text_of_cell(column);
        if (text.empty()) {
            return empty_cell;
        }
        const bool is_it = column.names_entity ? text == wanted : equal_ignoring_case(text, wanted);
        return is_it ? 1.0 : 0.0;
    });
}

Column RowBlock::tick_as_column() const {
    return tick_column(tick_);
}

Column RowBlock::entity_as_column() const {
    return {.name = std::string(entity_name),
            .meaning = "",
            .read = nullptr,
            .read_verbatim = [this] { return entity_; },
            .is_per_entity = true,
            .names_entity = true};
}

Slot RowBlock::add_reader(std::string key, const Column& column, std::function<double()> read) {
    const auto [entry, is_new] = slots_.try_emplace(std::move(key));
    if (is_new) {
        entry->second = calculation_.add_input(column.is_per_entity);
        (column.is_per_entity ? of_entity_ : of_tick_).push_back({entry->second, std::move(read)});
        is_one_tick_ = is_one_tick_ || column.is_per_entity;
    }
    return entry->second;
}

void RowBlock::add_tick(std::uint64_t tick) {
    assert(!is_full());
    if (ticks_.empty()) {
        ticks_.resize(most_ticks_);
        calculation_.make_room(most_ticks_);
    }
    ticks_[rows_] = tick_ = tick;
    if (is_one_tick_) {
        read_entities();
    } else {
        read_whole_tick(rows_++);
    }
}

void RowBlock::read_whole_tick(std::size_t row) {
    for (const FloatReader& reader : floats_) {
        calculation_[reader.slot][row] = *reader.cell;
    }
    for (const Reader& reader : of_tick_) {
        calculation_[reader.slot][row] = reader.read();
    }
}

void RowBlock::read_entities() {
    rows_ = source_.count_rows();
    calculation_.make_room(rows_);
    entities_.swap(earlier_entities_);
    entities_.resize(rows_);
    for (std::size_t row = 0; row < rows_; ++row) {
        entities_[row] = entity_ = source_.show_row(row);
        // A program may have no row for the whole tick, or have it anywhere.
        if (row == 0 || (entity_.empty() && !entities_.front().empty())) {
            read_whole_tick(0);
        }
        for (const Reader& reader : of_entity_) {
            calculation_[reader.slot][row] = reader.read();
        }
    }
    const auto spread = [this](const auto& readers) {
        for (const auto& reader : readers) {
            double* const cells = calculation_[reader.slot];
            std::fill_n(cells + 1, rows_ - 1, cells[0]);
        }
    };
    spread(floats_);
    spread(of_tick_);
}

void RowBlock::compute() {
    if (is_one_tick_ && calculation_.looks_back()) {
        find_earlier_rows();
    }
    calculation_.run({rows_, is_one_tick_, earlier_rows_});
}

void RowBlock::find_earlier_rows() {
    earlier_rows_.resize(rows_);
    std::unordered_map<std::string_view, std::size_t> earlier;
    if (entities_ != earlier_entities_) {
        for (std::size_t row = 0; row < earlier_entities_.size(); ++row) {
            earlier.emplace(earlier_entities_[row], row);
        }
    }
    for (std::size_t row = 0; row < rows_; ++row) {
        if (row < earlier_entities_.size() && earlier_entities_[row] == entities_[row]) {
            earlier_rows_[row] = row;
            continue;
        }
        const auto found = earlier.find(entities_[row]);
        earlier_rows_[row] = found != earlier.end() ? found->second : BlockShape::no_row;
    }
}

bool RowBlock::is_empty(Slot slot, std::size_t row) const {
    return std::bit_cast<std::uint64_t>(calculation_[slot][row]) == empty_cell_bits;
}

}  // namespace ticktape
