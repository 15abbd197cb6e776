#include "verify/expression/row_block.hpp"

#include <algorithm>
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
#include "table/row_key.hpp"
#include "table/table_options.hpp"

namespace ticktape {
namespace {

constexpr Number word_as_number{std::numeric_limits<double>::quiet_NaN()};

Number number_of_text(std::string_view text, ColumnKind kind) {
    return text.empty() ? Number{empty_cell} : parse_printed(text, kind).value_or(word_as_number);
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
    if (!column.read_verbatim) {
        return add_reader(column.name, column, {.read_value = column.read, .read_number = {}});
    }
    return computed(column, [text = column.read_verbatim, kind = column.kind] {
        return number_of_text(text(), kind);
    });
}

Slot RowBlock::number_for_glob(const Column& column, bool allows_gaps) {
    // Under a fixed header, a column that starts with a value has to keep one.
    const bool comes_and_goes = !column.read_verbatim || source_.omits_cells() ||
                                source_.has_entities() || column.read_verbatim().empty();
    const double gap = allows_gaps && comes_and_goes ? absent_cell : empty_cell;
    Reader reader{.read_value = {}, .read_number = {}, .gap = gap, .later_gap = gap};
    if (!column.read_verbatim) {
        reader.read_value = column.read;
    } else {
        reader.read_number = [read_text = column.read_verbatim, kind = column.kind,
                              has_numbers = column.kind == ColumnKind::number]() mutable {
            const std::string_view text = read_text();
            if (kind != ColumnKind::number) {
                has_numbers = has_numbers || parse_printed(text, kind);
                if (!has_numbers || is_digest(read_cell_text(text), kind)) {
                    return Number{absent_cell};
                }
            }
            return number_of_text(text, kind);
        };
    }
    return add_reader(fmt::format("{}\nglob {}", column.name, allows_gaps), column,
                      std::move(reader));
}

Slot RowBlock::word_in(const Column& column, std::string_view word) {
    const std::string wanted = as_cell_of(column, word);
    const auto is_wanted = [column, wanted] {
        const std::string text = text_of_cell(column);
        if (text.empty()) {
            return Number{empty_cell};
        }
        const bool is_it = column.names_entity ? text == wanted : equal_ignoring_case(text, wanted);
        return Number{is_it ? 1.0 : 0.0};
    };
    return add_reader(fmt::format("{}\nword {}", column.name, wanted), column,
                      {.read_value = {}, .read_number = is_wanted});
}

Slot RowBlock::computed(const Column& column, std::function<Number()> read) {
    return add_reader(column.name, column, {.read_value = {}, .read_number = std::move(read)});
}

Column RowBlock::tick_as_column() const {
    return tick_column(tick_);
}

Column RowBlock::entity_as_column() const {
    return {.name = std::string(entity_name),
            .meaning = "",
            .read = nullptr,
            .is_per_entity = true,
            .names_entity = true,
            .read_verbatim = [this] { return entity_; }};
}

Slot RowBlock::add_reader(std::string key, const Column& column, Reader reader) {
    const auto [entry, is_new] = slots_.try_emplace(std::move(key));
    if (is_new) {
        entry->second = reader.slot = calculation_.add_input(column.is_per_entity);
        is_one_tick_ = is_one_tick_ || column.is_per_entity;
        (column.is_per_entity ? of_entity_ : of_tick_).push_back(std::move(reader));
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
        read(of_tick_, rows_++);
    }
}

void RowBlock::store(Reader& reader, std::size_t row, const Number& number) {
    if (!lacks_value(number.nearest)) {
        reader.gap = reader.later_gap;
        calculation_.set(reader.slot, row, number);
    } else {
        calculation_.set(reader.slot, row,
                         Number{is_absent_cell(number.nearest) ? absent_cell : reader.gap});
    }
}

void RowBlock::read(std::vector<Reader>& readers, std::size_t row) {
    for (Reader& reader : readers) {
        if (reader.read_number) {
            store(reader, row, reader.read_number());
            continue;
        }
        const Value value = reader.read_value();
        if (const float* const real = std::get_if<float>(&value)) {
            reader.gap = reader.later_gap;
            calculation_.set(reader.slot, row, *real);
        } else {
            const bool is_empty = std::holds_alternative<Absent>(value);
            store(reader, row, is_empty ? Number{empty_cell} : number_of(value));
        }
    }
}

void RowBlock::read_entities() {
    rows_ = source_.count_rows();
    calculation_.make_room(rows_);
    tracks_.swap(earlier_tracks_);
    tracks_.resize(rows_);
    entities_.resize(rows_);
    for (std::size_t row = 0; row < rows_; ++row) {
        entities_[row] = entity_ = source_.show_row(row);
        set_track_id(tracks_[row], entities_[row], source_.phase());
        for (Reader& reader : of_entity_) {
            reader.gap = absent_cell;
        }
        read(of_entity_, row);
    }
    find_earlier_rows();
    for (Reader& reader : of_entity_) {
        mark_lost_values(reader);
    }
    // A program may have no row for the whole tick, or have it anywhere.
    const auto whole = std::ranges::find(tracks_, std::string_view());
    row_of_whole_tick_ =
        whole == tracks_.end() ? 0 : static_cast<std::size_t>(whole - tracks_.begin());
    source_.show_row(row_of_whole_tick_);
    read(of_tick_, 0);
    for (const Reader& reader : of_tick_) {
        calculation_.spread(reader.slot, rows_);
    }
}

void RowBlock::clear() {
    rows_ = 0;
    calculation_.clear();
}

void RowBlock::compute() {
    calculation_.run({rows_, is_one_tick_, earlier_rows_});
    std::erase_if(unseen_words_, [this](const auto& word) {
        return std::count(calculation_[word.first], calculation_[word.first] + rows_, 1.0) > 0;
    });
}

void RowBlock::find_earlier_rows() {
    earlier_rows_.resize(rows_);
    std::unordered_map<std::string_view, std::size_t> earlier;
    if (tracks_ != earlier_tracks_) {
        for (std::size_t row = 0; row < earlier_tracks_.size(); ++row) {
            earlier.emplace(earlier_tracks_[row], row);
        }
    }
    for (std::size_t row = 0; row < rows_; ++row) {
        if (row < earlier_tracks_.size() && earlier_tracks_[row] == tracks_[row]) {
            earlier_rows_[row] = row;
            continue;
        }
        const auto found = earlier.find(tracks_[row]);
        earlier_rows_[row] = found != earlier.end() ? found->second : BlockShape::no_row;
    }
}

/// Gives the reader's later gap to each entity that has had a value, and has none now.
void RowBlock::mark_lost_values(Reader& reader) {
    const std::vector<bool> had_begun = std::exchange(reader.has_begun, std::vector<bool>(rows_));
    for (std::size_t row = 0; row < rows_; ++row) {
        // Rows that share a name, as under `--repeats in-order`, are events and need not be alike.
        const std::string& track = tracks_[row];
        const bool is_repeated = (row > 0 && tracks_[row - 1] == track) ||
                                 (row + 1 < rows_ && tracks_[row + 1] == track);
        if (track.empty() || is_repeated) {
            continue;
        }
        const bool has_value = !lacks_value(calculation_[reader.slot][row]);
        const std::size_t earlier = earlier_rows_[row];
        const bool had_value = earlier != BlockShape::no_row && had_begun[earlier];
        reader.has_begun[row] = has_value || had_value;
        if (had_value && !has_value) {
            calculation_.set(reader.slot, row, Number{reader.later_gap});
        }
    }
}

std::string RowBlock::text_in(const Column& column, std::size_t row) const {
    assert(is_one_tick_ || most_ticks_ == 1);
    if (!column.is_per_entity) {
        return text_of_cell(column);
    }
    source_.show_row(row);
    std::string text = text_of_cell(column);
    source_.show_row(row_of_whole_tick_);
    return text;
}

}  // namespace ticktape
