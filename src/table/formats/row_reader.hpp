// The rows of a file or a table as named cells of text, before keys and entities mean anything.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/io/csv.hpp"
#include "base/warning.hpp"
#include "table/table.hpp"

namespace ticktape {

struct FileCell {
    std::uint32_t column = 0;  ///< An index into the reader's header.
    bool is_quoted = false;    ///< Whether the file marks it as a string, whatever it looks like.
    std::string_view text{};
};

/// Text of a log that is neither a cell nor decoration.
struct OtherText {
    std::string_view text;
    std::uint64_t line = 0;
};

/// Other text that is kept.
struct OtherLine {
    std::string text;
    std::uint64_t line = 0;
};

struct FileRow {
    std::span<const FileCell> cells{};  ///< A cell that is left out is empty.
    /// If not empty, all the cells lie in it, so one copy keeps them all.
    std::string_view text{};

    /// A part has no key, and belongs to the last row that was no part. It is an entity or a phase
    /// within that row, or with neither it has only lines of text that came between rows.
    bool is_part = false;
    std::string_view id{};
    std::string_view phase{};

    std::span<const OtherText> other{};
};

/// What a log has had of other text: the first, for those who have nothing to compare that text
/// with, and what belongs to no tick.
class OtherTextLog {
public:
    explicit OtherTextLog(std::string file) : file_(std::move(file)) {}

    /// What comes before a row's first value. It says nothing as long as it stays the same.
    void note_tag(std::string_view tag, std::uint64_t line);
    void note_within_row(std::string_view text, std::uint64_t line);
    void note_line(std::string_view text, std::uint64_t line, bool is_data);
    void note_line_above(std::string_view text, std::uint64_t line) {
        lines_above_.push_back({std::string(text), line});
    }

    [[nodiscard]] bool is_usual_tag(std::string_view tag) const { return tag_ == tag; }

    /// The lines above the first row that are more than titles.
    [[nodiscard]] const std::vector<OtherLine>& lines_above() const { return lines_above_; }

    /// About the first text that says anything.
    [[nodiscard]] const std::optional<Warning>& first_words() const { return first_words_; }

    /// About the first text that looks like values which the game meant to be read.
    [[nodiscard]] const std::optional<Warning>& first_data() const { return first_data_; }

private:
    void note(std::optional<Warning>& first, std::string_view text, std::uint64_t line) const;

    std::string file_;
    std::optional<std::string> tag_;
    std::vector<OtherLine> lines_above_;
    std::optional<Warning> first_words_;
    std::optional<Warning> first_data_;
};

/// All of the functions may throw Error.
class RowReader {
public:
    virtual ~RowReader() = default;

    /// The names of the columns so far.
    [[nodiscard]] virtual const std::vector<std::string>& header() const = 0;

    /// Whether each row names its own cells, so that the header grows and cells come and go.
    [[nodiscard]] virtual bool names_cells() const { return false; }

    /// Valid until the reader is used again; nothing at the end.
    virtual std::optional<FileRow> next_row() = 0;

    /// The name of the trace, and the line of the last row.
    [[nodiscard]] virtual const Location& location() const = 0;

    /// Whether the file stops without a line end after the last row.
    [[nodiscard]] virtual bool line_is_unfinished() const { return false; }

    /// Null for a table, which has no other text.
    [[nodiscard]] virtual const OtherTextLog* other_text() const { return nullptr; }

    /// Null unless the rows are those of a CSV file or a loose table.
    [[nodiscard]] virtual CsvReader* csv() { return nullptr; }
};

std::unique_ptr<RowReader> rows_of_csv(CsvReader csv);

/// The cells that the table's CSV would have. `table` must outlive the reader.
std::unique_ptr<RowReader> rows_of_table(Table& table, const Location& name);

/// A table cannot keep blanks around a cell, or a CR before a line end.
std::string as_csv_keeps(std::string_view text);

// The Errors for a log that is past a limit.
Error too_many_rows();
Error nested_too_deeply();

/// The column names of a file that does not list them at its top.
class GrowingHeader {
public:
    [[nodiscard]] const std::vector<std::string>& names() const { return names_; }

    [[nodiscard]] std::optional<std::uint32_t> find(std::string_view name) const;

    /// The column of that name, which is added if it is new. Throws Error past the limit.
    std::uint32_t column_of(std::string_view name);

private:
    std::vector<std::string> names_;
    std::map<std::string, std::uint32_t, std::less<>> columns_;
};

}  // namespace ticktape
