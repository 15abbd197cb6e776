// Tables that are not quite CSV: blanks between the cells, a header in a # comment, no header, or
// no key. No one name marks the header, so the first row of data has to bear it out.

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/io/cell_splitter.hpp"
#include "base/text.hpp"
#include "table/formats/separated_rows.hpp"

namespace ticktape {
namespace {

using Lines = std::span<const std::string_view>;
using Cells = std::vector<std::string>;

/// A comma comes late, since with the others it may be a decimal one.
constexpr std::array loose_separators = {';', '|', '\t', ',', blanks};

struct LooseLayout {
    std::size_t lines_above = 0;  ///< The first row.
    char separator = blanks;
    Cells header;
};

bool is_numeral(std::string_view cell) {
    std::string pointed(cell);
    std::ranges::replace(pointed, ',', '.');
    return read_cell_text(pointed).finite();
}

bool is_data_line(std::string_view line) {
    return !line.empty() && !line.starts_with('#') && !is_ruled_line(line);
}

/// `lines.size()` if there is none.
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

/// With a 0 in place of whatever is in brackets or quotes.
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

/// The first that splits the line, and leaves no cell that is several numbers.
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
                  const TableOptions& options) {
    if (!std::ranges::all_of(names, can_be_name)) {
        return false;
    }
    if (options.by_row) {
        return names.size() == row.size() && (!is_comment || std::ranges::any_of(row, is_numeral));
    }
    const auto key =
        std::ranges::find_if(names, [&](const auto& name) { return options.is_key(name); });
    const auto column = static_cast<std::size_t>(key - names.begin());
    const bool has_number = key != names.end() && column < row.size() && is_numeral(row[column]);
    if (names.size() == row.size()) {
        return key != names.end() && (has_number || std::ranges::any_of(row, is_numeral));
    }
    // A ragged row gets its own message.
    return has_number && column == 0 && !is_comment;
}

/// The layout if `lines[index]` is the header.
std::optional<LooseLayout> layout_under(Lines lines, std::size_t index,
                                        const TableOptions& options) {
    const std::size_t first_row = next_data_line(lines, index + 1);
    const bool is_comment = lines[index].starts_with('#');
    const std::string_view header = trim(
        lines[index].substr(std::min(lines[index].find_first_not_of('#'), lines[index].size())));
    if (first_row == lines.size()) {
        const char separator = separator_of(header);
        Cells names = filled_cells(header, separator);
        const bool is_header =
            options.is_key(names.front()) && std::ranges::all_of(names, can_be_name);
        return is_header ? std::optional(LooseLayout{index + 1, separator, std::move(names)})
                         : std::nullopt;
    }
    for (const char separator : {separator_of(lines[first_row]), blanks}) {
        const Cells row = cells_of_line(lines[first_row], separator);
        // NumPy writes the header as it is given, whatever separates the cells.
        for (const char in_header : {separator, separator_of(header)}) {
            Cells names = cells_of_line(header, in_header);
            if (is_borne_out(names, row, is_comment, options)) {
                return LooseLayout{index + 1, separator, std::move(names)};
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

std::optional<LooseLayout> find_header(Lines lines, const TableOptions& options) {
    std::optional<LooseLayout> found;
    for (std::size_t index = 0; index < lines.size() && !starts_data(lines, index); ++index) {
        if (lines[index].empty() || is_ruled_line(lines[index])) {
            continue;
        }
        // Of several comments, the one nearest to the rows counts.
        std::optional<LooseLayout> layout = layout_under(lines, index, options);
        if (is_data_line(lines[index]) && (found || layout)) {
            return found ? found : layout;
        }
        if (layout) {
            found = std::move(layout);
        }
    }
    return found;
}

std::optional<LooseLayout> number_columns(Lines lines) {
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
    LooseLayout layout{first, separator_of(lines[first]), {}};
    const std::size_t width = width_of(first);
    for (std::size_t number = 1; number <= width; ++number) {
        layout.header.push_back(std::to_string(number));
    }
    return layout;
}

std::optional<LooseLayout> find_layout(Lines lines, const TableOptions& options) {
    return options.has_header ? find_header(lines, options) : number_columns(lines);
}

bool has_loose_layout(Lines lines, const TableOptions& options) {
    return find_layout(lines, options).has_value();
}

std::unique_ptr<RowReader> start_loose_reader(InputFile file, const TableOptions& options) {
    std::optional<LooseLayout> layout = find_layout(file.peek_lines(), options);
    if (!layout && (!options.has_header || file.peek(1).empty())) {
        throw Error(file.whole(), "the file has no rows", "check the program that wrote it");
    }
    if (!layout) {
        throw no_rows_found(file.whole(), options);
    }
    for (std::size_t line = 0; line < layout->lines_above; ++line) {
        file.next_line();
    }
    return read_separated_rows(
        CsvReader(std::move(file), layout->separator, std::move(layout->header)), options);
}

}  // namespace

const TableFormat loose_table_format{".txt", has_loose_layout, start_loose_reader, nullptr};

}  // namespace ticktape
