// Highway compiles this file once for each instruction set.

#include "wireworld/grid/kernels.hpp"

#include "base/platform/compiler.hpp"
#include "wireworld/grid/digest.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "wireworld/grid/kernels.cpp"
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "wireworld/grid/rule-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace ticktape::HWY_NAMESPACE {
namespace {

constexpr Words words;

/// A plane is 8 cache lines of 8 words.
constexpr std::size_t line = 8;
constexpr std::size_t last_line = tile_size - line;

/// The heads of a tile and of the tiles to its west and east.
struct Across {
    const std::uint64_t* west;
    const std::uint64_t* centre;
    const std::uint64_t* east;
};

/// The rows just above those of the first line. They are the last line moved on by one word, which
/// leaves a gap for the northern tile's bottom row.
HWY_INLINE Bits load_above(const std::uint64_t* tile, const std::uint64_t* north,
                           std::size_t lane) {
    const Bits moved = hn::LoadU(words, tile + last_line + lane - 1);
    return lane != 0
               ? moved
               : hn::IfThenElse(hn::FirstN(words, 1), hn::Set(words, north[tile_size - 1]), moved);
}

/// The rows just below those of the last line. They are the first line moved back by one word,
/// which leaves a gap for the southern tile's top row.
HWY_INLINE Bits load_below(const std::uint64_t* tile, const std::uint64_t* south,
                           std::size_t lane) {
    const Bits moved = hn::LoadU(words, tile + lane + 1);
    return lane + lanes != line
               ? moved
               : hn::IfThenElse(hn::FirstN(words, lanes - 1), moved, hn::Set(words, south[0]));
}

HWY_INLINE RowSum sum_at(const Across& heads, std::size_t slot) {
    return sum_row_between(hn::Load(words, heads.west + slot), hn::Load(words, heads.centre + slot),
                           hn::Load(words, heads.east + slot));
}

HWY_INLINE void step_tile(TileView view, TileId id, std::uint32_t head_plane) {
    const auto heads_of = [&](TileId tile) {
        return view.tiles[tile].planes[head_plane].words.data();
    };
    const Neighbours& around = view.neighbours[id];
    const Across north{heads_of(around.north_west), heads_of(around.north),
                       heads_of(around.north_east)};
    const Across own{heads_of(around.west), heads_of(id), heads_of(around.east)};
    const Across south{heads_of(around.south_west), heads_of(around.south),
                       heads_of(around.south_east)};
    const std::uint64_t* HWY_RESTRICT wires = view.tiles[id].planes[Tile::wire_plane].words.data();
    std::uint64_t* HWY_RESTRICT tails = view.tiles[id].planes[head_plane ^ 1].words.data();

    const auto step_row = [&](const TwoRowSum& two, const RowSum& third,
                              std::size_t slot) HWY_ATTR {
        hn::Store(next_heads(two, third, hn::Load(words, wires + slot),
                             hn::Load(words, own.centre + slot), hn::Load(words, tails + slot)),
                  words, tails + slot);
    };

    HWY_UNROLL(4)
    for (std::size_t lane = 0; lane < line; lane += lanes) {
        RowSum above = sum_row_between(load_above(own.west, north.west, lane),
                                       load_above(own.centre, north.centre, lane),
                                       load_above(own.east, north.east, lane));
        RowSum upper = sum_at(own, lane);
        HWY_UNROLL(4)
        for (std::size_t start = 0; start < tile_size; start += 2 * line) {
            const std::size_t slot = start + lane;
            const RowSum lower = sum_at(own, slot + line);
            const TwoRowSum both = add_rows(upper, lower);
            step_row(both, above, slot);
            const RowSum below = start + line != last_line
                                     ? sum_at(own, slot + 2 * line)
                                     : sum_row_between(load_below(own.west, south.west, lane),
                                                       load_below(own.centre, south.centre, lane),
                                                       load_below(own.east, south.east, lane));
            step_row(both, below, slot + line);
            above = lower;
            upper = below;
        }
    }
}

void step_tiles(TileView view, std::span<const TileId> ids, std::uint32_t head_plane,
                std::span<const PlaneId> upcoming) {
    for (std::size_t i = 0; i < ids.size(); ++i) {
        if (i < upcoming.size()) {
            const TileId id = upcoming[i] / 4;
            hwy::Prefetch(&view.neighbours[id]);
            HWY_UNROLL(8)
            for (std::size_t slot = 0; slot < tile_size; slot += line) {
                TICKTAPE_PREFETCH_FOR_LATER(&view.tiles[id].planes[upcoming[i] % 4].words[slot]);
            }
        }
        step_tile(view, ids[i], head_plane);
    }
}

/// All rows of a plane, or-ed together down to one vector.
HWY_INLINE Bits any_row(const Plane& plane) {
    Bits any = hn::Zero(words);
    HWY_UNROLL(8)
    for (std::size_t slot = 0; slot < tile_size; slot += lanes) {
        any |= hn::Load(words, plane.words.data() + slot);
    }
    return any;
}

HWY_INLINE bool any_bit(Bits bits, std::uint64_t mask) {
    return !hn::AllTrue(words, (bits & hn::Set(words, mask)) == hn::Zero(words));
}

std::size_t find_woken(TileView view, std::span<const TileId> ids, std::uint32_t head_plane,
                       TileId* woken) {
    std::size_t count = 0;
    // Whether a head is at an edge cannot be predicted, so tiles are added without a branch.
    const auto add = [&](TileId id, bool wanted) {
        woken[count] = id;
        count += wanted ? 1 : 0;
    };
    for (const TileId id : ids) {
        const Plane& heads = view.tiles[id].planes[head_plane];
        const Bits columns = any_row(heads);
        if (!any_bit(columns, ~std::uint64_t{0})) {
            add(id, any_bit(any_row(view.tiles[id].planes[head_plane ^ 1]), ~std::uint64_t{0}));
            continue;
        }
        const Neighbours& around = view.neighbours[id];
        const std::uint64_t top = heads.row(0);
        const std::uint64_t bottom = heads.row(tile_size - 1);
        add(id, true);
        add(around.west, any_bit(columns, 1));
        add(around.east, any_bit(columns, std::uint64_t{1} << 63));
        add(around.north, top != 0);
        add(around.south, bottom != 0);
        add(around.north_west, (top & 1) != 0);
        add(around.north_east, (top >> 63) != 0);
        add(around.south_west, (bottom & 1) != 0);
        add(around.south_east, (bottom >> 63) != 0);
    }
    return count;
}

std::uint64_t count_cells(const Tile* tiles, std::span<const TileId> ids, std::uint32_t plane) {
    Bits total = hn::Zero(words);
    for (const TileId id : ids) {
        const std::uint64_t* const rows = tiles[id].planes[plane].words.data();
        HWY_UNROLL(8)
        for (std::size_t slot = 0; slot < tile_size; slot += lanes) {
            total += hn::PopulationCount(hn::Load(words, rows + slot));
        }
    }
    return hn::GetLane(hn::SumOfLanes(words, total));
}

std::uint64_t digest_cells(const Tile* tiles, const std::uint64_t* keys,
                           std::span<const TileId> ids, std::uint32_t plane) {
    std::uint64_t digest = 0;
#if HWY_TARGET == HWY_SCALAR
    for (const TileId id : ids) {
        std::uint64_t sum = 0;
        for (std::size_t slot = 0; slot < tile_size; ++slot) {
            sum ^= field_product(tiles[id].planes[plane].words[slot], row_keys.words[slot]);
        }
        digest ^= field_product(sum, keys[id]);
    }
#else
    // Products are left unreduced until the end: 128 bits for a tile, and 192 with the tile's key.
    Bits low = hn::Zero(words);
    Bits high = hn::Zero(words);
    for (const TileId id : ids) {
        Bits sum = hn::Zero(words);
        HWY_UNROLL(8)
        for (std::size_t slot = 0; slot < tile_size; slot += lanes) {
            const Bits rows = hn::Load(words, tiles[id].planes[plane].words.data() + slot);
            const Bits key = hn::Load(words, row_keys.words.data() + slot);
            sum = hn::Xor3(sum, hn::CLMulLower(rows, key), hn::CLMulUpper(rows, key));
        }
        low ^= hn::CLMulLower(sum, hn::Set(words, keys[id]));
        high ^= hn::CLMulUpper(sum, hn::Set(words, keys[id]));
    }
    std::array<std::uint64_t, lanes> lows{};
    std::array<std::uint64_t, lanes> highs{};
    hn::StoreU(low, words, lows.data());
    hn::StoreU(high, words, highs.data());
    for (std::size_t lane = 0; lane < lanes; lane += 2) {
        digest ^=
            lows[lane] ^ field_shift(lows[lane + 1] ^ highs[lane] ^ field_shift(highs[lane + 1]));
    }
#endif
    return digest;
}

std::size_t words_in_a_vector() {
    return lanes;
}

std::string_view vector_target() {
    return hwy::TargetName(HWY_TARGET);
}

}  // namespace
}  // namespace ticktape::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ticktape {

