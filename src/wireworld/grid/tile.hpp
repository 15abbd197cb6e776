// The unit of storage: 64 by 64 cells as three bit planes.
#pragma once

#include <array>
#include <cstdint>

#include <ticktape/cell.hpp>

namespace ticktape {

inline constexpr std::uint32_t tile_size = 64;
inline constexpr std::uint64_t tile_cells = std::uint64_t{tile_size} * tile_size;

/// The position of the tile that holds a cell.
constexpr Point tile_of(Point cell) {
    return {cell.x >> 6, cell.y >> 6};
}

/// The top left cell of a tile.
constexpr Point corner_of(Point tile) {
    return {tile.x * tile_size, tile.y * tile_size};
}

constexpr std::uint32_t within_tile(std::int64_t coordinate) {
    return static_cast<std::uint32_t>(coordinate) % tile_size;
}

/// The top left of one of four squares of side `size` that start at `corner`. They are numbered
/// north-west, north-east, south-west, south-east.
constexpr Point quadrant_corner(Point corner, std::size_t quadrant, std::int64_t size = 1) {
    const std::int64_t east = quadrant % 2 != 0 ? size : 0;
    const std::int64_t south = quadrant >= 2 ? size : 0;
    return {corner.x + east, corner.y + south};
}

/// 64 cells side by side. Bit x of each word belongs to column x.
struct CellRow {
    std::uint64_t wires = 0;  ///< Every cell that is not empty.
    std::uint64_t heads = 0;
    std::uint64_t tails = 0;

    /// `cell` at each bit of `mask`, and empty elsewhere.
    static constexpr CellRow of(Cell cell, std::uint64_t mask) {
        return {.wires = cell != Cell::empty ? mask : 0,
                .heads = cell == Cell::head ? mask : 0,
                .tails = cell == Cell::tail ? mask : 0};
    }

    [[nodiscard]] constexpr Cell at(std::uint32_t x) const {
        return static_cast<Cell>(3 * ((wires >> x) & 1) - 2 * ((heads >> x) & 1) -
                                 ((tails >> x) & 1));
    }

    [[nodiscard]] constexpr CellRow masked(std::uint64_t mask) const {
        return {wires & mask, heads & mask, tails & mask};
    }

    constexpr CellRow operator|(const CellRow& other) const {
        return {wires | other.wires, heads | other.heads, tails | other.tails};
    }

    constexpr CellRow operator<<(std::uint32_t bits) const {
        return {wires << bits, heads << bits, tails << bits};
    }

    constexpr CellRow operator>>(std::uint32_t bits) const {
        return {wires >> bits, heads >> bits, tails >> bits};
    }

    bool operator==(const CellRow&) const = default;
};

/// One bit for each cell of a tile, one word for each row.
///
/// The rows are stored transposed, 8 by 8: the first cache line has rows 0, 8, ... 56, the second
/// rows 1, 9, ... 57, and so on. Thus the rows below those of one vector are simply the next
/// vector.
struct alignas(64) Plane {
    std::array<std::uint64_t, tile_size> words{};

    static constexpr std::uint32_t slot(std::uint32_t y) { return y % 8 * 8 + y / 8; }

    constexpr std::uint64_t& row(std::uint32_t y) { return words[slot(y)]; }
    [[nodiscard]] constexpr std::uint64_t row(std::uint32_t y) const { return words[slot(y)]; }
};

/// Planes 0 and 1 take turns at holding the heads. A generation writes the new heads over the old
/// tails; the old heads, untouched, are the new tails. The wires never change.
struct Tile {
    static constexpr std::uint32_t wire_plane = 2;

    std::array<Plane, 3> planes;
};

/// A tile's index in its store. Tile 0 is always empty and stands for every absent tile.
using TileId = std::uint32_t;

struct Neighbours {
    TileId north_west = 0;
    TileId north = 0;
    TileId north_east = 0;
    TileId west = 0;
    TileId east = 0;
    TileId south_west = 0;
    TileId south = 0;
    TileId south_east = 0;
};

}  // namespace ticktape
