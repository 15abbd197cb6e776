// Wireworld's rule on vectors of bits. Highway includes this file once for each instruction set.
//
// The heads in each 3 by 3 square are counted with full adders, one bit position per cell: first
// along each row, and then down three rows. The centre may be counted too, because a cell that is a
// head itself never fires.

#if defined(TICKTAPE_RULE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TICKTAPE_RULE_INL
#undef TICKTAPE_RULE_INL
#else
#define TICKTAPE_RULE_INL
#endif

#include <cstdint>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace ticktape::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// At most a cache line of 64-bit words.
using Words = hn::CappedTag<std::uint64_t, 8>;
using Bits = hn::Vec<Words>;
inline constexpr std::size_t lanes = hn::MaxLanes(Words{});

#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3

// AVX-512 computes any function of three bits in one instruction, given its truth table. Highway
// has no name for that, and compilers find few of the chances.
inline constexpr int a_bit = 0xf0;
inline constexpr int b_bit = 0xcc;
inline constexpr int c_bit = 0xaa;

template <int Table>
HWY_INLINE Bits logic(Bits a, Bits b, Bits c) {
    return Bits{_mm512_ternarylogic_epi64(a.raw, b.raw, c.raw, Table & 0xff)};
}

HWY_INLINE Bits odd(Bits a, Bits b, Bits c) {
    return logic<a_bit ^ b_bit ^ c_bit>(a, b, c);
}
HWY_INLINE Bits majority(Bits a, Bits b, Bits c) {
    return logic<(a_bit & b_bit) | (c_bit & (a_bit ^ b_bit))>(a, b, c);
}
HWY_INLINE Bits mixed(Bits a, Bits b, Bits c) {
    return logic<(a_bit ^ b_bit) | (b_bit ^ c_bit)>(a, b, c);
}
HWY_INLINE Bits exactly_one(Bits a, Bits b, Bits c) {
    return logic<(a_bit ^ b_bit ^ c_bit) & ~(a_bit & b_bit)>(a, b, c);
}
HWY_INLINE Bits only_first(Bits a, Bits b, Bits c) {
    return logic<a_bit & ~(b_bit | c_bit)>(a, b, c);
}
HWY_INLINE Bits and_not_or(Bits a, Bits b, Bits c) {
    return logic<(a_bit & ~b_bit) | c_bit>(a, b, c);
}

#else

HWY_INLINE Bits odd(Bits a, Bits b, Bits c) {
    return a ^ b ^ c;
}
HWY_INLINE Bits majority(Bits a, Bits b, Bits c) {
    return (a & b) | (c & (a ^ b));
}
HWY_INLINE Bits mixed(Bits a, Bits b, Bits c) {
    return (a ^ b) | (b ^ c);
}
HWY_INLINE Bits exactly_one(Bits a, Bits b, Bits c) {
    return hn::AndNot(a & b, a ^ b ^ c);
}
HWY_INLINE Bits only_first(Bits a, Bits b, Bits c) {
    return hn::AndNot(b | c, a);
}
HWY_INLINE Bits and_not_or(Bits a, Bits b, Bits c) {
    return hn::AndNot(b, a) | c;
}

#endif

/// For each cell, the number of heads among it and its left and right neighbours.
struct RowSum {
    Bits ones;
    Bits twos;
};

HWY_INLINE RowSum sum_row(Bits left, Bits centre, Bits right) {
    return {odd(left, centre, right), majority(left, centre, right)};
}

/// The sums of a row that continues in the words `west` and `east`.
HWY_INLINE RowSum sum_row_between(Bits west, Bits heads, Bits east) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3_DL
    return sum_row(Bits{_mm512_shldi_epi64(heads.raw, west.raw, 1)}, heads,
                   Bits{_mm512_shrdi_epi64(heads.raw, east.raw, 1)});
#else
    return sum_row((heads + heads) | hn::ShiftRight<63>(west), heads,
                   hn::ShiftRight<1>(heads) | hn::ShiftLeft<63>(east));
#endif
}

/// The conductors that have one or two heads around them.
HWY_INLINE Bits next_heads(const RowSum& above, const RowSum& level, const RowSum& below,
                           Bits wires, Bits heads, Bits tails) {
    // Either one or two of the ones are set and no two is, or a single two is and no one.
    const Bits some_ones = mixed(above.ones, level.ones, below.ones);
    const Bits any_two = hn::Or3(above.twos, level.twos, below.twos);
    const Bits single_two = exactly_one(above.twos, level.twos, below.twos);
    const Bits just_a_two = only_first(single_two, some_ones, level.ones);
    return and_not_or(some_ones, any_two, just_a_two) & only_first(wires, heads, tails);
}

}  // namespace ticktape::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
