#include "scene/convex.hpp"

#include <algorithm>

namespace ticktape {
namespace {

using math::cross;
using math::dot;

Nearest nearest_on_segment(const Vec3d& a, const Vec3d& b, const Vec3d& from) {
    const Vec3d edge = b - a;
    const double square = dot(edge, edge);
    const double along = square > 0 ? std::clamp(dot(Vec3d(from - a), edge) / square, 0.0, 1.0) : 0;
    return nearest_from(from, a + edge * along);
}

}  // namespace

Nearest nearest_from(const Vec3d& from, const Vec3d& surface_point) {
    const Vec3d away = from - surface_point;
    const double distance = math::length(away);
    return {distance, distance > 0 ? Vec3d(away / distance) : away, surface_point};
}

Nearest nearest_on_plane(double height, const Vec3d& base) {
    return {base.y() - height, {0, 1, 0}, {base.x(), height, base.z()}};
}

Nearest nearest_on_box(const Box& box, const Vec3d& base, double height) {
    // A capsule against a solid is its base against that solid stretched downward.
    const Vec3d low = box.min.cast<double>() - Vec3d(0, height, 0);
    const Vec3d high = box.max.cast<double>();
    const Vec3d clamped = base.cwiseMax(low).cwiseMin(high);
    if (clamped != base) {
        return nearest_from(base, clamped);
    }
    // Inside, the way out is through the nearest face. Upward wins a tie.
    Nearest best{-std::numeric_limits<double>::infinity(), {0, 1, 0}, base};
    for (const Eigen::Index axis : {1, 0, 2}) {
        for (const double side : {1.0, -1.0}) {
            const double face = side > 0 ? high[axis] : low[axis];
            if (const double distance = (base[axis] - face) * side; distance > best.distance) {
                best = {distance, {0, 0, 0}, base};
                best.normal[axis] = side;
                best.point[axis] = face;
            }
        }
    }
    return best;
}

Nearest nearest_on_sphere(const Sphere& sphere, const Vec3d& base, double height) {
    Vec3d centre = sphere.centre.cast<double>();
    centre.y() = std::clamp(base.y(), centre.y() - height, centre.y());
    const Nearest core = nearest_from(base, centre);
    const Vec3d normal = core.distance > 0 ? core.normal : Vec3d(0, 1, 0);
    return {core.distance - sphere.radius, normal, centre + normal * double{sphere.radius}};
}

Nearest nearest_on_triangle(const Vec3d& a, const Vec3d& b, const Vec3d& c, const Vec3d& base) {
    const Vec3d face = cross<double>(b - a, c - a);
    const auto is_inside = [&](const Vec3d& from, const Vec3d& to) {
        return dot(cross<double>(to - from, base - from), face) >= 0;
    };
    const double area = math::length(face);
    if (area > 0 && is_inside(a, b) && is_inside(b, c) && is_inside(c, a)) {
        const Vec3d normal = face / area;
        const double distance = dot(Vec3d(base - a), normal);
        return {std::abs(distance), distance < 0 ? Vec3d(-normal) : normal,
                base - normal * distance};
    }
    return std::min({nearest_on_segment(a, b, base), nearest_on_segment(b, c, base),
                     nearest_on_segment(c, a, base)},
                    is_nearer);
}

}  // namespace ticktape
