// Golly's extended RLE.

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>

#include <fmt/format.h>

#include "base/cell_text.hpp"
#include "base/io/stream.hpp"
#include "base/parse.hpp"
#include "base/sourced_text.hpp"
#include "base/text.hpp"
#include "wireworld/formats/pattern.hpp"
#include "wireworld/formats/rle_body.hpp"
#include "wireworld/formats/rule.hpp"
#include "wireworld/grid/tile_store.hpp"

namespace ticktape {
namespace {

/// Whether `line` starts like `x = 3, y = 2`.
bool is_size_line(std::string_view line) {
    const std::string_view x = trim(take_until(line, '='));
    const std::string_view width = trim(take_until(line, ','));
    const std::string_view y = trim(take_until(line, '='));
    return equal_ignoring_case(x, "x") && parse_integer(width) && equal_ignoring_case(y, "y");
}

bool is_bare_body(std::string_view line) {
    const std::string_view body = line.substr(0, line.find('!'));
    return body.find_first_not_of("0123456789.bABCo$ ") == std::string_view::npos &&
           line.find_first_of("$!") != std::string_view::npos &&
           body.find_first_of("ABCo") != std::string_view::npos;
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

    std::optional<SourcedText>
        rule_comment;  ///< A `#r` line, which counts unless the size line has a rule.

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

/// Returns whether the body had its `!`.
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

constexpr std::string_view too_far_warning =
    "Golly wraps an RLE's positions at 2^31, so it would put these cells elsewhere; .mc has no "
    "such limit";

bool is_too_far_for_golly(const Grid& grid) {
    const Rect box = grid.bounding_box();
    return std::min(box.left, box.top) < INT32_MIN ||
           std::max(box.right(), box.bottom()) - 1 > INT32_MAX;
}

Grid read_rle(InputFile& file, const PatternOptions& options) {
    const Header header = read_header(file);
    Grid grid(header.topology.value_or(Topology{}), options.memory_limit);
    grid.generation = header.generation;
    // Beyond this size, a pattern is more likely to be mostly empty than to fill its box.
    constexpr std::int64_t largest_full_side = 20'000;
    if (std::max(header.size.x, header.size.y) <= largest_full_side &&
        std::min(header.size.x, header.size.y) > 0) {
        grid.tiles().expect(static_cast<std::uint64_t>((header.size.x / tile_size + 2) *
                                                       (header.size.y / tile_size + 2)));
    }

    if (const Point corner = header.top_left(); grid.topology().contains(corner)) {
        grid.frame = {corner.x, corner.y, 1, 1};
    }
    RleDecoder decoder(grid, header.top_left());
    const bool complete = read_body(file, decoder);
    blame(file.ahead(), [&] { decoder.finish(); });
    if (!complete) {
        options.warn(file.whole(), "the pattern has no final '!'; the file may be cut short");
    }
    // Reading on lets gzip check its sum.
    while (!file.peek(1).empty()) {
        file.skip(file.peek(1).size());
    }
    check_pattern(grid, header.topology.has_value());
    if (is_too_far_for_golly(grid)) {
        options.warn(file.whole(), too_far_warning);
    }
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
    if (is_too_far_for_golly(grid)) {
        options.warn({}, too_far_warning);
    }
    const Rect box = grid.bounding_box();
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

const PatternFormat rle_format = {".rle", is_rle, read_rle, write_rle, true};

}  // namespace ticktape
