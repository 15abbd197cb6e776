#include "scene/tessellation.hpp"

#include <algorithm>
#include <cstddef>

#include <ticktape/math/trig.hpp>

namespace ticktape {
namespace {

using math::Vec3d;

struct FlatCorner {
    Eigen::Vector2d flat;
    math::Vec3 in_space;
};

/// Above 0 for a turn to the left at `b`.
double turn_at(const FlatCorner& a, const FlatCorner& b, const FlatCorner& c) {
    return math::cross(Eigen::Vector2d(b.flat - a.flat), Eigen::Vector2d(c.flat - b.flat));
}

/// The face seen along the axis that shows most of it, from the side where it runs anticlockwise.
std::vector<FlatCorner> flattened(std::span<const math::Vec3> corners) {
    const math::Vec3d first = corners.front().cast<double>();
    math::Vec3d area(0, 0, 0);
    for (std::size_t i = 2; i < corners.size(); ++i) {
        area +=
            math::cross(corners[i - 1].cast<double>() - first, corners[i].cast<double>() - first);
    }
    Eigen::Index axis = 0;
    for (const Eigen::Index other : {1, 2}) {
        if (std::abs(area[other]) > std::abs(area[axis])) {
            axis = other;
        }
    }
    const double side = area[axis] < 0 ? -1 : 1;
    std::vector<FlatCorner> flat;
    flat.reserve(corners.size());
    for (const math::Vec3& corner : corners) {
        flat.push_back({{side * corner[(axis + 1) % 3], double{corner[(axis + 2) % 3]}}, corner});
    }
    return flat;
}

bool is_convex(std::span<const FlatCorner> ring) {
    for (std::size_t i = 0; i < ring.size(); ++i) {
        if (turn_at(ring[i], ring[(i + 1) % ring.size()], ring[(i + 2) % ring.size()]) <= 0) {
            return false;
        }
    }
    return true;
}

bool is_ear(const FlatCorner& a, const FlatCorner& b, const FlatCorner& c,
            std::span<const FlatCorner> ring) {
    // A face with a hole comes to some places twice, and those are not in its own way.
    const auto is_in_the_way = [&](const FlatCorner& other) {
        return other.flat != a.flat && other.flat != b.flat && other.flat != c.flat &&
               turn_at(a, b, other) >= 0 && turn_at(b, c, other) >= 0 && turn_at(c, a, other) >= 0;
    };
    const double turn = turn_at(a, b, c);
    return turn == 0 || (turn > 0 && std::ranges::none_of(ring, is_in_the_way));
}

/// An ear is a corner that turns the way the face does, and whose triangle holds no other corner,
/// so it can be cut off. A face whose edges do not cross always has one.
void clip_ears(std::vector<FlatCorner>& ring, std::vector<Triangle>& triangles) {
    std::size_t tip = 1;
    for (std::size_t failures = 0; ring.size() > 3 && failures < ring.size();) {
        tip %= ring.size();
        const FlatCorner& before = ring[(tip + ring.size() - 1) % ring.size()];
        const FlatCorner& after = ring[(tip + 1) % ring.size()];
        if (is_ear(before, ring[tip], after, ring)) {
            triangles.push_back({{before.in_space, ring[tip].in_space, after.in_space}});
            ring.erase(ring.begin() + static_cast<std::ptrdiff_t>(tip));
            failures = 0;
        } else {
            ++tip;
            ++failures;
        }
    }
}

void add_quad(std::vector<Triangle>& triangles, const std::array<Vec3d, 4>& corners) {
    for (std::size_t last = 2; last < 4; ++last) {
        triangles.push_back({{corners[0].cast<float>(), corners[last - 1].cast<float>(),
                              corners[last].cast<float>()}});
    }
}

}  // namespace

void add_polygon(std::span<const math::Vec3> corners, std::vector<Triangle>& triangles) {
    if (corners.size() == 3) {
        triangles.push_back({{corners[0], corners[1], corners[2]}});
        return;
    }
    std::vector<FlatCorner> ring = flattened(corners);
    if (!is_convex(ring)) {
        clip_ears(ring, triangles);
    }
    for (std::size_t i = 2; i < ring.size(); ++i) {
        triangles.push_back({{ring[0].in_space, ring[i - 1].in_space, ring[i].in_space}});
    }
}

std::vector<Triangle> triangles_of_box(const Vec3d& half_size, const Transform& transform) {
    std::vector<Triangle> triangles;
    for (Eigen::Index axis = 0; axis < 3; ++axis) {
        for (const double side : {-1.0, 1.0}) {
            const auto corner = [&](double next, double last) {
                Vec3d signs;
                signs[axis] = side;
                signs[(axis + 1) % 3] = next * side;
                signs[(axis + 2) % 3] = last;
                return transform.point(signs.cwiseProduct(half_size));
            };
            add_quad(triangles, {corner(-1, -1), corner(1, -1), corner(1, 1), corner(-1, 1)});
        }
    }
    return triangles;
}

std::vector<Triangle> triangles_of_capsule(const Capsule& capsule, int rings) {
    const float step = math::pi / static_cast<float>(rings);
    // The equator comes twice, once at each end of the axis.
    const auto point = [&](int ring, int side) -> Vec3d {
        const bool is_upper = ring > rings / 2;
        const int latitude = is_upper ? ring - 1 : ring;
        const math::SinCos up = math::sin_cos(step * static_cast<float>(latitude));
        const math::SinCos around = math::sin_cos(step * static_cast<float>(side % (2 * rings)));
        const double width = latitude % rings == 0 ? 0 : up.sin;
        return capsule.base + Vec3d(0, is_upper ? capsule.height : 0, 0) +
               Vec3d(width * around.sin, -up.cos, width * around.cos) * capsule.radius;
    };
    std::vector<Triangle> triangles;
    for (int ring = 0; ring <= rings; ++ring) {
        for (int side = 0; side < 2 * rings; ++side) {
            add_quad(triangles, {point(ring, side), point(ring, side + 1),
                                 point(ring + 1, side + 1), point(ring + 1, side)});
        }
    }
    std::erase_if(triangles, [](const Triangle& triangle) {
        const auto& [a, b, c] = triangle.corners;
        return a == b || b == c || c == a;
    });
    return triangles;
}

}  // namespace ticktape
