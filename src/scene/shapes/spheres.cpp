#include "scene/shapes/spheres.hpp"

#include <array>

namespace ticktape {
namespace {

std::array<float, 4> numbers_of_sphere(const Sphere& sphere) {
    return {sphere.centre.x(), sphere.centre.y(), sphere.centre.z(), sphere.radius};
}

}  // namespace

Spheres::Spheres(std::vector<Sphere>& spheres) : spheres_(spheres) {
    for (Sphere& sphere : spheres) {
        sphere = {without_minus_zero(sphere.centre), sphere.radius + 0.0F};
    }
    sort_by_numbers(spheres, numbers_of_sphere);
}

std::vector<Bounds> Spheres::bounds() const {
    std::vector<Bounds> all;
    all.reserve(spheres_.size());
    for (const Sphere& sphere : spheres_) {
        const Eigen::Array3d centre = sphere.centre.cast<double>();
        all.push_back({centre - double{sphere.radius}, centre + double{sphere.radius}});
    }
    return all;
}

Nearest Spheres::nearest(std::uint32_t piece, const Vec3d& base, double height) const {
    const Sphere& sphere = spheres_[piece];
    Vec3d centre = sphere.centre.cast<double>();
    centre.y() = std::clamp(base.y(), centre.y() - height, centre.y());
    const Nearest core = nearest_from(base, centre);
    const Vec3d normal = core.distance > 0 ? core.normal : Vec3d(0, 1, 0);
    return {core.distance - sphere.radius, normal, centre + normal * double{sphere.radius}};
}

void Spheres::digest(const DigestWords& words) const {
    for (const Sphere& sphere : spheres_) {
        words.add_numbers(numbers_of_sphere(sphere));
    }
}

void Spheres::draw(Drawing& drawing) const {
    for (const Sphere& sphere : spheres_) {
        drawing.sphere(sphere);
    }
}

}  // namespace ticktape
