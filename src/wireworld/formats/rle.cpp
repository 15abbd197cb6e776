// The two formats whose cells are in run-length code, as in `3C.A$2B!`: Golly's extended RLE, and
// that of Mirek's Cellebration. Golly reads both, and places the cells as is done here.
#include <algorithm>
#include <array>
#include <bit>
#include <optional>
#include <string>
#include <string_view>

#include <fmt/format.h>

#include <ticktape/error.hpp>
#include <ticktape/wireworld/grid.hpp>

#include "base/cell_text.hpp"
#include "base/error.hpp"
#include "base/io/stream.hpp"
#include "base/parse.hpp"
#include "base/text.hpp"
#include "wireworld/formats/pattern.hpp"
#include "wireworld/grid/tile.hpp"
#include "wireworld/grid/tile_store.hpp"

namespace ticktape {
namespace {

/// Decodes run-length code, given in pieces that may end anywhere, onto an empty grid.
class RleDecoder {
public:
    RleDecoder(Grid& grid, Point top_left) : grid_(grid), left_(top_left.x), cursor_(top_left) {}

    /// Decodes up to the `!`, a `#` or the end of `text`, and removes that much from `text`. If it
    /// throws Error, `text` starts at the fault.
    void decode(std::string_view& text);

    /// Writes the last cells. Throws Error if the body stops after a count.
    void finish();

    /// Where the next cell would go.
    [[nodiscard]] Point cursor() const { return cursor_; }

private:
    void decode_short_runs(std::string_view& text);
    void decode_symbol(char symbol);
    void add_run(Cell cell, std::int64_t count);
    void move_to(Point position);
    void flush();

