// The shapes that are made of triangles: meshes, and the height field. `Face` finds the nearest
// point of a triangle for both.

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>

#include <fmt/format.h>

#include <ticktape/error.hpp>

#include "base/text.hpp"
#include "scene/shapes/shape.hpp"

namespace ticktape {
namespace {

using math::cross;
using math::dot;

/// The word that starts the triangles in a digest.
constexpr std::uint64_t triangles_tag = 2;

// Rounding leaves a capsule that slides over a flat mesh a little inside it, so it would meet the
// edge of each next triangle. A hit that is both glancing and shallow is therefore none. The
// goldens depend on both numbers.

/// The share of a motion that points into a triangle, below which a hit is glancing.
constexpr double glancing_share = 1e-2;

/// The depth below which a hit is shallow. It must exceed the `slack` that the walker leaves.
constexpr double skin = 1e-6;

std::array<float, 3> numbers_of_corner(const math::Vec3& corner) {
    return {corner.x(), corner.y(), corner.z()};
}

std::array<float, 9> numbers_of_triangle(const Triangle& triangle) {
    const auto& [a, b, c] = triangle.corners;
    return {a.x(), a.y(), a.z(), b.x(), b.y(), b.z(), c.x(), c.y(), c.z()};
}

/// With its corners sorted. The first must be the least already.
Triangle in_order(const Triangle& triangle) {
    const auto& [a, b, c] = triangle.corners;
    return numbers_of_corner(c) < numbers_of_corner(b) ? Triangle{{a, c, b}} : triangle;
}

/// The point of an edge that is nearest to an upright line, moved down as `Nearest::point` is.
Vec3d nearest_on_edge(const Vec3d& from, const Vec3d& to, const Vec3d& base, double height) {
    const Vec3d edge = to - from;
    const auto along_to = [&](const Vec3d& point, const Vec3d& direction) {
        const double square = dot(direction, direction);
        const double share = square > 0 ? dot(Vec3d(point - from), direction) / square : 0;
        return Vec3d(from + edge * std::clamp(share, 0.0, 1.0));
    };
    const bool base_is_nearest = height == 0 || std::max(from.y(), to.y()) <= base.y();
    if (base_is_nearest) {
        return along_to(base, edge);
    }
    // Take the point that is nearest seen from above, unless it is past an end of the line.
    Vec3d point = along_to(base, {edge.x(), 0, edge.z()});
    const double level = std::clamp(point.y(), base.y(), base.y() + height);
    if (level != point.y()) {
        point = along_to({base.x(), level, base.z()}, edge);
    }
    point.y() = std::clamp(base.y(), point.y() - height, point.y());
    return point;
}

/// A triangle in binary64, with its plane.
class Face {
public:
    Face(const Vec3d& a, const Vec3d& b, const Vec3d& c)
        : a_(a), b_(b), c_(c), normal_(math::normalized(cross(b - a, c - a))) {}

    explicit Face(const Triangle& triangle)
        : Face(triangle.corners[0].cast<double>(), triangle.corners[1].cast<double>(),
               triangle.corners[2].cast<double>()) {}

    /// `normal` is that of an earlier face of the triangle.
    Face(const Triangle& triangle, Vec3d normal)
        : a_(triangle.corners[0].cast<double>()),
          b_(triangle.corners[1].cast<double>()),
          c_(triangle.corners[2].cast<double>()),
          normal_(std::move(normal)) {}

    [[nodiscard]] const Vec3d& normal() const { return normal_; }
    [[nodiscard]] bool has_area() const { return normal_ != Vec3d::Zero(); }

    /// The least gap between the capsule and the plane on its way. It is negative if the capsule
    /// cuts the plane.
    [[nodiscard]] double gap_to_plane(const Capsule& capsule, const Vec3d& motion) const {
        const double start = above(capsule.base);
        const double lean = normal_.y() * capsule.height;
        const double approach = dot(normal_, motion);
        const double least = start + std::min(0.0, lean) + std::min(0.0, approach);
        const double most = start + std::max(0.0, lean) + std::max(0.0, approach);
        return std::max(least, -most) - capsule.radius;
    }

