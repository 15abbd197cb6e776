#include "sim/snapshot/state_codec.hpp"

#include <bit>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>

#include <fmt/format.h>

#include <ticktape/wireworld/grid_words.hpp>

#include "base/limits.hpp"
#include "base/text.hpp"

namespace ticktape {
namespace {

/// The address of a leaf, in the state itself or in one element of a vector.
using Locate = std::function<void*(const Leaf&)>;

/// An opaque state is stored as one leaf with this name and type.
constexpr std::string_view opaque_name = "(opaque state)";
constexpr std::uint64_t opaque_type_code = 8;

/// These numbers are stored.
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

void write_grid(const Grid& grid, BlockWriter& out) {
    detail::write_grid_words(grid, [&out](std::span<const std::uint64_t> batch) {
        for (const std::uint64_t word : batch) {
            out.word(word);
        }
    });
}

Grid read_grid(std::uint64_t memory, BlockReader& in) {
    const auto take = [&in](std::span<std::uint64_t> batch) {
        for (std::uint64_t& word : batch) {
            word = in.word();
        }
    };
    std::optional<Grid> grid =
        blame(in.name(), [&] { return detail::read_grid_words(memory, take); });
    in.require(grid.has_value());
    return std::move(*grid);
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

}  // namespace ticktape
