// A height field as convex pieces.
#pragma once

#include "scene/shapes/shape.hpp"

namespace ticktape {

/// Inside the lattice each triangle is a piece. Around it lies a ring of flat strips and corners
/// that reach out without end, and each of those is a piece too.
class Terrain final : public Shape {
public:
    /// Throws Error if the field has no whole row or no spacing.
    explicit Terrain(const HeightField& field);

    [[nodiscard]] double height(double x, double z) const;

    [[nodiscard]] std::vector<Bounds> bounds() const override;

    /// Only the base of a capsule can touch ground.
    [[nodiscard]] Nearest nearest(std::uint32_t piece, const Vec3d& base,
                                  double height) const override;
    void digest(const DigestWords& words) const override;
    void draw(Drawing& drawing) const override;

private:
    struct Piece {
        std::int32_t column;  ///< Of its square; -1 is in the ring.
        std::int32_t row;
        bool upper;  ///< Which triangle of the square; in the ring, a piece has both.
    };

    /// Lattice points that are in the ring are put `reach` further out than `from`.
    [[nodiscard]] Vec3d point(std::int32_t column, std::int32_t row, const Vec3d& from,
                              double reach) const;
    [[nodiscard]] double height_at(std::int32_t column, std::int32_t row) const;
    [[nodiscard]] bool in_ring(const Piece& piece) const;

    const HeightField& field_;
    std::int32_t columns_;
    std::int32_t rows_;
    std::vector<Piece> pieces_;
};

}  // namespace ticktape
