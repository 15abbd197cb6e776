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

/// A body that heads onto a tread at more than this cosine needs none behind the edge, as at the
/// side of a flight of stairs. With less, it would ride up the outside of a ramp's edge.
constexpr double heading_cosine = 0.5;

/// The share of a stride that a step has to gain. With less, rounding would pass for a step.
constexpr double least_gain = 1e-3;

/// The point of a solid that a capsule's lower end touches.
Vec3d contact_of(const Hit& hit, double radius) {
    return hit.base - hit.normal * radius;
}

bool is_on_edge(const Surroundings& around, const Capsule& capsule) {
    return !find_support(around, capsule, resting_drop * capsule.radius);
}

/// Whether a step takes the body further than a slide. A body that slides along a wall has nearly
/// all of its stride already, so there the step has to win back what the wall took.
bool gains(const Walk& before, const Walk& slid, const Walk& stepped, const Vec3d& stride) {
    const Vec3d gained = stepped.capsule.base - slid.capsule.base;
    const Vec3d lost = level(before.capsule.base + stride - slid.capsule.base);
    const double noise = 4 * rounding_at(before.capsule.base);
    const bool wins_back =
        dot(lost, lost) > noise * noise && dot(gained, lost) > dot(lost, lost) / 2;
    return wins_back || dot(gained, stride) > least_gain * dot(stride, stride);
}

class Step {
public:
    Step(const Surroundings& around, const Walk& start, double step_height)
        : around_(around),
          start_(start),
          radius_(start.capsule.radius),
          reach_(step_height + height_allowance * radius_) {}

    /// `slid` is where the stride leads without a step. Nothing if that is as good.
    std::optional<Walk> take(const Vec3d& stride, const Walk& slid) {
        if (!find_limits()) {
            return std::nullopt;
        }
        Walk lifted = start_;
        const Vec3d lift(0, std::max(0.0, highest_ + radius_ - lifted.capsule.base.y()), 0);
        const std::optional<Hit> ceiling = around_.solids.sweep(lifted.capsule, lift);
        lifted.capsule.base = ceiling ? ceiling->base : Vec3d(lifted.capsule.base + lift);

        Vec3d way = stride;
        for (const bool is_first_try : {true, false}) {
            Walk walk = lifted;
            Capsule& capsule = walk.capsule;
            slide(around_, walk, capsule.base + way, Slopes::none);
            if (slid.grounded && !gains(start_, slid, walk, stride)) {
                break;
            }
            const std::optional<Hit> hit =
                around_.solids.sweep(capsule, {0, std::min(0.0, lowest_ - capsule.base.y()), 0});
            if (hit && is_footing(*hit, way)) {
                capsule.base = hit->base;
                return walk;
            }
            if (!hit || !is_first_try || !slid.grounded || !slid.met_crease) {
                break;
            }
            // The lifted foot is round, and so has passed over something too high to stand on. The
            // other side of the corner may still be a step.
            const std::array wall = {math::normalized(level(hit->normal))};
            way += deflection(way, wall);
            lifted.velocity += deflection(lifted.velocity, wall);
        }
        return std::nullopt;
    }

private:
    /// Finds the heights between which the step must end. Returns false if the body touches
    /// nothing.
    bool find_limits() {
        const Capsule& capsule = start_.capsule;
        // If the body touches both a floor and the next step's edge, the floor counts.
        std::optional<Hit> under = find_support(around_, capsule, resting_drop * radius_);
        is_in_slot_ = under ? !around_.is_floor(under->normal) : is_over_slot(around_, capsule);
        if (!under) {
            under = around_.solids.sweep(capsule, {0, -resting_drop * radius_, 0});
        }
        if (!under) {
            return false;
        }
        const double height = contact_of(*under, radius_).y();
        highest_ = height + reach_;
        lowest_ = height - reach_;
        if (is_in_slot_) {
            // Take in any edge that the body could be resting on.
            highest_ = std::max(highest_, capsule.base.y());
            lowest_ = std::min(lowest_, capsule.base.y() - radius_);
        }
        return true;
    }

    [[nodiscard]] bool is_footing(const Hit& hit, const Vec3d& stride) const {
        const Vec3d contact = contact_of(hit, radius_);
        if (contact.y() < lowest_ || contact.y() > highest_) {
            return false;
        }
        if (around_.is_floor(hit.normal)) {
            return true;
        }
        const Vec3d outward = math::normalized(level(hit.normal));
        const bool heads_onto_it = dot(outward, stride) < -heading_cosine * math::length(stride);
        return has_tread(hit, -outward) &&
               (is_in_slot_ || heads_onto_it || has_tread(hit, outward));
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
            around_.solids.scene().ray(on_axis, above + direction * furthest - on_axis);
        const double room = wall ? dot(Vec3d(wall->base - above), direction) : 2 * furthest;
        const auto finds_floor = [&](double distance) {
            const std::optional<Hit> floor = around_.solids.scene().ray(
                above + direction * distance, {0, contact.y() - reach_ - top, 0});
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

/// A body on an edge that can go no higher goes on along that edge. Were it to slide back, it would
/// only come up again.
std::optional<Walk> stay_on_edge(const Surroundings& around, Walk slid, double stride) {
    const double drop = stride + resting_drop * slid.capsule.radius;
    const std::optional<Hit> edge = around.solids.sweep(slid.capsule, {0, -drop, 0});
    if (!edge) {
        return std::nullopt;
    }
    slid.capsule.base = edge->base;
    return Walk{slid.capsule, level(slid.velocity), true};
}

}  // namespace

std::optional<Walk> walk_over_steps(const Surroundings& around, const Walk& start, const Walk& slid,
                                    double seconds, double step_height) {
    const double radii = math::length(start.velocity) * seconds / start.capsule.radius;
    const auto strides =
        static_cast<int>(std::max(1.0, std::min(most_strides, std::ceil(radii / longest_stride))));
    Walk walk = start;
    bool has_stepped = false;
    for (int done = 0; done < strides; ++done) {
        const Walk before{walk.capsule, walk.velocity, walk.grounded};
        const Vec3d stride = before.velocity * (seconds / strides);
        walk = slid;
        if (strides > 1) {
            walk = before;
            slide(around, walk, walk.capsule.base + stride);
            keep_footing(around, before, walk);
        }
        if (!before.grounded || (walk.grounded && !walk.met_wall)) {
            continue;
        }
        std::optional<Walk> stepped = Step(around, before, step_height).take(level(stride), walk);
        if (!stepped && !walk.grounded && walk.met_bank && is_on_edge(around, before.capsule)) {
            stepped = stay_on_edge(around, walk, math::length(stride));
        }
        if (stepped) {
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
