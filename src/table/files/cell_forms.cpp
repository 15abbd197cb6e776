#include "table/files/cell_forms.hpp"

#include <algorithm>
#include <array>

#include "base/io/cell_splitter.hpp"
#include "base/text.hpp"
#include "table/reading.hpp"

namespace ticktape {
namespace {

constexpr std::string_view part_letters = "xyzw";
constexpr std::size_t most_vector_parts = 64;
constexpr std::size_t longest_vector = 4096;  ///< Bytes.

/// The length of `Yaw=` in `Yaw=90`, or else 0.
std::size_t label_length(std::string_view text) {
    const auto letters =
        static_cast<std::size_t>(std::ranges::find_if_not(text, is_letter) - text.begin());
    return letters > 0 && letters + 1 < text.size() && text[letters] == '=' ? letters + 1 : 0;
}

/// Any other word before brackets may matter, as in `Move(1, 2)`.
std::string_view without_type(std::string_view cell) {
    constexpr auto types =
        std::to_array<std::string_view>({"v", "r", "vec", "dvec", "ivec", "vector", "float",
                                         "double", "int", "quat", "quaternion", "point"});
    const std::size_t bracket = std::min(cell.find_first_of(opening_brackets), cell.size());
    const std::string_view word = trim(cell.substr(0, bracket));
    const std::string_view stem = word.substr(0, word.find_first_of("234"));
    const auto is_stem = [stem](std::string_view type) { return equal_ignoring_case(type, stem); };
    const bool is_type = bracket < cell.size() && word.size() <= stem.size() + 2 &&
                         std::ranges::any_of(types, is_stem);
    return is_type ? cell.substr(bracket) : cell;
}

/// Where a locale has decimal commas, a blank or a semicolon shows which commas part the numbers.
std::vector<std::string_view> pieces_of_vector(std::string_view inside) {
    if (inside.find(';') != std::string_view::npos) {
        return split(inside, ';');
    }
    std::vector<std::string_view> pieces = words(inside);
    if (pieces.size() == 1) {
        return split(inside, ',');
    }
    for (std::string_view& piece : pieces) {
        piece.remove_suffix(piece.ends_with(',') ? 1 : 0);
    }
    return pieces;
}

/// Whether the cell is like `1,200` or `-12,345,678`.
bool is_grouped(std::string_view cell, char mark) {
    cell.remove_prefix(cell.starts_with('-') ? 1 : 0);
    const std::size_t first = cell.find(mark);
    if (first == 0 || first > 3 || cell.front() == '0' || (cell.size() - first) % 4 != 0) {
        return false;
    }
    for (std::size_t at = 0; at < cell.size(); ++at) {
        if (at % 4 == first % 4 ? cell[at] != mark : !is_digit(cell[at])) {
            return false;
        }
    }
    return true;
}

}  // namespace

NumberStyle NumberStyle::of(CsvReader& csv) {
    if (csv.separator() == ',') {
        return {};
    }
    const NumberStyle with_commas{.has_decimal_commas = true};
    bool has_commas = false;
    bool has_points = false;
    std::string scratch;
    for (const std::string_view line : csv.file().peek_lines()) {
        for (const std::string& cell : cells_of_line(line, csv.separator())) {
            const auto shows = [&](char mark) {
                return cell.find(mark) != std::string::npos && !is_grouped(cell, mark) &&
                       read_cell_text(with_commas.in_plain_form(cell, scratch)).finite();
            };
            has_commas = has_commas || shows(',');
            has_points = has_points || shows('.');
        }
    }
    if (has_commas == has_points) {
        // Semicolons are what a spreadsheet writes where the comma is decimal.
        return {.has_decimal_commas = true, .is_unsure = !has_commas && csv.separator() != ';'};
    }
    return {.has_decimal_commas = true, .grouping = has_points ? ',' : '.'};
}

std::string_view NumberStyle::in_plain_form(std::string_view cell, std::string& scratch) const {
    if (grouping != 0 && is_grouped(cell, grouping)) {
        std::erase(scratch = cell, grouping);
        return scratch;
    }
    const bool has_comma = has_decimal_commas && cell.find(',') != std::string_view::npos &&
                           !(is_unsure && is_grouped(cell, ','));
    if (!has_comma && cell.find(minus_sign) == std::string_view::npos) {
        return cell;
    }
    scratch = cell;
    if (has_comma) {
        scratch[cell.find(',')] = '.';
    }
    // The number has one, and its exponent another.
    for (std::size_t signs = 0; signs < 2; ++signs) {
        if (const std::size_t at = scratch.find(minus_sign); at != std::string::npos) {
            scratch.replace(at, minus_sign.size(), "-");
        }
    }
    return read_cell_text(scratch).kind != CellKind::text ? scratch : cell;
}

bool split_vector(std::string_view cell, std::vector<VectorPart>& parts) {
    if (cell.size() > longest_vector ||
        (closing_brackets.find(cell.back()) == std::string_view::npos && label_length(cell) != 2)) {
        return false;
    }
    cell = without_type(cell);
    const std::size_t kind = opening_brackets.find(cell.front());
    const bool has_brackets =
        kind != std::string_view::npos && cell.size() > 2 && cell.ends_with(closing_brackets[kind]);
    if (!has_brackets && label_length(cell) != 2) {
        return false;
    }
    const std::vector<std::string_view> pieces =
        pieces_of_vector(has_brackets ? cell.substr(1, cell.size() - 2) : cell);
    if (pieces.size() < 2 || pieces.size() > most_vector_parts) {
        return false;
    }
    const bool has_letters = !cell.starts_with('[') && pieces.size() <= part_letters.size();
    parts.clear();
    std::string scratch;
    for (std::string_view piece : pieces) {
        std::string name =
            has_letters ? std::string(1, part_letters[parts.size()]) : std::to_string(parts.size());
        if (const std::size_t label = label_length(piece); label > 0) {
            name = to_lower(piece.substr(0, label - 1));
            piece.remove_prefix(label);
        }
        const std::string_view number =
            NumberStyle{.has_decimal_commas = true}.in_plain_form(piece, scratch);
        if (read_cell_text(number).kind == CellKind::text || find_named(parts, name) != nullptr) {
            return false;
        }
        parts.push_back({std::move(name), std::string(number)});
    }
    return true;
}

std::string_view vector_of_part(std::string_view column) {
    const std::size_t dot = column.rfind('.');
    return dot == std::string_view::npos ? std::string_view() : column.substr(0, dot);
}

}  // namespace ticktape
