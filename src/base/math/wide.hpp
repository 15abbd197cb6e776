// Double-double arithmetic: about 104 bits from pairs of doubles, after Dekker (1971).
// It uses no fused multiply-add, and it is constexpr so that tables are computed, not typed in.
#pragma once

#include <bit>
#include <cstdint>

namespace ticktape::math {

/// The number high + low, where `high` is that sum rounded to a double.
struct Wide {
    double high = 0;
    double low = 0;
};

inline constexpr Wide wide_pi = {0x1.921fb54442d18p+1, 0x1.1a62633145c07p-53};

constexpr Wide exact_sum(double a, double b) {
    const double sum = a + b;
    const double b_part = sum - a;
    return {sum, (a - (sum - b_part)) + (b - b_part)};
}

constexpr Wide exact_product(double a, double b) {
    // Halves of 26 bits multiply without rounding.
    const auto halves = [](double x) {
        const double spread = x * (0x1p27 + 1);
        const double high = spread - (spread - x);
        return Wide{high, x - high};
    };
    const Wide x = halves(a);
    const Wide y = halves(b);
    const double product = a * b;
    return {product,
            (((x.high * y.high - product) + x.high * y.low) + x.low * y.high) + x.low * y.low};
}

constexpr Wide operator-(Wide a) {
    return {-a.high, -a.low};
}

constexpr Wide operator+(Wide a, Wide b) {
    const Wide high = exact_sum(a.high, b.high);
    const Wide low = exact_sum(a.low, b.low);
    const Wide partial = exact_sum(high.high, high.low + low.high);
    return exact_sum(partial.high, partial.low + low.low);
}

constexpr Wide operator-(Wide a, Wide b) {
    return a + -b;
}

constexpr Wide operator*(Wide a, Wide b) {
    const Wide product = exact_product(a.high, b.high);
    return exact_sum(product.high, product.low + (a.high * b.low + a.low * b.high));
}

constexpr Wide operator/(Wide a, Wide b) {
    const double quotient = a.high / b.high;
    return exact_sum(quotient, (a - b * Wide{quotient}).high / b.high);
}

/// Rounds once. Rounding `high` alone would go wrong where it lies halfway between two floats, so
/// an inexact `high` is first nudged to its odd neighbour on the side of `low`.
constexpr float to_float(Wide x) {
    auto bits = std::bit_cast<std::uint64_t>(x.high);
    if (x.low != 0 && bits % 2 == 0) {
        bits = (x.low > 0) == (x.high > 0) ? bits + 1 : bits - 1;
    }
    return static_cast<float>(std::bit_cast<double>(bits));
}

}  // namespace ticktape::math
