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

NeedsFlags repeated_row(const Location& where, const TickRows& tick, std::string_view entity,
                        const TableOptions& options) {
    const std::string moment = fmt::format("{} {}", options.key_name(), printable(tick.key_cell()));
    return {where,
            entity.empty() ? moment + " is repeated"
                           : fmt::format("entity {} is repeated in {}", printable(entity), moment),
            "pass --entity or --phase with the column that tells the rows apart, --repeats last if "
            "ticks are logged again after a rollback, or --repeats in-order"};
}

TickScanner::TickScanner(TraceSource& source, const TableOptions& options)
    : source_(source),
      options_(options),
      reader_(source.open(options)),
      names_cells_(reader_->names_cells()),
      columns_(options),
      style_(reader_->csv() != nullptr ? NumberStyle::of(*reader_->csv()) : NumberStyle{}),
      has_hexadecimal_keys_(source.quirks().has_hexadecimal_keys) {
    columns_.follow(reader_->header());
    if (!names_cells_) {
        require_named_columns();
    }
    read_upcoming();
}

void TickScanner::start_again() {
    reader_ = source_.open(options_);
    rows_ = 0;
    resume();
}

bool TickScanner::read(TickRows& run) {
    if (!upcoming_.has_records()) {
        if (names_cells_) {
            require_named_columns();
        }
        return false;
    }
    take_upcoming(run);
    while (const std::optional<FileRow> row = next_row()) {
        const std::string_view key = key_in(*row);
        if (!row->is_part && key != run.key_cell()) {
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

std::optional<FileRow> TickScanner::next_row() {
    try {
        return reader_->next_row();
    } catch (const CutRow& error) {
        if (!options_.puts_off_cut) {
            throw;
        }
        cut_ = error;
        return std::nullopt;
    }
}

/// Swapping saves a copy, but would leave the memory of a large run idle.
void TickScanner::take_upcoming(TickRows& run) {
    constexpr std::size_t large_run = std::size_t{1} << 14;
    if (run.bytes() > large_run) {
        upcoming_.pack(cell_scratch_);
        run.add_packed(cell_scratch_, &upcoming_.moment());
    } else {
        run.swap(upcoming_);
    }
    upcoming_.clear();
}

void TickScanner::read_upcoming() {
    if (const std::optional<FileRow> row = next_row()) {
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
    if (!options_.phase.empty() && !columns_.phase()) {
        refuse(options_.phase, "--phase");
    }
}

/// The row's key, which is empty for a part. This also takes in the row's new columns.
std::string_view TickScanner::key_in(const FileRow& row) {
    columns_.follow(reader_->header());
    if (row.is_part) {
        return {};
    }
    if (options_.by_row) {
        return key_scratch_ = std::to_string(++rows_);
    }
    const std::string_view key = cell_in(row, columns_.key());
    if (key.empty()) {
        throw Error(reader_->location(), "the row has no " + quote(options_.key_name()),
                    "fill it in, or remove the row");
    }
    return style_.may_be_odd(key) ? style_.in_plain_form(key, key_scratch_) : key;
}

/// Keys without `0x` are hexadecimal from the first that has a letter, and so were those before it.
Moment TickScanner::moment_of(std::string_view key) {
    Moment moment = Moment::of(key);
    if (!has_had_long_key_ && source_.quirks().first_key.empty()) {
        source_.quirks().first_key = key;
    }
    const bool shows_hexadecimal = (!moment.tick || key.starts_with('0')) &&
                                   !has_hexadecimal_keys_ && is_hexadecimal(key) &&
                                   std::ranges::any_of(key, is_letter);
    if (shows_hexadecimal) {
        has_hexadecimal_keys_ = source_.quirks().has_hexadecimal_keys = true;
        if (has_had_long_key_) {
            throw ReadAgain(reader_->location(),
                            fmt::format("{} {} shows that the keys are hexadecimal",
                                        options_.key_name(), printable(key)),
                            "print 0x before each, or write the trace to a file first");
        }
    }
    if (has_hexadecimal_keys_) {
        moment = Moment::of_hexadecimal(key).value_or(moment);
    }
    has_had_long_key_ = has_had_long_key_ || moment.tick > 9;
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
    const bool is_record = !row.is_part || !row.id.empty() || !row.phase.empty();
    for (const OtherText& other : row.other) {
        run.add_other(other, is_record);
    }
    if (is_record) {
        const EntityId entity = entity_of(row);
        if (!row.is_part && columns_.phase()) {
            line_phase_ = cell_in(row, columns_.phase());
        }
        const std::string_view phase = row.phase.empty() ? line_phase_ : row.phase;
        if (row.is_part && !entity.name.empty()) {
            run.add_cell({columns_.id_column(), false, entity.name});
        }
        if (row.is_part && !phase.empty()) {
            run.add_cell({columns_.phase_column(), false, phase});
        }
        if (!add_plain_cells(row, run)) {
            add_cells(row, run);
        }
        run.end_record(entity, phase, reader_->location().line);
    }
    if (run.bytes() > limits::held_row_bytes) {
        throw too_many_rows().at(reader_->location());
    }
}

/// A short way for the usual row of a table, which has a plain number in every cell. False, with
/// nothing added, for any other.
bool TickScanner::add_plain_cells(const FileRow& row, TickRows& run) {
    const auto is_plain = [style = style_](const FileCell& cell) {
        return !cell.text.empty() && !style.may_be_odd(cell.text);
    };
    if (row.text.empty() || options_.by_row || columns_.has_other_lines() ||
        !std::ranges::all_of(row.cells, is_plain)) {
        return false;
    }
    // The first goes the long way, which notes that each column has had a cell.
    if (!std::exchange(has_had_plain_row_, true)) {
        return false;
    }
    run.add_cells(row.cells, row.text);
    return true;
}

void TickScanner::add_cells(const FileRow& row, TickRows& run) {
    const NumberStyle style = style_;
    const std::span<const std::uint32_t> columns = columns_.from_reader();
    std::size_t keys = 0;
    cells_.resize(row.cells.size());
    auto plain = cells_.begin();
    for (const FileCell& given : row.cells) {
        const FileCell cell{columns[given.column], given.is_quoted, given.text};
        if (cell.text.empty()) {
            continue;
        }
        if (const ColumnRole role = columns_[cell.column].role; role != ColumnRole::value) {
            keys += role == ColumnRole::key ? 1U : 0U;
            if (role == ColumnRole::other_lines) {
                run.add_other({cell.text, reader_->location().line}, false);
            }
            if (role == ColumnRole::key || role == ColumnRole::other_lines || row.is_part) {
                continue;
            }
        }
        if (style.may_be_odd(cell.text) && add_odd_cell(cell.column, given, run)) [[unlikely]] {
            continue;
        }
        columns_[cell.column].has_other_cells = true;
        *plain = given;
        plain++->column = cell.column;
    }
    run.add_cells({cells_.begin(), plain}, row.text);
    if (keys > 1) {
        throw named_twice(columns_[*columns_.key()], reader_->location());
    }
}

/// False if the cell turns out to be a plain one.
bool TickScanner::add_odd_cell(std::uint32_t column, const FileCell& cell, TickRows& run) {
    const std::string_view text = cell.text;
    const auto is_taken = [&](const VectorPart& part) {
        return columns_.reader_has(columns_[column].name + '.' + part.name);
    };
    const bool is_vector = columns_[column].role == ColumnRole::value &&
                           split_vector(text, parts_) &&
                           (names_cells_ || std::ranges::none_of(parts_, is_taken));
    if (!is_vector) {
        const std::string_view plain = style_.in_plain_form(text, cell_scratch_);
        if (plain.data() == text.data()) {
            return false;
        }
        columns_[column].has_other_cells = true;
        run.add_cell({column, false, plain});
        return true;
    }
    columns_[column].has_vectors = true;
    if (options_.keeps_vectors) {
        run.add_cell({column, cell.is_quoted, text});
    }
    for (const auto& [name, number] : parts_) {
        run.add_cell({blame(reader_->location(), [&] { return columns_.part_of(column, name); }),
                      false, number});
    }
    return true;
}

std::string_view TickScanner::cell_in(const FileRow& row,
                                      std::optional<std::uint32_t> column) const {
    for (const FileCell& cell : row.cells) {
        if (columns_.from_reader()[cell.column] == column && !cell.text.empty()) {
            return cell.text;
        }
    }
    return {};
}

/// The cells that name the entity, and the id of a part, with slashes between.
EntityId TickScanner::entity_of(const FileRow& row) {
    const std::span<const std::optional<std::uint32_t>> named = columns_.entities();
    if (row.is_part) {
        entity_ = line_entity_;
        entity_.append(entity_.empty() || entity_.ends_with('/') || row.id.empty() ? 0 : 1, '/');
        append_id(entity_, row.id, false);
        return EntityId::of(entity_);
    }
    if (!columns_.has_entities()) {
        return {};
    }
    line_entity_.clear();
    for (std::size_t i = 0; i < named.size(); ++i) {
        line_entity_.append(i > 0 ? 1 : 0, '/');
        if (const std::string_view cell = cell_in(row, named[i]); !cell.empty()) {
            append_id(line_entity_,
                      style_.may_be_odd(cell) ? style_.in_plain_form(cell, cell_scratch_) : cell,
                      i + 1 < options_.key.size());
        }
    }
    if (line_entity_.size() + 1 == named.size()) {
        line_entity_.clear();  // The name is nothing but the slashes.
    }
    return EntityId::of(line_entity_);
}

}  // namespace ticktape
