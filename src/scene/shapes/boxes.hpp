// Boxes whose edges run along the axes.
#pragma once

#include "scene/shapes/shape.hpp"

namespace ticktape {

class Boxes final : public Shape {
public:
    explicit Boxes(std::vector<Box>& boxes);

    [[nodiscard]] std::vector<Bounds> bounds() const override;
    [[nodiscard]] Nearest nearest(std::uint32_t piece, const Vec3d& base,
                                  double height) const override;
    void digest(const DigestWords& words) const override;
    void draw(Drawing& drawing) const override;

private:
    std::span<const Box> boxes_;
};

}  // namespace ticktape
