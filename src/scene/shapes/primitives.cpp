// The shapes that a few numbers describe: planes, spheres, boxes and rotated boxes.

#include <algorithm>
#include <array>
#include <limits>

#include "scene/shapes/shape.hpp"
#include "scene/tessellation.hpp"
#include "scene/transform.hpp"

namespace ticktape {
namespace {

class Planes final : public Shape {
public:
    explicit Planes(std::vector<float>& heights) : heights_(heights) {
        for (float& height : heights) {
            height += 0.0F;  // Turns -0 into 0.
        }
        std::sort(heights.begin(), heights.end());
    }

    [[nodiscard]] std::vector<Bounds> bounds() const override {
        std::vector<Bounds> all;
        all.reserve(heights_.size());
        for (std::size_t piece = 0; piece < heights_.size(); ++piece) {
            all.push_back({Vec3d::Constant(-beyond_any_float),
                           {beyond_any_float, height_of(piece), beyond_any_float}});
        }
        return all;
    }

    [[nodiscard]] Nearest nearest(std::uint32_t piece, const Vec3d& base,
                                  double /*height*/) const override {
        const double level = height_of(piece);
        return {base.y() - level, {0, 1, 0}, {base.x(), level, base.z()}};
    }

    void digest(const DigestWords& words) const override { words.add_numbers(heights_); }

    void draw(Drawing& drawing) const override {
        if (!heights_.empty()) {
            drawing.plane(heights_.back());  // The highest plane hides the others.
        }
    }

private:
    /// The highest is the first piece, so that it wins a tie.
    [[nodiscard]] double height_of(std::size_t piece) const {
        return heights_[heights_.size() - 1 - piece];
    }

    std::span<const float> heights_;
};

std::array<float, 4> numbers_of_sphere(const Sphere& sphere) {
    return {sphere.centre.x(), sphere.centre.y(), sphere.centre.z(), sphere.radius};
}

class Spheres final : public Shape {
public:
    explicit Spheres(std::vector<Sphere>& spheres) : spheres_(spheres) {
        for (Sphere& sphere : spheres) {
            sphere = {without_minus_zero(sphere.centre), sphere.radius + 0.0F};
        }
        sort_by_numbers(spheres, numbers_of_sphere);
    }

    [[nodiscard]] std::vector<Bounds> bounds() const override {
        std::vector<Bounds> all;
        all.reserve(spheres_.size());
        for (const Sphere& sphere : spheres_) {
            const Eigen::Array3d centre = sphere.centre.cast<double>();
            all.push_back({centre - double{sphere.radius}, centre + double{sphere.radius}});
        }
        return all;
    }

    [[nodiscard]] Nearest nearest(std::uint32_t piece, const Vec3d& base,
                                  double height) const override {
        const Sphere& sphere = spheres_[piece];
        Vec3d centre = sphere.centre.cast<double>();
        centre.y() = std::clamp(base.y(), centre.y() - height, centre.y());
        const Nearest core = nearest_from(base, centre);
        const Vec3d normal = core.distance > 0 ? core.normal : Vec3d(0, 1, 0);
        return {core.distance - sphere.radius, normal, centre + normal * double{sphere.radius}};
    }

    void digest(const DigestWords& words) const override {
        for (const Sphere& sphere : spheres_) {
            words.add_numbers(numbers_of_sphere(sphere));
        }
    }

    void draw(Drawing& drawing) const override {
        for (const Sphere& sphere : spheres_) {
            drawing.sphere(sphere);
        }
    }

private:
    std::span<const Sphere> spheres_;
};

std::array<float, 6> numbers_of_box(const Box& box) {
    return {box.min.x(), box.min.y(), box.min.z(), box.max.x(), box.max.y(), box.max.z()};
}

class Boxes final : public Shape {
public:
    explicit Boxes(std::vector<Box>& boxes) : boxes_(boxes) {
        for (Box& box : boxes) {
            box = {without_minus_zero(box.min), without_minus_zero(box.max)};
        }
        sort_by_numbers(boxes, numbers_of_box);
    }

