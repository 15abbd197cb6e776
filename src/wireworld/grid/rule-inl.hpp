// Wireworld's rule on vectors of bits. Highway includes this file once for each instruction set.
//
// The heads in each 3 by 3 square are counted with adders, one bit position per cell: first along
// each row, and then down three rows. The centre may be counted too, because a cell that is a head
// itself never fires. Two cells above one another have two of their rows in common, so those are
// added once for both. No fewer gates do either of the two later stages.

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

/// For each cell, the number of heads among it and its left and right neighbours.
struct RowSum {
    Bits ones;
    Bits twos;
};

/// The heads in two such rows together, as far as the rule needs to tell them apart.
struct TwoRowSum {
    Bits one_or_two;
    Bits two_or_more;
};

#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3

// AVX-512 computes any function of three bits in one instruction, given its truth table. Highway
// has no name for that, and compilers find few of the chances. The portable code below says the
// same more plainly.
inline constexpr int a_bit = 0xf0;
inline constexpr int b_bit = 0xcc;
inline constexpr int c_bit = 0xaa;

template <int Table>
HWY_INLINE Bits logic(Bits a, Bits b, Bits c) {
    return Bits{_mm512_ternarylogic_epi64(a.raw, b.raw, c.raw, Table & 0xff)};
}

HWY_INLINE RowSum sum_row(Bits left, Bits centre, Bits right) {
    return {logic<a_bit ^ b_bit ^ c_bit>(left, centre, right),
            logic<(a_bit & b_bit) | (c_bit & (a_bit ^ b_bit))>(left, centre, right)};
}

HWY_INLINE TwoRowSum add_rows(const RowSum& a, const RowSum& b) {
    return {logic<(a_bit | (b_bit & c_bit)) ^ (b_bit | c_bit)>(a.ones | b.ones, a.twos, b.twos),
            logic<a_bit | b_bit | c_bit>(a.ones & b.ones, a.twos, b.twos)};
}

HWY_INLINE Bits next_heads(const TwoRowSum& two, const RowSum& third, Bits wires, Bits heads,
                           Bits tails) {
    const Bits enough = logic<(a_bit | b_bit) ^ c_bit>(two.one_or_two, third.ones, third.twos);
    const Bits too_many = logic<a_bit&(b_bit ^ c_bit)>(two.two_or_more, third.ones, third.twos);
    const Bits conductors = logic<a_bit & ~(b_bit | c_bit)>(wires, heads, tails);
    return logic<a_bit & ~b_bit & c_bit>(enough, too_many, conductors);
}

#else

HWY_INLINE RowSum sum_row(Bits left, Bits centre, Bits right) {
    const Bits ones = left ^ centre ^ right;
    const Bits one_or_two = (left ^ centre) | (centre ^ right);
    return {ones, ones ^ one_or_two};
}

HWY_INLINE TwoRowSum add_rows(const RowSum& a, const RowSum& b) {
    const Bits any_two = a.twos | b.twos;
    return {(a.ones | b.ones | (a.twos & b.twos)) ^ any_two, (a.ones & b.ones) | any_two};
}

/// The conductors that have one or two heads in three rows.
HWY_INLINE Bits next_heads(const TwoRowSum& two, const RowSum& third, Bits wires, Bits heads,
                           Bits tails) {
    const Bits enough = (two.one_or_two | third.ones) ^ third.twos;
    const Bits too_many = two.two_or_more & (third.ones ^ third.twos);
    return hn::AndNot(too_many | heads | tails, enough & wires);
}

#endif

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

}  // namespace ticktape::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
