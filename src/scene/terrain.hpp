// A height field as convex pieces.
#pragma once

#include "scene/box_tree.hpp"
#include "scene/convex.hpp"

namespace ticktape {

/// Inside the lattice each triangle is a piece. Around it lies a ring of flat strips and corners
/// that reach out without end, and each of those is a piece too.
class Terrain {
public:
    explicit Terrain(HeightField field);

    [[nodiscard]] double height(double x, double z) const;

    /// The bounds of each piece.
    [[nodiscard]] std::vector<Bounds> bounds() const;

    [[nodiscard]] Nearest nearest(std::uint32_t piece, const Vec3d& base) const;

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

    HeightField field_;
    std::int32_t columns_;
    std::int32_t rows_;
    std::vector<Piece> pieces_;
};

}  // namespace ticktape
