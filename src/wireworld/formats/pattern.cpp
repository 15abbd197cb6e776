#include "wireworld/formats/pattern.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <ticktape/error.hpp>

#include "base/io/archive.hpp"
#include "base/io/output_file.hpp"
#include "base/parse.hpp"
#include "base/text.hpp"
#include "wireworld/grid/tile_store.hpp"

namespace ticktape {
namespace {

constexpr std::array formats = {&png_format,   &gif_format, &macrocell_format,
                                &mcell_format, &rle_format, &text_format};

const PatternFormat* format_by_name(const std::filesystem::path& path) {
    for (const PatternFormat* format : formats) {
        if (format->extension == format_extension(path)) {
            return format;
        }
    }
    return nullptr;
}

const PatternFormat* find_format(InputFile& file) {
    const std::vector<std::string_view> lines = file.peek_lines();
    for (const PatternFormat* format : formats) {
        if (format->recognises(lines)) {
            return format;
        }
    }
    // The name only decides which reader gets to say what is wrong with the file.
    return format_by_name(file.location().source);
}

/// Golly keeps some patterns in a zip, with scripts, notes and pictures.
InputFile unzip_pattern(InputFile& zip) {
    std::vector<ArchiveMember> members = read_archive(zip, [](std::string_view name) {
        const PatternFormat* const format = format_by_name(name);
        return !name.starts_with('.') &&
               (format == &rle_format || format == &macrocell_format || format == &mcell_format);
    });
    if (members.empty()) {
        throw Error(
            zip.whole(),
            "the zip's format is unknown: it holds no .rle, .mc or .mcl file, and no libTAS movie",
            "unpack it, and name one file");
    }
    if (members.size() > 1) {
        throw Error(zip.whole(),
                    fmt::format("the zip holds {} .rle, .mc or .mcl files", members.size()),
                    "unpack it, and name one pattern");
    }
    return std::move(members.front().file);
}

}  // namespace

bool has_pattern_header(InputFile& file) {
    for (const std::string_view line : file.peek_lines()) {
        const auto is_header = [&](const PatternFormat* format) {
            return format->is_header != nullptr && format->is_header(line);
        };
        if (std::ranges::any_of(formats, is_header)) {
            return true;
        }
        if (!line.empty() && !line.starts_with('#')) {
            break;
        }
    }
    return false;
}

bool is_pattern(InputFile& file) {
    return is_zip(file) || find_format(file) != nullptr;
}

Grid read_pattern(InputFile file, const PatternOptions& options) {
    if (is_zip(file)) {
        file = unzip_pattern(file);
    }
    const PatternFormat* format = find_format(file);
    if (format == nullptr && !options.alphabet.empty()) {
        format = &text_format;
    }
    const bool describes_text = !options.dialect.empty() || !options.alphabet.empty();
    if (describes_text && format != nullptr && format != &text_format) {
        options.warn.doubt(Doubt::unused_flag, file.whole(),
                           "a dialect or an alphabet does nothing, since this is no text pattern");
    }
    if (format == nullptr) {
        throw Error(file.whole(), "this is not a Wireworld pattern",
                    "give an RLE, macrocell, MCell, text, PNG or GIF file");
    }
    return blame(file.whole(), [&] { return format->read(file, options); });
}

const PatternFormat& pattern_format_for(const std::filesystem::path& path) {
    if (const PatternFormat* format = format_by_name(path);
        format != nullptr && format->write != nullptr) {
        return *format;
    }
    std::vector<std::string_view> extensions;
    extensions.reserve(formats.size());
    for (const PatternFormat* format : formats) {
        if (format->write != nullptr) {
            extensions.push_back(format->extension);
        }
    }
    throw Error("the extension names no pattern format that can be written",
                suggest("", extensions));
}

void write_pattern(const Grid& grid, const PatternFormat& format, const PatternOptions& options,
                   const Location& where, Sink& sink) {
    blame(where, [&] { format.write(grid, options, sink); });
    if (format.keeps_everything) {
        return;
    }
    std::vector<std::string> lost;
    if (const Rect extent = grid.extent(); extent.left != 0 || extent.top != 0) {
        lost.push_back(fmt::format("({}, {}) becomes (0, 0)", extent.left, extent.top));
    }
    if (grid.topology().bounded()) {
        lost.emplace_back("the bounds are dropped");
    }
    if (!lost.empty()) {
        options.warn(where, fmt::format("{}; .rle and .mc keep position and bounds",
                                        fmt::join(lost, " and ")));
    }
}

namespace {

/// Each bit is set with a chance of 51/256, built up from the binary digits of that fraction.
std::uint64_t one_in_five(Random& random) {
    std::uint64_t bits = 0;
    for (std::uint32_t digits = 51 + 256; digits > 1; digits /= 2) {
        bits = digits % 2 != 0 ? bits | random.next() : bits & random.next();
    }
    return bits;
}

}  // namespace

Grid random_grid(std::int64_t width, std::int64_t height, std::uint64_t memory_limit) {
    Grid grid({}, memory_limit);
    const auto tiles_along = [](std::int64_t side) {
        return static_cast<std::uint64_t>(
            std::min<std::int64_t>((side + 63) / tile_size, UINT32_MAX));
    };
    tiles_of(grid).require_room(tiles_along(width) * tiles_along(height));
    tiles_of(grid).expect(tiles_along(width) * tiles_along(height));

    Random random(1);
    for (std::int64_t y = 0; y < height; ++y) {
        for (std::int64_t x = 0; x < width; x += tile_size) {
            const std::uint64_t inside =
                ~std::uint64_t{0} >> std::max<std::int64_t>(0, x + tile_size - width);
            const std::uint64_t wires = random.next() & inside;
            const std::uint64_t signals = wires & one_in_five(random);
            const std::uint64_t heads = signals & random.next();
            tiles_of(grid).add_cells({x, y}, {wires, heads, signals & ~heads});
        }
    }
    return grid;
}

namespace {

Topology read_topology(std::string_view text) {
    const char kind = to_lower(text.front());
    const auto refuse = [&](std::string_view what) {
        return Error(fmt::format("the grid {} is {}", quote(text), what),
                     "use an unbounded plane, a bounded one (:Pw,h) or a torus (:Tw,h)");
    };
    switch (kind) {
        case 'p':
        case 't': break;
        case 'k': throw refuse("a Klein bottle");
        case 'c': throw refuse("a cross-surface");
        case 's': throw refuse("a sphere");
        default: throw refuse("of an unknown kind");
    }
    if (kind == 't' && text.find_first_of("+-") != std::string_view::npos) {
        throw refuse("a shifted torus");
    }
    // As in Golly, a missing width is unbounded, and a missing height is the width.
    const std::vector<std::string_view> sides = split(text.substr(1), ',');
    const std::uint64_t width =
        sides.front().empty() ? 0 : read_count(sides.front(), "the grid's width");
    const std::uint64_t height =
        sides.back().empty() ? width : read_count(sides.back(), "the grid's height");
    if (sides.size() > 2 || std::max(width, height) >= Point::limit) {
        throw refuse("of an impossible size");
    }
    return {static_cast<std::int64_t>(width), static_cast<std::int64_t>(height),
            kind == 't' && (width != 0 || height != 0)};
}

}  // namespace

Topology read_rule(std::string_view rule) {
    // Golly reads a rule up to the first blank, and drops a comma at its end.
    rule = trim(rule);
    if (const std::size_t blank = rule.find_first_of(" \t");
        blank != std::string_view::npos &&
        rule.find_first_of(":0123456789", blank) == std::string_view::npos) {
        rule = rule.substr(0, blank);
    }
    rule.remove_suffix(rule.ends_with(',') ? 1 : 0);
    const std::string_view name = trim(take_until(rule, ':'));
    if (!equal_ignoring_case(name, "WireWorld")) {
        throw Error(fmt::format("the rule is {}, which is not Wireworld", quote(name)),
                    "give a pattern whose rule is WireWorld");
    }
    return trim(rule).empty() ? Topology{} : read_topology(trim(rule));
}

std::string rule_string(const Topology& topology) {
    if (!topology.bounded()) {
        return "WireWorld";
    }
    return fmt::format("WireWorld:{}{},{}", topology.wraps ? 'T' : 'P', topology.width,
                       topology.height);
}

void check_pattern(const Grid& grid, bool names_rule) {
    if (!names_rule && grid.count(Cell::conductor) + grid.count(Cell::tail) == 0) {
        throw Error("the file names no rule and has no wire, so it is most likely Life (B3/S23)",
                    "if it is Wireworld, name that rule in its header");
    }
    if (!grid.topology().bounded()) {
        return;
    }
    const Rect box = grid.bounding_box();
    if (!grid.topology().contains({box.left, box.top}) ||
        (box.width != 0 &&
         !grid.topology().contains({box.left + box.width - 1, box.top + box.height - 1}))) {
        throw Error(
            fmt::format("the cells, {} by {} from ({}, {}), do not fit in the grid of {}",
                        box.width, box.height, box.left, box.top, rule_string(grid.topology())),
            "enlarge the grid or move the pattern");
    }
}

}  // namespace ticktape