    /// Whether no hit is possible, or only one that is glancing and shallow.
    [[nodiscard]] bool is_passed_by(const Capsule& capsule, const Vec3d& motion) const {
        const double depth = -gap_to_plane(capsule, motion);
        if (depth <= 0) {
            return true;
        }
        // At so small a depth, the normal of a hit is within a third of a glance of the plane's.
        constexpr double third = glancing_share / 3;
        const double approach = dot(normal_, motion);
        return depth < std::min(skin / 2, capsule.radius * third * third / 2) &&
               capsule.radius > skin && approach * approach < third * third * dot(motion, motion);
    }

    [[nodiscard]] Nearest nearest(const Vec3d& base, double height) const {
        if (!has_area()) {
            // A height field has such faces where its spacing is lost to rounding.
            return nearest_on_rim(base, height);
        }
        const double at_base = above(base);
        const double at_top = at_base + normal_.y() * height;
        const bool top_is_nearer = std::abs(at_top) < std::abs(at_base);
        const double near = top_is_nearer ? at_top : at_base;
        const double far = top_is_nearer ? at_base : at_top;
        const bool is_behind = far < 0 || (far == 0 && normal_.y() < 0);
        const Vec3d outward = is_behind ? Vec3d(-normal_) : normal_;

        // An axis that goes through the face has a negative distance: its shorter end is inside.
        double along = top_is_nearer ? height : 0;
        if (near * far < 0) {
            along = height * (at_base / (at_base - at_top));
        }
        if (!is_over_face(base + Vec3d(0, along, 0))) {
            // An axis that is on the rim has no direction from there.
            Nearest on_rim = nearest_on_rim(base, height);
            if (on_rim.distance > touching_gap(base, {0, 0, 0})) {
                return on_rim;
            }
        }
        return {is_behind ? -near : near, outward, base - normal_ * near};
    }

private:
    [[nodiscard]] double above(const Vec3d& point) const { return dot(Vec3d(point - a_), normal_); }

    [[nodiscard]] bool is_over_face(const Vec3d& point) const {
        const auto is_inside = [&](const Vec3d& from, const Vec3d& to) {
            return dot(cross(to - from, point - from), normal_) >= 0;
        };
        return is_inside(a_, b_) && is_inside(b_, c_) && is_inside(c_, a_);
    }

    /// A mesh sorts the corners of each triangle, so two that share an edge agree on it in every
    /// bit.
    [[nodiscard]] Nearest nearest_on_rim(const Vec3d& base, double height) const {
        const auto is_nearer_point = [&](const Vec3d& p, const Vec3d& q) {
            return dot(base - p, base - p) < dot(base - q, base - q);
        };
        return nearest_from(base, std::min({nearest_on_edge(a_, b_, base, height),
                                            nearest_on_edge(b_, c_, base, height),
                                            nearest_on_edge(a_, c_, base, height)},
                                           is_nearer_point));
    }

    Vec3d a_;
    Vec3d b_;
    Vec3d c_;
    Vec3d normal_;
};

class Triangles final : public Shape {
public:
    Triangles(std::vector<Triangle>& triangles, std::vector<bool>& is_reversed) {
        for (Triangle& triangle : triangles) {
            for (math::Vec3& corner : triangle.corners) {
                corner = without_minus_zero(corner);
            }
            std::ranges::rotate(triangle.corners,
                                std::ranges::min_element(triangle.corners, {}, numbers_of_corner));
        }
        const auto numbers_in_order = [](const Triangle& triangle) {
            return numbers_of_triangle(in_order(triangle));
        };
        std::erase_if(triangles, [](const Triangle& triangle) {
            return !Face(in_order(triangle)).has_area();
        });
        sort_by_numbers(triangles, numbers_in_order);
        triangles.erase(std::ranges::unique(triangles, {}, numbers_in_order).begin(),
                        triangles.end());
        normals_.reserve(triangles.size());
        for (Triangle& triangle : triangles) {
            is_reversed.push_back(triangle.corners != in_order(triangle).corners);
            triangle = in_order(triangle);
            normals_.push_back(Face(triangle).normal());
        }
        triangles_ = triangles;
    }

