// What a body stands on.

#include <algorithm>
#include <array>
#include <cmath>

#include "scene/walking/walking.hpp"

namespace ticktape::walking {
namespace {

/// Seen from above, the cosine below which two faces face each other. With more, a body would walk
/// up the corner of two banks. With less, it could be trapped in a pit of three.
constexpr double facing_cosine = -0.5;

/// How near a floor has to be for a falling body to land. With more, it would land early.
constexpr double landing_gap = slack / 10;

/// Where a body in the air lands, if it does. It has to be touching whatever it lands on.
std::optional<Vec3d> find_landing(const Surroundings& around, const Walk& before,
                                  const Walk& walk) {
    const Capsule& capsule = walk.capsule;
    bool touches_bank = walk.met_bank && before.velocity.y() <= 0;
    if (walk.velocity.y() <= 0) {
        const std::optional<Hit> hit = around.solids.sweep(capsule, {0, -landing_gap, 0});
        if (hit && around.is_floor(hit->normal)) {
            return hit->base;
        }
        touches_bank = touches_bank || hit;
    }
    if (!touches_bank) {
        return std::nullopt;
    }
    const std::optional<Hit> support = find_support(around, capsule, resting_drop * capsule.radius);
    if (!support ||
        (around.is_floor(support->normal) && capsule.base.y() - support->base.y() > slack)) {
        return std::nullopt;
    }
    return support->base;
}

bool is_beside_bank(const Surroundings& around, const Capsule& capsule, const Vec3d& normal) {
    const std::optional<Hit> hit = around.solids.sweep(capsule, level(normal) * -capsule.radius);
    return hit && around.is_bank(hit->normal);
}

/// Where a body that was on the ground stands after its move, unless the ground has fallen away.
std::optional<Vec3d> follow_ground(const Surroundings& around, const Walk& before,
                                   const Walk& walk) {
    const Capsule& capsule = walk.capsule;
    const Vec3d moved = capsule.base - before.capsule.base;
    const double resting = resting_drop * capsule.radius;
    // The cap keeps a fast body from being pulled down a cliff.
    double drop =
        std::min(math::length(level(moved)) * around.steepest_gradient, capsule.radius) + resting;
    std::optional<Hit> hit = around.solids.sweep(capsule, {0, -drop, 0});
    if (!hit && walk.met_wall && moved.y() > 0) {
        // A slope that ends at a wall turns the rest of the motion up that wall.
        drop += moved.y();
        hit = around.solids.sweep(capsule, {0, -drop, 0});
    }
    if (!hit) {
        return std::nullopt;
    }
    if (around.is_floor(hit->normal)) {
        return hit->base;
    }
    // At the foot of a bank there is a floor as well. A body that walks over an edge is to fall.
    const bool walks_off = !walk.met_wall && dot(hit->normal, level(moved)) > slack &&
                           !is_beside_bank(around, before.capsule, hit->normal);
    const double left = walks_off ? 0 : drop * (1 - hit->fraction) + std::max(0.0, moved.y());
    const std::optional<Hit> support =
        find_support(around, {hit->base, capsule.radius, capsule.height}, std::max(resting, left));
    if (!support) {
        return std::nullopt;
    }
    return support->base;
}

}  // namespace

bool Surroundings::is_gully(const Vec3d& a, const Vec3d& b) const {
    if (!is_bank(a) && !is_bank(b)) {
        return false;
    }
    const Vec3d crease = math::cross(a, b);
    return dot(math::normalized(level(a)), math::normalized(level(b))) < facing_cosine &&
           a.y() + b.y() > 0 && dot(crease, crease) > parallel_square &&
           std::abs(crease.y()) <= steepest_gradient * math::length(level(crease));
}

std::optional<Hit> find_support(const Surroundings& around, Capsule capsule, double drop) {
    const double lowest = capsule.base.y() - drop;
    const Vec3d down(0, -1, 0);
    std::array<Vec3d, most_contacts> faces;
    Vec3d way = down;
    for (std::size_t count = 1; count <= most_contacts; ++count) {
        std::optional<Hit> hit =
            around.solids.sweep(capsule, way * ((lowest - capsule.base.y()) / way.y()));
        if (!hit) {
            return std::nullopt;
        }
        capsule.base = hit->base;
        faces[count - 1] = hit->normal;
        const std::span<const Vec3d> met = std::span(faces).first(count);
        way = down + deflection(down, met);
        const auto holds_it = [&](const Vec3d& face) { return around.is_gully(face, hit->normal); };
        if (around.is_floor(hit->normal) || way.y() > -grazing_share ||
            std::ranges::any_of(met, holds_it)) {
            return hit;
        }
    }
    return std::nullopt;
}

void keep_footing(const Surroundings& around, const Walk& before, Walk& walk) {
    const std::optional<Vec3d> base =
        walk.grounded ? follow_ground(around, before, walk) : find_landing(around, before, walk);
    walk.grounded = base.has_value();
    if (base) {
        walk.capsule.base = *base;
        walk.velocity.y() = 0;
    }
}

}  // namespace ticktape::walking
