#include "base/io/csv.hpp"

#include <algorithm>
#include <cstddef>
#include <optional>
#include <set>
#include <vector>

#include <fmt/format.h>

#include <ticktape/error.hpp>

#include "base/io/cell_splitter.hpp"
#include "base/limits.hpp"
#include "base/parse.hpp"
#include "base/text.hpp"

namespace ticktape {
namespace {

bool all_empty(std::span<const std::string_view> cells) {
    return std::all_of(cells.begin(), cells.end(), [](auto cell) { return cell.empty(); });
}

}  // namespace

CsvReader::CsvReader(InputFile file, CsvLayout layout) : file_(std::move(file)) {
    start(std::move(layout));
}

CsvReader::CsvReader(InputFile file, const HeaderTest& is_known, std::string_view example)
    : file_(std::move(file)) {
    std::optional<CsvLayout> layout = find_csv_layout(file_, is_known);
    if (!layout) {
        refuse_hidden_header(file_, is_known);
        throw Error(file_.whole(), "no header names " + quote(example),
                    "start it with a line of column names");
    }
    start(std::move(*layout));
}

void CsvReader::start(CsvLayout layout) {
    for (std::size_t line = 0; line < layout.lines_above_rows; ++line) {
        file_.next_line();
    }
    separator_ = layout.separator;
    preamble_ = std::move(layout.preamble);
    header_ = std::move(layout.header);
    refuse_data_above_header();
    settle_header();
}

void CsvReader::settle_header() {
    if (header_.size() > limits::csv_columns) {
        throw Error(file_.location(),
                    fmt::format("the header is past the limit of {} columns", limits::csv_columns),
                    "check that this is the right file");
    }
    // A separator at the end of every line makes no column.
    while (header_.size() > 1 && header_.back().empty()) {
        header_.pop_back();
    }
    std::set<std::string> seen;
    for (const std::string& name : header_) {
        if (!seen.insert(name).second) {
            throw Error(file_.location(), fmt::format("two columns are named {}", quote(name)),
                        "rename or remove one");
        }
    }
    cells_.clear();
}

/// A title is skipped, but another table's rows would go unread in silence.
void CsvReader::refuse_data_above_header() {
    const auto is_number = [](std::string_view cell) {
        return parse_finite<double>(cell).has_value();
    };
    for (std::size_t i = 0; i < preamble_.size(); ++i) {
        split_quoted(preamble_[i], separator_, cells_, unquoted_);
        if (is_number(cells_.front()) && std::ranges::any_of(cells().subspan(1), is_number)) {
            throw Error({file_.whole().source, i + 1},
                        fmt::format("this is a row of data, but the header comes only in line {}",
                                    file_.location().line),
                        "keep each table in a file of its own, or put # before this line");
        }
    }
}

bool CsvReader::next_row() {
    while (const std::optional<std::string_view> line = file_.next_line()) {
        if (is_comment(*line)) {
            if (visit_comment_) {
                visit_comment_(*line);
            }
            continue;
        }
        if (!std::exchange(has_had_row_, true) && is_ruled_line(*line)) {
            continue;
        }
        split_row(*line);
        if (!all_empty(cells_) || (keep_empty_rows_ && cells_.size() >= header_.size())) {
            check_width();
            if (line_.empty() || line_.find('\'') != std::string_view::npos) {
                std::ranges::transform(cells_, cells_.begin(), without_apostrophe);
                line_ = {};
            }
            return true;
        }
    }
    return false;
}

std::string_view CsvReader::with_decimal_point(std::string_view cell, std::string& scratch) const {
    const std::size_t comma = separator_ == ',' ? std::string_view::npos : cell.find(',');
    if (comma == std::string_view::npos) {
        return cell;
    }
    scratch = cell;
    scratch[comma] = '.';
    return scratch;
}

/// A line that starts with # may also be a row whose first cell does, which must not get lost.
bool CsvReader::is_comment(std::string_view line) {
    if (!trim(line).starts_with('#')) {
        return false;
    }
    split_quoted(line, separator_, cells_, unquoted_);
    if (separator_ == blanks && cells_.front() == "#") {
        return true;
    }
    return cells_.size() < header_.size() || !all_empty(cells().subspan(header_.size())) ||
           all_empty(cells().subspan(1));
}

void CsvReader::split_row(std::string_view line) {
    if (line.find('"') == std::string_view::npos) {
        line_ = line;
        split_plain(line, separator_, cells_);
        return;
    }
    line_ = {};
    // A quoted cell may run over several lines. It can only end in one that has a quote.
    const Location start = file_.location();
    std::string row(line);
    while (line.find('"') == std::string_view::npos ||
           !split_quoted(row, separator_, cells_, unquoted_)) {
        const std::optional<std::string_view> more = file_.next_line();
        if (!more || file_.location().line - start.line > most_lines_in_row ||
            row.size() > limits::line_bytes) {
            throw Error(start, "a quote is never closed", "close it, or double it if it is text");
        }
        line = *more;
        row.append("\n").append(line);
    }
}

void CsvReader::check_width() {
    if (cells_.size() > header_.size() && !all_empty(cells().subspan(header_.size()))) {
        join_brackets(cells_);
    }
    if (cells_.size() > header_.size() && all_empty(cells().subspan(header_.size()))) {
        cells_.resize(header_.size());
    }
    if (cells_.size() == header_.size()) {
        return;
    }
    const std::string cause = fmt::format("the row has {} but the header has {}",
                                          count_of(cells_.size(), "cell"), header_.size());
    if (cells_.size() < header_.size() && file_.line_is_unfinished()) {
        throw CutRow(file_.location(), "the file is cut in mid-row: " + cause,
                     "write the file again, or remove this row");
    }
    throw Error(file_.location(), cause, "give every row one cell for each column");
}

std::string csv_cell(std::string_view text) {
    text = trim(text);
    const std::string start = needs_apostrophe(text) ? "'" : "";
    if (text.find_first_of(",\"\r\n") == std::string_view::npos) {
        return start + std::string(text);
    }
    std::string cell = '"' + start;
    for (const char c : text) {
        cell.append(c == '"' ? 2 : 1, c);
    }
    return cell + '"';
}

}  // namespace ticktape