    [[nodiscard]] std::vector<Bounds> bounds() const override {
        std::vector<Bounds> all;
        all.reserve(triangles_.size());
        for (const Triangle& triangle : triangles_) {
            const auto& [a, b, c] = triangle.corners;
            all.push_back({a.cwiseMin(b).cwiseMin(c).cast<double>(),
                           a.cwiseMax(b).cwiseMax(c).cast<double>()});
        }
        return all;
    }

    [[nodiscard]] Nearest nearest(std::uint32_t piece, const Vec3d& base,
                                  double height) const override {
        return face_of(piece).nearest(base, height);
    }

    [[nodiscard]] double least_gap(std::uint32_t piece, const Capsule& capsule) const override {
        return face_of(piece).gap_to_plane(capsule, {0, 0, 0});
    }

    void digest(const DigestWords& words) const override {
        if (triangles_.empty()) {
            return;
        }
        words.add_count(triangles_tag);
        words.add_count(triangles_.size());
        for (const Triangle& triangle : triangles_) {
            words.add_numbers(numbers_of_triangle(triangle));
        }
    }

    void draw(Drawing& drawing) const override { drawing.triangles(triangles_); }

    [[nodiscard]] std::optional<Hit> sweep(std::uint32_t piece, const SweepQuery& sweep,
                                           StartingGap& start) const override {
        const Capsule& capsule = sweep.capsule;
        const Vec3d& motion = sweep.motion;
        const Face face = face_of(piece);
        if (face.is_passed_by(capsule, motion)) {
            return std::nullopt;
        }
        const auto measure = [&](const Vec3d& base) { return face.nearest(base, capsule.height); };
        const Nearest& near = start.at(capsule.base, measure);
        std::optional<Hit> hit = sweep_convex(sweep, near, measure);
        const bool is_glancing =
            hit && dot(hit->normal, motion) > -glancing_share * math::length(motion);
        if (is_glancing && capsule.radius > skin &&
            !sweep_convex(
                {{capsule.base, capsule.radius - skin, capsule.height}, motion, beyond_any_float},
                near, measure)) {
            return std::nullopt;
        }
        return hit;
    }

private:
    [[nodiscard]] Face face_of(std::uint32_t piece) const {
        return {triangles_[piece], normals_[piece]};
    }

    std::span<const Triangle> triangles_;
    std::vector<Vec3d> normals_;
};

std::int32_t count_rows(const HeightField& field) {
    const std::size_t points = field.heights.size();
    if (field.columns == 0 || points < field.columns) {
        throw Error(fmt::format("the height field has {} in {}", count_of(points, "height"),
                                count_of(field.columns, "column")),
                    "give it at least one whole row, or leave it out");
    }
    if (!std::isfinite(field.spacing) || field.spacing <= 0) {
        throw Error("the height field's spacing is not above 0",
                    "give the distance between its points");
    }
    return static_cast<std::int32_t>(points / field.columns);
}

/// Beyond the lattice, the heights at its edge carry on.
double height_at(const HeightField& field, std::int32_t rows, std::int32_t column,
                 std::int32_t row) {
    const auto columns = static_cast<std::int32_t>(field.columns);
    const std::int32_t index =
        std::clamp(row, 0, rows - 1) * columns + std::clamp(column, 0, columns - 1);
    return field.heights[static_cast<std::size_t>(index)];
}

/// Inside the lattice each triangle is a piece. Around it lies a ring of flat strips and corners
/// that reach out without end, and each of those is a piece too.
class Terrain final : public Shape {
public:
    explicit Terrain(const HeightField& field)
        : field_(field),
          columns_(static_cast<std::int32_t>(field_.columns)),
          rows_(count_rows(field_)) {
        for (std::int32_t row = -1; row < rows_; ++row) {
            for (std::int32_t column = -1; column < columns_; ++column) {
                pieces_.push_back({column, row, false});
                if (!in_ring(pieces_.back())) {
                    pieces_.push_back({column, row, true});
                }
            }
        }
    }

