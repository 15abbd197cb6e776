#include "base/io/csv_layout.hpp"

#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include "base/io/cell_splitter.hpp"
#include "base/limits.hpp"
#include "base/parse.hpp"
#include "base/text.hpp"

namespace ticktape {
namespace {

using Lines = std::span<const std::string_view>;
using Cells = std::vector<std::string>;

/// Of the separators under which `line` has a known name, the one that gives the most cells.
std::optional<CsvLayout> layout_of_header(std::string_view line, const HeaderTest& is_known) {
    std::optional<CsvLayout> best;
    std::vector<std::string_view> cells;
    std::string unquoted;
    for (const char separator : {',', ';', '\t', '|'}) {
        const bool is_whole = split_quoted(line, separator, cells, unquoted);
        std::ranges::transform(cells, cells.begin(), without_apostrophe);
        if (is_whole && cells.size() > (best ? best->header.size() : 0) &&
            !cells.front().starts_with('#') && std::ranges::any_of(cells, is_known)) {
            best = {0, separator, {cells.begin(), cells.end()}};
        }
    }
    return best;
}

/// The layout if `text` starts a header. A name in quotes may go on in the lines from `offset` on.
std::optional<CsvLayout> layout_from(std::string text, InputFile& file, std::size_t offset,
                                     const HeaderTest& is_known) {
    std::optional<CsvLayout> layout = layout_of_header(text, is_known);
    std::size_t lines = 1;
    bool is_open = !layout && std::ranges::count(text, '"') % 2 != 0;
    for (; is_open && lines <= most_lines_in_row && offset < limits::log_preamble_bytes; ++lines) {
        const std::string_view more = file.peek_line(offset).value_or("");
        text.append("\n").append(more);
        is_open = std::ranges::count(more, '"') % 2 == 0;
    }
    if (lines > 1 && !is_open) {
        layout = layout_of_header(text, is_known);
    }
    if (layout) {
        layout->lines_above_rows = lines;
    }
    return layout;
}

/// It reads no further than the header, which most files have in their first line.
std::optional<CsvLayout> find_known_header(InputFile& file, const HeaderTest& is_known) {
    constexpr std::size_t longest_title = 1000;
    std::vector<std::string> preamble;
    std::size_t offset = 0;
    while (preamble.size() < InputFile::most_peeked_lines && offset < limits::log_preamble_bytes) {
        const std::optional<std::string_view> line = file.peek_line(offset);
        if (!line) {
            break;
        }
        std::string title(line->substr(0, longest_title));
        const bool is_json = trim(*line).starts_with('{');
        if (std::optional<CsvLayout> layout =
                is_json ? std::nullopt : layout_from(std::string(*line), file, offset, is_known)) {
            layout->lines_above_rows += preamble.size();
            layout->preamble = std::move(preamble);
            return layout;
        }
        preamble.push_back(std::move(title));
    }
    return std::nullopt;
}

// In a loose table no one name marks the header, so the first row of data has to bear it out.

/// A comma comes late, since with the others it may be a decimal one.
constexpr std::array loose_separators = {';', '|', '\t', ',', blanks};

CsvLayout loose_layout(std::size_t lines_above_rows, char separator, Cells header) {
    return {lines_above_rows, separator, std::move(header), {}, true};
}

/// The first line of data from `from` on, or `lines.size()`.
std::size_t next_data_line(Lines lines, std::size_t from) {
    while (from < lines.size() && !is_data_line(lines[from])) {
        ++from;
    }
    return from;
}

Cells filled_cells(std::string_view line, char separator) {
    Cells cells = cells_of_line(line, separator);
    while (cells.size() > 1 && cells.back().empty()) {
        cells.pop_back();
    }
    return cells;
}

/// The line with a 0 in place of whatever is in brackets or quotes.
std::string without_enclosures(std::string_view line) {
    std::string rest;
    for (std::size_t at = 0; at < line.size(); ++at) {
        const std::size_t kind = opening_brackets.find(line[at]);
        std::size_t end = std::string_view::npos;
        if (kind != std::string_view::npos) {
            end = line.find(closing_brackets[kind], at);
        } else if (line[at] == '"') {
            end = line.find('"', at + 1);
        } else {
            rest += line[at];
            continue;
        }
        rest += '0';
        at = std::min(end, line.size());
    }
    return rest;
}

/// The first separator that splits the line, and leaves no cell that is several numbers.
char separator_of(std::string_view line) {
    const auto is_several_numbers = [](const std::string& cell) {
        const std::vector<std::string_view> parts = words(cell);
        return parts.size() > 1 && std::ranges::all_of(parts, is_numeral);
    };
    const std::string bare = without_enclosures(line);
    for (const char separator : loose_separators) {
        const Cells cells = cells_of_line(bare, separator);
        if (cells.size() > 1 && std::ranges::none_of(cells, is_several_numbers)) {
            return separator;
        }
    }
    return blanks;
}

bool can_be_name(const std::string& cell) {
    return !is_numeral(cell) && cell.find_first_of("={") == std::string::npos;
}

/// Whether `names` head a table that has `row` as its first.
bool is_borne_out(const Cells& names, const Cells& row, bool is_comment,
                  const HeaderTest& is_known) {
    if (!std::ranges::all_of(names, can_be_name)) {
        return false;
    }
    if (!is_known) {
        return names.size() == row.size() && (!is_comment || std::ranges::any_of(row, is_numeral));
    }
    const auto key = std::ranges::find_if(names, is_known);
    const auto column = static_cast<std::size_t>(key - names.begin());
    const bool has_number = key != names.end() && column < row.size() && is_numeral(row[column]);
    if (names.size() == row.size()) {
        // Below the title `Frame dump`, the line `Frame 1` is no row of a table.
        return key != names.end() && !is_known(row[column]) && std::ranges::any_of(row, is_numeral);
    }
    // A ragged row gets its own message.
    return has_number && column == 0 && !is_comment;
}

/// The layout if `lines[index]` is the header.
std::optional<CsvLayout> layout_under(Lines lines, std::size_t index, const HeaderTest& is_known) {
    const std::size_t first_row = next_data_line(lines, index + 1);
    const bool is_comment = lines[index].starts_with('#');
    const std::string_view header = trim(
        lines[index].substr(std::min(lines[index].find_first_not_of('#'), lines[index].size())));
    if (first_row == lines.size()) {
        const char separator = separator_of(header);
        Cells names = filled_cells(header, separator);
        const bool is_header =
            is_known && is_known(names.front()) && std::ranges::all_of(names, can_be_name);
        return is_header ? std::optional(loose_layout(index + 1, separator, std::move(names)))
                         : std::nullopt;
    }
    for (const char separator : {separator_of(lines[first_row]), blanks}) {
        const Cells row = cells_of_line(lines[first_row], separator);
        // NumPy writes the header as it is given, whatever separates the cells.
        for (const char in_header : {separator, separator_of(header)}) {
            Cells names = cells_of_line(header, in_header);
            if (is_borne_out(names, row, is_comment, is_known)) {
                return loose_layout(index + 1, separator, std::move(names));
            }
        }
    }
    return std::nullopt;
}

/// A title has no number, or another count of cells than the line below.
bool starts_data(Lines lines, std::size_t index) {
    if (!is_data_line(lines[index])) {
        return false;
    }
    const char separator = separator_of(lines[index]);
    const Cells cells = cells_of_line(lines[index], separator);
    const std::size_t below = next_data_line(lines, index + 1);
    const bool is_like_next =
        below == lines.size() || cells_of_line(lines[below], separator).size() == cells.size();
    return is_numeral(cells.front()) || (is_like_next && std::ranges::any_of(cells, is_numeral));
}

std::optional<CsvLayout> find_loose_header(Lines lines, const HeaderTest& is_known) {
    std::optional<CsvLayout> found;
    for (std::size_t index = 0; index < lines.size() && !starts_data(lines, index); ++index) {
        if (lines[index].empty() || is_ruled_line(lines[index])) {
            continue;
        }
        // Of several comments, the one nearest to the rows counts.
        std::optional<CsvLayout> layout = layout_under(lines, index, is_known);
        if (is_data_line(lines[index]) && (found || layout)) {
            return found ? found : layout;
        }
        if (layout) {
            found = std::move(layout);
        }
    }
    return found;
}

std::optional<CsvLayout> number_columns(Lines lines) {
    std::size_t first = next_data_line(lines, 0);
    if (first == lines.size()) {
        return std::nullopt;
    }
    const auto width_of = [&](std::size_t index) {
        return filled_cells(lines[index], separator_of(lines[index])).size();
    };
    const std::size_t second = next_data_line(lines, first + 1);
    if (second < lines.size() && !starts_data(lines, first) &&
        (width_of(first) != width_of(second) ||
         separator_of(lines[first]) != separator_of(lines[second]))) {
        first = second;
    }
    CsvLayout layout = loose_layout(first, separator_of(lines[first]), {});
    const std::size_t width = width_of(first);
    for (std::size_t number = 1; number <= width; ++number) {
        layout.header.push_back(std::to_string(number));
    }
    return layout;
}

}  // namespace

std::optional<CsvLayout> find_csv_layout(InputFile& file, const HeaderTest& is_known) {
    return is_known ? find_known_header(file, is_known) : std::nullopt;
}

std::optional<CsvLayout> find_loose_layout(InputFile& file, const HeaderTest& is_known) {
    return find_loose_header(file.peek_lines(), is_known);
}

std::optional<CsvLayout> find_headless_layout(InputFile& file) {
    return number_columns(file.peek_lines());
}

bool is_data_line(std::string_view line) {
    return !line.empty() && !line.starts_with('#') && !is_ruled_line(line);
}

bool is_numeral(std::string_view cell) {
    std::string pointed(cell);
    std::ranges::replace(pointed, ',', '.');
    return parse_finite<double>(pointed).has_value();
}

bool is_csv_header(std::string_view line, const HeaderTest& is_known) {
    return layout_of_header(line, is_known).has_value();
}

void refuse_hidden_header(InputFile& file, const HeaderTest& is_known) {
    const std::vector<std::string_view> lines = file.peek_lines();
    if (lines.empty()) {
        throw Error(file.whole(), "the file is empty", "check the program that wrote it");
    }
    for (std::size_t i = 0; i < lines.size() && is_known; ++i) {
        if (lines[i].starts_with('#') && is_csv_header(lines[i].substr(1), is_known)) {
            throw Error({file.whole().source, i + 1}, "the only header is a comment",
                        "remove its '#'; for NumPy's savetxt, pass comments=''");
        }
    }
}

}  // namespace ticktape