    Grid& grid_;
    std::int64_t left_;
    Point cursor_;
    CellRow pending_;  ///< The cells so far in the cursor's row of the cursor's tile.
    std::int64_t count_ = 0;
};

constexpr std::optional<Cell> cell_of_symbol(char symbol) {
    switch (symbol) {
        case '.':
        case 'b': return Cell::empty;
        case 'A':
        case 'o': return Cell::head;
        case 'B': return Cell::tail;
        case 'C': return Cell::conductor;
        default: return std::nullopt;
    }
}

/// What a character does in a short run, which is a cell after at most one digit. It is given as
/// masks, because branches on the characters of a busy pattern cannot be predicted.
struct ShortRunPart {
    std::uint64_t low = 0;  ///< All ones if it is a cell whose state has that bit.
    std::uint64_t high = 0;
    std::uint32_t is_cell = 0;           ///< All ones for a cell.
    std::uint32_t next_length = 1;       ///< The length that it gives to a cell after it.
    std::uint32_t refused = UINT32_MAX;  ///< It cannot follow a length with any of these bits.
};

constexpr ShortRunPart short_run_part(std::uint32_t code) {
    if (const std::optional<Cell> cell = cell_of_symbol(static_cast<char>(code))) {
        const auto state = static_cast<std::uint64_t>(*cell);
        return {0 - state % 2, 0 - state / 2, UINT32_MAX, 1, 0};
    }
    if (code >= '2' && code <= '9') {
        return {.next_length = code - '0', .refused = ~1U};
    }
    return {};
}

// Every element is assigned, because gcc 12 can lose the default values of those that are not.
constexpr auto short_run_parts = [] {
    std::array<ShortRunPart, 256> parts{};
    for (std::uint32_t code = 0; code < parts.size(); ++code) {
        parts[code] = short_run_part(code);
    }
    return parts;
}();

[[noreturn]] void refuse_symbol(std::string_view symbol) {
    throw Error(quote(symbol) + " is not a Wireworld state",
                "use . for empty, A for a head, B for a tail and C for a conductor");
}

[[noreturn]] void refuse_extent() {
    throw Error("the pattern reaches too far out", "keep counts and coordinates below 2^60");
}

void RleDecoder::decode(std::string_view& text) {
    decode_short_runs(text);
    while (!text.empty() && text.front() != '!' && text.front() != '#') {
        decode_symbol(text.front());
        text.remove_prefix(1);
        decode_short_runs(text);
    }
}

/// Does what `decode_symbol` would, for as long as the runs are short and end in the cursor's tile.
void RleDecoder::decode_short_runs(std::string_view& text) {
    if (count_ != 0) {
        return;
    }
    std::uint64_t start = std::uint64_t{1} << within_tile(cursor_.x);
    std::uint32_t length = 1;
    std::uint64_t low = 0;
    std::uint64_t high = 0;
    std::size_t used = 0;
    for (; used < text.size(); ++used) {
        const ShortRunPart& part = short_run_parts[static_cast<std::uint8_t>(text[used])];
        const std::uint64_t end = start << (length & part.is_cell);
        if (end == 0 || (length & part.refused) != 0) {
            break;
        }
        low |= (end - start) & part.low;
        high |= (end - start) & part.high;
        start = end;
        length = part.next_length;
    }
    text.remove_prefix(used);
    cursor_.x += std::countr_zero(start) - std::int64_t{within_tile(cursor_.x)};
    count_ = length == 1 ? 0 : length;
    pending_ = pending_ | CellRow{low | high, low & ~high, high & ~low};
}

void RleDecoder::decode_symbol(char symbol) {
    const std::int64_t length = std::max<std::int64_t>(count_, 1);
    if (const std::optional<Cell> cell = cell_of_symbol(symbol)) {
        add_run(*cell, length);
        count_ = 0;
    } else if (is_digit(symbol)) {
        if (count_ > Point::limit / 10) {
            refuse_extent();
        }
        count_ = 10 * count_ + (symbol - '0');
    } else if (symbol == '$') {
        move_to({left_, cursor_.y + length});
        count_ = 0;
    } else if (!is_space(symbol)) {
        refuse_symbol({&symbol, 1});
    } else if (count_ != 0 && symbol != '\n' && symbol != '\r') {
        throw Error("a blank follows a count, and Golly would drop that count", "remove the blank");
    }
}

void RleDecoder::finish() {
    if (count_ != 0) {
        throw Error("the pattern is cut after a count", "copy the file again");
    }
    flush();
}

void RleDecoder::add_run(Cell cell, std::int64_t count) {
    if (cell == Cell::empty) {
        move_to({cursor_.x + count, cursor_.y});
        return;
    }
    tiles_of(grid_).require_room(static_cast<std::uint64_t>(count) / tile_size);
    while (count > 0) {
        const std::uint32_t column = within_tile(cursor_.x);
        const std::int64_t part = std::min<std::int64_t>(count, tile_size - column);
        const std::uint64_t run = (std::uint64_t{2} << (part - 1)) - 1;
        pending_ = pending_ | CellRow::of(cell, run << column);
        move_to({cursor_.x + part, cursor_.y});
        count -= part;
    }
}

void RleDecoder::move_to(Point position) {
    flush();
    if (position.x >= Point::limit || position.y >= Point::limit) {
        refuse_extent();
    }
    cursor_ = position;
}

void RleDecoder::flush() {
    tiles_of(grid_).add_cells({cursor_.x - within_tile(cursor_.x), cursor_.y}, pending_);
    pending_ = {};
}

/// Whether `line` starts like `x = 3, y = 2`.
bool is_size_line(std::string_view line) {
    const std::string_view x = trim(take_until(line, '='));
    const std::string_view width = trim(take_until(line, ','));
    const std::string_view y = trim(take_until(line, '='));
    return equal_ignoring_case(x, "x") && parse_integer(width) && equal_ignoring_case(y, "y");
}

/// Whether `line` is run-length code that has a wire.
bool is_code(std::string_view line) {
    const std::string_view body = line.substr(0, line.find('!'));
    return body.find_first_not_of("0123456789.bABCo$ ") == std::string_view::npos &&
           body.find_first_of("ABCo") != std::string_view::npos;
}

bool is_bare_body(std::string_view line) {
    return is_code(line) && line.find_first_of("$!") != std::string_view::npos;
}

bool is_rle(std::span<const std::string_view> lines) {
    const auto first = std::find_if(lines.begin(), lines.end(),
                                    [](auto line) { return !line.empty() && line.front() != '#'; });
    if (first == lines.end()) {
        return false;
    }
    // A title may stand above the size line, but a replay that quotes a pattern is no pattern.
    const auto header = std::find_if(first, lines.end(), [](auto line) {
        return !line.starts_with('#') && line.find('=') != std::string_view::npos;
    });
    return is_bare_body(*first) || (header != lines.end() && is_size_line(*header));
}

struct Header {
    std::optional<Point> position;
    std::uint64_t generation = 0;
    Point size;
    std::optional<Topology> topology;

