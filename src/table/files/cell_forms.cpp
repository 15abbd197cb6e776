#include "table/files/cell_forms.hpp"

#include <algorithm>

#include "base/io/cell_splitter.hpp"
#include "base/text.hpp"
#include "table/reading.hpp"

namespace ticktape {
namespace {

constexpr std::string_view part_letters = "xyzw";
constexpr std::size_t most_vector_parts = 64;

bool is_labelled(std::string_view text) {
    return text.size() > 2 && text[1] == '=' && to_lower(text[0]) >= 'a' &&
           to_lower(text[0]) <= 'z';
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

}  // namespace

std::string_view in_plain_form(std::string_view cell, bool has_decimal_commas,
                               std::string& scratch) {
    const bool has_comma = has_decimal_commas && cell.find(',') != std::string_view::npos;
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
    const std::size_t kind = opening_brackets.find(cell.front());
    const bool has_brackets =
        kind != std::string_view::npos && cell.size() > 2 && cell.ends_with(closing_brackets[kind]);
    if (!has_brackets && !is_labelled(cell)) {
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
        if (is_labelled(piece)) {
            name = to_lower(piece.substr(0, 1));
            piece.remove_prefix(2);
        }
        const std::string_view number = in_plain_form(piece, true, scratch);
        if (read_cell_text(number).kind == CellKind::text || find_named(parts, name) != nullptr) {
            return false;
        }
        parts.push_back({std::move(name), std::string(number)});
    }
    return true;
}

std::string_view vector_of_part(std::string_view column) {
    const std::size_t dot = column.rfind('.');
    if (dot == std::string_view::npos) {
        return {};
    }
    const std::string_view part = column.substr(dot + 1);
    const bool is_part =
        part.size() == 1 || (part.size() == 2 && std::ranges::all_of(part, is_digit));
    return is_part ? column.substr(0, dot) : std::string_view();
}

}  // namespace ticktape
