#include "scene/shapes/triangles.hpp"

#include <array>
#include <cmath>

namespace ticktape {
namespace {

using math::cross;
using math::dot;

/// The word that starts this kind in a digest.
constexpr std::uint64_t triangles_tag = 2;

// Rounding leaves a capsule that slides over a flat mesh a little inside it, so it would meet the
// edge of each next triangle. A hit that is both glancing and shallow is therefore none. The
// goldens depend on both numbers.

/// The share of a motion that points into a triangle, below which a hit is glancing.
constexpr double glancing_share = 1e-2;

/// The depth below which it is shallow. It has to be more than a walking body is left inside.
constexpr double skin = 1e-6;

std::array<float, 3> numbers_of_corner(const math::Vec3& corner) {
    return {corner.x(), corner.y(), corner.z()};
}

std::array<float, 9> numbers_of_triangle(const Triangle& triangle) {
    const auto& [a, b, c] = triangle.corners;
    return {a.x(), a.y(), a.z(), b.x(), b.y(), b.z(), c.x(), c.y(), c.z()};
}

/// The point of an edge that is nearest to an upright line, moved down as `Nearest::point` is.
Vec3d nearest_on_edge(const Vec3d& from, const Vec3d& to, const Vec3d& base, double height) {
    const Vec3d edge = to - from;
    const auto along_to = [&](const Vec3d& point, const Vec3d& direction) {
        const double square = dot(direction, direction);
        const double share = square > 0 ? dot(Vec3d(point - from), direction) / square : 0;
        return Vec3d(from + edge * std::clamp(share, 0.0, 1.0));
    };
    if (std::max(from.y(), to.y()) <= base.y()) {
        return along_to(base, edge);
    }
    // It is where they are nearest seen from above, unless it is past an end of the line.
    Vec3d point = along_to(base, {edge.x(), 0, edge.z()});
    const double level = std::clamp(point.y(), base.y(), base.y() + height);
    if (level != point.y()) {
        point = along_to({base.x(), level, base.z()}, edge);
    }
    point.y() = std::clamp(base.y(), point.y() - height, point.y());
    return point;
}

/// A triangle in binary64, with its plane.
class Face {
public:
    explicit Face(const Triangle& triangle)
        : a_(triangle.corners[0].cast<double>()),
          b_(triangle.corners[1].cast<double>()),
          c_(triangle.corners[2].cast<double>()),
          normal_(math::normalized(cross<double>(b_ - a_, c_ - a_))) {}

    [[nodiscard]] bool has_area() const { return normal_ != Vec3d::Zero(); }

    /// Whether the capsule stays on one side of the plane all the way, or no more than touches it.
    [[nodiscard]] bool is_passed_by(const Capsule& capsule, const Vec3d& motion) const {
        const double start = above(capsule.base);
        const double lean = normal_.y() * capsule.height;
        const double approach = dot(normal_, motion);
        const double least = start + std::min(0.0, lean) + std::min(0.0, approach);
        const double most = start + std::max(0.0, lean) + std::max(0.0, approach);
        return least >= capsule.radius || most <= -capsule.radius;
    }

    [[nodiscard]] Nearest nearest(const Vec3d& base, double height) const {
        const double at_base = above(base);
        const double at_top = at_base + normal_.y() * height;
        const bool top_is_nearer = std::abs(at_top) < std::abs(at_base);
        const double near = top_is_nearer ? at_top : at_base;
        const double far = top_is_nearer ? at_base : at_top;
        const bool is_behind = far < 0 || (far == 0 && normal_.y() < 0);
        const Vec3d outward = is_behind ? Vec3d(-normal_) : normal_;

        // An axis that goes through the face has a negative distance: its shorter end is inside.
        double along = top_is_nearer ? height : 0;
        if (near * far < 0) {
            along = height * (at_base / (at_base - at_top));
        }
        if (!is_over_face(base + Vec3d(0, along, 0))) {
            // An axis that is on the rim has no direction from there.
            Nearest on_rim = nearest_on_rim(base, height);
            if (on_rim.distance > touching_gap(base, {0, 0, 0})) {
                return on_rim;
            }
        }
        return {is_behind ? -near : near, outward, base - normal_ * near};
    }

private:
    [[nodiscard]] double above(const Vec3d& point) const { return dot(Vec3d(point - a_), normal_); }