    /// A `#r` line, which counts unless the size line has a rule.
    std::optional<SourcedText> rule_comment;

    void read_comment(std::string_view line, const Location& where) {
        const bool names_rule = line.starts_with("#r ") || line.starts_with("#r\t") ||
                                starts_with_ignoring_case(line, "#rWireWorld");
        if (names_rule) {
            rule_comment = {std::string(line.substr(2)), where};
        }
        if (!equal_ignoring_case(take_word(line), "#CXRLE")) {
            return;
        }
        for (std::string_view item : words(line)) {
            const std::string key = to_lower(take_until(item, '='));
            if (key == "pos") {
                position = read_point(item);
            } else if (key == "gen") {
                std::string digits(item);
                std::erase(digits, ',');
                generation = read_count(digits, "the generation");
            }
        }
    }

    void read_size_line(std::string_view line) {
        const auto take_value = [&] {
            take_until(line, '=');
            return trim(take_until(line, ','));
        };
        const std::string_view width = take_value();
        size = read_point(width, take_value());
        if (starts_with_ignoring_case(trim(take_until(line, '=')), "rule")) {
            topology = read_rule(line);
        }
    }

    /// Golly centres a pattern in a bounded grid, or starts in the corner if its size is no help.
    [[nodiscard]] Point top_left() const {
        if (position || !topology || !topology->bounded()) {
            return position.value_or(Point{});
        }
        const auto fits = [](std::int64_t side, std::int64_t room) {
            return side > 0 && (room == 0 || side <= room);
        };
        return fits(size.x, topology->width) && fits(size.y, topology->height)
                   ? Point{-(size.x / 2), -(size.y / 2)}
                   : Point{-(topology->width / 2), -(topology->height / 2)};
    }
};

Header read_header(InputFile& file) {
    // Only the lines before the body are read as lines, because the body may be one huge line.
    const std::vector<std::string_view> lines = file.peek_lines();
    auto last = std::find_if(lines.begin(), lines.end(),
                             [](auto line) { return is_size_line(line) || is_bare_body(line); });
    if (last == lines.end()) {
        throw Error("there is no RLE header", "start with 'x = W, y = H, rule = WireWorld'");
    }
    Header header;
    for (auto left = last - lines.begin() + (is_size_line(*last) ? 1 : 0); left > 0; --left) {
        const std::string_view line = file.next_line().value_or("");
        blame(file.location(), [&] {
            if (is_size_line(line)) {
                header.read_size_line(line);
            } else {
                header.read_comment(line, file.location());
            }
        });
    }
    if (const std::optional<SourcedText>& comment = header.rule_comment;
        comment && !header.topology) {
        header.topology = blame(comment->where, [&] { return read_rule(comment->text); });
    }
    return header;
}

/// Reads the cells, and returns whether they ended with a `!`.
bool read_body(InputFile& file, RleDecoder& decoder) {
    for (std::string_view block = file.peek(1); !block.empty(); block = file.peek(1)) {
        std::string_view rest = block;
        try {
            decoder.decode(rest);
        } catch (const Error& error) {
            file.skip(block.size() - rest.size());
            throw error.at(file.ahead());
        }
        file.skip(block.size() - rest.size());
        if (rest.starts_with('!')) {
            return true;
        }
        if (rest.starts_with('#')) {
            file.next_line();
        }
    }
    return false;
}

/// Without its `!`, a body is known to be whole only if it fills the size that the header gives.
void check_open_end(const Header& header, Point cursor, const InputFile& file, const Warn& warn) {
    const std::int64_t columns = cursor.x - header.top_left().x;
    const std::int64_t rows = cursor.y - header.top_left().y + (columns > 0 ? 1 : 0);
    if (rows < header.size.y) {
        throw Error(file.ahead(),
                    fmt::format("the pattern is cut short: it has {} of its {} rows, and no '!'",
                                rows, header.size.y),
                    "copy the file again, or add the '!' if nothing is missing");
    }
    if (rows != header.size.y || (columns != 0 && columns != header.size.x)) {
        warn.doubt(Doubt::cut_file, file.whole(),
                   "the pattern has no final '!', so it may be cut short");
    }
}

Grid read_rle(InputFile& file, const PatternOptions& options) {
    const Header header = read_header(file);
    Grid grid(header.topology.value_or(Topology{}), options.memory_limit);
    grid.generation = header.generation;
    // Beyond this size, a pattern is more likely to be mostly empty than to fill its box.
    constexpr std::int64_t largest_full_side = 20'000;
    if (std::max(header.size.x, header.size.y) <= largest_full_side &&
        std::min(header.size.x, header.size.y) > 0) {
        tiles_of(grid).expect(static_cast<std::uint64_t>((header.size.x / tile_size + 2) *
                                                         (header.size.y / tile_size + 2)));
    }

    if (const Point corner = header.top_left(); grid.topology().contains(corner)) {
        grid.frame = {corner.x, corner.y, 1, 1};
    }
    RleDecoder decoder(grid, header.top_left());
    const bool complete = read_body(file, decoder);
    blame(file.ahead(), [&] { decoder.finish(); });
    if (!complete) {
        check_open_end(header, decoder.cursor(), file, options.warn);
    }
    // Reading on lets gzip check its sum.
    while (!file.peek(1).empty()) {
        file.skip(file.peek(1).size());
    }
    check_pattern(grid, header.topology.has_value());
    return grid;
}

/// Joins equal symbols into runs, and runs into lines of at most 70 characters.
class RunWriter {
public:
    explicit RunWriter(TextWriter& out) : out_(out) {}

