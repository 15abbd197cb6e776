// 4 by 4 matrices with a fixed order of operations. vector.hpp says how Eigen's own differ.
// None of the functions throws.
#pragma once

#include <ticktape/math/vector.hpp>

namespace ticktape::math {

using Mat4 = Eigen::Matrix4f;

/// Each entry is summed from its first term to its last.
[[nodiscard]] Mat4 product(const Mat4& a, const Mat4& b);

/// By cofactors, with the roundings and the signs of zeros of GLM's scalar code. A matrix that
/// has no inverse gives infinities or NaN.
[[nodiscard]] Mat4 inverse(const Mat4& m);

}  // namespace ticktape::math
