// The vector code. Each call goes to the best instruction set that the processor has.
#pragma once

#include <span>
#include <string_view>

#include "wireworld/grid/tile.hpp"

namespace ticktape {

/// The arrays of a TileStore, indexed by TileId.
struct TileView {
    Tile* tiles;
    const Neighbours* neighbours;
};

/// Four times a TileId, plus the number of one of its planes.
using PlaneId = std::uint32_t;

/// Takes the tiles `ids` on by one generation: reads the heads in plane `head_plane` of them and
/// their neighbours, and writes the next heads over the tails in the other plane.
/// With each tile it fetches one of the planes `upcoming` into the cache.
void step_tiles(TileView view, std::span<const TileId> ids, std::uint32_t head_plane,
                std::span<const PlaneId> upcoming = {});

/// The most tiles that one tile can wake: itself and its neighbours.
inline constexpr std::size_t most_woken = 9;

/// Lists at `woken`, with repeats and with tile 0, the tiles that the next generation can change:
/// those of `ids` that have a head or a tail, and their neighbours beside a head. Returns how many.
std::size_t find_woken(TileView view, std::span<const TileId> ids, std::uint32_t head_plane,
                       TileId* woken);

/// The number of bits set in one plane of the tiles `ids`.
std::uint64_t count_cells(const Tile* tiles, std::span<const TileId> ids, std::uint32_t plane);

/// The digest of one plane of the tiles `ids`. `keys` has each tile's `tile_key`.
std::uint64_t digest_cells(const Tile* tiles, const std::uint64_t* keys,
                           std::span<const TileId> ids, std::uint32_t plane);

/// How many rows of a tile the kernels handle at once.
std::size_t words_in_a_vector();

/// The instruction set in use, by Highway's name for it, such as AVX2 or NEON.
std::string_view vector_target();

}  // namespace ticktape