    void add(char symbol, std::int64_t count) {
        if (count > 0 && symbol != symbol_) {
            flush();
            symbol_ = symbol;
        }
        count_ += count;
    }

    void flush() {
        if (count_ == 0) {
            return;
        }
        const std::string run = (count_ > 1 ? std::to_string(count_) : "") + symbol_;
        if (column_ + run.size() > 70) {
            out_.write("\n");
            column_ = 0;
        }
        out_.write(run);
        column_ += run.size();
        count_ = 0;
    }

private:
    TextWriter& out_;
    char symbol_ = 0;
    std::int64_t count_ = 0;
    std::size_t column_ = 0;
};

void write_rle(const Grid& grid, const PatternOptions& options, Sink& sink) {
    const Rect box = grid.bounding_box();
    if (std::min(box.left, box.top) < INT32_MIN ||
        std::max(box.right(), box.bottom()) - 1 > INT32_MAX) {
        options.warn({},
                     "Golly wraps an RLE's positions at 2^31, so it would put these cells "
                     "elsewhere; .mc has no such limit");
    }
    TextWriter out(sink);
    out.write(fmt::format("#CXRLE Pos={},{} Gen={}\nx = {}, y = {}, rule = {}\n", box.left, box.top,
                          grid.generation, box.width, box.height, rule_string(grid.topology())));
    RunWriter runs(out);
    Point cursor{box.left, box.top};
    grid.for_each_cell([&](Point position, Cell cell) {
        runs.add('$', position.y - cursor.y);
        runs.add('.', position.x - (position.y == cursor.y ? cursor.x : box.left));
        runs.add(std::string_view(".ABC")[static_cast<std::size_t>(cell)], 1);
        cursor = {position.x + 1, position.y};
    });
    runs.add('!', 1);
    runs.flush();
    out.write("\n");
    out.flush();
}

}  // namespace

const PatternFormat rle_format = {".rle", is_rle, read_rle, write_rle, true, is_size_line};

namespace {

/// Wireworld as an MCell rule table: next states, by present state and number of heads around.
constexpr std::string_view wireworld_table =
    "1,0,0,0,0,0,0,0,0,0,0,0,0,2,2,2,2,2,2,2,2,2,0,3,3,3,3,3,3,3,3,3,0,3,1,1,3,3,3,3,3,3";

bool is_mcell_header(std::string_view line) {
    return starts_with_ignoring_case(line, "#MCell");
}

bool is_mcell(std::span<const std::string_view> lines) {
    return std::ranges::any_of(lines, is_mcell_header);
}

struct Board {
    Topology topology;
    std::optional<Topology> golly_rule;
    std::string table;
    Location table_line;

