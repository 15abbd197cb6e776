// The format of Mirek's Cellebration. Golly reads it, and places the cells as is done here.

#include <algorithm>

#include <fmt/format.h>

#include "base/text.hpp"
#include "wireworld/formats/pattern.hpp"
#include "wireworld/formats/rle_body.hpp"
#include "wireworld/formats/rule.hpp"
#include "wireworld/grid/tile_store.hpp"

namespace ticktape {
namespace {

/// Wireworld as a table of MCell's: next states, by present state and number of heads around.
constexpr std::string_view wireworld_table =
    "1,0,0,0,0,0,0,0,0,0,0,0,0,2,2,2,2,2,2,2,2,2,0,3,3,3,3,3,3,3,3,3,0,3,1,1,3,3,3,3,3,3";

bool is_mcell(std::span<const std::string_view> lines) {
    return std::any_of(lines.begin(), lines.end(),
                       [](auto line) { return starts_with_ignoring_case(line, "#MCell"); });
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
                decoder.decode(rest);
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

    const Topology& size = board.topology;
    const Rect box = cells.bounding_box();
    const Point shift = size.bounded() ? Point{(size.width + 1 - box.width) / 2 - size.width / 2,
                                               (size.height + 1 - box.height) / 2 - size.height / 2}
                                       : Point{};
    Grid grid(size.bounded() ? size : board.golly_rule.value_or(Topology{}), options.memory_limit);
    for (const TileId id : cells.tiles().all()) {
        const Point corner = corner_of(cells.tiles().position(id));
        for (std::uint32_t y = 0; y < tile_size; ++y) {
            grid.tiles().add_cells({corner.x + shift.x, corner.y + shift.y + y},
                                   cells.tiles().row(id, y));
        }
    }
    check_pattern(grid, board.golly_rule || !board.table.empty());
    return grid;
}

}  // namespace

const PatternFormat mcell_format = {".mcl", is_mcell, read_mcell, nullptr};

}  // namespace ticktape
