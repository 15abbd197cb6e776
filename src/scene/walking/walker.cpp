// A move is a slide towards where the velocity leads, and then a look for footing. If that ends at
// a wall or in the air, the move is tried again with steps.

#include <algorithm>
#include <cstdint>

#include <ticktape/error.hpp>
#include <ticktape/math/trig.hpp>
#include <ticktape/scene/walker.hpp>

#include "scene/walking/walking.hpp"

namespace ticktape {
namespace {

using math::Vec3d;
using walking::Surroundings;
using walking::Walk;

/// Times that a body is pushed out of the nearest solid before it counts as wedged.
constexpr std::int32_t most_pushes = 32;

/// Taken off the cosine of the steepest slope, so that a floor of just that slope is one despite
/// rounding.
constexpr double slope_allowance = 1e-6;

/// The share of a tick's fall below which a body hangs.
constexpr double least_fall = 0.01;

Vec3d base_offset(const Body& body) {
    return {0, double{body.radius} - body.anchor_height, 0};
}

Walk walk_of(const Body& body) {
    return {body.capsule(), body.velocity.cast<double>(), body.grounded};
}

void end_walk(const Walk& walk, Body& body) {
    body.position = (walk.capsule.base - base_offset(body)).cast<float>();
    body.velocity = walk.velocity.cast<float>();
    body.grounded = walk.grounded;
}

/// Pushes the capsule out of every solid. If it is wedged, this leaves it and returns false.
bool push_out(Vicinity& solids, Capsule& capsule) {
    Capsule pushed = capsule;
    for (std::int32_t attempt = 0; attempt < most_pushes; ++attempt) {
        const std::optional<Contact> contact = solids.overlap(pushed, walking::slack);
        if (!contact) {
            capsule = pushed;
            return true;
        }
        pushed.base -= contact->normal * contact->distance;
    }
    return false;
}

/// Whether a step might take the body further than it got, or keep it on its feet.
bool may_step(const Surroundings& around, const Walk& start, const Walk& end, float step_height) {
    if (!start.grounded || start.velocity.y() > 0) {
        return false;
    }
    if (step_height > 0) {
        return end.met_wall || !end.grounded;
    }
    return end.met_bank && walking::is_over_slot(around, start.capsule);
}

/// Whether a walk against walls ends with nothing gained. The next move would only lead back.
bool is_thrown_back(const Walk& start, const Walk& end) {
    const Vec3d moved = walking::level(end.capsule.base - start.capsule.base);
    // Rounding to binary32 can make a gain out of a move that is all sideways.
    const double rounding = walking::rounding_at(end.capsule.base);
    const double gain = math::dot(moved, math::normalized(start.velocity));
    return start.grounded && end.grounded && end.met_wall && math::length(moved) > 2 * rounding &&
           gain < (end.met_crease ? rounding : -rounding);
}

/// Whether a falling body stays up by pressing into a steep corner. It is to fall as if it did not.
bool is_held_up(const Walk& start, const Walk& end, double seconds) {
    const double rise = end.capsule.base.y() - start.capsule.base.y();
    const bool falls = rise < least_fall * start.velocity.y() * seconds && end.velocity.y() < 0;
    return !start.grounded && start.velocity.y() < 0 && !end.grounded && end.met_bank &&
           end.met_crease && !falls;
}

}  // namespace

Capsule Body::capsule() const {
    return {position.cast<double>() + base_offset(*this), radius,
            std::max(0.0, height - 2.0 * radius)};
}

Walker::Walker(Scene scene, float max_slope)
    : scene_(std::move(scene)),
      least_floor_normal_(math::cos(max_slope * math::pi / 180) - slope_allowance),
      steepest_gradient_(math::tan(max_slope * math::pi / 180)) {}

void Walker::place(Body& body) const {
    Walk walk = walk_of(body);
    Vicinity solids(scene_, walk.capsule, {0, 0, 0}, {0, 0, 0});
    if (!push_out(solids, walk.capsule)) {
        throw Error("the body starts wedged among solids", where_to_start(body));
    }
    keep_footing({solids, least_floor_normal_, steepest_gradient_}, Walk(walk), walk);
    end_walk(walk, body);
}

void Walker::move(Body& body, float dt) const {
    const Walk given = walk_of(body);
    // A slide may turn the motion any way, and a step goes up and down.
    const double stride = math::length(given.velocity) * dt;
    const double rise = std::max(stride, double{body.step_height});
    Vicinity solids(scene_, given.capsule, {-stride, -rise - body.radius, -stride},
                    {stride, rise, stride});
    const Surroundings around{solids, least_floor_normal_, steepest_gradient_};
    // In free space this is exactly the binary32 step of a body that collides with nothing.
    const Vec3d goal = (body.position + body.velocity * dt).cast<double>() + base_offset(body);
    Walk start = given;
    push_out(solids, start.capsule);

    Walk walk = start;
    slide(around, walk, goal + (start.capsule.base - given.capsule.base));
    keep_footing(around, given, walk);
    if (may_step(around, start, walk, body.step_height)) {
        walk = walk_over_steps(around, start, walk, dt, body.step_height).value_or(walk);
    }
    if (is_thrown_back(start, walk)) {
        walk = {start.capsule, {0, 0, 0}, true};
    } else if (is_held_up(start, walk, dt)) {
        walk = {start.capsule, {0, start.velocity.y(), 0}};
        slide(around, walk, start.capsule.base + walk.velocity * double{dt}, walking::Slopes::all);
        keep_footing(around, start, walk);
    }
    end_walk(walk, body);
}

float Walker::headroom(const Body& body, float growth) const {
    const std::optional<Hit> ceiling =
        scene_.sweep(body.capsule(), {0, growth, 0}, Solids::obstacles);
    return ceiling ? static_cast<float>(growth * ceiling->fraction) : growth;
}

}  // namespace ticktape
