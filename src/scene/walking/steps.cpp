// A step is taken by lifting the body, moving it ahead and putting it down:
//
//         .--->--.
//         |      v______     It counts if what the body then touches is at most a step above or
//         |      |           below what it touched before. A round body on its way up or down rests
//     ____^______|           on the step's edge, which is footing if a tread lies on either side.

#include <algorithm>
#include <array>
#include <cmath>

#include "scene/walking/walking.hpp"

namespace ticktape::walking {
namespace {

/// In radii: the longest part that a move is cut into. With more, a fast body would skip a step, or
/// a low fence.
constexpr double longest_stride = 0.5;
constexpr double most_strides = 16;

/// In radii: what is added to the step height, so that a step of just that height is one despite
/// rounding.
constexpr double height_allowance = 1e-3;

/// In radii: the least depth of a tread. With less, a body would climb a wall by its mouldings.
/// With more, it would refuse real stairs.
constexpr double shortest_tread = 0.4;

/// In radii: how far from an edge a tread is looked for. The edge may be rounded or bevelled, so it
/// is also looked for a step's height away.
constexpr double nearest_tread = 0.05;
constexpr double middle_tread = 0.5;

/// The share of a stride that a step has to gain. With less, rounding would pass for a step.
constexpr double least_gain = 1e-3;

/// The point of a solid that a capsule's lower end touches.
Vec3d contact_of(const Hit& hit, double radius) {
    return hit.base - hit.normal * radius;
}

bool is_on_edge(const Surroundings& around, const Capsule& capsule) {
    return !find_support(around, capsule, resting_drop * capsule.radius);
}

class Step {
public:
    Step(const Surroundings& around, const Walk& start, double step_height)
        : around_(around),
          start_(start),
          radius_(start.capsule.radius),
          reach_(step_height + height_allowance * radius_) {}

    std::optional<Walk> take(const Vec3d& stride) {
        if (!find_limits()) {
            return std::nullopt;
        }
        Walk walk = start_;
        Capsule& capsule = walk.capsule;
        const Vec3d lift(0, std::max(0.0, highest_ + radius_ - capsule.base.y()), 0);
        const std::optional<Hit> ceiling = around_.scene.sweep(capsule, lift);
        capsule.base = ceiling ? ceiling->base : Vec3d(capsule.base + lift);

        slide(around_, walk, capsule.base + stride, Slopes::none);

        const std::optional<Hit> hit =
            around_.scene.sweep(capsule, {0, std::min(0.0, lowest_ - capsule.base.y()), 0});
        if (!hit || !is_footing(*hit)) {
            return std::nullopt;
        }
        capsule.base = hit->base;
        return walk;
    }

private:
    /// Finds the heights between which the step must end. Returns false if the body touches
    /// nothing.
    bool find_limits() {
        const Capsule& capsule = start_.capsule;
        // If the body touches both a floor and the next step's edge, the floor counts.
        std::optional<Hit> under = find_support(around_, capsule, resting_drop * radius_);
        if (!under) {
            under = around_.scene.sweep(capsule, {0, -resting_drop * radius_, 0});
        }
        if (!under) {
            return false;
        }
        const double height = contact_of(*under, radius_).y();
        highest_ = height + reach_;
        lowest_ = height - reach_;
        is_in_slot_ = is_over_slot(around_, capsule);
        if (is_in_slot_) {
            // Take in any edge that the body could be resting on.
            highest_ = std::max(highest_, capsule.base.y());
            lowest_ = std::min(lowest_, capsule.base.y() - radius_);
        }
        return true;
    }

    [[nodiscard]] bool is_footing(const Hit& hit) const {
        const Vec3d contact = contact_of(hit, radius_);
        if (contact.y() < lowest_ || contact.y() > highest_) {
            return false;
        }
        if (around_.is_floor(hit.normal)) {
            return true;
        }
        const Vec3d outward = math::normalized(level(hit.normal));
        return has_tread(hit, -outward) && (is_in_slot_ || has_tread(hit, outward));
    }

    /// Whether there is room and a floor within a step of the edge, in that direction from it.
    [[nodiscard]] bool has_tread(const Hit& edge, const Vec3d& direction) const {
        const Vec3d contact = contact_of(edge, radius_);
        const double top = highest_ + height_allowance * radius_;
        const Vec3d above(contact.x(), top, contact.z());
        // The ray starts on the body's axis, since the point above the edge may be behind a wall.
        const Vec3d on_axis(edge.base.x(), top, edge.base.z());
        const std::array distances = {nearest_tread * radius_, middle_tread * radius_, radius_,
                                      reach_};
        const double furthest = std::max(radius_, reach_);
        const std::optional<Hit> wall =
            around_.scene.ray(on_axis, above + direction * furthest - on_axis);
        const double room = wall ? dot(Vec3d(wall->base - above), direction) : 2 * furthest;
        const auto finds_floor = [&](double distance) {
            const std::optional<Hit> floor =
                around_.scene.ray(above + direction * distance, {0, contact.y() - reach_ - top, 0});
            return distance < room && floor && around_.is_floor(floor->normal);
        };
        return room >= shortest_tread * radius_ && std::ranges::any_of(distances, finds_floor);
    }

    const Surroundings& around_;
    const Walk& start_;
    double radius_;
    double reach_;
    double highest_ = 0;  ///< The greatest height of what the body may end up touching.
    double lowest_ = 0;   ///< The least height of what the body may end up touching.
    bool is_in_slot_ = false;
};

}  // namespace

std::optional<Walk> walk_over_steps(const Surroundings& around, const Walk& start, double seconds,
                                    double step_height) {
    const double radii = math::length(start.velocity) * seconds / start.capsule.radius;
    const auto strides =
        static_cast<int>(std::max(1.0, std::min(most_strides, std::ceil(radii / longest_stride))));
    Walk walk = start;
    bool has_stepped = false;
    for (int done = 0; done < strides; ++done) {
        const Walk before{walk.capsule, walk.velocity, walk.grounded};
        const Vec3d stride = before.velocity * (seconds / strides);
        walk = before;
        slide(around, walk, walk.capsule.base + stride);
        keep_footing(around, before, walk);
        if (!before.grounded || (walk.grounded && !walk.met_wall)) {
            continue;
        }
        std::optional<Walk> stepped = Step(around, before, step_height).take(level(stride));
        if (!stepped && !walk.grounded && walk.met_bank && is_on_edge(around, before.capsule)) {
            // The body can go no higher. Were it to slide back, it would only come up again.
            stepped = Walk{before.capsule, {0, 0, 0}, true};
        }
        if (!stepped) {
            continue;
        }
        const double gain = dot(Vec3d(stepped->capsule.base - walk.capsule.base), stride);
        if (!walk.grounded || gain > least_gain * dot(stride, stride)) {
            walk = *stepped;
            has_stepped = true;
        }
    }
    return has_stepped ? std::optional(walk) : std::nullopt;
}

bool is_over_slot(const Surroundings& around, const Capsule& capsule) {
    const std::optional<Hit> support = find_support(around, capsule, capsule.radius);
    return support && !around.is_floor(support->normal);
}

}  // namespace ticktape::walking
