// Golly's macrocell format: a quadtree in which equal nodes are written once.
//
// A node of level n is a square of 2^n cells. The centre of the root is the top left corner of cell
// (0, 1), not of (0, 0), because Golly's trees count y upward.

#include <algorithm>
#include <cstdint>
#include <map>
#include <string_view>
#include <unordered_map>

#include <fmt/format.h>

#include <ticktape/error.hpp>

#include "base/io/stream.hpp"
#include "base/parse.hpp"
#include "base/text.hpp"
#include "wireworld/formats/pattern.hpp"
#include "wireworld/grid/tile_store.hpp"

namespace ticktape {
namespace {

constexpr std::uint32_t bitmap_level = 3;
constexpr std::uint32_t tile_level = 6;
constexpr std::uint32_t top_level = 61;

using Children = std::array<std::uint32_t, 4>;  ///< North-west, north-east, south-west, south-east.

Point child_corner(Point corner, std::uint32_t level, std::size_t quadrant) {
    return quadrant_corner(corner, quadrant, std::int64_t{1} << (level - 1));
}

class Tree {
public:
    /// Adds the node of one line. Throws Error.
    void add(std::string_view line) {
        if (line.find_first_of(".*$") == 0) {
            throw Error("this is a two-state pattern, such as Life, and not Wireworld",
                        "give a pattern whose rule is WireWorld");
        }
        const auto take_number = [&](std::string_view what, std::uint64_t least,
                                     std::uint64_t most) {
            const std::string_view word = take_word(line);
            if (word.empty()) {
                throw Error("the node is cut short", "write 'LEVEL NW NE SW SE'");
            }
            const std::uint64_t number = read_count(word, what, least);
            if (number > most) {
                throw Error(fmt::format("{} is {}", what, number),
                            fmt::format("here it can be at most {}", most));
            }
            return static_cast<std::uint32_t>(number);
        };
        Node node;
        node.level = take_number("the level", 1, top_level);
        for (std::uint32_t& child : node.children) {
            child = node.level == 1 ? take_number("a state", 0, 3)
                                    : take_number("a node number", 0, nodes_.size() - 1);
        }
        if (!trim(line).empty()) {
            throw Error("the node has more than five numbers", "write 'LEVEL NW NE SW SE'");
        }
        summarise(node);
        nodes_.push_back(node);
    }

    /// Takes `INDEX NODE`: a root of Golly's timeline. The pattern is still the last node.
    void add_frame(std::string_view line) {
        take_word(line);
        const std::uint64_t number = read_count(take_word(line), "the frame's node");
        if (number >= nodes_.size()) {
            throw Error(fmt::format("the frame's node {} is not there", number),
                        "copy the file again");
        }
        nodes_[number].has_parent = true;
    }

    /// The format has no end mark, but a file cut between lines leaves nodes without a parent.
    void check_whole() const {
        const auto orphans = std::count_if(
            nodes_.begin() + 1, nodes_.end(),
            [this](const Node& node) { return !node.has_parent && &node != &nodes_.back(); });
        if (orphans > 0) {
            throw Error("the file is cut short: its last node does not hold all the others",
                        "copy the file again");
        }
    }

    /// Whether the last node's last number could be the first digits of another node's number.
    [[nodiscard]] bool may_lack_digits() const {
        const std::uint64_t last = nodes_.back().children.back();
        return nodes_.back().level > 1 && last != 0 && 10 * last < nodes_.size() - 1;
    }

    void paint(TileStore& tiles) const {
        const Node& root = nodes_.back();
        tiles.require_room(root.squares);
        tiles.expect(2 * root.squares);
        if (root.squares != 0) {
            const std::int64_t half = std::int64_t{1} << (root.level - 1);
            paint(tiles, root, {-half, 1 - half});
        }
    }

private:
    struct Node {
        std::uint32_t level = 0;
        Children children{};
        CellRow bitmap;             ///< The cells, a byte for each row; only up to `bitmap_level`.
        std::uint64_t squares = 0;  ///< How many tile-sized squares are not empty; saturates.
        bool has_parent = false;
    };

