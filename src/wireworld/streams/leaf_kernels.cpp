// Highway compiles this file once for each instruction set. That also lets the scalar loops use the
// instructions for counting and finding bits.

#include "wireworld/streams/leaf_kernels.hpp"

#include <array>
#include <bit>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "wireworld/streams/leaf_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace ticktape::streams::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<Word, 8> word_lanes;
constexpr hn::CappedTag<std::uint32_t, 16> count_lanes;

void play_leaf(const Word* neighbours, std::span<const Stimulus> stimuli, Word* history) {
    Word tails = *history++;
    Word heads = *history;
    for (auto [near, fired] : stimuli) {
        heads |= fired;
        *history++ = heads;
        for (Word rest = heads; rest != 0; rest &= rest - 1) {
            near.add(neighbours[std::countr_zero(rest)]);
        }
        const Word next = near.one & ~near.three & ~(heads | tails);
        tails = heads;
        heads = next;
    }
    *history = heads;
}

Word heads_over_time(std::span<const Word> heads, std::uint32_t bit) {
    const auto cell = hn::Set(word_lanes, Word{1} << bit);
    Word pulses = 0;
    std::size_t t = 0;
    for (; t + hn::Lanes(word_lanes) <= heads.size(); t += hn::Lanes(word_lanes)) {
        std::array<std::uint8_t, 8> bits{};
        hn::StoreMaskBits(word_lanes, hn::TestBit(hn::LoadU(word_lanes, &heads[t]), cell),
                          bits.data());
        pulses |= Word{bits[0]} << t;
    }
    for (; t < heads.size(); ++t) {
        pulses |= ((heads[t] >> bit) & 1) << t;
    }
    return pulses;
}

void count_each(std::span<const Word> words, std::uint32_t* counts) {
    for (const Word word : words) {
        *counts++ = static_cast<std::uint32_t>(std::popcount(word));
    }
}

void add_counts(const std::uint32_t* a, const std::uint32_t* b, const std::uint32_t* less,
                std::span<std::uint32_t> sums) {
    std::size_t i = 0;
    for (; i + hn::Lanes(count_lanes) <= sums.size(); i += hn::Lanes(count_lanes)) {
        hn::StoreU(hn::LoadU(count_lanes, a + i) + hn::LoadU(count_lanes, b + i) -
                       hn::LoadU(count_lanes, less + i),
                   count_lanes, &sums[i]);
    }
    for (; i < sums.size(); ++i) {
        sums[i] = a[i] + b[i] - less[i];
    }
}

void add_digests(const Word* a, const Word* b, const Word* less, std::span<Word> sums) {
    std::size_t i = 0;
    for (; i + hn::Lanes(word_lanes) <= sums.size(); i += hn::Lanes(word_lanes)) {
        hn::StoreU(hn::Xor3(hn::LoadU(word_lanes, a + i), hn::LoadU(word_lanes, b + i),
                            hn::LoadU(word_lanes, less + i)),
                   word_lanes, &sums[i]);
    }
    for (; i < sums.size(); ++i) {
        sums[i] = a[i] ^ b[i] ^ less[i];
    }
}

}  // namespace
}  // namespace ticktape::streams::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ticktape::streams {

HWY_EXPORT(play_leaf);
HWY_EXPORT(heads_over_time);
HWY_EXPORT(count_each);
HWY_EXPORT(add_counts);
HWY_EXPORT(add_digests);

void play_leaf(const Word* neighbours, std::span<const Stimulus> stimuli, Word* history) {
    HWY_DYNAMIC_DISPATCH(play_leaf)(neighbours, stimuli, history);
}

Word heads_over_time(std::span<const Word> heads, std::uint32_t bit) {
    return HWY_DYNAMIC_DISPATCH(heads_over_time)(heads, bit);
}

void count_each(std::span<const Word> words, std::uint32_t* counts) {
    HWY_DYNAMIC_DISPATCH(count_each)(words, counts);
}

void add_each(const std::uint32_t* a, const std::uint32_t* b, const std::uint32_t* less,
              std::span<std::uint32_t> sums) {
    HWY_DYNAMIC_DISPATCH(add_counts)(a, b, less, sums);
}

void add_each(const Word* a, const Word* b, const Word* less, std::span<Word> sums) {
    HWY_DYNAMIC_DISPATCH(add_digests)(a, b, less, sums);
}

}  // namespace ticktape::streams
#endif
