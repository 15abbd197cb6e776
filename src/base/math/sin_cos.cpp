// Sine, cosine and tangent, by Ziv's strategy.
//
// The angle is split into a whole number of steps of 1/256 turn and a remainder of at most half a
// step. A table gives the sine and cosine of the steps, two short Taylor polynomials give those of
// the remainder, and the addition formulas join them. In binary64 that is good to about 45 bits,
// relative, even next to a zero, because there the table entry is exactly 0. If that estimate is
// too near the middle between two floats to call, about once in 250,000 angles, the same formulas
// run again in double-double. `ticktape_prove_math` checks the outcome for all 2^32 arguments.

#include <array>
#include <cmath>

#include <ticktape/math/trig.hpp>

#include "base/math/wide.hpp"
#include "base/platform/compiler.hpp"

namespace ticktape::math {
namespace {

constexpr std::uint32_t steps_per_turn = 256;
constexpr std::uint32_t quarter_turn = steps_per_turn / 4;
constexpr Wide step_angle = wide_pi * Wide{2.0 / steps_per_turn};

/// Below this angle the sine and the tangent round to the angle, and the cosine to 1.
constexpr float tiny_angle = 0x1p-12F;

template <class Real>
struct Pair {
    Real sin;
    Real cos;
};

template <class Real>
struct SplitAngle {
    std::uint32_t steps;  ///< Only its value modulo `steps_per_turn` matters.
    Real remainder;       ///< Radians.
};

/// The Taylor series. 16 terms reach full precision up to an eighth of a turn.
constexpr Pair<Wide> series(Wide angle, std::int32_t terms) {
    const Wide square = angle * angle;
    Wide sine{1};
    Wide cosine{1};
    for (std::int32_t n = terms; n > 0; --n) {
        sine = Wide{1} - sine * square / Wide{2.0 * n * (2 * n + 1)};
        cosine = Wide{1} - cosine * square / Wide{2.0 * n * (2 * n - 1)};
    }
    return {sine * angle, cosine};
}

/// The sine of each step. The cosine is a quarter turn further on.
constexpr auto sines = [] {
    std::array<Wide, steps_per_turn + quarter_turn> table{};
    for (std::uint32_t i = 0; i <= quarter_turn / 2; ++i) {
        const Pair<Wide> value = series(step_angle * Wide{static_cast<double>(i)}, 16);
        table[i] = value.sin;
        table[quarter_turn - i] = value.cos;
    }
    constexpr std::uint32_t half_turn = 2 * quarter_turn;
    for (std::uint32_t i = quarter_turn + 1; i < table.size(); ++i) {
        table[i] = i <= half_turn ? table[half_turn - i] : -table[i - half_turn];
    }
    return table;
}();

/// Splits any finite angle that is not tiny, in integers (Payne and Hanek).
SplitAngle<Wide> split_exactly(float angle) {
    // 1 / (2 pi) in fixed point, with the point after the second word.
    static constexpr std::array<std::uint64_t, 13> turns_per_radian = {
        0,          0,          0x28be60db, 0x9391054a, 0x7f09d5f4, 0x7d4d3770, 0x36d8a566,
        0x4f10e410, 0x7f9458ea, 0xf7aef158, 0x6dc91b8e, 0x909374b8, 0x01924bba};
    const auto bits = std::bit_cast<std::uint32_t>(angle);
    const std::uint64_t mantissa = (bits & 0x7fffff) | 0x800000;

    // The angle is mantissa * 2^(biased exponent - 150). Earlier bits of the constant give whole
    // turns, so 192 bits from this offset on are all that matters.
    const std::uint32_t offset = ((bits >> 23) & 0xff) + 64 - 150;
    std::array<std::uint32_t, 6> turns{};
    std::uint64_t carry = 0;
    for (std::size_t i = turns.size(); i-- > 0;) {
        const std::size_t word = offset / 32 + i;
        const std::uint64_t both = (turns_per_radian[word] << 32) | turns_per_radian[word + 1];
        carry += mantissa * ((both << (offset % 32)) >> 32);
        turns[i] = static_cast<std::uint32_t>(carry);
        carry >>= 32;
    }

    // The top 8 bits count steps. Reading the rest as signed rounds to the nearest step.
    const std::uint32_t steps = (turns[0] + (1U << 23)) >> 24;
    Wide fraction{static_cast<std::int32_t>(turns[0] - (steps << 24)) * 0x1p-24};
    double weight = 0x1p-24;
    for (std::size_t i = 1; i < turns.size(); ++i) {
        weight *= 0x1p-32;
        fraction = fraction + Wide{turns[i] * weight};
    }
    const Wide remainder = fraction * step_angle;
    return angle < 0 ? SplitAngle<Wide>{0 - steps, -remainder} : SplitAngle<Wide>{steps, remainder};
}

/// Splits an angle below 2^22 (Cody and Waite). The step angle comes in three pieces, the first two
/// so short that their products with the step count are exact.
SplitAngle<double> split_quickly(double angle) {
    constexpr double first = 0x1.921fb5p-6;
    constexpr double second = 0x1.110b46p-32;
    constexpr double third = (step_angle - Wide{first} - Wide{second}).high;
    // Adding this leaves the nearest integer in the low bits.
    constexpr double rounder = 0x1.8p52;
    const double shifted = angle * (1 / step_angle.high) + rounder;
    const double steps = shifted - rounder;
    return {static_cast<std::uint32_t>(std::bit_cast<std::uint64_t>(shifted)),
            ((angle - steps * first) - steps * second) - steps * third};
}

Pair<double> estimate(SplitAngle<double> angle) {
    const double r = angle.remainder;
    const double square = r * r;
    const double sine = r + (r * square) * (-1.0 / 6 + square * (1.0 / 120));
    const double cosine = (1 - square * 0.5) + (square * square) * (1.0 / 24);
    const double step_sine = sines[angle.steps % steps_per_turn].high;
    const double step_cosine = sines[angle.steps % steps_per_turn + quarter_turn].high;
    return {step_sine * cosine + step_cosine * sine, step_cosine * cosine - step_sine * sine};
}

Pair<Wide> compute_accurately(float angle) {
    const SplitAngle<Wide> split = split_exactly(angle);
    const Pair<Wide> rest = series(split.remainder, 6);
    const Wide step_sine = sines[split.steps % steps_per_turn];
    const Wide step_cosine = sines[split.steps % steps_per_turn + quarter_turn];
    return {step_sine * rest.cos + step_cosine * rest.sin,
            step_cosine * rest.cos - step_sine * rest.sin};
}

/// Whether `value` is within 2^9 units in its last place of the middle between two floats.
bool too_close_to_call(double value) {
    constexpr std::uint64_t margin = 1 << 9;
    constexpr std::uint64_t half = 1 << 28;
    return (std::bit_cast<std::uint64_t>(value) + half + margin) % (2 * half) <= 2 * margin;
}

TICKTAPE_OUT_OF_LINE Pair<double> estimate_huge(float angle) {
    if (!std::isfinite(angle)) {
        return {std::numeric_limits<double>::quiet_NaN(), std::numeric_limits<double>::quiet_NaN()};
    }
    const SplitAngle<Wide> split = split_exactly(angle);
    return estimate({split.steps, split.remainder.high});
}

inline Pair<double> estimate(float angle) {
    return std::abs(angle) < 0x1p22F ? estimate(split_quickly(angle)) : estimate_huge(angle);
}

TICKTAPE_RARELY_CALLED SinCos accurate_sin_cos(float angle) {
    const Pair<Wide> value = compute_accurately(angle);
    return {to_float(value.sin), to_float(value.cos)};
}

}  // namespace

SinCos sin_cos(float angle) noexcept {
    if (std::abs(angle) < tiny_angle) {
        return {angle, 1};
    }
    const Pair<double> value = estimate(angle);
    if (too_close_to_call(value.sin) || too_close_to_call(value.cos)) {
        return accurate_sin_cos(angle);
    }
    return {static_cast<float>(value.sin), static_cast<float>(value.cos)};
}

float sin(float angle) noexcept {
    return sin_cos(angle).sin;
}

float cos(float angle) noexcept {
    return sin_cos(angle).cos;
}

float tan(float angle) noexcept {
    if (std::abs(angle) < tiny_angle) {
        return angle;
    }
    const Pair<double> value = estimate(angle);
    const double tangent = value.sin / value.cos;
    if (too_close_to_call(tangent)) {
        const Pair<Wide> accurate = compute_accurately(angle);
        return to_float(accurate.sin / accurate.cos);
    }
    return static_cast<float>(tangent);
}

}  // namespace ticktape::math
