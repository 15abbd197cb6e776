// The digest of a set of cells. Users store hashes made from it, so it must never change.
//
// It is a sum in the field GF(2^64), modulo t^64 + t^4 + t^3 + t + 1. Each row of each tile is read
// as an element of that field, and multiplied by a key for the row and a key for the tile. Empty
// space adds nothing, the order of the sum is free, and one carry-less multiplication covers 64
// cells. Sets that differ within a single row of a tile never collide, and others do with a chance
// of about 2^-62.
#pragma once

#include "base/random.hpp"
#include "wireworld/grid/tile.hpp"

namespace ticktape {

inline constexpr Plane row_keys = [] {
    Plane keys;
    Random random(0);
    for (std::uint32_t y = 0; y < tile_size; ++y) {
        keys.row(y) = random.next() | 1;
    }
    return keys;
}();

constexpr std::uint64_t tile_key(Point tile) {
    const std::uint64_t column_key = Random(static_cast<std::uint64_t>(tile.x)).next();
    return Random(column_key + static_cast<std::uint64_t>(tile.y)).next() | 1;
}

/// `value` * t^64 in the field.
constexpr std::uint64_t field_shift(std::uint64_t value) {
    value ^= (value >> 60) ^ (value >> 61) ^ (value >> 63);
    return value ^ (value << 1) ^ (value << 3) ^ (value << 4);
}

/// `a` * `b` in the field. It is slow, and for processors without carry-less multiplication.
constexpr std::uint64_t field_product(std::uint64_t a, std::uint64_t b) {
    std::uint64_t product = 0;
    for (; a != 0; a >>= 1) {
        product ^= (a & 1) * b;
        b = (b << 1) ^ (b >> 63) * 0x1b;
    }
    return product;
}

}  // namespace ticktape