    [[nodiscard]] bool is_over_face(const Vec3d& point) const {
        const auto is_inside = [&](const Vec3d& from, const Vec3d& to) {
            return dot(cross<double>(to - from, point - from), normal_) >= 0;
        };
        return is_inside(a_, b_) && is_inside(b_, c_) && is_inside(c_, a_);
    }

    /// Each edge goes from its lesser corner, so two triangles that share it agree in every bit.
    [[nodiscard]] Nearest nearest_on_rim(const Vec3d& base, double height) const {
        const auto is_nearer_point = [&](const Vec3d& p, const Vec3d& q) {
            return dot<double>(base - p, base - p) < dot<double>(base - q, base - q);
        };
        return nearest_from(base, std::min({nearest_on_edge(a_, b_, base, height),
                                            nearest_on_edge(b_, c_, base, height),
                                            nearest_on_edge(a_, c_, base, height)},
                                           is_nearer_point));
    }

    Vec3d a_;
    Vec3d b_;
    Vec3d c_;
    Vec3d normal_;
};

}  // namespace

Triangles::Triangles(std::vector<Triangle>& triangles) {
    for (Triangle& triangle : triangles) {
        for (math::Vec3& corner : triangle.corners) {
            corner = without_minus_zero(corner);
        }
        std::ranges::sort(triangle.corners, {}, numbers_of_corner);
    }
    std::erase_if(triangles, [](const Triangle& triangle) { return !Face(triangle).has_area(); });
    sort_by_numbers(triangles, numbers_of_triangle);
    triangles.erase(std::ranges::unique(triangles, {}, numbers_of_triangle).begin(),
                    triangles.end());
    triangles_ = triangles;
}

std::vector<Bounds> Triangles::bounds() const {
    std::vector<Bounds> all;
    all.reserve(triangles_.size());
    for (const Triangle& triangle : triangles_) {
        const auto& [a, b, c] = triangle.corners;
        all.push_back(
            {a.cwiseMin(b).cwiseMin(c).cast<double>(), a.cwiseMax(b).cwiseMax(c).cast<double>()});
    }
    return all;
}

Nearest Triangles::nearest(std::uint32_t piece, const Vec3d& base, double height) const {
    return Face(triangles_[piece]).nearest(base, height);
}

std::optional<Hit> Triangles::sweep(std::uint32_t piece, const Capsule& capsule,
                                    const Vec3d& motion) const {
    const Face face(triangles_[piece]);
    if (face.is_passed_by(capsule, motion)) {
        return std::nullopt;
    }
    const auto measure = [&](const Vec3d& base) { return face.nearest(base, capsule.height); };
    std::optional<Hit> hit = sweep_convex(capsule, motion, measure);
    const bool is_glancing =
        hit && dot(hit->normal, motion) > -glancing_share * math::length(motion);
    if (is_glancing && capsule.radius > skin &&
        !sweep_convex({capsule.base, capsule.radius - skin, capsule.height}, motion, measure)) {
        return std::nullopt;
    }
    return hit;
}

void Triangles::digest(const DigestWords& words) const {
    if (triangles_.empty()) {
        return;
    }
    words.add_count(triangles_tag);
    words.add_count(triangles_.size());
    for (const Triangle& triangle : triangles_) {
        words.add_numbers(numbers_of_triangle(triangle));
    }
}

void Triangles::draw(Drawing& drawing) const {
    drawing.triangles(triangles_);
}

}  // namespace ticktape