    void read_line(std::string_view tag, std::string_view rest, const Location& where) {
        if (tag == "#board") {
            const std::string size = to_lower(rest);
            const std::vector<std::string_view> sides = split(size, 'x');
            const Topology plane =
                read_rule(fmt::format("WireWorld:P{},{}", sides.front(), sides.back()));
            topology = {plane.width, plane.height, topology.wraps};
        } else if (tag == "#wrap") {
            topology.wraps = rest == "1";
        } else if (tag == "#golly" ||
                   (tag == "#rule" && starts_with_ignoring_case(rest, "WireWorld"))) {
            golly_rule = read_rule(rest);
        } else if (tag == "#rule") {
            if (table.empty()) {
                table_line = where;
            }
            table += rest.substr(0, 1000 - std::min<std::size_t>(table.size(), 1000));
        }
    }

    void check_rule() const {
        // Zeros at the end of a table may be left out, or not.
        const std::string_view significant =
            std::string_view(table).substr(0, table.find_last_not_of("0, ") + 1);
        if (!golly_rule && !table.empty() && significant != wireworld_table) {
            throw Error(table_line,
                        fmt::format("the rule is {}, which is not Wireworld", quote(table)),
                        "give a pattern whose rule is WireWorld");
        }
    }
};

Grid read_mcell(InputFile& file, const PatternOptions& options) {
    // Where the cells go depends on their extent, so they are read at the origin first.
    Grid cells({}, options.memory_limit);
    RleDecoder decoder(cells, {});
    Board board;
    while (const std::optional<std::string_view> line = file.next_line()) {
        std::string_view rest = *line;
        const std::string tag = to_lower(take_word(rest));
        blame(file.location(), [&] {
            if (tag == "#l") {
                board.check_rule();
                rest = trim(rest);
                decoder.decode(rest);
            } else if (is_code(*line)) {
                throw Error("this line of cells does not start with #L", "put #L before it");
            } else {
                board.read_line(tag, trim(rest), file.location());
            }
        });
    }
    blame(file.location(), [&] { decoder.finish(); });
    board.check_rule();
    if (cells.bounding_box().width == 0) {
        throw Error("the file has no cells", "give them in lines that start with #L");
    }
    if (file.line_is_unfinished()) {
        options.warn.doubt(Doubt::cut_file, file.location(),
                           "the line has no end, so the file may be cut short");
    }

    const Topology& size = board.topology;
    const Rect box = cells.bounding_box();
    const Point shift = size.bounded() ? Point{(size.width + 1 - box.width) / 2 - size.width / 2,
                                               (size.height + 1 - box.height) / 2 - size.height / 2}
                                       : Point{};
    Grid grid(size.bounded() ? size : board.golly_rule.value_or(Topology{}), options.memory_limit);
    for (const TileId id : tiles_of(cells).all()) {
        const Point corner = corner_of(tiles_of(cells).position(id));
        for (std::uint32_t y = 0; y < tile_size; ++y) {
            tiles_of(grid).add_cells({corner.x + shift.x, corner.y + shift.y + y},
                                     tiles_of(cells).row(id, y));
        }
    }
    check_pattern(grid, board.golly_rule || !board.table.empty());
    return grid;
}

}  // namespace

const PatternFormat mcell_format = {".mcl", is_mcell, read_mcell, nullptr, false, is_mcell_header};

}  // namespace ticktape
