// CSV as engines and spreadsheets write it.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <utility>

#include "base/io/csv_layout.hpp"

namespace ticktape {

/// Thrown for a last row that has neither all its cells nor a line end.
class CutRow : public Error {
    using Error::Error;
};

/// Streams the rows of a table. It trims and unquotes cells, and skips `#` comments and blank rows.
class CsvReader {
public:
    /// `layout` is what was found in the unread `file`. Throws Error.
    CsvReader(InputFile file, CsvLayout layout);

    /// For a file that has to be CSV with a name that passes `is_known`. If it has no such header,
    /// this throws an Error that gives `example` as one.
    CsvReader(InputFile file, const HeaderTest& is_known, std::string_view example);

    /// Moves to the next row; false at the end. Throws Error if the row is ragged.
    bool next_row();

    /// Shows `visit` each comment that `next_row` skips.
    void watch_comments(std::function<void(std::string_view line)> visit) {
        visit_comment_ = std::move(visit);
    }

    /// Makes `next_row` stop at rows of empty cells too, for tables in which those mean something.
    void keep_empty_rows() { keep_empty_rows_ = true; }

    [[nodiscard]] const std::vector<std::string>& header() const { return header_; }

    /// The lines above the header.
    [[nodiscard]] const std::vector<std::string>& preamble() const { return preamble_; }

    /// One cell for each name in the header, valid until the next row.
    [[nodiscard]] std::span<const std::string_view> cells() const { return cells_; }

    /// The row as it is written, until the file is read again. Empty with quotes or apostrophes.
    [[nodiscard]] std::string_view line() const { return line_; }

    /// `cell` with a decimal comma turned into a point, if this file can have decimal commas.
    /// The result may refer to `scratch`.
    std::string_view with_decimal_point(std::string_view cell, std::string& scratch) const;

    [[nodiscard]] char separator() const { return separator_; }
    [[nodiscard]] const InputFile& file() const { return file_; }

    /// Whole lines may be taken from the file between rows.
    [[nodiscard]] InputFile& file() { return file_; }

private:
    void start(CsvLayout layout);
    void refuse_data_above_header();
    void settle_header();
    bool is_comment(std::string_view line);
    void split_row(std::string_view line);
    void check_width();

    InputFile file_;
    char separator_ = ',';
    bool keep_empty_rows_ = false;
    bool has_had_row_ = false;
    std::vector<std::string> preamble_;
    std::vector<std::string> header_;
    std::string_view line_;
    std::vector<std::string_view> cells_;
    std::string unquoted_;
    std::function<void(std::string_view)> visit_comment_;
};

/// `text` as one cell of a comma-separated file: trimmed as a reader would trim it, in quotes if it
/// needs them, and after an apostrophe if a spreadsheet would take it for a formula.
std::string csv_cell(std::string_view text);

}  // namespace ticktape
