// The body only ever moves along sweeps, each ending where it touches a solid. What is left of the
// motion then loses its part into that solid, and is swept again.

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include <ticktape/error.hpp>
#include <ticktape/math/trig.hpp>
#include <ticktape/scene/walker.hpp>

namespace ticktape {
namespace {

using math::dot;
using math::Vec3d;

// The goldens depend on each of these numbers.

/// Solids that one move may slide along. With fewer, a body stops short in a corner.
constexpr std::size_t most_contacts = 5;

/// Times that a body is pushed out of the nearest solid before it counts as wedged.
constexpr std::int32_t most_pushes = 32;

/// The share of a motion that may point into a wall. With less, the rounding of a slide along a
/// wall would block that slide. With more, a body would press into a second wall.
constexpr double grazing_share = 1e-9;

/// The squared sine below which two walls are parallel. Their crease then has only rounding for a
/// direction.
constexpr double parallel_square = 1e-12;

/// Taken off the cosine of the steepest slope, so that a floor of just that slope is one despite
/// rounding.
constexpr double slope_allowance = 1e-6;

/// In radii: how far the ground may fall away under a body that stands still. With less, rounding
/// would make it hover, and with more it would be pulled off ledges.
constexpr double resting_drop = 0.01;

/// Rounding a position to binary32 can leave a body a little inside a solid. Less than this stays.
constexpr double slack = 1e-7;

/// How near a floor has to be for a falling body to land. With more, it would land early.
constexpr double landing_gap = slack / 10;

Vec3d base_offset(const Body& body) {
    return {0, double{body.radius} - body.anchor_height, 0};
}

Capsule capsule_of(const Body& body) {
    return {body.position.cast<double>() + base_offset(body), body.radius,
            std::max(0.0, body.height - 2.0 * body.radius)};
}

math::Vec3 position_of(const Body& body, const Capsule& capsule) {
    return (capsule.base - base_offset(body)).cast<float>();
}

/// What must be added to `motion` to keep it out of all the `walls`, the last of which is new.
Vec3d deflection(const Vec3d& motion, std::span<const Vec3d> walls) {
    const auto blocked = [&](const Vec3d& candidate) {
        const double tolerance = grazing_share * math::length(motion);
        return std::find_if(walls.begin(), walls.end(),
                            [&](const Vec3d& wall) { return dot(candidate, wall) < -tolerance; });
    };
    Vec3d along_wall = walls.back() * -std::min(0.0, dot(motion, walls.back()));
    const auto other = blocked(motion + along_wall);
    if (other == walls.end()) {
        return along_wall;
    }
    const Vec3d crease = math::cross(walls.back(), *other);
    const double square = dot(crease, crease);
    const Vec3d along_crease =
        crease * (square > parallel_square ? dot(motion, crease) / square : 0);
    return blocked(along_crease) == walls.end() ? Vec3d(along_crease - motion) : Vec3d(-motion);
}

}  // namespace

Walker::Walker(Scene scene, float max_slope)
    : scene_(std::move(scene)),
      least_floor_normal_(math::cos(max_slope * math::pi / 180) - slope_allowance),
      steepest_gradient_(math::tan(max_slope * math::pi / 180)) {}

void Walker::place(Body& body) const {
    Capsule capsule = capsule_of(body);
    if (!push_out(capsule)) {
        throw Error("the body starts wedged among solids", "move it with the parameter start.pos");
    }
    keep_footing(body, capsule, 0);
    body.position = position_of(body, capsule);
}

void Walker::move(Body& body, float dt) const {
    Capsule capsule = capsule_of(body);
    const Vec3d start = capsule.base;
    // In free space this is exactly the binary32 step of a body that collides with nothing.
    const Vec3d goal = (body.position + body.velocity * dt).cast<double>() + base_offset(body);
    push_out(capsule);
    slide(body, capsule, goal + (capsule.base - start));
    const Vec3d moved = capsule.base - start;
    keep_footing(body, capsule, math::length(Vec3d(moved.x(), 0, moved.z())));
    body.position = position_of(body, capsule);
}

float Walker::headroom(const Body& body, float growth) const {
    const std::optional<Hit> ceiling =
        scene_.sweep(capsule_of(body), {0, growth, 0}, Solids::obstacles);
    return ceiling ? static_cast<float>(growth * ceiling->fraction) : growth;
}

/// Returns whether the capsule is free.
bool Walker::push_out(Capsule& capsule) const {
    Capsule pushed = capsule;
    for (std::int32_t attempt = 0; attempt < most_pushes; ++attempt) {
        const std::optional<Contact> contact = scene_.nearest(pushed, -slack);
        if (!contact) {
            capsule = pushed;
            return true;
        }
        pushed.base -= contact->normal * contact->distance;
    }
    return false;
}

void Walker::slide(Body& body, Capsule& capsule, Vec3d goal) const {
    std::array<Vec3d, most_contacts> walls;
    Vec3d velocity = body.velocity.cast<double>();
    for (std::size_t count = 1; count <= most_contacts && goal != capsule.base; ++count) {
        const std::optional<Hit> hit = scene_.sweep(capsule, goal - capsule.base);
        capsule.base = hit ? hit->base : goal;
        if (!hit) {
            break;
        }
        Vec3d& normal = walls[count - 1] = hit->normal;
        const bool is_floor = normal.y() >= least_floor_normal_;
        const Vec3d rest = goal - capsule.base;
        const bool would_climb =
            rest.y() - normal.y() * dot(rest, normal) > std::max(0.0, rest.y());
        if (!is_floor && normal.y() > 0 && (body.grounded || would_climb)) {
            // A slope too steep to stand on is a wall and not a ramp.
            normal.y() = 0;
            normal /= math::length(normal);
        }
        goal += deflection(rest, std::span(walls).first(count));
        if (is_floor && velocity.y() <= 0) {
            body.grounded = true;
            velocity.y() = 0;
        } else {
            velocity += deflection(velocity, std::span(walls).first(count));
        }
    }
    body.velocity = velocity.cast<float>();
}

/// Keeps a walking body on ground that falls away no more steeply than it can stand on.
void Walker::keep_footing(Body& body, Capsule& capsule, double travelled) const {
    if (!body.grounded && body.velocity.y() > 0) {
        return;
    }
    // The cap keeps a fast body from being pulled down a cliff.
    const double drop =
        std::min(travelled * steepest_gradient_, capsule.radius) + resting_drop * capsule.radius;
    const std::optional<Hit> floor =
        scene_.sweep(capsule, {0, body.grounded ? -drop : -landing_gap, 0});
    body.grounded = floor && floor->normal.y() >= least_floor_normal_;
    if (body.grounded) {
        capsule.base = floor->base;
        body.velocity.y() = 0;
    }
}

}  // namespace ticktape
