// Vectors with a fixed order of operations.
//
// With ticktape's flags, Eigen's arithmetic gives the same bits on every processor. But the order
// of its sums may change with Eigen's version, as that of `dot` has. The order here never changes.
// docs/determinism.md lists what to avoid. None of the functions throws.
#pragma once

#include <cmath>
#include <type_traits>

#include <Eigen/Core>

#include <ticktape/math/environment.hpp>

namespace ticktape::detail {

/// The vector that an expression of Eigen's gives.
template <class Expression>
using VectorOf = Eigen::Vector<typename Expression::Scalar, Expression::SizeAtCompileTime>;

template <class A, class B>
inline constexpr bool are_alike_vectors = std::is_same_v<VectorOf<A>, VectorOf<B>> &&
                                          (A::SizeAtCompileTime == 2 || A::SizeAtCompileTime == 3);

}  // namespace ticktape::detail

namespace ticktape::math {

using Vec2 = Eigen::Vector2f;
using Vec3 = Eigen::Vector3f;
using Vec3d = Eigen::Vector3d;

// `dot`, `cross`, `length` and `normalized` take vectors of 2 or 3 floats or doubles, and Eigen's
// expressions of those, as in `length(a - b)`.

/// x + y, or (x + y) + z, of the element-wise product.
template <class A, class B>
[[nodiscard]] typename A::Scalar dot(const Eigen::MatrixBase<A>& a, const Eigen::MatrixBase<B>& b) {
    static_assert(detail::are_alike_vectors<A, B>,
                  "give vectors of one type, with 2 or 3 elements");
    const auto in_plane = a.x() * b.x() + a.y() * b.y();
    if constexpr (A::SizeAtCompileTime == 2) {
        return in_plane;
    } else {
        return in_plane + a.z() * b.z();
    }
}

/// In space, a vector. In the plane, a number, which is above 0 if the turn from `a` to `b` is that
/// from the x axis to the y axis.
template <class A, class B>
[[nodiscard]] auto cross(const Eigen::MatrixBase<A>& a, const Eigen::MatrixBase<B>& b) {
    static_assert(detail::are_alike_vectors<A, B>,
                  "give vectors of one type, with 2 or 3 elements");
    const auto z = a.x() * b.y() - a.y() * b.x();
    if constexpr (A::SizeAtCompileTime == 2) {
        return z;
    } else {
        return detail::VectorOf<A>{a.y() * b.z() - a.z() * b.y(), a.z() * b.x() - a.x() * b.z(), z};
    }
}

/// The square root is one of IEEE 754's exactly rounded operations, so the platform's is safe.
template <class V>
[[nodiscard]] typename V::Scalar length(const Eigen::MatrixBase<V>& v) {
    return std::sqrt(dot(v, v));
}

/// Each element divided by the length. A vector whose length is 0 stays as it is.
template <class V>
[[nodiscard]] detail::VectorOf<V> normalized(const Eigen::MatrixBase<V>& v) {
    const auto size = length(v);
    return size == 0 ? detail::VectorOf<V>(v) : detail::VectorOf<V>(v / size);
}

/// a + t * (b - a), for numbers and vectors. `t` is not clamped.
template <class T>
[[nodiscard]] T mix(const T& a, const T& b, float t) {
    return a + t * (b - a);
}

/// Applies the lower limit and then the upper, so crossed limits give `high`.
[[nodiscard]] constexpr float clamp(float value, float low, float high) {
    const float raised = value < low ? low : value;
    return raised > high ? high : raised;
}

}  // namespace ticktape::math
