#include "base/io/cell_splitter.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>

#include "base/text.hpp"

namespace ticktape {
namespace {

constexpr std::size_t word_bytes = 8;
constexpr std::uint64_t each_byte = 0x0101010101010101;

/// For the first eight bytes of `text`, from the low end on: 0x80 where it is `wanted`, and
/// otherwise 0. Cells are too short for a library's search to pay.
std::uint64_t mark_bytes(std::string_view text, char wanted) {
    std::uint64_t word = 0;
    if (text.size() >= word_bytes && std::endian::native == std::endian::little) {
        std::memcpy(&word, text.data(), word_bytes);
    } else {
        for (std::size_t i = 0; i < std::min(text.size(), word_bytes); ++i) {
            word |= std::uint64_t{static_cast<std::uint8_t>(text[i])} << (8 * i);
        }
    }
    constexpr std::uint64_t low_bits = each_byte * 0x7f;
    const std::uint64_t apart = word ^ (each_byte * static_cast<std::uint8_t>(wanted));
    return ~(((apart & low_bits) + low_bits) | apart | low_bits);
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
    for (std::size_t at = 0; at < line.size(); at += word_bytes) {
        for (std::uint64_t marks = mark_bytes(line.substr(at), separator); marks != 0;
             marks &= marks - 1) {
            const char* const end = line.data() + at + std::countr_zero(marks) / 8;
            end_cell(end);
            start = end + 1;
        }
    }
    end_cell(line.data() + line.size());
}

std::size_t count_cells(std::string_view line, char separator) {
    constexpr std::uint64_t to_top_byte = 56;
    std::size_t count = 1;
    for (std::size_t at = 0; at < line.size(); at += word_bytes) {
        count += (mark_bytes(line.substr(at), separator) >> 7) * each_byte >> to_top_byte;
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

std::vector<std::string> cells_of_line(std::string_view line, char separator) {
    std::vector<std::string_view> cells;
    std::string unquoted;
    if (line.find('"') == std::string_view::npos) {
        split_plain(line, separator, cells);
    } else {
        split_quoted(line, separator, cells, unquoted);
    }
    join_brackets(cells);
    return {cells.begin(), cells.end()};
}

}  // namespace ticktape