    void summarise(Node& node) {
        for (std::size_t quadrant = 0; quadrant < 4; ++quadrant) {
            const std::uint32_t number = node.children[quadrant];
            Node cell{0, {}, CellRow::of(static_cast<Cell>(number % 4), 1), number != 0 ? 1U : 0U};
            Node& child = node.level == 1 ? cell : nodes_[number];
            child.has_parent = true;
            if (number != 0 && child.level + 1 != node.level) {
                throw Error(fmt::format("a node of level {} has a child of level {}", node.level,
                                        child.level),
                            "children must be one level down");
            }
            if (node.level <= bitmap_level) {
                const Point offset = child_corner({}, node.level, quadrant);
                node.bitmap = node.bitmap |
                              (child.bitmap << static_cast<std::uint32_t>(8 * offset.y + offset.x));
            }
            node.squares += child.squares;
        }
        node.squares =
            std::min<std::uint64_t>(node.squares, node.level <= tile_level ? 1 : Point::limit);
    }

    void paint(TileStore& tiles, const Node& node, Point corner) const {
        if (node.level <= tile_level) {
            std::array<CellRow, tile_size> rows{};
            draw(rows, node, {});
            for (std::uint32_t y = 0; y < tile_size; ++y) {
                tiles.add_cells({corner.x, corner.y + y}, rows[y]);
            }
            return;
        }
        for (std::size_t quadrant = 0; quadrant < 4; ++quadrant) {
            if (const Node& child = nodes_[node.children[quadrant]]; child.squares != 0) {
                paint(tiles, child, child_corner(corner, node.level, quadrant));
            }
        }
    }

    void draw(std::span<CellRow, tile_size> rows, const Node& node, Point corner) const {
        if (node.level <= bitmap_level) {
            for (std::uint32_t y = 0; y < 8 && node.squares != 0; ++y) {
                CellRow& row = rows[static_cast<std::size_t>(corner.y) + y];
                row = row | (node.bitmap >> (8 * y)).masked(0xff)
                                << static_cast<std::uint32_t>(corner.x);
            }
            return;
        }
        for (std::size_t quadrant = 0; quadrant < 4; ++quadrant) {
            draw(rows, nodes_[node.children[quadrant]], child_corner(corner, node.level, quadrant));
        }
    }

    std::vector<Node> nodes_{1};  ///< Node 0 is empty, at any level.
};

bool is_macrocell_header(std::string_view line) {
    return starts_with_ignoring_case(line, "[M2]");
}

bool is_macrocell(std::span<const std::string_view> lines) {
    return std::ranges::any_of(lines, is_macrocell_header);
}

Grid read_macrocell(InputFile& file, const PatternOptions& options) {
    std::optional<std::string_view> line = file.next_line();
    while (line && !is_macrocell_header(trim(*line))) {
        line = file.next_line();
    }
    if (!line) {
        throw Error("there is no macrocell header", "start the file with [M2]");
    }
    Tree tree;
    std::optional<Topology> topology;
    std::uint64_t generation = 0;
    std::uint64_t frames_announced = 0;
    std::uint64_t frames = 0;
    while ((line = file.next_line())) {
        const std::string_view text = trim(*line);
        blame(file.location(), [&] {
            if (text.starts_with("#R")) {
                topology = read_rule(text.substr(2));
            } else if (text.starts_with("#FRAMES ")) {
                frames_announced = read_count(words(text)[1], "the number of frames");
            } else if (text.starts_with("#FRAME ")) {
                tree.add_frame(text.substr(text.find(' ')));
                ++frames;
            } else if (text.starts_with("#G")) {
                generation = read_count(trim(text.substr(2)), "the generation");
            } else if (!text.empty() && !text.starts_with('#')) {
                tree.add(text);
            }
        });
    }
    Grid grid(topology.value_or(Topology{}), options.memory_limit);
    grid.generation = generation;
    tree.check_whole();
    if (frames < frames_announced) {
        throw Error("the file is cut short: its timeline lacks frames", "copy the file again");
    }
    tree.paint(tiles_of(grid));
    if (file.line_is_unfinished() && (tree.may_lack_digits() || grid.bounding_box().empty())) {
        options.warn.doubt(Doubt::cut_file, file.location(),
                           "the line has no end, so the file may be cut short");
    }
    check_pattern(grid, topology.has_value());
    return grid;
}

/// Writes nodes as they are first needed, which puts children before their parents.
class TreeWriter {
public:
    TreeWriter(const TileStore& tiles, TextWriter& out) : tiles_(tiles), out_(out) {}

