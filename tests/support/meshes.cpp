#include "support/meshes.hpp"

#include <array>

#include "scene/tessellation.hpp"

namespace ticktape::testing {

using math::Vec3;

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

}  // namespace ticktape::testing