HWY_EXPORT(step_tiles);
HWY_EXPORT(find_woken);
HWY_EXPORT(count_cells);
HWY_EXPORT(digest_cells);
HWY_EXPORT(words_in_a_vector);
HWY_EXPORT(vector_target);

void step_tiles(TileView view, std::span<const TileId> ids, std::uint32_t head_plane,
                std::span<const PlaneId> upcoming) {
    HWY_DYNAMIC_DISPATCH(step_tiles)(view, ids, head_plane, upcoming);
}

std::size_t find_woken(TileView view, std::span<const TileId> ids, std::uint32_t head_plane,
                       TileId* woken) {
    return HWY_DYNAMIC_DISPATCH(find_woken)(view, ids, head_plane, woken);
}

std::uint64_t count_cells(const Tile* tiles, std::span<const TileId> ids, std::uint32_t plane) {
    return HWY_DYNAMIC_DISPATCH(count_cells)(tiles, ids, plane);
}

std::uint64_t digest_cells(const Tile* tiles, const std::uint64_t* keys,
                           std::span<const TileId> ids, std::uint32_t plane) {
    return HWY_DYNAMIC_DISPATCH(digest_cells)(tiles, keys, ids, plane);
}

std::size_t words_in_a_vector() {
    return HWY_DYNAMIC_DISPATCH(words_in_a_vector)();
}

std::string_view vector_target() {
    return HWY_DYNAMIC_DISPATCH(vector_target)();
}

}  // namespace ticktape
#endif