    [[nodiscard]] std::vector<Bounds> bounds() const override {
        std::vector<Bounds> all;
        all.reserve(boxes_.size());
        for (const Box& box : boxes_) {
            all.push_back({box.min.cast<double>(), box.max.cast<double>()});
        }
        return all;
    }

    [[nodiscard]] Nearest nearest(std::uint32_t piece, const Vec3d& base,
                                  double height) const override {
        const Box& box = boxes_[piece];
        // A capsule against a solid is its base against that solid stretched downward.
        const Vec3d low = box.min.cast<double>() - Vec3d(0, height, 0);
        const Vec3d high = box.max.cast<double>();
        const Vec3d clamped = clamp_to_box(base, low, high);
        if (clamped != base) {
            return nearest_from(base, clamped);
        }
        // Inside, the way out is through the nearest face. Upward wins a tie.
        Nearest best{-std::numeric_limits<double>::infinity(), {0, 1, 0}, base};
        for (const Eigen::Index axis : {1, 0, 2}) {
            for (const double side : {1.0, -1.0}) {
                const double face = side > 0 ? high[axis] : low[axis];
                if (const double distance = (base[axis] - face) * side; distance > best.distance) {
                    best = {distance, {0, 0, 0}, base};
                    best.normal[axis] = side;
                    best.point[axis] = face;
                }
            }
        }
        return best;
    }

    void digest(const DigestWords& words) const override {
        for (const Box& box : boxes_) {
            words.add_numbers(numbers_of_box(box));
        }
    }

    void draw(Drawing& drawing) const override {
        for (const Box& box : boxes_) {
            drawing.box(box);
        }
    }

private:
    std::span<const Box> boxes_;
};

/// The word that starts the rotated boxes in a digest.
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

    /// The vector from the box to the point `at(along)`.
    [[nodiscard]] Vec3d away(double along) const {
        const Vec3d point = at(along);
        return point - clamp_to_box(point, -half_size, half_size);
    }

    /// The slope of half the squared distance to the box. The slope never falls along the line, and
    /// bends only at the planes of the faces.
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

/// The way out through the nearest face, for an axis that reaches into the box.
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

/// Distances are worked out in the box's own frame, where it is the capsule's axis that leans.
class RotatedBoxes final : public Shape {
public:
    explicit RotatedBoxes(std::vector<RotatedBox>& boxes) : boxes_(boxes) {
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

    [[nodiscard]] std::vector<Bounds> bounds() const override {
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

    [[nodiscard]] Nearest nearest(std::uint32_t piece, const Vec3d& base,
                                  double height) const override {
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

    void digest(const DigestWords& words) const override {
        if (boxes_.empty()) {
            return;
        }
        words.add_count(rotated_boxes_tag);
        words.add_count(boxes_.size());
        for (const RotatedBox& box : boxes_) {
            words.add_numbers(numbers_of_rotated(box));
        }
    }

    void draw(Drawing& drawing) const override {
        for (const auto& [half_size, transform] : placed_) {
            drawing.triangles(triangles_of_box(half_size, transform));
        }
    }

private:
    /// A box around the origin, and what takes it to its place.
    struct Placed {
        Vec3d half_size;
        Transform transform;
    };

    std::span<const RotatedBox> boxes_;
    std::vector<Placed> placed_;
};

}  // namespace

std::unique_ptr<Shape> make_planes(std::vector<float>& heights) {
    return std::make_unique<Planes>(heights);
}

std::unique_ptr<Shape> make_spheres(std::vector<Sphere>& spheres) {
    return std::make_unique<Spheres>(spheres);
}

std::unique_ptr<Shape> make_boxes(std::vector<Box>& boxes) {
    return std::make_unique<Boxes>(boxes);
}

std::unique_ptr<Shape> make_rotated_boxes(std::vector<RotatedBox>& boxes) {
    return std::make_unique<RotatedBoxes>(boxes);
}

}  // namespace ticktape
