#include "sim/snapshot/state_codec.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <utility>

#include <fmt/format.h>

#include <ticktape/wireworld/grid.hpp>

#include "base/error.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"
#include "base/value.hpp"
#include "wireworld/grid/tile_store.hpp"

namespace ticktape {
namespace {

/// The address of a leaf, in the state itself or in one element of a vector.
using Locate = std::function<void*(const Leaf&)>;

/// An opaque state is stored as one leaf with this name and type.
constexpr std::string_view opaque_name = "(opaque state)";
constexpr std::uint64_t opaque_type_code = 8;

/// The number that stands for a leaf's type. Snapshots store it, so it must never change.
std::uint64_t type_code(const Leaf& leaf) {
    switch (leaf.kind) {
        case LeafKind::flag: return 1;
        case LeafKind::signed_integer: return 2;
        case LeafKind::unsigned_integer: return 3;
        case LeafKind::real: return leaf.size == sizeof(float) ? 4 : 5;
        case LeafKind::grid: return 6;
        case LeafKind::list: return 7;
    }
    return 0;
}

void write_signed(std::initializer_list<std::int64_t> values, BlockWriter& out) {
    for (const std::int64_t value : values) {
        out.word(static_cast<std::uint64_t>(value));
    }
}

std::int64_t read_signed(std::int64_t least, std::int64_t most, BlockReader& in) {
    const auto value = static_cast<std::int64_t>(in.word());
    in.require(value >= least && value <= most);
    return value;
}

/// A tile that has cells is a bit for each row that does, its position, and those rows.
void write_tile(const TileStore& tiles, TileId id, BlockWriter& out) {
    std::uint64_t rows = 0;
    for (std::uint32_t y = 0; y < tile_size; ++y) {
        rows |= tiles.row(id, y).wires != 0 ? std::uint64_t{1} << y : 0;
    }
    if (rows == 0) {
        return;
    }
    out.word(rows);
    write_signed({tiles.position(id).x, tiles.position(id).y}, out);
    for (; rows != 0; rows &= rows - 1) {
        const CellRow row = tiles.row(id, static_cast<std::uint32_t>(std::countr_zero(rows)));
        out.word(row.wires);
        out.word(row.heads);
        out.word(row.tails);
    }
}

void read_tile(TileStore& tiles, std::uint64_t rows, BlockReader& in) {
    constexpr std::int64_t far = Point::limit / tile_size;
    // The parts of a braced list are evaluated in order.
    const TileId id = tiles.obtain({read_signed(-far, far, in), read_signed(-far, far, in)});
    for (; rows != 0; rows &= rows - 1) {
        const CellRow row{in.word(), in.word(), in.word()};
        in.require((row.heads & row.tails) == 0 && row.masked(row.wires) == row);
        tiles.set_row(id, static_cast<std::uint32_t>(std::countr_zero(rows)), row);
    }
}

/// A grid is its topology, its frame, its generation and its tiles, which end at a word of 0.
void write_grid(const Grid& grid, BlockWriter& out) {
    const auto& [width, height, wraps] = grid.topology();
    write_signed({width, height, wraps ? 1 : 0}, out);
    write_signed({grid.frame.left, grid.frame.top, grid.frame.width, grid.frame.height}, out);
    out.word(grid.generation);
    const TileStore& tiles = tiles_of(grid);
    for (const std::vector<TileId>& band : tiles.bands()) {
        for (const TileId id : band) {
            write_tile(tiles, id, out);
        }
    }
    out.word(0);
}

Grid read_grid(std::uint64_t memory, BlockReader& in) {
    constexpr std::int64_t far = Point::limit;
    const Topology topology{read_signed(0, 2 * far, in), read_signed(0, 2 * far, in),
                            read_signed(0, 1, in) == 1};
    Grid grid(topology, memory);
    grid.frame = {read_signed(-2 * far, far, in), read_signed(-2 * far, far, in),
                  read_signed(0, 4 * far, in), read_signed(0, 4 * far, in)};
    grid.generation = in.word();
    while (const std::uint64_t rows = in.word()) {
        blame(in.name(), [&] { read_tile(tiles_of(grid), rows, in); });
    }
    const Rect box = grid.bounding_box();
    in.require(box.empty() || (topology.contains({box.left, box.top}) &&
                               topology.contains({box.right() - 1, box.bottom() - 1})));
    return grid;
}

void write_leaves(std::span<const Leaf> leaves, const Locate& locate, BlockWriter& out) {
    out.word(leaves.size());
    for (const Leaf& leaf : leaves) {
        void* const address = locate(leaf);
        out.text(leaf.name);
        out.word(type_code(leaf));
        if (leaf.is_number()) {
            out.word(canonical_bits(leaf.read_at(address)));
        } else if (leaf.kind == LeafKind::grid) {
            write_grid(*static_cast<const Grid*>(address), out);
        } else {
            const ListType& list = *leaf.list;
            out.word(list.size(address));
            for (std::size_t i = 0; i < list.size(address); ++i) {
                write_leaves(
                    list.element_leaves,
                    [&](const Leaf& part) { return list.locate(address, i, part); }, out);
            }
        }
    }
}

Error other_model(const BlockReader& in, std::string_view field, std::string_view trouble) {
    return {in.name(), fmt::format("the snapshot's field {} {}", quote(field), trouble),
            "resume it with the version of the model that wrote it"};
}

void read_number(const Leaf& leaf, void* address, BlockReader& in) {
    const std::uint64_t bits = in.word();
    in.require(leaf.kind != LeafKind::flag || bits <= 1);
    const auto from_bits = [bits]<class T>(T /*now*/) -> Value {
        if constexpr (std::is_same_v<T, float>) {
            return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
        } else if constexpr (std::is_arithmetic_v<T>) {
            return std::bit_cast<T>(bits);
        } else {
            return Absent{};
        }
    };
    leaf.write_at(address, std::visit(from_bits, leaf.read_at(address)));
    if (canonical_bits(leaf.read_at(address)) != bits) {
        throw other_model(in, leaf.name, "has a value that the model's cannot hold");
    }
}

void read_leaves(std::span<const Leaf> leaves, const Locate& locate, std::uint64_t grid_memory,
                 BlockReader& in) {
    const std::uint64_t count = in.word();
    for (std::uint64_t index = 0; index < count; ++index) {
        const std::string name = in.text();
        const Leaf* const leaf = index < leaves.size() && leaves[index].name == name
                                     ? &leaves[index]
                                     : find_named(leaves, name);
        if (leaf == nullptr || in.word() != type_code(*leaf)) {
            throw other_model(
                in, name,
                leaf == nullptr ? "is not in the model" : "has another type in the model");
        }
        void* const address = locate(*leaf);
        if (leaf->is_number()) {
            read_number(*leaf, address, in);
        } else if (leaf->kind == LeafKind::grid) {
            *static_cast<Grid*>(address) = read_grid(grid_memory, in);
        } else {
            const ListType& list = *leaf->list;
            const std::uint64_t size = in.word();
            if (size > limits::vector_elements) {
                throw other_model(
                    in, name,
                    fmt::format("is past the limit of {} elements", limits::vector_elements));
            }
            list.reset(address, size);
            for (std::size_t i = 0; i < size; ++i) {
                read_leaves(
                    list.element_leaves,
                    [&](const Leaf& part) { return list.locate(address, i, part); }, grid_memory,
                    in);
            }
        }
    }
}

void* own_address(const Leaf& leaf) {
    return leaf.address;
}

/// False if one of the leaves is a grid.
bool pack_leaves(std::span<const Leaf> leaves, const Locate& locate, std::string& bytes) {
    return std::ranges::all_of(leaves, [&](const Leaf& leaf) {
        void* const address = locate(leaf);
        if (leaf.kind != LeafKind::list) {
            bytes.append(static_cast<const char*>(address), leaf.size);
            return leaf.is_number();
        }
        const std::size_t size = leaf.list->size(address);
        bytes.append(std::bit_cast<std::array<char, sizeof size>>(size).data(), sizeof size);
        bool is_packed = true;
        for (std::size_t i = 0; i < size && is_packed; ++i) {
            is_packed = pack_leaves(
                leaf.list->element_leaves,
                [&](const Leaf& part) { return leaf.list->locate(address, i, part); }, bytes);
        }
        return is_packed;
    });
}

void unpack_leaves(std::span<const Leaf> leaves, const Locate& locate, std::string_view& bytes) {
    const auto take = [&bytes](void* to, std::size_t size) {
        bytes.remove_prefix(bytes.copy(static_cast<char*>(to), size));
    };
    for (const Leaf& leaf : leaves) {
        void* const address = locate(leaf);
        if (leaf.is_number()) {
            take(address, leaf.size);
            continue;
        }
        std::size_t size = 0;
        take(&size, sizeof size);
        leaf.list->reset(address, size);
        for (std::size_t i = 0; i < size; ++i) {
            unpack_leaves(
                leaf.list->element_leaves,
                [&](const Leaf& part) { return leaf.list->locate(address, i, part); }, bytes);
        }
    }
}

}  // namespace

void require_savable(const Simulation& simulation) {
    if (!simulation.can_save()) {
        throw Error("the model's state has no fields(), so it cannot go into a snapshot",
                    "give the model `std::string save(const State&)` and "
                    "`void load(State&, std::string_view)`");
    }
}

void write_state(std::span<const Leaf> state, BlockWriter& out) {
    write_leaves(state, own_address, out);
}

void read_state(std::span<const Leaf> state, std::uint64_t grid_memory, BlockReader& in) {
    read_leaves(state, own_address, grid_memory, in);
}

void write_state(Simulation& simulation, BlockWriter& out) {
    if (!simulation.is_opaque()) {
        write_state(simulation.state(), out);
        return;
    }
    out.word(1);
    out.text(opaque_name);
    out.word(opaque_type_code);
    out.text(simulation.save_bytes());
}

void read_state(Simulation& simulation, std::uint64_t grid_memory, BlockReader& in) {
    if (!simulation.is_opaque()) {
        read_state(simulation.state(), grid_memory, in);
        return;
    }
    if (in.word() != 1 || in.text() != opaque_name || in.word() != opaque_type_code) {
        throw other_model(in, opaque_name, "is missing");
    }
    const std::string bytes = in.text();
    blame(in.name(), [&] { simulation.load_bytes(bytes); });
}

std::optional<std::string> StatePacker::pack() const {
    if (simulation_.is_opaque()) {
        return simulation_.can_save() ? std::optional(simulation_.save_bytes()) : std::nullopt;
    }
    std::string bytes;
    const bool is_packed = pack_leaves(leaves_, own_address, bytes);
    bytes.shrink_to_fit();
    return is_packed ? std::optional(std::move(bytes)) : std::nullopt;
}

void StatePacker::unpack(std::string_view bytes) const {
    if (simulation_.is_opaque()) {
        simulation_.load_bytes(bytes);
    } else {
        unpack_leaves(leaves_, own_address, bytes);
    }
}

}  // namespace ticktape
