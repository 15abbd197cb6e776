// Vectors with a fixed order of operations.
//
// Eigen's types and element-wise arithmetic give the same bits everywhere. Its reductions and
// products (`dot`, `norm`, `cross`, `*` between matrices) do not: their order depends on the
// processor and on Eigen's version. Use the functions here instead. docs/determinism.md lists what
// else to avoid.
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

// The functions of the plane deduce Eigen's storage order, so that an expression such as the one in
// `length<float>(a - b)` fits only those of space.
template <class Real, int order>
using InPlane = Eigen::Matrix<Real, 2, 1, order>;

template <class Real, int order>
[[nodiscard]] Real dot(const InPlane<Real, order>& a, const InPlane<Real, order>& b) {
    return a.x() * b.x() + a.y() * b.y();
}

/// Above 0 if the turn from `a` to `b` is that from the x axis to the y axis.
template <class Real, int order>
[[nodiscard]] Real cross(const InPlane<Real, order>& a, const InPlane<Real, order>& b) {
    return a.x() * b.y() - a.y() * b.x();
}

/// The square root is one of IEEE 754's exactly rounded operations, so the platform's is safe.
template <class Real>
[[nodiscard]] Real length(const Eigen::Vector3<Real>& v) {
    return std::sqrt(dot(v, v));
}

template <class Real, int order>
[[nodiscard]] Real length(const InPlane<Real, order>& v) {
    return std::sqrt(dot(v, v));
}

/// Each element divided by the length. A vector whose length is 0 stays as it is.
template <class Real>
[[nodiscard]] Eigen::Vector3<Real> normalized(const Eigen::Vector3<Real>& v) {
    const Real size = length(v);
    return size == 0 ? v : Eigen::Vector3<Real>(v / size);
}

template <class Real, int order>
[[nodiscard]] InPlane<Real, order> normalized(const InPlane<Real, order>& v) {
    const Real size = length(v);
    return size == 0 ? v : InPlane<Real, order>(v / size);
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
