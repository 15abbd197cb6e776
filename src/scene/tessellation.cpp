#include "scene/tessellation.hpp"

#include <ticktape/math/trig.hpp>

namespace ticktape {
namespace {

using math::Vec3d;

void add_quad(std::vector<Triangle>& triangles, const std::array<Vec3d, 4>& corners) {
    for (std::size_t last = 2; last < 4; ++last) {
        triangles.push_back({{corners[0].cast<float>(), corners[last - 1].cast<float>(),
                              corners[last].cast<float>()}});
    }
}

}  // namespace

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