    void write() {
        // The tree is one row out of step with the tiles, so a tile reaches into two squares.
        std::map<std::pair<std::int64_t, std::int64_t>, std::uint32_t> layer;
        for (const TileId id : tiles_.all()) {
            for (const std::int64_t up : {0, 1}) {
                layer[{tiles_.position(id).y - up, tiles_.position(id).x}] = 0;
            }
        }
        for (auto& [square, number] : layer) {
            const Point corner = corner_of({square.second, square.first});
            for (std::uint32_t y = 0; y < tile_size; ++y) {
                const Point start{corner.x, corner.y + y + 1};
                rows_[y] = tiles_.row(tiles_.find(tile_of(start)), within_tile(start.y));
            }
            number = square_node(tile_level, {});
        }
        std::erase_if(layer, [](const auto& entry) { return entry.second == 0; });

        // Pair the nodes up, level by level, until only the four around the centre are left.
        const auto is_central = [](const auto& entry) {
            return (entry.first.first == 0 || entry.first.first == -1) &&
                   (entry.first.second == 0 || entry.first.second == -1);
        };
        for (std::uint32_t level = tile_level + 1; !layer.empty(); ++level) {
            const std::int64_t shift = std::all_of(layer.begin(), layer.end(), is_central) ? 1 : 0;
            std::map<std::pair<std::int64_t, std::int64_t>, Children> parents;
            for (const auto& [square, number] : layer) {
                const std::int64_t y = square.first + shift;
                const std::int64_t x = square.second + shift;
                parents[{y >> 1, x >> 1}][static_cast<std::size_t>(2 * (y & 1) + (x & 1))] = number;
            }
            layer.clear();
            for (const auto& [square, children] : parents) {
                layer[square] = node(level, children);
            }
            if (shift != 0) {
                return;
            }
        }
    }

private:
    std::uint32_t square_node(std::uint32_t level, Point corner) {
        const auto x = static_cast<std::uint32_t>(corner.x);
        const auto rows =
            std::span(rows_).subspan(static_cast<std::size_t>(corner.y), std::size_t{1} << level);
        if (level == 0) {
            return static_cast<std::uint32_t>(rows.front().at(x));
        }
        const std::uint64_t columns = (~std::uint64_t{0} >> (tile_size - rows.size())) << x;
        if (std::none_of(rows.begin(), rows.end(),
                         [&](const CellRow& row) { return (row.wires & columns) != 0; })) {
            return 0;
        }
        Children children{};
        for (std::size_t quadrant = 0; quadrant < 4; ++quadrant) {
            children[quadrant] = square_node(level - 1, child_corner(corner, level, quadrant));
        }
        return node(level, children);
    }

    std::uint32_t node(std::uint32_t level, const Children& children) {
        const Point key{std::int64_t{children[0]} << 32 | children[1],
                        std::int64_t{children[2]} << 32 | children[3]};
        const auto [entry, added] = numbers_.at(level).try_emplace(key, written_ + 1);
        if (added) {
            ++written_;
            out_.write(fmt::format("{} {} {} {} {}\n", level, children[0], children[1], children[2],
                                   children[3]));
        }
        return entry->second;
    }

    const TileStore& tiles_;
    TextWriter& out_;
    std::array<CellRow, tile_size> rows_;
    std::array<std::unordered_map<Point, std::uint32_t, PointHash>, top_level + 2> numbers_;
    std::uint32_t written_ = 0;
};

void write_macrocell(const Grid& grid, const PatternOptions& /*options*/, Sink& sink) {
    TextWriter out(sink);
    out.write(fmt::format("[M2] (ticktape)\n#R {}\n#G {}\n", rule_string(grid.topology()),
                          grid.generation));
    TreeWriter(tiles_of(grid), out).write();
    out.flush();
}

}  // namespace

const PatternFormat macrocell_format = {".mc",           is_macrocell, read_macrocell,
                                        write_macrocell, true,         is_macrocell_header};

}  // namespace ticktape
