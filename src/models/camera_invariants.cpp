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

/// Whether the line goes through the surface of meshes an odd number of times.
bool changes_side(const Scene& scene, math::Vec3d from, const math::Vec3d& to) {
    // Surfaces nearer to each other than this are one, such as the triangles around an edge.
    constexpr double same_surface = 1e-5;
    bool has_changed = false;
    while (const std::optional<Hit> hit = scene.ray(from, to - from, Solids::meshes)) {
        has_changed = !has_changed;
        const math::Vec3d rest = to - hit->base;
        const math::Vec3d past = hit->base + math::normalized(rest) * same_surface;
        if (math::length(rest) <= same_surface || past == from) {
            break;
        }
        from = past;
    }
    return has_changed;
}

}  // namespace

Invariant camera_outside_solids(Scene scene, const Vec3& camera, std::function<Vec3()> outside) {
    return {"camera_outside_solids", "the camera is not in or on any solid, nor behind a mesh",
            [scene = std::move(scene), &camera, outside = std::move(outside)] {
                return camera.allFinite() && !scene.overlaps({camera.cast<double>()}) &&
                       !changes_side(scene, outside().cast<double>(), camera.cast<double>());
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
