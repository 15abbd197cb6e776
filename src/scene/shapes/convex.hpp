// Distances to convex shapes, and the one sweep that serves them all.
#pragma once

#include <algorithm>

#include <ticktape/scene/scene.hpp>

namespace ticktape {

using math::Vec3d;

/// The point of a solid's surface that is nearest to a capsule's axis.
struct Nearest {
    double distance;  ///< From the axis to the surface; negative if the axis is inside the solid.
    Vec3d normal;     ///< Leads away from the solid. It may be zero if the distance is.

    /// The surface point, moved down by however far up the axis it is, so that the base is at
    /// `point + distance * normal`.
    Vec3d point;
};

/// The distance and direction from a point of a surface to `from`, which is outside the solid.
inline Nearest nearest_from(const Vec3d& from, const Vec3d& surface_point) {
    const Vec3d away = from - surface_point;
    const double distance = math::length(away);
    return {distance, distance > 0 ? Vec3d(away / distance) : away, surface_point};
}

/// The point of a box that is nearest to `point`. Eigen's `cwiseMax` would choose between 0 and -0
/// by the processor, and that sign can reach a trace.
inline Vec3d clamp_to_box(const Vec3d& point, const Vec3d& low, const Vec3d& high) {
    const auto on = [&](Eigen::Index axis) {
        return std::min(std::max(point[axis], low[axis]), high[axis]);
    };
    return {on(0), on(1), on(2)};
}

/// Stands for infinity in the bounds of ground.
inline constexpr double beyond_any_float = 1e39;

/// A gap this small counts as touching. It is well above the rounding errors of a sweep.
inline double touching_gap(const Vec3d& base, const Vec3d& motion) {
    return 1e-9 + 1e-14 * (base.cwiseAbs().maxCoeff() + motion.cwiseAbs().maxCoeff());
}

/// What a sweep is asked.
struct SweepQuery {
    const Capsule& capsule;
    const Vec3d& motion;
    double latest;  ///< A hit at a larger fraction than this may be left out.
};

/// Sweeps a capsule against one convex solid, given `measure(base)`, which returns a Nearest.
/// `near` is what that gives at the start.
///
/// The distance to a convex solid is a convex function along any line. So Newton's method, started
/// from the left, never steps past the first contact, and a tangent that stays above zero proves a
/// miss. A flat face takes one step. Nothing here depends on the length of the motion, which is why
/// nothing can tunnel.
template <class Measure>
std::optional<Hit> sweep_convex(const SweepQuery& sweep, Nearest near, Measure measure) {
    const auto& [capsule, motion, latest] = sweep;
    constexpr std::int32_t most_steps = 64;
    const double touching_at_end = touching_gap(capsule.base, motion);
    Hit hit{0, capsule.base, {0, 0, 0}};
    for (std::int32_t step = 0; step < most_steps; ++step) {
        // Only the way so far adds rounding. By the whole of a huge motion, far solids would touch.
        const double touching = touching_gap(capsule.base, motion * hit.fraction);
        const double gap = near.distance - capsule.radius;
        if (step > 0 && gap <= touching) {
            // A point that has arrived has no direction to the surface, so it keeps the last one.
            if (near.distance > touching) {
                hit.normal = near.normal;
            }
            hit.base = near.point + hit.normal * capsule.radius;
            return hit;
        }
        hit.normal = near.normal;
        const double slope = math::dot(near.normal, motion);
        const bool enters = gap + slope * (1 - hit.fraction) < std::min(gap, 0.0) - touching_at_end;
        if (!enters) {
            return std::nullopt;
        }
        if (gap <= touching) {
            return hit;
        }
        hit.fraction -= gap / slope;
        if (hit.fraction > latest) {
            return std::nullopt;
        }
        hit.base = capsule.base + motion * hit.fraction;
        near = measure(hit.base);
    }
    return hit;
}

}  // namespace ticktape
