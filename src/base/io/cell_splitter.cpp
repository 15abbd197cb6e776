#include "base/io/cell_splitter.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>

#include "base/parse.hpp"
#include "base/text.hpp"

namespace ticktape {
namespace {

constexpr std::size_t word_bytes = 8;
constexpr std::size_t block_of_marks = 64;

/// Bit i says whether byte i of the eight at `text` is `wanted`.
std::uint64_t mark_word(const char* text, char wanted) {
    constexpr std::uint64_t each_byte = 0x0101010101010101;
    constexpr std::uint64_t low_bits = each_byte * 0x7f;
    // Multiplying by this gathers the lowest bit of each byte in the top one, in the text's order.
    constexpr std::uint64_t gather =
        std::endian::native == std::endian::little ? 0x0102040810204080 : 0x8040201008040201;
    std::uint64_t word = 0;
    std::memcpy(&word, text, word_bytes);
    const std::uint64_t apart = word ^ (each_byte * static_cast<std::uint8_t>(wanted));
    const std::uint64_t is_zero = ~(((apart & low_bits) + low_bits) | apart | low_bits);
    return (is_zero >> 7) * gather >> 56;
}

/// Bit i says whether byte `start + i` is `wanted`, for up to 64 bytes. Cells are too short for a
/// library's search to pay.
std::uint64_t mark_block(std::string_view text, std::size_t start, char wanted) {
    const std::size_t size = std::min(text.size() - start, block_of_marks);
    std::uint64_t marks = 0;
    std::size_t at = 0;
    for (; at + word_bytes <= size; at += word_bytes) {
        marks |= mark_word(text.data() + start + at, wanted) << at;
    }
    for (; at < size; ++at) {
        marks |= std::uint64_t{text[start + at] == wanted ? 1U : 0U} << at;
    }
    return marks;
}

void split_at_blanks(std::string_view line, std::vector<std::string_view>& cells) {
    do {
        cells.push_back(take_word(line));
        line = trim(line);
    } while (!line.empty());
}

/// The cell that closes the bracket which `cells[first]` opens, or else `first`.
std::size_t end_of_brackets(const std::vector<std::string_view>& cells, std::size_t first) {
    if (cells[first].empty()) {
        return first;
    }
    const std::size_t kind = opening_brackets.find(cells[first].front());
    if (kind == std::string_view::npos) {
        return first;
    }
    constexpr std::size_t most_parts = 64;
    for (std::size_t last = first; last < std::min(cells.size(), first + most_parts); ++last) {
        if (cells[last].ends_with(closing_brackets[kind])) {
            return last;
        }
    }
    return first;
}

}  // namespace

void split_plain(std::string_view line, char separator, std::vector<std::string_view>& cells) {
    cells.clear();
    if (separator == blanks) {
        split_at_blanks(line, cells);
        return;
    }
    const char* start = line.data();
    const auto end_cell = [&](const char* end) {
        const std::string_view cell(start, static_cast<std::size_t>(end - start));
        const bool is_padded = !cell.empty() && (cell.front() <= ' ' || cell.back() <= ' ');
        const std::string_view trimmed = is_padded ? trim(cell) : cell;
        cells.emplace_back(trimmed.data(), trimmed.size());
    };
    for (std::size_t at = 0; at < line.size(); at += block_of_marks) {
        for (std::uint64_t marks = mark_block(line, at, separator); marks != 0;
             marks &= marks - 1) {
            const char* const end = line.data() + at + std::countr_zero(marks);
            end_cell(end);
            start = end + 1;
        }
    }
    end_cell(line.data() + line.size());
}

std::size_t count_cells(std::string_view line, char separator) {
    std::size_t count = 1;
    for (std::size_t at = 0; at < line.size(); at += block_of_marks) {
        count += static_cast<std::size_t>(std::popcount(mark_block(line, at, separator)));
    }
    return count;
}

bool split_quoted(std::string_view line, char separator, std::vector<std::string_view>& cells,
                  std::string& unquoted) {
    cells.clear();
    unquoted.clear();
    unquoted.reserve(line.size());  // The cells must not move.
    if (separator == blanks) {
        line = trim(line);
    }
    std::size_t start = 0;
    bool inside = false;
    const auto cell = [&] { return trim(std::string_view(unquoted).substr(start)); };
    for (std::size_t i = 0; i < line.size(); ++i) {
        const bool is_blank = separator == blanks && is_space(line[i]);
        if (inside && line.substr(i).starts_with("\"\"")) {
            unquoted += line[i++];
        } else if (line[i] == '"' && (inside || cell().empty())) {
            inside = !inside;
        } else if (inside || (line[i] != separator && !is_blank)) {
            unquoted += line[i];
        } else if (!is_blank || !is_space(line[i - 1])) {
            cells.push_back(cell());
            unquoted += line[i];  // For `join_brackets`.
            start = unquoted.size();
        }
    }
    cells.push_back(cell());
    return !inside;
}

void join_brackets(std::vector<std::string_view>& cells) {
    std::size_t count = 0;
    for (std::size_t first = 0; first < cells.size(); ++count) {
        const std::size_t last = end_of_brackets(cells, first);
        cells[count] = {cells[first].data(), cells[last].data() + cells[last].size()};
        first = last + 1;
    }
    cells.resize(count);
}

bool needs_apostrophe(std::string_view word) {
    word.remove_prefix(std::min(word.find_first_not_of('\''), word.size()));
    if (word.size() < 2 || (word.front() != '+' && word.front() != '-')) {
        return word.starts_with('=') || word.starts_with('@');
    }
    constexpr auto special_numbers =
        std::to_array<std::string_view>({"inf", "infinity", "nan", "nan(ind)"});
    return !parse_finite<double>(word) &&
           std::ranges::count(special_numbers, to_lower(word.substr(1))) == 0;
}

std::string_view without_apostrophe(std::string_view cell) {
    return cell.starts_with('\'') && needs_apostrophe(cell) ? cell.substr(1) : cell;
}

bool is_ruled_line(std::string_view line) {
    return line.find_first_not_of("-+|: \t") == std::string_view::npos &&
           line.find("---") != std::string_view::npos;
}

std::vector<std::string> cells_of_line(std::string_view line, char separator) {
    std::vector<std::string_view> cells;
    std::string unquoted;
    if (line.find('"') == std::string_view::npos) {
        split_plain(line, separator, cells);
    } else {
        split_quoted(line, separator, cells, unquoted);
    }
    join_brackets(cells);
    std::ranges::transform(cells, cells.begin(), without_apostrophe);
    return {cells.begin(), cells.end()};
}

}  // namespace ticktape
