// Boxes at any angle.
#pragma once

#include "scene/shapes/shape.hpp"
#include "scene/transform.hpp"

namespace ticktape {

class RotatedBoxes final : public Shape {
public:
    explicit RotatedBoxes(std::vector<RotatedBox>& boxes);

    [[nodiscard]] std::vector<Bounds> bounds() const override;
    [[nodiscard]] Nearest nearest(std::uint32_t piece, const Vec3d& base,
                                  double height) const override;
    void digest(const DigestWords& words) const override;
    void draw(Drawing& drawing) const override;

private:
    /// A box around the origin, and what takes it to its place.
    struct Placed {
        Vec3d half_size;
        Transform transform;
    };

    std::span<const RotatedBox> boxes_;
    std::vector<Placed> placed_;
};

}  // namespace ticktape
