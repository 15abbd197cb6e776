// Distances are worked out in the box's own frame, where it is the capsule's axis that leans.

#include "scene/shapes/rotated_boxes.hpp"

#include <array>
#include <limits>

#include "scene/tessellation.hpp"

namespace ticktape {
namespace {

/// The word that starts this kind in a digest.
constexpr std::uint64_t rotated_boxes_tag = 1;

std::array<float, 9> numbers_of_rotated(const RotatedBox& rotated) {
    const auto& [min, max] = rotated.box;
    const math::Vec3& turn = rotated.degrees;
    return {min.x(), min.y(), min.z(), max.x(), max.y(), max.z(), turn.x(), turn.y(), turn.z()};
}

/// A line from `start`, along the unit vector `up`, near a box around the origin.
struct LeaningAxis {
    Vec3d start;
    Vec3d up;
    double length;
    Vec3d half_size;

    [[nodiscard]] Vec3d at(double along) const { return start + up * along; }

    /// From the box to that point of the line.
    [[nodiscard]] Vec3d away(double along) const {
        const Vec3d point = at(along);
        return point - clamp_to_box(point, -half_size, half_size);
    }

    /// Of half the squared distance. It never falls, and bends only at the planes of the faces.
    [[nodiscard]] double slope(double along) const { return math::dot(away(along), up); }

    /// How far along the line the distance is least.
    [[nodiscard]] double nearest_place() const {
        if (slope(0) >= 0) {
            return 0;
        }
        if (slope(length) <= 0) {
            return length;
        }
        double low = 0;
        double high = length;
        for (Eigen::Index axis = 0; axis < 3; ++axis) {
            for (const double face : {-half_size[axis], half_size[axis]}) {
                const double bend = up[axis] != 0 ? (face - start[axis]) / up[axis] : 0;
                if (bend > low && bend < high) {
                    (slope(bend) < 0 ? low : high) = bend;
                }
            }
        }
        return low + (high - low) * (slope(low) / (slope(low) - slope(high)));
    }
};

/// For an axis that reaches into the box: the way out through the face that is nearest.
Nearest way_out(const LeaningAxis& line, const Transform& transform, const Vec3d& base) {
    Nearest best{-std::numeric_limits<double>::infinity(), {0, 1, 0}, base};
    for (const Eigen::Index axis : {1, 0, 2}) {
        for (const double side : {1.0, -1.0}) {
            const double deepest =
                std::min(line.start[axis] * side, line.at(line.length)[axis] * side);
            if (const double distance = deepest - line.half_size[axis]; distance > best.distance) {
                const Vec3d normal = transform.axes[static_cast<std::size_t>(axis)] * side;
                best = {distance, normal, base - normal * distance};
            }
        }
    }
    return best;
}

}  // namespace

RotatedBoxes::RotatedBoxes(std::vector<RotatedBox>& boxes) : boxes_(boxes) {
    for (auto& [box, degrees] : boxes) {
        box = {without_minus_zero(box.min), without_minus_zero(box.max)};
        degrees = without_minus_zero(degrees);
    }
    sort_by_numbers(boxes, numbers_of_rotated);
    placed_.reserve(boxes.size());
    for (const auto& [box, degrees] : boxes) {
        Transform transform = Transform::from_degrees(degrees);
        transform.origin = (box.min.cast<double>() + box.max.cast<double>()) / 2;
        placed_.push_back({(box.max.cast<double>() - box.min.cast<double>()) / 2, transform});
    }
}

std::vector<Bounds> RotatedBoxes::bounds() const {
    std::vector<Bounds> all;
    all.reserve(placed_.size());
    for (const auto& [half_size, transform] : placed_) {
        const auto& [x, y, z] = transform.axes;
        const Vec3d reach =
            Transform{{x.cwiseAbs(), y.cwiseAbs(), z.cwiseAbs()}}.direction(half_size);
        const double rounding = touching_gap(transform.origin, reach);
        all.push_back({(transform.origin - reach).array() - rounding,
                       (transform.origin + reach).array() + rounding});
    }
    return all;
}

Nearest RotatedBoxes::nearest(std::uint32_t piece, const Vec3d& base, double height) const {
    const auto& [half_size, transform] = placed_[piece];
    const LeaningAxis line{transform.turned_back(base - transform.origin),
                           transform.turned_back({0, 1, 0}), height, half_size};
    const Vec3d away = transform.direction(line.away(line.nearest_place()));
    const double distance = math::length(away);
    if (distance <= touching_gap(base, half_size)) {
        return way_out(line, transform, base);
    }
    return {distance, away / distance, base - away};
}

void RotatedBoxes::digest(const DigestWords& words) const {
    if (boxes_.empty()) {
        return;
    }
    words.add_count(rotated_boxes_tag);
    words.add_count(boxes_.size());
    for (const RotatedBox& box : boxes_) {
        words.add_numbers(numbers_of_rotated(box));
    }
}

void RotatedBoxes::draw(Drawing& drawing) const {
    for (const auto& [half_size, transform] : placed_) {
        drawing.triangles(triangles_of_box(half_size, transform));
    }
}

}  // namespace ticktape
