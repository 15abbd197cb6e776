#include "scene/shapes/boxes.hpp"

#include <array>
#include <limits>

namespace ticktape {
namespace {

std::array<float, 6> numbers_of_box(const Box& box) {
    return {box.min.x(), box.min.y(), box.min.z(), box.max.x(), box.max.y(), box.max.z()};
}

}  // namespace

Boxes::Boxes(std::vector<Box>& boxes) : boxes_(boxes) {
    for (Box& box : boxes) {
        box = {without_minus_zero(box.min), without_minus_zero(box.max)};
    }
    sort_by_numbers(boxes, numbers_of_box);
}

std::vector<Bounds> Boxes::bounds() const {
    std::vector<Bounds> all;
    all.reserve(boxes_.size());
    for (const Box& box : boxes_) {
        all.push_back({box.min.cast<double>(), box.max.cast<double>()});
    }
    return all;
}

Nearest Boxes::nearest(std::uint32_t piece, const Vec3d& base, double height) const {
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

void Boxes::digest(const DigestWords& words) const {
    for (const Box& box : boxes_) {
        words.add_numbers(numbers_of_box(box));
    }
}

void Boxes::draw(Drawing& drawing) const {
    for (const Box& box : boxes_) {
        drawing.box(box);
    }
}

}  // namespace ticktape
