// The triangles of meshes.
#pragma once

#include "scene/shapes/shape.hpp"

namespace ticktape {

class Triangles final : public Shape {
public:
    /// Drops those that are repeated or have no area.
    explicit Triangles(std::vector<Triangle>& triangles);

    [[nodiscard]] std::vector<Bounds> bounds() const override;
    [[nodiscard]] Nearest nearest(std::uint32_t piece, const Vec3d& base,
                                  double height) const override;
    void digest(const DigestWords& words) const override;
    void draw(Drawing& drawing) const override;
    [[nodiscard]] std::optional<Hit> sweep(std::uint32_t piece, const Capsule& capsule,
                                           const Vec3d& motion) const override;

private:
    std::span<const Triangle> triangles_;
};

}  // namespace ticktape
