// Patterns as text, one character a cell, in the dialects that people have used.

#include "base/text.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include <ticktape/error.hpp>

#include "base/io/stream.hpp"
#include "base/limits.hpp"
#include "base/parse.hpp"
#include "wireworld/formats/pattern.hpp"
#include "wireworld/grid/tile_store.hpp"

namespace ticktape {
namespace {

struct Dialect {
    std::string_view name;
    std::string_view symbols;  ///< For empty, head, tail and conductor. A space is always empty.
    bool size_line = false;    ///< Whether a line of `W H` comes before row 0.
    bool lenient = false;      ///< Whether every other character is empty.
};

constexpr Dialect own_dialect{"ticktape", ".Ht#"};
constexpr Dialect rosetta{"rosetta", " Ht."};
constexpr Dialect quinapalus{"quinapalus", " @~#", true};
constexpr Dialect rezmason{"rezmason", " @~#", false, true};
constexpr Dialect quicky{"quicky", ".EQ#"};
constexpr std::array dialects = {own_dialect, rosetta, quinapalus, rezmason, quicky};

constexpr std::string_view any_symbols = " .Ht#@~EQ";

using Lines = std::vector<std::string>;

/// The `W H` that a line starts with, if it does. What follows is left in `line`.
std::optional<Point> take_size(std::string_view& line) {
    const auto take_number = [&line] {
        line = trim(line);
        const std::string_view digits = line.substr(0, line.find_first_not_of("0123456789"));
        line.remove_prefix(digits.size());
        return parse_integer(digits);
    };
    const std::optional<std::int64_t> width = take_number();
    const std::optional<std::int64_t> height = take_number();
    return width && height ? std::optional(Point{*width, *height}) : std::nullopt;
}

bool is_text(std::span<const std::string_view> lines) {
    const auto first =
        std::find_if(lines.begin(), lines.end(), [](auto line) { return !line.empty(); });
    if (first == lines.end()) {
        return false;
    }
    std::string_view start = *first;
    return take_size(start) || std::all_of(lines.begin(), lines.end(), [](std::string_view line) {
               return line.find_first_not_of(any_symbols) == std::string_view::npos;
           });
}

/// Quinapalus's row 0 follows the size. Rezmason's is the line of the size itself.
const Dialect& dialect_with_size(const Lines& lines, Point size, std::string_view rest_of_line) {
    const auto rows_after = static_cast<std::int64_t>(lines.size()) - 1;
    if (!trim(rest_of_line).empty() || rows_after == size.y - 1) {
        return rezmason;
    }
    const auto blank = [](const std::string& line) { return trim(line).empty(); };
    if (rows_after < size.y || !std::all_of(lines.begin() + 1 + size.y, lines.end(), blank)) {
        throw Error(fmt::format("the size line says {} rows and {} follow, so row 0 is unclear",
                                size.y, rows_after),
                    "pass --dialect quinapalus if it is the next line, or --dialect rezmason if it "
                    "is this one");
    }
    return quinapalus;
}

const Dialect& guess_dialect(const Lines& lines) {
    std::string_view first = lines.front();
    if (const std::optional<Point> size = take_size(first)) {
        return dialect_with_size(lines, *size, first);
    }
    const auto has = [&](std::string_view symbols) {
        return std::any_of(lines.begin(), lines.end(), [&](const std::string& line) {
            return trim(line).find_first_of(symbols) != std::string_view::npos;
        });
    };
    if (has("@~")) {
        return quinapalus;
    }
    if (has("EQ")) {
        return quicky;
    }
    if (has("#") || !has(".")) {
        return own_dialect;
    }
    // Our own rows are all as wide, and have no spaces.
    if (has(" ") || std::any_of(lines.begin(), lines.end(), [&](const std::string& line) {
            return line.starts_with(' ') ||
                   (!trim(line).empty() && trim(line).size() != trim(lines.front()).size());
        })) {
        return rosetta;
    }
    throw Error(
        "a dot could be an empty cell or a conductor here",
        "pass --dialect ticktape if it is empty, or --dialect rosetta if it is a conductor");
}

/// Splits a dialect's symbols into its characters for empty, head, tail and conductor.
std::vector<std::string_view> characters_of(std::string_view symbols) {
    std::vector<std::string_view> characters;
    while (!symbols.empty()) {
        characters.push_back(take_character(symbols));
    }
    return characters;
}

/// Adds the cells of one line as row `y`, and returns the row's width.
std::int64_t read_row(std::string_view line, const Dialect& dialect, std::int64_t y,
                      TileStore& tiles) {
    const std::vector<std::string_view> symbols = characters_of(dialect.symbols);
    line = line.substr(0, line.find_last_not_of(" \t") + 1);
    std::int64_t x = 0;
    for (; !line.empty(); ++x) {
        const std::string_view symbol = take_character(line);
        if (const auto state = std::ranges::find(symbols, symbol); state != symbols.end()) {
            tiles.add_cells({x, y}, CellRow::of(static_cast<Cell>(state - symbols.begin()), 1));
        } else if (!dialect.lenient && symbol != " ") {
            throw Error(
                fmt::format("{} is not a cell of the {} dialect", quote(symbol), dialect.name),
                fmt::format(
                    "use '{}' for empty, head, tail and conductor, or pass --dialect or --alphabet",
                    dialect.symbols));
        }
    }
    return x;
}

/// A text that is mostly not cells is some other file, and not a pattern with a typo in it.
void require_mostly_cells(const Lines& lines) {
    std::uint64_t cells = 0;
    std::uint64_t others = 0;
    for (const std::string& line : lines) {
        for (const char c : line) {
            const bool is_cell = is_space(c) || any_symbols.find(c) != std::string_view::npos;
            ++(is_cell ? cells : others);
        }
    }
    if (std::string_view first = lines.front(); others > cells && !take_size(first)) {
        throw Error(
            "the format is unknown",
            "if it is a Wireworld pattern, pass --alphabet with its head, tail and conductor");
    }
}

/// `symbols` is the alphabet with a blank before it, and must outlive the result.
Dialect choose_dialect(const Lines& lines, const PatternOptions& options,
                       std::string_view symbols) {
    if (!options.alphabet.empty()) {
        const std::vector<std::string_view> characters = characters_of(symbols);
        if (characters.size() != 4 || std::set(characters.begin(), characters.end()).size() != 4) {
            throw Error("the alphabet is " + quote(options.alphabet),
                        "write three different characters, none a blank: the head, the tail and "
                        "the conductor");
        }
        if (!options.dialect.empty()) {
            throw Error("there is both a dialect and an alphabet", "leave out one");
        }
        return {"given", symbols, false, true};
    }
    if (options.dialect.empty()) {
        require_mostly_cells(lines);
        return guess_dialect(lines);
    }
    if (const Dialect* const named = find_named(dialects, options.dialect)) {
        return *named;
    }
    throw Error("unknown dialect " + quote(options.dialect),
                suggest(options.dialect, names_of(dialects)));
}

/// Whether there are fewer rows than a size line gives, or the file stops within the last of
/// several rows that are all as wide.
bool seems_cut(const Lines& lines, std::size_t rows, const InputFile& file) {
    std::string_view first = lines.front();
    if (const std::optional<Point> size = take_size(first)) {
        return std::cmp_less(rows, size->y);
    }
    const std::size_t width = lines.front().size();
    return file.line_is_unfinished() && rows > 2 && lines.back().size() < width &&
           std::all_of(lines.begin(), lines.end() - 1,
                       [&](const std::string& line) { return line.size() == width; });
}

Grid read_text(InputFile& file, const PatternOptions& options) {
    Lines lines;
    std::uint64_t characters = 0;
    while (const std::optional<std::string_view> line = file.next_line()) {
        characters += sizeof(std::string) + lines.emplace_back(*line).size();
        if (characters > limits::text_pattern_bytes) {
            throw Error("the text is larger than 1 GiB", "save the pattern as RLE");
        }
    }
    if (std::all_of(lines.begin(), lines.end(),
                    [](const std::string& line) { return trim(line).empty(); })) {
        throw Error("the file is empty", "draw the pattern with . H t and #");
    }
    const std::string symbols = ' ' + options.alphabet;
    const Dialect dialect = choose_dialect(lines, options, symbols);
    std::string_view first = lines.front();
    const std::size_t skipped = dialect.size_line && take_size(first) ? 1 : 0;
    Grid grid({}, options.memory_limit);
    Rect frame;
    for (std::size_t i = skipped; i < lines.size(); ++i) {
        const auto y = static_cast<std::int64_t>(i - skipped);
        const std::int64_t width = blame({file.location().source, i + 1}, [&] {
            return read_row(lines[i], dialect, y, tiles_of(grid));
        });
        frame.width = std::max(frame.width, width);
        if (width > 0) {
            frame.height = y + 1;
        }
    }
    if (!options.alphabet.empty() && grid.bounding_box().empty()) {
        throw Error(fmt::format("the text has none of the characters {}", quote(options.alphabet)),
                    "check --alphabet");
    }
    if (options.alphabet.empty() && seems_cut(lines, lines.size() - skipped, file)) {
        options.warn.doubt(Doubt::cut_file, file.location(),
                           "the pattern ends before its last row does, so it may be cut short");
    }
    grid.frame = frame;
    return grid;
}

void write_text(const Grid& grid, const PatternOptions& /*options*/, Sink& sink) {
    const Rect extent = grid.extent();
    if (static_cast<double>(extent.width + 1) * static_cast<double>(extent.height) >
        limits::text_pattern_bytes) {
        throw Error(fmt::format("{} by {} cells would be more than 1 GiB of text", extent.width,
                                extent.height),
                    "save the grid as .rle or .mc");
    }
    TextWriter out(sink);
    for (std::int64_t y = extent.top; y < extent.top + extent.height; ++y) {
        for (std::int64_t x = extent.left; x < extent.left + extent.width; ++x) {
            out.write(own_dialect.symbols.substr(static_cast<std::size_t>(grid.at({x, y})), 1));
        }
        out.write("\n");
    }
    out.flush();
}

}  // namespace

const PatternFormat text_format = {".txt", is_text, read_text, write_text};

}  // namespace ticktape
