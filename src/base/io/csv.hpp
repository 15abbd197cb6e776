// CSV as engines and spreadsheets write it.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <utility>

#include "base/io/input_file.hpp"

namespace ticktape {

/// Tells whether a cell is a name that the header of the wanted kind of file would have.
using HeaderTest = std::function<bool(std::string_view cell)>;

/// Streams the rows of a table. It works out the separator (comma, semicolon, tab or bar) from the
/// header, trims and unquotes cells, and passes over titles, `#` comments and blank rows.
class CsvReader {
public:
    /// Reads up to the header: the first line with a cell that passes `is_known`. Throws
    /// `no_header` if there is none.
    CsvReader(InputFile file, const HeaderTest& is_known, const Error& no_header);

    /// The same, with an Error that gives `example` as such a cell.
    CsvReader(InputFile file, const HeaderTest& is_known, std::string_view example);

    /// For a table whose layout is known. `file` is at its first row.
    CsvReader(InputFile file, char separator, std::vector<std::string> header);

    /// Whether `line` would be taken for the header.
    static bool is_header(std::string_view line, const HeaderTest& is_known);

    /// Moves to the next row; false at the end. Throws Error if the row is ragged.
    bool next_row();

    /// Shows `visit` each comment that `next_row` passes over.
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

    /// The row as it is written, until the file is read again. Empty if it has quotes.
    [[nodiscard]] std::string_view line() const { return line_; }

    /// `cell` with a decimal comma turned into a point, if this file can have decimal commas.
    /// The result may refer to `scratch`.
    std::string_view with_decimal_point(std::string_view cell, std::string& scratch) const;

    [[nodiscard]] char separator() const { return separator_; }
    [[nodiscard]] const InputFile& file() const { return file_; }

    /// Whole lines may be taken from it between rows.
    [[nodiscard]] InputFile& file() { return file_; }

private:
    void refuse_commented_header(const HeaderTest& is_known) const;
    void refuse_data_above_header();
    void settle_header();
    std::string with_rest_of_quote(std::string_view line);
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

/// `text` as one cell of a comma-separated file, in quotes if it needs them.
std::string csv_cell(std::string_view text);

/// The same for a file that is made for a spreadsheet. An apostrophe keeps it from being a formula.
std::string spreadsheet_cell(std::string_view text);

/// Takes that apostrophe off again.
std::string_view from_spreadsheet_cell(std::string_view cell);

}  // namespace ticktape
