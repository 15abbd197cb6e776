// The inverse trigonometric functions, by Ziv's strategy.
//
// Each is the angle of a point. Symmetry brings the point into the first octant, where the angle
// is the arctangent of a slope from 0 to 1. A table of sixteenths and a short series estimate it in
// binary64. Where the estimate's error could change the rounding, Euler's series decides in
// double-double.

#include <array>
#include <cmath>
#include <limits>
#include <utility>

#include <ticktape/math/trig.hpp>

#include "base/math/wide.hpp"

namespace ticktape::math {
namespace {

constexpr std::uint32_t table_steps = 16;

/// Euler's series for the arctangent of a slope from 0 to 1. Each term is at most half the last.
constexpr Wide euler_arctangent(Wide slope) {
    const Wide square = slope * slope;
    const Wide ratio = square / (Wide{1} + square);
    Wide sum{1};
    for (std::int32_t n = 106; n > 0; --n) {
        sum = Wide{1} + sum * ratio * Wide{2.0 * n} / Wide{2.0 * n + 1};
    }
    return sum * slope / (Wide{1} + square);
}

template <std::uint32_t Step>
constexpr double table_entry = euler_arctangent(Wide{double{Step} / table_steps}).high;

// An entry at a time, because compilers limit the work in any one constant expression.
constexpr auto arctangents =
    []<std::uint32_t... Step>(std::integer_sequence<std::uint32_t, Step...>) {
        return std::array{table_entry<Step>...};
    }(std::make_integer_sequence<std::uint32_t, table_steps + 1>{});

double estimate_arctangent(double slope) {
    const auto step = static_cast<std::uint32_t>(slope * (2 * table_steps) + 1) / 2;
    const double anchor = static_cast<double>(step) / table_steps;
    const double u = (slope - anchor) / (1 + slope * anchor);
    const double s = u * u;
    return arctangents[step] + (u + u * s * (-1.0 / 3 + s * (1.0 / 5 + s * (-1.0 / 7 + s / 9))));
}

/// Undoes the symmetry: from the angle in the first octant to the angle in the upper half plane.
template <class Real>
Real unfold(Real angle, Real half_turn, bool steep, bool leftward) {
    if (steep) {
        angle = half_turn * Real{0.5} - angle;
    }
    return leftward ? half_turn - angle : angle;
}

struct WidePoint {
    Wide x;
    Wide y;
};

/// The angle of a finite point other than the origin, with y >= 0. `exact_point` gives |x| and y in
/// full, and is only called if the estimate does not settle the result.
template <class ExactPoint>
float angle_of(double x, double y, ExactPoint exact_point) {
    const bool leftward = std::signbit(x);
    x = std::abs(x);
    const bool steep = y > x;
    const double estimate =
        unfold(estimate_arctangent(steep ? x / y : y / x), wide_pi.high, steep, leftward);
    const auto below = static_cast<float>(estimate * (1 - 0x1p-46));
    if (below == static_cast<float>(estimate * (1 + 0x1p-46))) {
        return below;
    }
    const WidePoint point = exact_point();
    const Wide slope = steep ? point.x / point.y : point.y / point.x;
    return to_float(unfold(euler_arctangent(slope), wide_pi, steep, leftward));
}

/// The other side of a right triangle with a hypotenuse of 1. The square of a float is exact.
double other_side(double side) {
    return std::sqrt(1 - side * side);
}

Wide exact_other_side(double side) {
    const double other = other_side(side);
    const Wide error = exact_sum(1, -side * side) - exact_product(other, other);
    return exact_sum(other, error.high / (2 * other));
}

}  // namespace

float atan2(float y, float x) noexcept {
    if (std::isnan(x) || std::isnan(y)) {
        return std::numeric_limits<float>::quiet_NaN();
    }
    // Points at infinity and the signed origins have the direction of an ordinary point.
    if (std::isinf(x) || std::isinf(y)) {
        x = std::copysign(std::isinf(x) ? 1.0F : 0.0F, x);
        y = std::copysign(std::isinf(y) ? 1.0F : 0.0F, y);
    } else if (x == 0 && y == 0) {
        x = std::copysign(1.0F, x);
    }
    const double height = std::abs(y);
    return std::copysign(angle_of(x, height,
                                  [x, height] {
                                      return WidePoint{{std::abs(x)}, {height}};
                                  }),
                         y);
}

float acos(float cosine) noexcept {
    if (!(std::abs(cosine) <= 1)) {
        return std::numeric_limits<float>::quiet_NaN();
    }
    const double x = cosine;
    return angle_of(x, other_side(x), [x] {
        return WidePoint{{std::abs(x)}, exact_other_side(x)};
    });
}

float asin(float sine) noexcept {
    if (!(std::abs(sine) <= 1)) {
        return std::numeric_limits<float>::quiet_NaN();
    }
    const double y = std::abs(sine);
    const float angle = angle_of(other_side(y), y, [y] {
        return WidePoint{exact_other_side(y), {y}};
    });
    return std::copysign(angle, sine);
}

float atan(float slope) noexcept {
    return atan2(slope, 1);
}

}  // namespace ticktape::math
