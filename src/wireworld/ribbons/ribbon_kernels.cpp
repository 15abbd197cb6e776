// Highway compiles this file once for each instruction set.

#include "wireworld/ribbons/ribbon_kernels.hpp"

#include <cstring>

#include "wireworld/grid/tile.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "wireworld/ribbons/ribbon_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "wireworld/grid/rule-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace ticktape::HWY_NAMESPACE {
namespace {

using Bytes = hn::CappedTag<std::uint8_t, lanes * sizeof(std::uint64_t)>;
constexpr Bytes byte_lanes;
constexpr std::size_t vector_bytes = lanes * sizeof(std::uint64_t);
constexpr std::size_t segments = 8;

std::size_t folded_vector_bytes() {
    return HWY_TARGET == HWY_SCALAR || HWY_TARGET == HWY_EMU128 ? 0 : vector_bytes;
}

HWY_INLINE void join_segments(std::uint8_t* folded, std::size_t bytes) {
    folded[-1] = static_cast<std::uint8_t>(folded[bytes - 1] << 1);
    folded[bytes] = folded[0] >> 1;
}

void fold_plane(const std::uint64_t* cells, const FoldedRows& all_rows, std::ptrdiff_t top,
                std::uint32_t plane) {
    const FoldedRows rows = all_rows;  // A write to bytes could change the original.
    const auto* bits = reinterpret_cast<const std::uint8_t*>(cells);
    for (std::uint32_t y = 0; y < tile_size; ++y, bits += rows.bytes) {
        std::uint8_t* const folded = rows.plane(top + y, plane);
        for (std::size_t start = 0; start < rows.bytes; start += hn::Lanes(byte_lanes)) {
            auto sum = hn::Zero(byte_lanes);
            HWY_UNROLL(8)
            for (std::size_t segment = segments; segment-- > 0;) {
                const auto is_set =
                    hn::LoadMaskBits(byte_lanes, bits + segment * (rows.bytes / 8) + start / 8);
                sum = sum + sum - hn::VecFromMask(byte_lanes, is_set);
            }
            hn::Store(sum, byte_lanes, folded + start);
        }
        join_segments(folded, rows.bytes);
    }
}

void unfold_plane(const FoldedRows& all_rows, std::ptrdiff_t top, std::uint32_t plane,
                  std::uint64_t* cells) {
    const FoldedRows rows = all_rows;
    auto* bits = reinterpret_cast<std::uint8_t*>(cells);
    for (std::uint32_t y = 0; y < tile_size; ++y, bits += rows.bytes) {
        const std::uint8_t* const folded = rows.plane(top + y, plane);
        for (std::size_t start = 0; start < rows.bytes; start += hn::Lanes(byte_lanes)) {
            const auto all = hn::Load(byte_lanes, folded + start);
            HWY_UNROLL(8)
            for (std::size_t segment = 0; segment < segments; ++segment) {
                const auto bit = hn::Set(byte_lanes, static_cast<std::uint8_t>(1U << segment));
                hn::StoreMaskBits(byte_lanes, hn::TestBit(all, bit),
                                  bits + segment * (rows.bytes / 8) + start / 8);
            }
        }
    }
}

#if HWY_TARGET == HWY_SCALAR

// The scalar target has no vectors that could be seen both as bytes and as words.
HWY_INLINE Bits load_bits(const std::uint8_t* at) {
    std::uint64_t word = 0;
    std::memcpy(&word, at, sizeof(word));
    return hn::Set(Words(), word);
}

HWY_INLINE void store_bits(Bits bits, std::uint8_t* at) {
    const std::uint64_t word = hn::GetLane(bits);
    std::memcpy(at, &word, sizeof(word));
}

#else

HWY_INLINE Bits load_bits(const std::uint8_t* at) {
    return hn::BitCast(Words(), hn::LoadU(byte_lanes, at));
}

HWY_INLINE void store_bits(Bits bits, std::uint8_t* at) {
    hn::Store(hn::BitCast(byte_lanes, bits), byte_lanes, at);
}

#endif

/// Loads a vector that is used twice. gcc would load it again for each use, and a load across two
/// cache lines is slow.
HWY_INLINE Bits load_once(const std::uint8_t* at) {
#if HWY_ARCH_X86 && HWY_COMPILER_GCC_ACTUAL && HWY_TARGET <= HWY_SSSE3
    Bits bits = load_bits(at);
    asm("" : "+v"(bits.raw));
    return bits;
#else
    return load_bits(at);
#endif
}

HWY_INLINE RowSum sum_folded(const std::uint8_t* heads) {
    return sum_row(load_once(heads - 1), load_once(heads), load_once(heads + 1));
}

/// One vector's width of a wave, from its top down. The rows are `pitch` apart.
HWY_INLINE void step_column(const std::uint8_t* HWY_RESTRICT wires,
                            const std::uint8_t* HWY_RESTRICT heads,
                            std::uint8_t* HWY_RESTRICT tails, std::ptrdiff_t pitch,
                            std::ptrdiff_t height) {
    const auto step_row = [&](const TwoRowSum& two, const RowSum& third,
                              std::ptrdiff_t at) HWY_ATTR {
        const Bits next = next_heads(two, third, load_bits(wires + at), load_bits(heads + at),
                                     load_bits(tails + at));
        store_bits(next, tails + at);
    };
    RowSum above = sum_folded(heads - pitch);
    RowSum upper = sum_folded(heads);
    HWY_UNROLL(1)
    for (std::ptrdiff_t at = 0; at < height * pitch; at += 2 * pitch) {
        const RowSum lower = sum_folded(heads + at + pitch);
        const TwoRowSum both = add_rows(upper, lower);
        step_row(both, above, at);
        upper = sum_folded(heads + at + 2 * pitch);
        step_row(both, upper, at + pitch);
        above = lower;
    }
}

void step_folded(const FoldedRows& all_rows, const Wave& wave, std::uint32_t head_plane) {
    // These are copies, since a write to bytes could change the originals.
    const FoldedRows rows = all_rows;
    const auto [top, height, first, end] = wave;
    const std::ptrdiff_t pitch = rows.plane(1, 0) - rows.plane(0, 0);
    for (std::ptrdiff_t generation = first; generation < end; ++generation) {
        const std::ptrdiff_t row = top - generation;
        const std::uint32_t plane = head_plane ^ static_cast<std::uint32_t>(generation % 2);
        const std::uint8_t* const wires = rows.plane(row, Tile::wire_plane);
        const std::uint8_t* const heads = rows.plane(row, plane);
        std::uint8_t* const tails = rows.plane(row, plane ^ 1);
        for (std::size_t start = 0; start < rows.bytes; start += vector_bytes) {
            step_column(wires + start, heads + start, tails + start, pitch, height);
        }
        for (std::ptrdiff_t i = 0; i < height; ++i) {
            join_segments(tails + i * pitch, rows.bytes);
        }
    }
}

}  // namespace
}  // namespace ticktape::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ticktape {

HWY_EXPORT(folded_vector_bytes);
HWY_EXPORT(fold_plane);
HWY_EXPORT(unfold_plane);
HWY_EXPORT(step_folded);

std::size_t folded_vector_bytes() {
    return HWY_DYNAMIC_DISPATCH(folded_vector_bytes)();
}

void fold_plane(const std::uint64_t* cells, const FoldedRows& rows, std::ptrdiff_t top,
                std::uint32_t plane) {
    HWY_DYNAMIC_DISPATCH(fold_plane)(cells, rows, top, plane);
}

void unfold_plane(const FoldedRows& rows, std::ptrdiff_t top, std::uint32_t plane,
                  std::uint64_t* cells) {
    HWY_DYNAMIC_DISPATCH(unfold_plane)(rows, top, plane, cells);
}

void step_folded(const FoldedRows& rows, const Wave& wave, std::uint32_t head_plane) {
    HWY_DYNAMIC_DISPATCH(step_folded)(rows, wave, head_plane);
}

}  // namespace ticktape
#endif
