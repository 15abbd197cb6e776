#include <cmath>

#include <ticktape/math/quaternion.hpp>
#include <ticktape/math/trig.hpp>

namespace ticktape::math {
namespace {

/// Above this cosine, an arc is its chord to within a float's precision, and its sine is too coarse
/// to divide by.
constexpr float straight_arc_cosine = 0.99995F;

Quat weighted_sum(float a_weight, const Quat& a, float b_weight, const Quat& b) {
    return Quat(a.coeffs() * a_weight + b.coeffs() * b_weight);
}
}  // namespace

Quat from_axis_angle(const Vec3& axis, float angle) {
    const SinCos half = sin_cos(angle / 2);
    return {half.cos, axis.x() * half.sin, axis.y() * half.sin, axis.z() * half.sin};
}

float dot(const Quat& a, const Quat& b) {
    return ((a.x() * b.x() + a.y() * b.y()) + a.z() * b.z()) + a.w() * b.w();
}

Quat normalized(const Quat& q) {
    const float size = std::sqrt(dot(q, q));
    return size == 0 ? q : Quat(q.coeffs() / size);
}

Quat product(const Quat& a, const Quat& b) {
    return {((a.w() * b.w() - a.x() * b.x()) - a.y() * b.y()) - a.z() * b.z(),
            ((a.w() * b.x() + a.x() * b.w()) + a.y() * b.z()) - a.z() * b.y(),
            ((a.w() * b.y() + a.y() * b.w()) + a.z() * b.x()) - a.x() * b.z(),
            ((a.w() * b.z() + a.z() * b.w()) + a.x() * b.y()) - a.y() * b.x()};
}

Vec3 rotate(const Quat& q, const Vec3& v) {
    const Vec3 axis = q.vec();
    const Vec3 once = cross(axis, v);
    return v + (once * q.w() + cross(axis, once)) * 2;
}

Quat slerp(const Quat& a, const Quat& b, float t) {
    // b and -b are one rotation, and the nearer of them gives the shorter arc.
    const float signed_cosine = dot(a, b);
    const float side = signed_cosine < 0 ? -1 : 1;
    const float cosine = side * signed_cosine;
    if (cosine > straight_arc_cosine) {
        return normalized(weighted_sum(1 - t, a, side * t, b));
    }
    const float angle = acos(cosine);
    const float sine = sin(angle);
    return weighted_sum(sin((1 - t) * angle) / sine, a, side * sin(t * angle) / sine, b);
}

}  // namespace ticktape::math
