#include "scene/shapes/terrain.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>

#include <fmt/format.h>

#include <ticktape/error.hpp>

#include "base/text.hpp"

namespace ticktape {

namespace {

using math::cross;
using math::dot;

bool is_nearer(const Nearest& a, const Nearest& b) {
    return a.distance < b.distance;
}

Nearest nearest_on_segment(const Vec3d& a, const Vec3d& b, const Vec3d& from) {
    const Vec3d edge = b - a;
    const double square = dot(edge, edge);
    const double along = square > 0 ? std::clamp(dot(Vec3d(from - a), edge) / square, 0.0, 1.0) : 0;
    return nearest_from(from, a + edge * along);
}

Nearest nearest_on_triangle(const Vec3d& a, const Vec3d& b, const Vec3d& c, const Vec3d& base) {
    const Vec3d face = cross<double>(b - a, c - a);
    const auto is_inside = [&](const Vec3d& from, const Vec3d& to) {
        return dot(cross<double>(to - from, base - from), face) >= 0;
    };
    const double area = math::length(face);
    if (area > 0 && is_inside(a, b) && is_inside(b, c) && is_inside(c, a)) {
        const Vec3d normal = face / area;
        const double distance = dot(Vec3d(base - a), normal);
        return {std::abs(distance), distance < 0 ? Vec3d(-normal) : normal,
                base - normal * distance};
    }
    return std::min({nearest_on_segment(a, b, base), nearest_on_segment(b, c, base),
                     nearest_on_segment(c, a, base)},
                    is_nearer);
}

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

}  // namespace

Terrain::Terrain(const HeightField& field)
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

double Terrain::height(double x, double z) const {
    // The square, and the way across it. Written so that NaN ends up in range too.
    const auto locate = [this](double offset, std::int32_t points) {
        const double position = std::max(0.0, std::min(offset / field_.spacing, points - 1.0));
        const auto square = static_cast<std::int32_t>(position);
        return std::pair{square, position - square};
    };
    const auto [column, u] = locate(x - field_.x, columns_);
    const auto [row, v] = locate(z - field_.z, rows_);
    const double first = height_at(column, row);
    const double middle = v > u ? height_at(column, row + 1) : height_at(column + 1, row);
    const double last = height_at(column + 1, row + 1);
    return (first + (middle - first) * std::max(u, v)) + (last - middle) * std::min(u, v);
}

std::vector<Bounds> Terrain::bounds() const {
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

Nearest Terrain::nearest(std::uint32_t piece, const Vec3d& base, double /*height*/) const {
    const Piece& square = pieces_[piece];
    // Cutting an endless piece off just past `base` does not change its nearest point.
    const auto corner = [&](std::int32_t across, std::int32_t along) {
        return point(square.column + across, square.row + along, base, field_.spacing);
    };
    const auto triangle = [&](bool upper) {
        return upper ? nearest_on_triangle(corner(0, 0), corner(0, 1), corner(1, 1), base)
                     : nearest_on_triangle(corner(0, 0), corner(1, 1), corner(1, 0), base);
    };
    return in_ring(square) ? std::min(triangle(false), triangle(true), is_nearer)
                           : triangle(square.upper);
}

void Terrain::digest(const DigestWords& words) const {
    words.add_numbers(std::array{field_.x, field_.z, field_.spacing});
    words.add_count(field_.columns);
    words.add_numbers(field_.heights);
}

void Terrain::draw(Drawing& drawing) const {
    drawing.hills(field_);
}

Vec3d Terrain::point(std::int32_t column, std::int32_t row, const Vec3d& from, double reach) const {
    const auto coordinate = [&](std::int32_t index, std::int32_t points, double first, double own) {
        const double on_lattice = first + std::clamp(index, 0, points - 1) * double{field_.spacing};
        if (index < 0) {
            return std::min(on_lattice, own) - reach;
        }
        return index < points ? on_lattice : std::max(on_lattice, own) + reach;
    };
    return {coordinate(column, columns_, field_.x, from.x()), height_at(column, row),
            coordinate(row, rows_, field_.z, from.z())};
}

double Terrain::height_at(std::int32_t column, std::int32_t row) const {
    const std::int32_t index =
        std::clamp(row, 0, rows_ - 1) * columns_ + std::clamp(column, 0, columns_ - 1);
    return field_.heights[static_cast<std::size_t>(index)];
}

bool Terrain::in_ring(const Piece& piece) const {
    return piece.column < 0 || piece.row < 0 || piece.column == columns_ - 1 ||
           piece.row == rows_ - 1;
}

}  // namespace ticktape
