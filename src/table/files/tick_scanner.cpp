#include "table/files/tick_scanner.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "base/error.hpp"
#include "base/limits.hpp"
#include "base/parse.hpp"
#include "base/spell.hpp"
#include "base/text.hpp"
#include "table/reading.hpp"

namespace ticktape {
namespace {

/// One spelling for each id. A spreadsheet or a language without integers makes `7.0` of 7. An id
/// such as `1.10` is not `1.1`, but in a key of several columns it is a number.
void append_id(std::string& name, std::string_view cell, bool is_key) {
    const bool is_plain = !cell.starts_with('0') && !cell.starts_with('+') &&
                          cell.find('.') == std::string_view::npos;
    const Reading id = is_plain ? Reading{} : read_cell_text(cell);
    // A hexadecimal id such as 0e12 is no number.
    if (id.kind != CellKind::integer &&
        (!id.finite() || cell.find('.') == std::string_view::npos)) {
        name += cell;
    } else if (const std::optional<std::int64_t> whole = parse_integer(cell)) {
        name += std::to_string(*whole);
    } else {
        name += is_key && id.kind == CellKind::real ? spelled(*value_of(id)) : std::string(cell);
    }
}

}  // namespace

TickScanner::TickScanner(std::unique_ptr<RowReader> reader, const TableOptions& options)
    : options_(options),
      reader_(std::move(reader)),
      names_cells_(reader_->names_cells()),
      columns_(options),
      has_decimal_commas_(reader_->csv() != nullptr && reader_->csv()->separator() != ',') {
    columns_.follow(reader_->header());
    if (!names_cells_) {
        require_named_columns();
    }
    read_upcoming();
}

bool TickScanner::read(TickRows& run) {
    if (!upcoming_.has_records()) {
        if (names_cells_) {
            require_named_columns();
        }
        return false;
    }
    take_upcoming(run);
    while (const std::optional<FileRow> row = reader_->next_row()) {
        const std::string_view key = key_in(*row);
        if (row->id.empty() && key != run.key_cell()) {
            Moment moment = moment_of(key);
            if (!moment.is_near(run.moment(), options_.key_tolerance)) {
                upcoming_.start(std::move(moment), key);
                add_record(*row, upcoming_);
                break;
            }
        }
        add_record(*row, run);
    }
    return true;
}

void TickScanner::resume() {
    upcoming_.clear();
    read_upcoming();
}

/// Swapping saves a copy, but would leave the memory of a large run idle.
void TickScanner::take_upcoming(TickRows& run) {
    constexpr std::size_t large_run = std::size_t{1} << 14;
    if (run.bytes() > large_run) {
        run.start(upcoming_.moment(), upcoming_.key_cell());
        run.append(upcoming_);
    } else {
        run.swap(upcoming_);
    }
    upcoming_.clear();
}

void TickScanner::read_upcoming() {
    if (const std::optional<FileRow> row = reader_->next_row()) {
        const std::string_view key = key_in(*row);
        upcoming_.start(moment_of(key), key);
        add_record(*row, upcoming_);
    }
}

void TickScanner::require_named_columns() const {
    const Location where =
        names_cells_ ? Location{reader_->location().source} : reader_->location();
    const auto refuse = [&](std::string_view name, std::string_view flag) {
        throw Error(where, "there is no column " + quote(name),
                    fmt::format("name one with {}{}", flag,
                                options_.has_header ? "" : ", by its number, or pass --by-row"));
    };
    if (!columns_.key()) {
        refuse(options_.key.front(), "--key");
    }
    if (!options_.requires_entity) {
        return;
    }
    for (std::size_t i = 1; i < options_.key.size(); ++i) {
        if (!columns_.entities()[i - 1]) {
            refuse(options_.key[i], "--key");
        }
    }
    if (!options_.entity.empty() && !columns_.entities().back()) {
        refuse(options_.entity, "--entity");
    }
}

/// The row's key, which is empty for a row within another. This also takes in the row's new
/// columns.
std::string_view TickScanner::key_in(const FileRow& row) {
    columns_.follow(reader_->header());
    if (!row.id.empty()) {
        return {};
    }
    if (options_.by_row) {
        return key_scratch_ = std::to_string(++rows_);
    }
    for (const FileCell& cell : row.cells) {
        if (columns_.from_reader()[cell.column] == columns_.key() && !cell.text.empty()) {
            return may_have_odd_form(cell.text, has_decimal_commas_)
                       ? in_plain_form(cell.text, has_decimal_commas_, key_scratch_)
                       : cell.text;
        }
    }
    throw Error(reader_->location(), "the row has no " + quote(columns_[*columns_.key()].name),
                "fill it in, or remove the row");
}

Moment TickScanner::moment_of(std::string_view key) const {
    Moment moment = Moment::of(key);
    if (!options_.shift) {
        return moment;
    }
    std::optional<Moment> shifted = moment.minus(*options_.shift);
    if (!shifted) {
        throw Error(reader_->location(), quote(key) + " is no number, and cannot be shifted",
                    "leave out --shift");
    }
    return std::move(*shifted);
}

void TickScanner::add_record(const FileRow& row, TickRows& run) {
    const EntityId entity = entity_of(row);
    if (!row.id.empty()) {
        run.add_cell(columns_.id_column(), entity.name);
    }
    if (!add_plain_cells(row, run)) {
        add_cells(row, run);
    }
    const Location& where = reader_->location();
    run.end_record(entity, where.line);
    if (run.bytes() > limits::held_row_bytes) {
        throw Error(where,
                    fmt::format("the rows of one {} are past the limit of {} MiB",
                                options_.key_name(), limits::held_row_bytes / limits::mebibyte),
                    "check that --key names the right column");
    }
}

/// A short way for the usual row of a table, which has a plain number in every cell. False, with
/// nothing added, for any other.
bool TickScanner::add_plain_cells(const FileRow& row, TickRows& run) {
    const auto is_plain = [has_decimal_commas = has_decimal_commas_](const FileCell& cell) {
        return !cell.text.empty() && !may_have_odd_form(cell.text, has_decimal_commas);
    };
    if (row.text.empty() || options_.by_row || !std::ranges::all_of(row.cells, is_plain)) {
        return false;
    }
    // The first goes the long way, which notes that each column has had a cell.
    if (!std::exchange(has_had_plain_row_, true)) {
        return false;
    }
    run.add_cells_within(row.text, row.cells);
    return true;
}

void TickScanner::add_cells(const FileRow& row, TickRows& run) {
    const std::uint32_t key = *columns_.key();
    const bool has_decimal_commas = has_decimal_commas_;
    const std::span<const std::uint32_t> columns = columns_.from_reader();
    std::size_t keys = 0;
    for (const auto [source, text] : row.cells) {
        const std::uint32_t column = columns[source];
        if (text.empty() || column == key) {
            keys += text.empty() ? 0U : 1U;
            continue;
        }
        if (may_have_odd_form(text, has_decimal_commas) && add_odd_cell(column, text, run))
            [[unlikely]] {
            continue;
        }
        columns_[column].has_other_cells = true;
        run.add_cell(column, text);
    }
    if (keys > 1) {
        throw named_twice(columns_[key], reader_->location());
    }
}

/// False if the cell turns out to be a plain one.
bool TickScanner::add_odd_cell(std::uint32_t column, std::string_view text, TickRows& run) {
    const auto is_taken = [&](const VectorPart& part) {
        return columns_.reader_has(columns_[column].name + '.' + part.name);
    };
    const bool is_vector = columns_[column].role == ColumnRole::value &&
                           split_vector(text, parts_) &&
                           (names_cells_ || std::ranges::none_of(parts_, is_taken));
    if (!is_vector) {
        const std::string_view plain = in_plain_form(text, has_decimal_commas_, cell_scratch_);
        if (plain.data() == text.data()) {
            return false;
        }
        columns_[column].has_other_cells = true;
        run.add_cell(column, plain);
        return true;
    }
    columns_[column].has_vectors = true;
    if (options_.keeps_vectors) {
        run.add_cell(column, text);
    }
    for (const auto& [name, number] : parts_) {
        run.add_cell(blame(reader_->location(), [&] { return columns_.part_of(column, name); }),
                     number);
    }
    return true;
}

/// The cells that name the entity, and the id of a JSON entity, with slashes between.
EntityId TickScanner::entity_of(const FileRow& row) {
    const std::span<const std::optional<std::uint32_t>> named = columns_.entities();
    if (!row.id.empty()) {
        entity_ = line_entity_;
        entity_.append(entity_.empty() || entity_.ends_with('/') ? 0 : 1, '/');
        append_id(entity_, row.id, false);
        return EntityId::of(entity_);
    }
    if (!columns_.has_entities()) {
        return {};
    }
    line_entity_.clear();
    for (std::size_t i = 0; i < named.size(); ++i) {
        const auto is_named = [&](const FileCell& cell) {
            return columns_.from_reader()[cell.column] == named[i];
        };
        const auto cell = named[i] ? std::ranges::find_if(row.cells, is_named) : row.cells.end();
        line_entity_.append(i > 0 ? 1 : 0, '/');
        if (cell != row.cells.end()) {
            append_id(line_entity_, in_plain_form(cell->text, has_decimal_commas_, cell_scratch_),
                      i + 1 < options_.key.size());
        }
    }
    if (line_entity_.size() + 1 == named.size()) {
        line_entity_.clear();  // The name is nothing but the slashes.
    }
    return EntityId::of(line_entity_);
}

}  // namespace ticktape
