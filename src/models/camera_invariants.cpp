#include "models/camera_invariants.hpp"

namespace ticktape {
namespace {

using math::Vec3;

/// Far above what binary32 rounding adds up to, and far below what shows on a screen.
constexpr float axis_tolerance = 1e-4F;

Invariant orthonormal(std::function<std::vector<Vec3>()> axes) {
    return {
        "view_orthonormal", "the view's axes have length 1 and are at right angles, within 1e-4",
        [axes = std::move(axes)] {
            const std::vector<Vec3> all = axes();
            bool holds = true;
            for (std::size_t i = 0; i < all.size(); ++i) {
                for (std::size_t j = 0; j <= i; ++j) {
                    holds = holds && std::abs(math::dot(all[i], all[j]) - (i == j ? 1.0F : 0.0F)) <=
                                         axis_tolerance;
                }
            }
            return holds;
        }};
}

}  // namespace

Invariant camera_outside_solids(Scene scene, const Vec3& camera) {
    return {"camera_outside_solids", "the camera is not in or on any solid",
            [scene = std::move(scene), &camera] {
                return camera.allFinite() && !scene.overlaps({camera.cast<double>()});
            },
            true};
}

Invariant line_of_sight_clear(Scene scene, const Vec3& camera, std::function<Vec3()> target) {
    return {"line_of_sight_clear", "no solid lies between the camera and what it looks at",
            [scene = std::move(scene), &camera, target = std::move(target)] {
                const math::Vec3d from = target().cast<double>();
                return camera.allFinite() && from.allFinite() &&
                       !scene.ray(from, camera.cast<double>() - from);
            },
            true};
}

Invariant view_orthonormal(const Vec3& first, const Vec3& second) {
    return orthonormal([&] { return std::vector{first, second}; });
}

Invariant view_orthonormal(const math::Mat4& view) {
    return orthonormal([&view] {
        const auto column = [&view](Eigen::Index i) {
            return Vec3(view(0, i), view(1, i), view(2, i));
        };
        return std::vector{column(0), column(1), column(2)};
    });
}

}  // namespace ticktape
