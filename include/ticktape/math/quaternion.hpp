// Rotations with a fixed order of operations. vector.hpp says how Eigen's own differ.
// None of the functions throws.
#pragma once

#include <Eigen/Geometry>

#include <ticktape/math/vector.hpp>

namespace ticktape::math {

/// Its constructor takes w first.
using Quat = Eigen::Quaternionf;

/// The turn by `angle` radians about `axis`, which has length 1.
[[nodiscard]] Quat from_axis_angle(const Vec3& axis, float angle);

/// ((x + y) + z) + w of the element-wise product.
[[nodiscard]] float dot(const Quat& a, const Quat& b);

/// Each element divided by the length. A quaternion whose length is 0 stays as it is.
[[nodiscard]] Quat normalized(const Quat& q);

/// Hamilton's product: the rotation `b`, and then `a`.
[[nodiscard]] Quat product(const Quat& a, const Quat& b);

/// `v` turned by `q`, which has length 1.
[[nodiscard]] Vec3 rotate(const Quat& q, const Vec3& v);

/// The rotation that is the share `t` of the way from `a` to `b`, along the shorter arc. Both have
/// length 1.
[[nodiscard]] Quat slerp(const Quat& a, const Quat& b, float t);

}  // namespace ticktape::math
