// Vectors with a fixed order of operations.
//
// Eigen's types and element-wise operators give the same bits everywhere. Its reductions and
// products (`dot`, `norm`, `cross`, `*` between matrices) do not: their order depends on the
// processor and on Eigen's version. Use the functions here instead.
#pragma once

#include <cmath>

#include <Eigen/Core>

#include <ticktape/math/environment.hpp>

namespace ticktape::math {

using Vec2 = Eigen::Vector2f;
using Vec3 = Eigen::Vector3f;
using Vec3d = Eigen::Vector3d;

/// (x + y) + z of the element-wise product.
template <class Real>
[[nodiscard]] Real dot(const Eigen::Vector3<Real>& a, const Eigen::Vector3<Real>& b) {
    return (a.x() * b.x() + a.y() * b.y()) + a.z() * b.z();
}

template <class Real>
[[nodiscard]] Eigen::Vector3<Real> cross(const Eigen::Vector3<Real>& a,
                                         const Eigen::Vector3<Real>& b) {
    return {a.y() * b.z() - a.z() * b.y(), a.z() * b.x() - a.x() * b.z(),
            a.x() * b.y() - a.y() * b.x()};
}

/// The square root is one of IEEE 754's exactly rounded operations, so the platform's is safe.
template <class Real>
[[nodiscard]] Real length(const Eigen::Vector3<Real>& v) {
    return std::sqrt(dot(v, v));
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
