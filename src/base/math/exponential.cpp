// exp, exp2, log, log2 and pow, by Ziv's strategy.
//
// All five are made of two parts. A logarithm splits its argument into a power of two and a factor
// near 1, whose logarithm is a series in (m - 1) / (m + 1). A power of two splits its exponent into
// a whole number and a rest of at most a half, for which there is Taylor's series. Each part is
// written once, and runs first in binary64. Where the error of that could change the rounding, it
// runs again in double-double.
//
// No precision settles a result that lies exactly between two floats, as 4097^2 does. Only `pow`
// has such results away from the powers of two, and it finds them by exact arithmetic.
#include <array>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <numbers>
#include <optional>
#include <type_traits>

#include <ticktape/math/exponential.hpp>

#include "base/math/wide.hpp"

namespace ticktape::math {
namespace {

/// Bounds the relative error of every estimate. The worst is `pow`'s: its logarithm is good to a
/// few units of 2^-53, and is then scaled up to at most 160.
constexpr double estimate_error = 0x1p-41;

/// A power of two is 0 as a float if its exponent is below this range, and infinite if above.
constexpr double least_exponent = -160;
constexpr double greatest_exponent = 130;

constexpr std::int64_t exponent_bias = 1023;
constexpr std::int64_t mantissa_bits = 52;

constexpr double leading(double x) {
    return x;
}
constexpr double leading(Wide x) {
    return x.high;
}

template <class Real>
constexpr Real narrowed(Wide x) {
    if constexpr (std::is_same_v<Real, Wide>) {
        return x;
    } else {
        return x.high;
    }
}

/// 1, 1/3, 1/5 and so on.
template <class Real, std::size_t count>
constexpr auto odd_reciprocals = [] {
    std::array<Real, count> all{};
    for (std::size_t n = 0; n < count; ++n) {
        all[n] = narrowed<Real>(Wide{1} / Wide{static_cast<double>(2 * n + 1)});
    }
    return all;
}();

/// 1/0!, 1/1!, 1/2! and so on.
template <class Real, std::size_t count>
constexpr auto inverse_factorials = [] {
    std::array<Real, count> all{};
    Wide term{1};
    for (std::size_t n = 0; n < count; ++n) {
        all[n] = narrowed<Real>(term);
        term = term / Wide{static_cast<double>(n + 1)};
    }
    return all;
}();

template <class Real, std::size_t count>
constexpr Real polynomial(const std::array<Real, count>& coefficients, Real x) {
    Real sum = coefficients.back();
    for (std::size_t n = count - 1; n-- > 0;) {
        sum = coefficients[n] + sum * x;
    }
    return sum;
}

/// The natural logarithm of a float from 1/2 to 2.
template <class Real, std::size_t terms>
constexpr Real logarithm_series(double factor) {
    const Real ratio = Real{factor - 1} / Real{factor + 1};
    return Real{2} * ratio * polynomial(odd_reciprocals<Real, terms>, ratio * ratio);
}

template <class Real>
constexpr Real ln_2 = narrowed<Real>(logarithm_series<Wide, 36>(2));
template <class Real>
constexpr Real log2_e = narrowed<Real>(Wide{1} / ln_2<Wide>);

// The number of terms that each series needs for the precision of a type.
template <class Real>
constexpr std::size_t logarithm_terms = std::is_same_v<Real, Wide> ? 22 : 11;
template <class Real>
constexpr std::size_t exponential_terms = std::is_same_v<Real, Wide> ? 24 : 14;

double two_to_whole(std::int64_t exponent) {
    return std::bit_cast<double>((exponent + exponent_bias) << mantissa_bits);
}

/// The logarithm of a float that is finite and above 0.
template <class Real>
Real binary_logarithm(double x) {
    // This leaves a factor between the square roots of 1/2 and 2, so that nothing cancels near 1.
    const std::int64_t whole =
        (std::bit_cast<std::int64_t>(x * std::numbers::sqrt2) >> mantissa_bits) - exponent_bias;
    const Real rest = logarithm_series<Real, logarithm_terms<Real>>(x * two_to_whole(-whole));
    return Real{static_cast<double>(whole)} + rest * log2_e<Real>;
}

template <class Real>
Real two_to(Real exponent) {
    if (leading(exponent) < least_exponent) {
        return Real{0};
    }
    if (leading(exponent) > greatest_exponent) {
        return Real{std::numeric_limits<double>::infinity()};
    }
    const double whole = std::floor(leading(exponent) + 0.5);
    const Real rest = (exponent - Real{whole}) * ln_2<Real>;
    return polynomial(inverse_factorials<Real, exponential_terms<Real>>, rest) *
           Real{two_to_whole(static_cast<std::int64_t>(whole))};
}

/// `estimate` as a float; nothing if its error could change the rounding.
std::optional<float> settled(double estimate) {
    const auto below = static_cast<float>(estimate * (1 - estimate_error));
    if (below != static_cast<float>(estimate * (1 + estimate_error))) {
        return std::nullopt;
    }
    return below;
}

/// The correctly rounded result of `formula`, which computes in the type of its argument.
template <class Formula>
float correctly_rounded(float x, Formula formula) {
    const std::optional<float> quick = settled(formula(double{x}));
    return quick ? *quick : to_float(formula(Wide{x}));
}

/// The logarithm of a special argument; nothing for one that is finite and above 0.
std::optional<float> special_logarithm(float x) {
    if (x == 0) {
        return -std::numeric_limits<float>::infinity();
    }
    if (x < 0) {
        return std::numeric_limits<float>::quiet_NaN();
    }
    return std::isfinite(x) ? std::nullopt : std::optional(x);
}

/// The power, if a double holds it exactly. It must be near the range of a float, and `base` is
/// not 1.
std::optional<double> exact_power(double base, double exponent) {
    while (exponent != std::floor(exponent)) {
        const double root = static_cast<float>(std::sqrt(base));
        if (root * root != base) {
            return std::nullopt;
        }
        base = root;
        exponent *= 2;
    }
    const double factor = exponent < 0 ? 1 / base : base;
    if (exponent < 0 && exact_product(factor, base).low != 0) {
        return std::nullopt;
    }
    // The loop is short: a power of two soon reaches the result, and anything else soon rounds.
    Wide power{1};
    for (std::int64_t done = 0; static_cast<double>(done) < std::abs(exponent) && power.low == 0;
         ++done) {
        power = exact_product(power.high, factor);
    }
    return power.low == 0 ? std::optional(power.high) : std::nullopt;
}

/// The power for a `base` that is not below 0 and an `exponent` that is not 0. Neither is NaN.
float power_of_magnitude(float base, float exponent) {
    if (base == 1) {
        return 1;
    }
    if (base == 0 || std::isinf(base) || std::isinf(exponent)) {
        return (base > 1) == (exponent > 0) ? std::numeric_limits<float>::infinity() : 0;
    }
    if (const std::optional<float> quick =
            settled(two_to(exponent * binary_logarithm<double>(base)))) {
        return *quick;
    }
    if (const std::optional<double> exact = exact_power(base, exponent)) {
        return static_cast<float>(*exact);
    }
    return to_float(two_to(Wide{exponent} * binary_logarithm<Wide>(base)));
}

}  // namespace

float exp(float x) noexcept {
    if (std::isnan(x)) {
        return x;
    }
    return correctly_rounded(x, []<class Real>(Real real) { return two_to(real * log2_e<Real>); });
}

float exp2(float x) noexcept {
    if (std::isnan(x)) {
        return x;
    }
    return correctly_rounded(x, [](auto real) { return two_to(real); });
}

float log(float x) noexcept {
    if (const std::optional<float> special = special_logarithm(x)) {
        return *special;
    }
    return correctly_rounded(x, []<class Real>(Real real) {
        return binary_logarithm<Real>(leading(real)) * ln_2<Real>;
    });
}

float log2(float x) noexcept {
    if (const std::optional<float> special = special_logarithm(x)) {
        return *special;
    }
    return correctly_rounded(
        x, []<class Real>(Real real) { return binary_logarithm<Real>(leading(real)); });
}

float pow(float base, float exponent) noexcept {
    if (exponent == 0 || base == 1) {
        return 1;
    }
    const bool is_whole = exponent == std::floor(exponent);
    const bool has_no_real_root = base < 0 && std::isfinite(base) && !is_whole;
    if (std::isnan(base) || std::isnan(exponent) || has_no_real_root) {
        return std::numeric_limits<float>::quiet_NaN();
    }
    const float magnitude = power_of_magnitude(std::abs(base), exponent);
    const bool is_odd = is_whole && exponent / 2 != std::floor(exponent / 2);
    return is_odd ? std::copysign(magnitude, base) : magnitude;
}

}  // namespace ticktape::math
