// Spheres.
#pragma once

#include "scene/shapes/shape.hpp"

namespace ticktape {

class Spheres final : public Shape {
public:
    explicit Spheres(std::vector<Sphere>& spheres);

    [[nodiscard]] std::vector<Bounds> bounds() const override;
    [[nodiscard]] Nearest nearest(std::uint32_t piece, const Vec3d& base,
                                  double height) const override;
    void digest(const DigestWords& words) const override;
    void draw(Drawing& drawing) const override;

private:
    std::span<const Sphere> spheres_;
};

}  // namespace ticktape