    [[nodiscard]] std::vector<Bounds> bounds() const override {
        std::vector<Bounds> all;
        all.reserve(pieces_.size());
        for (const Piece& piece : pieces_) {
            const auto corner = [&](std::int32_t across, std::int32_t along) {
                return point(piece.column + across, piece.row + along, {0, 0, 0}, beyond_any_float);
            };
            const Vec3d middle = piece.upper ? corner(0, 1) : corner(1, 0);
            all.push_back({corner(0, 0).cwiseMin(corner(1, 1)).cwiseMin(middle),
                           corner(0, 0).cwiseMax(corner(1, 1)).cwiseMax(middle)});
        }
        return all;
    }

    /// Only the base of a capsule can touch ground.
    [[nodiscard]] Nearest nearest(std::uint32_t piece, const Vec3d& base,
                                  double /*height*/) const override {
        const Piece& square = pieces_[piece];
        // Cutting an endless piece off just past `base` does not change its nearest point.
        const auto corner = [&](std::int32_t across, std::int32_t along) {
            return point(square.column + across, square.row + along, base, field_.spacing);
        };
        const auto nearest_on_half = [&](bool upper) {
            const Face face = upper ? Face(corner(0, 0), corner(0, 1), corner(1, 1))
                                    : Face(corner(0, 0), corner(1, 1), corner(1, 0));
            return face.nearest(base, 0);
        };
        if (in_ring(square)) {
            return std::ranges::min(nearest_on_half(false), nearest_on_half(true), {},
                                    &Nearest::distance);
        }
        return nearest_on_half(square.upper);
    }

    void digest(const DigestWords& words) const override {
        words.add_numbers(std::array{field_.x, field_.z, field_.spacing});
        words.add_count(field_.columns);
        words.add_numbers(field_.heights);
    }

    void draw(Drawing& drawing) const override { drawing.hills(field_); }

private:
    struct Piece {
        std::int32_t column;  ///< The column of the piece's square; -1 is in the ring.
        std::int32_t row;
        bool upper;  ///< Which triangle of the square; in the ring, a piece has both.
    };

    /// Lattice points that are in the ring are put `reach` further out than `from`.
    [[nodiscard]] Vec3d point(std::int32_t column, std::int32_t row, const Vec3d& from,
                              double reach) const {
        const auto coordinate = [&](std::int32_t index, std::int32_t points, double first,
                                    double own) {
            const double on_lattice =
                first + std::clamp(index, 0, points - 1) * double{field_.spacing};
            if (index < 0) {
                return std::min(on_lattice, own) - reach;
            }
            return index < points ? on_lattice : std::max(on_lattice, own) + reach;
        };
        return {coordinate(column, columns_, field_.x, from.x()),
                height_at(field_, rows_, column, row), coordinate(row, rows_, field_.z, from.z())};
    }

    [[nodiscard]] bool in_ring(const Piece& piece) const {
        return piece.column < 0 || piece.row < 0 || piece.column == columns_ - 1 ||
               piece.row == rows_ - 1;
    }

    const HeightField& field_;
    std::int32_t columns_;
    std::int32_t rows_;
    std::vector<Piece> pieces_;
};

}  // namespace

std::unique_ptr<Shape> make_triangles(std::vector<Triangle>& triangles,
                                      std::vector<bool>& is_reversed) {
    return std::make_unique<Triangles>(triangles, is_reversed);
}

std::unique_ptr<Shape> make_terrain(const HeightField& field) {
    return std::make_unique<Terrain>(field);
}

double terrain_height(const HeightField& field, double x, double z) {
    // Finds the square, and the share of the way across it. NaN ends up in range too.
    const auto locate = [&](double offset, std::int32_t points) {
        const double position = std::max(0.0, std::min(offset / field.spacing, points - 1.0));
        const auto square = static_cast<std::int32_t>(position);
        return std::pair{square, position - square};
    };
    const std::int32_t rows = count_rows(field);
    const auto [column, u] = locate(x - field.x, static_cast<std::int32_t>(field.columns));
    const auto [row, v] = locate(z - field.z, rows);
    const double first = height_at(field, rows, column, row);
    const double middle =
        v > u ? height_at(field, rows, column, row + 1) : height_at(field, rows, column + 1, row);
    const double last = height_at(field, rows, column + 1, row + 1);
    return (first + (middle - first) * std::max(u, v)) + (last - middle) * std::min(u, v);
}

}  // namespace ticktape
