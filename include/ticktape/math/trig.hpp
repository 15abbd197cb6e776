// Correctly rounded binary32 trigonometry.
//
// Each function returns the float nearest to the exact mathematical result, for every argument, so
// the bits cannot depend on a platform. Angles are in radians. Zeros, infinities and NaN behave as
// in <cmath>. None of the functions sets errno or throws.
#pragma once

#include <ticktape/math/environment.hpp>

namespace ticktape::math {

/// The float nearest to pi.
inline constexpr float pi = 3.14159274F;

/// The float nearest to one degree, in radians.
inline constexpr float degree = 0.017453292519943295F;

struct SinCos {
    float sin;
    float cos;
};

/// The sine and the cosine at the cost of one.
[[nodiscard]] SinCos sin_cos(float angle) noexcept;

[[nodiscard]] float sin(float angle) noexcept;
[[nodiscard]] float cos(float angle) noexcept;
[[nodiscard]] float tan(float angle) noexcept;

/// The angle of the point (x, y), from -pi to pi.
[[nodiscard]] float atan2(float y, float x) noexcept;

/// From 0 to pi; NaN outside -1 to 1.
[[nodiscard]] float acos(float cosine) noexcept;

/// From -pi/2 to pi/2; NaN outside -1 to 1.
[[nodiscard]] float asin(float sine) noexcept;

/// From -pi/2 to pi/2.
[[nodiscard]] float atan(float slope) noexcept;

}  // namespace ticktape::math
