#include "table/files/file_table.hpp"

#include <limits>
#include <utility>

namespace ticktape {
namespace {

/// A fixed header says all that there is to know, unless a tick may have several rows.
bool needs_survey(const Layout& layout, const TableOptions& options) {
    if (!layout.table) {
        return layout.log.has_value();
    }
    FileColumns columns(options);
    columns.follow(layout.table->header);
    return columns.has_entities() || columns.phase() || options.repeats != Repeats::refused;
}

}  // namespace

FileTable::FileTable(TraceSource source, const TableOptions& options, Survey survey)
    : source_(std::move(source)) {
    const bool surveys = survey == Survey::always || needs_survey(source_.layout(options), options);
    if (surveys) {
        take_survey(options);
        make_columns();
    }
    reader_.emplace(source_, options);
    tick_ = {};
    has_tick_ = reader_->read(tick_);
    if (!surveys) {
        note_cells();
        make_columns();
    }
    cells_.resize(columns_.size());
    if (has_tick_) {
        show_row(0);
    }
}

bool FileTable::next_row() {
    if (started_ && has_tick_ && row_ + 1 < tick_.size()) {
        show_row(row_ + 1);
        return true;
    }
    return next_tick();
}

bool FileTable::next_tick() {
    if (std::exchange(started_, true) && has_tick_) {
        has_tick_ = reader_->read(tick_);
    }
    if (has_tick_) {
        show_row(0);
    }
    return has_tick_;
}

void FileTable::show_row(std::size_t row) {
    row_ = row;
    cells_.resize(reader_->columns().size());
    cells_.show(tick_, row);
}

Location FileTable::location() const {
    return {source_.name().source, has_tick_ ? tick_.line(row_) : 0};
}

std::string_view FileTable::entity() const {
    return tick_.entity(row_).name;
}

void FileTable::take_survey(const TableOptions& options) {
    source_.keep();
    read_in_any_order({&source_, 1}, [&] {
        reader_.emplace(source_, options);
        seen_.clear();
        while (reader_->read(tick_)) {
            note_cells();
        }
    });
    warnings_ = reader_->warnings();
    if (const OtherTextLog* const log = reader_->row_reader().other_text()) {
        other_text_ = *log;
    }
}

void FileTable::note_cells() {
    seen_.resize(reader_->columns().size());
    for (std::size_t row = 0; row < tick_.size(); ++row) {
        const bool is_of_whole_tick =
            tick_.entity(row).name.empty() && tick_.phase(row).empty() && tick_.repeat(row) == 0;
        tick_.visit_cells(row, [&](std::size_t column, std::string_view text, bool is_quoted) {
            SeenCells& seen = seen_[column];
            seen.is_per_entity = seen.is_per_entity || !is_of_whole_tick;
            seen.has_strings = seen.has_strings || is_quoted;
            // JavaScript writes null for NaN, so it says nothing against numbers.
            if (!seen.kind && !(omits_cells() && text == "null")) {
                seen.kind = value_of(read_cell_text(text)) ? ColumnKind::number : ColumnKind::text;
            }
        });
    }
}

void FileTable::make_columns() {
    const FileColumns& found = reader_->columns();
    keeps_vectors_ = reader_->options().keeps_vectors;
    const bool is_in_order = reader_->options().repeats == Repeats::in_order;
    seen_.resize(found.size());
    has_entities_ = found.has_entities() || found.phase();
    phase_column_ = found.phase();
    key_column_ = *found.key();
    std::vector<Column> columns;
    for (const FileColumn& own : found.all()) {
        const std::size_t index = columns.size();
        const auto read = [this, index] {
            return value_of(reading(index)).value_or(std::numeric_limits<double>::quiet_NaN());
        };
        const bool is_split = own.has_vectors && !own.has_other_cells;
        columns.push_back(
            {.name = own.name,
             .meaning = "",
             .read = read,
             .hidden = keeps_vectors_ ? own.whole.has_value()
                                      : is_split || own.role == ColumnRole::other_lines,
             .kind =
                 own.kind == ColumnKind::digest ? own.kind : seen_[index].kind.value_or(own.kind),
             .is_per_entity = seen_[index].is_per_entity && (has_entities_ || is_in_order),
             .names_entity = own.role == ColumnRole::entity,
             .has_strings = seen_[index].has_strings,
             .read_verbatim = [this, index] { return cell(index); }});
        wholes_.emplace_back(own.whole);
    }
    columns_ = ColumnSet(std::move(columns));
}

std::string_view FileTable::cell(std::size_t column) const {
    if (!has_tick_) {
        return {};
    }
    if (column == key_column_) {
        return tick_.key_cell();
    }
    // What is no vector stands in for the parts, so that it does not escape what is expected of
    // those.
    if (const std::optional<std::size_t> whole = wholes_[column];
        whole && keeps_vectors_ && cells_[column].empty()) {
        std::vector<VectorPart> parts;
        const std::string_view text = cells_[*whole];
        return text.empty() || split_vector(text, parts) ? std::string_view() : text;
    }
    return cells_[column];
}

}  // namespace ticktape
