#include "table/formats/row_reader.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "base/limits.hpp"
#include "base/spell.hpp"
#include "base/text.hpp"

namespace ticktape {
namespace {

std::vector<FileCell> empty_cells(std::size_t count) {
    std::vector<FileCell> cells(count);
    for (std::uint32_t column = 0; column < count; ++column) {
        cells[column].column = column;
    }
    return cells;
}

class CsvRows final : public RowReader {
public:
    explicit CsvRows(CsvReader csv)
        : csv_(std::move(csv)), cells_(empty_cells(csv_.header().size())) {}

    [[nodiscard]] const std::vector<std::string>& header() const override { return csv_.header(); }

    std::optional<FileRow> next_row() override {
        if (!csv_.next_row()) {
            return std::nullopt;
        }
        for (FileCell& cell : cells_) {
            cell.text = csv_.cells()[cell.column];
        }
        return FileRow{cells_, csv_.line()};
    }

    [[nodiscard]] const Location& location() const override { return csv_.file().location(); }
    [[nodiscard]] bool line_is_unfinished() const override {
        return csv_.file().line_is_unfinished();
    }
    [[nodiscard]] CsvReader* csv() override { return &csv_; }

private:
    CsvReader csv_;
    std::vector<FileCell> cells_;
};

class TableRows final : public RowReader {
public:
    TableRows(Table& table, const Location& name)
        : table_(table),
          location_{name.source, 1},
          cells_(empty_cells(table.columns().size())),
          ends_(cells_.size()) {
        for (const Column& column : table.columns().all()) {
            cells_[header_.size()].is_quoted = column.has_strings;
            header_.push_back(as_csv_keeps(column.name));
        }
    }

    [[nodiscard]] const std::vector<std::string>& header() const override { return header_; }

    std::optional<FileRow> next_row() override {
        if (!table_.next_row()) {
            return std::nullopt;
        }
        ++location_.line;
        std::size_t size = 0;
        for (std::size_t index = 0; index < cells_.size(); ++index) {
            ends_[index] = size = write_cell(table_.columns()[index], size);
        }
        const std::string_view text(text_.data(), size);
        std::size_t start = 0;
        for (FileCell& cell : cells_) {
            cell.text = text.substr(start, ends_[cell.column] - start);
            start = ends_[cell.column];
        }
        return FileRow{cells_, text};
    }

    [[nodiscard]] const Location& location() const override { return location_; }

private:
    /// Writes the column's cell into the text at `start`, and returns where it ends.
    std::size_t write_cell(const Column& column, std::size_t start) {
        const auto room_for = [&](std::size_t bytes) {
            if (text_.size() < start + bytes) {
                text_.resize(2 * (start + bytes));
            }
            return text_.data() + start;
        };
        if (column.read_verbatim) {
            const std::string cell = as_csv_keeps(column.read_verbatim());
            return start + cell.copy(room_for(cell.size()), cell.size());
        }
        const char* const end = spell(room_for(spelling_room), column.read());
        return static_cast<std::size_t>(end - text_.data());
    }

    Table& table_;
    Location location_;
    std::vector<std::string> header_;
    std::vector<FileCell> cells_;
    std::vector<std::size_t> ends_;  ///< Of each cell, in the text.
    std::string text_;
};

}  // namespace

std::unique_ptr<RowReader> rows_of_csv(CsvReader csv) {
    return std::make_unique<CsvRows>(std::move(csv));
}

std::unique_ptr<RowReader> rows_of_table(Table& table, const Location& name) {
    return std::make_unique<TableRows>(table, name);
}

std::string as_csv_keeps(std::string_view text) {
    std::string kept;
    for (const char c : trim(text)) {
        while (c == '\n' && kept.ends_with('\r')) {
            kept.pop_back();
        }
        kept += c;
    }
    return kept;
}

Error too_many_rows() {
    return {fmt::format("the rows of one tick are past the limit of {} MiB",
                        limits::held_row_bytes / limits::mebibyte),
            "check that --key names the right column"};
}

Error nested_too_deeply() {
    return {fmt::format("the state is nested past the limit of {} levels", limits::log_depth),
            "check that this is the right file"};
}

void OtherTextLog::note_tag(std::string_view tag, std::uint64_t line) {
    if (!tag_) {
        tag_ = tag;
    } else if (tag != *tag_) {
        note(first_words_, tag.empty() ? *tag_ : tag, line);
    }
}

void OtherTextLog::note_within_row(std::string_view text, std::uint64_t line) {
    const bool has_digit = std::ranges::any_of(text, is_digit);
    if (has_digit || std::ranges::any_of(text, is_letter)) {
        note(first_words_, text, line);
    }
    if (has_digit) {
        note(first_data_, text, line);
    }
}

void OtherTextLog::note_line(std::string_view text, std::uint64_t line, bool is_data) {
    note(first_words_, text, line);
    if (!first_data_ && (is_data || (text.find_first_of("={}") != std::string_view::npos &&
                                     std::ranges::any_of(text, is_letter)))) {
        note(first_data_, text, line);
    }
}

void OtherTextLog::note(std::optional<Warning>& first, std::string_view text,
                        std::uint64_t line) const {
    if (!first) {
        first = Warning{
            {file_, line},
            fmt::format("{} is in no column, so it and all such text are left out", quote(text)),
            Doubt::other_lines};
    }
}

std::optional<std::uint32_t> GrowingHeader::find(std::string_view name) const {
    const auto found = columns_.find(name);
    return found != columns_.end() ? std::optional(found->second) : std::nullopt;
}

std::uint32_t GrowingHeader::column_of(std::string_view name) {
    if (const std::optional<std::uint32_t> known = find(name)) {
        return *known;
    }
    if (names_.size() == limits::csv_columns) {
        throw Error(
            fmt::format("{} is past the limit of {} columns", quote(name), limits::csv_columns),
            "log things that come and go as entities, each with an id");
    }
    const auto column = static_cast<std::uint32_t>(names_.size());
    columns_.emplace(names_.emplace_back(name), column);
    return column;
}

}  // namespace ticktape
