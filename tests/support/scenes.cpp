#include "support/scenes.hpp"

#include <algorithm>
#include <array>
#include <numbers>

#include <Eigen/Geometry>

#include "scene/tessellation.hpp"

namespace ticktape::testing {
namespace {

using math::Vec3;
using math::Vec3d;

double segment_distance(const Vec3d& a, const Vec3d& b, const Vec3d& p) {
    return (a + (b - a) * std::clamp((p - a).dot(b - a) / (b - a).squaredNorm(), 0.0, 1.0) - p)
        .norm();
}

/// Negative if the point is straight below the triangle, whose legs run along x and z from
/// `corner`.
double triangle_distance(const Vec3d& corner, const Vec3d& a, const Vec3d& b, const Vec3d& p) {
    Eigen::Matrix3d basis;
    basis << a - corner, b - corner, Vec3d::UnitY();
    const auto inside = [](const Vec3d& w) {
        return w.x() >= 0 && w.y() >= 0 && w.x() + w.y() <= 1;
    };
    if (const Vec3d w = basis.inverse() * (p - corner); inside(w) && w.z() < 0) {
        return -1;
    }
    basis.col(2) = (a - corner).cross(b - corner).normalized();
    if (const Vec3d w = basis.inverse() * (p - corner); inside(w)) {
        return std::abs(w.z());
    }
    return std::min({segment_distance(corner, a, p), segment_distance(corner, b, p),
                     segment_distance(a, b, p)});
}

double mesh_triangle_distance(const Triangle& triangle, const Vec3d& p) {
    const Vec3d a = triangle.corners[0].cast<double>();
    const Vec3d b = triangle.corners[1].cast<double>();
    const Vec3d c = triangle.corners[2].cast<double>();
    Eigen::Matrix3d basis;
    basis << b - a, c - a, (b - a).cross(c - a).normalized();
    if (const Vec3d w = basis.inverse() * (p - a); w.x() >= 0 && w.y() >= 0 && w.x() + w.y() <= 1) {
        return std::abs(w.z());
    }
    return std::min(
        {segment_distance(a, b, p), segment_distance(b, c, p), segment_distance(c, a, p)});
}

double rotated_box_distance(const RotatedBox& rotated, const Vec3d& p) {
    const Vec3d angles = rotated.degrees.cast<double>() * (std::numbers::pi / 180);
    const Eigen::Quaterniond turn = Eigen::AngleAxisd(angles.y(), Vec3d::UnitY()) *
                                    Eigen::AngleAxisd(angles.x(), Vec3d::UnitX()) *
                                    Eigen::AngleAxisd(angles.z(), Vec3d::UnitZ());
    const Eigen::AlignedBox3d box(rotated.box.min.cast<double>(), rotated.box.max.cast<double>());
    return box.exteriorDistance(Vec3d(box.center() + turn.inverse() * (p - box.center())));
}

double field_distance(const HeightField& field, const Vec3d& p) {
    const std::int64_t columns = field.columns;
    const std::int64_t rows = std::ssize(field.heights) / columns;
    const auto point = [&](std::int64_t column, std::int64_t row) {
        const auto place = [&](std::int64_t i, std::int64_t count, double first) {
            if (i < 0) {
                return -1e5;
            }
            return i >= count ? 1e5 : first + static_cast<double>(i) * field.spacing;
        };
        const std::int64_t index = std::clamp<std::int64_t>(row, 0, rows - 1) * columns +
                                   std::clamp<std::int64_t>(column, 0, columns - 1);
        return Vec3d(place(column, columns, field.x),
                     field.heights[static_cast<std::size_t>(index)], place(row, rows, field.z));
    };
    double least = 1e30;
    for (std::int64_t row = -1; row < rows; ++row) {
        for (std::int64_t column = -1; column < columns; ++column) {
            for (const Vec3d& corner : {point(column + 1, row), point(column, row + 1)}) {
                least = std::min(least, triangle_distance(corner, point(column, row),
                                                          point(column + 1, row + 1), p));
            }
        }
    }
    return least;
}

}  // namespace

Shapes random_shapes(Random& random, std::int32_t count, float reach) {
    Shapes shapes;
    if (random.one_in(2)) {
        shapes.height_field = {-reach, -reach, reach / 1.5F, 4, std::vector<float>(12)};
        for (float& height : shapes.height_field->heights) {
            height = random.real(-reach / 2, reach / 3);
        }
    }
    if (!shapes.height_field || random.one_in(2)) {
        shapes.planes = {random.real(-2, 0), -3};
    }
    for (std::int32_t i = 0; i < count; ++i) {
        const Vec3 corner{random.real(-reach, reach), random.real(-2, 4),
                          random.real(-reach, reach)};
        Vec3 size{random.real(0.2F, 5), random.real(0.2F, 4), random.real(0.2F, 5)};
        if (random.one_in(3)) {
            shapes.spheres.push_back({corner, size.x() / 2});
            continue;
        }
        size[random.between(0, 2)] *= random.one_in(3) ? 0.0F : 1.0F;
        shapes.boxes.push_back({corner, corner + size});
    }
    return shapes;
}

void add_walls(Shapes& shapes, const Box& room) {
    for (const Eigen::Index axis : {0, 1, 2}) {
        Box low = room;
        Box high = room;
        low.max[axis] = room.min[axis];
        high.min[axis] = room.max[axis];
        shapes.boxes.insert(shapes.boxes.end(), {low, high});
    }
}

void add_sheet(Shapes& shapes, std::int32_t across, std::int32_t along,
               const std::function<Vec3(float, float)>& point) {
    const auto at = [&](std::int32_t i, std::int32_t j) {
        return point(static_cast<float>(i) / static_cast<float>(across),
                     static_cast<float>(j) / static_cast<float>(along));
    };
    for (std::int32_t i = 0; i < across; ++i) {
        for (std::int32_t j = 0; j < along; ++j) {
            shapes.triangles.push_back({{at(i, j), at(i + 1, j), at(i + 1, j + 1)}});
            shapes.triangles.push_back({{at(i, j), at(i + 1, j + 1), at(i, j + 1)}});
        }
    }
}

void add_flat(Shapes& shapes, const Vec3& corner, const Vec3& first, const Vec3& second,
              std::int32_t parts) {
    add_sheet(shapes, parts, parts,
              [&](float u, float v) -> Vec3 { return corner + first * u + second * v; });
}

void add_box_mesh(Shapes& shapes, const Box& box) {
    Transform transform;
    transform.origin = (box.min.cast<double>() + box.max.cast<double>()) / 2;
    std::ranges::copy(triangles_of_box(box.max.cast<double>() - transform.origin, transform),
                      std::back_inserter(shapes.triangles));
}

Shapes random_mesh_room(Random& random, float reach) {
    Shapes shapes;
    add_box_mesh(shapes, {{-reach, -5, -reach}, {reach, 15, reach}});
    const float roughness = std::array{0.0F, 0.3F, 1.0F, 3.0F}[random.next() % 4];
    const std::uint64_t seed = random.next();
    add_sheet(shapes, 8, 8, [&](float u, float v) -> Vec3 {
        Random height(seed + static_cast<std::uint64_t>(u * 8 + v * 128));
        return {(2 * u - 1) * reach, height.real(-roughness, roughness), (2 * v - 1) * reach};
    });
    for (std::int32_t i = 0; i < 8; ++i) {
        Transform transform =
            Transform::from_degrees({i % 2 == 0 ? 0 : random.real(0, 90), random.real(0, 360), 0});
        transform.origin = {random.real(-reach, reach), random.real(-0.5F, 1),
                            random.real(-reach, reach)};
        const math::Vec3d half{random.real(0.1F, 3), random.real(0.05F, 1.5F),
                               random.real(0.1F, 3)};
        std::ranges::copy(i < 6 ? triangles_of_box(half, transform)
                                : triangles_of_capsule({transform.origin, half.x(), half.z()}, 4),
                          std::back_inserter(shapes.triangles));
    }
    return shapes;
}

void fidget(Input& input, Random& random) {
    for (const Key key :
         std::array<Key, 7>{"w", "a", "s", "d", "space", "left_control", "mouse_right"}) {
        input.keys.set(key, input.held(key) != random.one_in(25));
    }
    if (random.one_in(10)) {
        const float reach = random.one_in(5) ? 900 : 20;
        input.mouse_dx = random.real(-reach, reach);
        input.mouse_dy = random.real(-reach, reach);
    }
    input.wheel = random.one_in(15) ? static_cast<float>(random.between(-12, 12)) : 0;
}

double slow_distance(const Shapes& shapes, const Vec3d& point) {
    double least = shapes.height_field ? field_distance(*shapes.height_field, point) : 1e30;
    for (const float height : shapes.planes) {
        least = std::min(least, point.y() - height);
    }
    for (const Box& box : shapes.boxes) {
        least = std::min(least, Eigen::AlignedBox3d(box.min.cast<double>(), box.max.cast<double>())
                                    .exteriorDistance(point));
    }
    for (const Sphere& sphere : shapes.spheres) {
        least = std::min(least, (point - sphere.centre.cast<double>()).norm() - sphere.radius);
    }
    for (const RotatedBox& box : shapes.rotated_boxes) {
        least = std::min(least, rotated_box_distance(box, point));
    }
    for (const Triangle& triangle : shapes.triangles) {
        least = std::min(least, mesh_triangle_distance(triangle, point));
    }
    return std::max(least, 0.0);
}

double slow_clearance(const Shapes& shapes, const Vec3d& from, const Vec3d& to, double step) {
    double least = slow_distance(shapes, to);
    const double length = (to - from).norm();
    for (double along = 0; along < length;) {
        const double distance = slow_distance(shapes, from + (to - from) * (along / length));
        least = std::min(least, distance);
        along += std::max(step, distance - least);
    }
    return least;
}

}  // namespace ticktape::testing
