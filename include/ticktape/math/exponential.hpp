// Correctly rounded binary32 exponentials and logarithms.
//
// Each function returns the float nearest to the exact mathematical result, and of two that are as
// near the even one. Zeros, infinities and NaN behave as in <cmath>. None of the functions sets
// errno or throws.
#pragma once

#include <ticktape/math/environment.hpp>

namespace ticktape::math {

[[nodiscard]] float exp(float x) noexcept;
[[nodiscard]] float exp2(float x) noexcept;

// Both logarithms give NaN below 0.
[[nodiscard]] float log(float x) noexcept;
[[nodiscard]] float log2(float x) noexcept;

/// NaN for a finite `base` below 0 with an `exponent` that is not whole.
[[nodiscard]] float pow(float base, float exponent) noexcept;

}  // namespace ticktape::math
