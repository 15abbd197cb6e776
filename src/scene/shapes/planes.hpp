// Level ground.
#pragma once

#include "scene/shapes/shape.hpp"

namespace ticktape {

class Planes final : public Shape {
public:
    explicit Planes(std::vector<float>& heights);

    [[nodiscard]] std::vector<Bounds> bounds() const override;
    [[nodiscard]] Nearest nearest(std::uint32_t piece, const Vec3d& base,
                                  double height) const override;
    void digest(const DigestWords& words) const override;
    void draw(Drawing& drawing) const override;

private:
    /// The highest is the first piece, so that it wins a tie.
    [[nodiscard]] double height_of(std::size_t piece) const;

    std::span<const float> heights_;
};

}  // namespace ticktape
