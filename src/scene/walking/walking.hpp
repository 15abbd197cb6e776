// What the parts of the walker share: slide.cpp, footing.cpp and steps.cpp, under walker.cpp.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>

#include "scene/vicinity.hpp"

namespace ticktape::walking {

using math::dot;
using math::Vec3d;

// The goldens depend on every number in this folder.

/// The share of a motion that may point into a wall. With less, the rounding of a slide along a
/// wall would block that slide. With more, a body would press into a second wall.
inline constexpr double grazing_share = 1e-9;

/// The squared sine below which two walls are parallel. Their crease then has only rounding for a
/// direction.
inline constexpr double parallel_square = 1e-12;

/// In radii: how far the ground may fall away under a body that stands still. With less, rounding
/// would make it hover, and with more it would be pulled off ledges.
inline constexpr double resting_drop = 0.01;

/// Rounding a position to binary32 can leave a body a little inside a solid. A body that is less
/// deep than this is not pushed out.
inline constexpr double slack = 1e-7;

/// Faces that one slide may meet. A curved wall or rough ground is many faces, so with fewer a body
/// would stop short.
inline constexpr std::size_t most_contacts = 32;

/// The part of `v` that is level.
inline Vec3d level(const Vec3d& v) {
    return {v.x(), 0, v.z()};
}

/// How far rounding a position to binary32 can move it.
inline double rounding_at(const Vec3d& position) {
    return std::numeric_limits<float>::epsilon() * position.cwiseAbs().maxCoeff();
}

/// The solids near a body, and which of their surfaces it can stand on.
struct Surroundings {
    Vicinity& solids;
    double least_floor_normal;  ///< The y of the steepest floor's normal.
    double steepest_gradient;

    [[nodiscard]] bool is_floor(const Vec3d& normal) const {
        return normal.y() >= least_floor_normal;
    }

    /// A bank is a surface that faces up, and is too steep to stand on.
    [[nodiscard]] bool is_bank(const Vec3d& normal) const {
        return normal.y() > 0 && !is_floor(normal);
    }

    /// Whether two faces make a V or a slot, whose bottom is no steeper than a floor.
    [[nodiscard]] bool is_gully(const Vec3d& a, const Vec3d& b) const;
};

/// A body in binary64, in the middle of a move.
struct Walk {
    Capsule capsule;
    Vec3d velocity;
    bool grounded = false;
    bool met_wall = false;    ///< Whether the body has run into anything but a floor.
    bool met_bank = false;    ///< Whether the body has run into a bank.
    bool met_crease = false;  ///< Whether the body has run into two faces that are not parallel.
};

/// What must be added to `motion` to keep it out of all the `walls`, the last of which is new.
Vec3d deflection(const Vec3d& motion, std::span<const Vec3d> walls);

/// The slopes that a slide may go up. Any other slope counts as an upright wall.
enum class Slopes : std::uint8_t { none, gentle, all };

/// Takes the capsule's base as far towards `goal` as it gets, along whatever is in the way.
void slide(const Surroundings& around, Walk& walk, const Vec3d& goal,
           Slopes slopes = Slopes::gentle);

/// Where the capsule would come to rest if it slid down by at most `drop`. If what it last meets is
/// no floor, it is held between faces that are each too steep.
std::optional<Hit> find_support(const Surroundings& around, Capsule capsule, double drop);

/// Keeps a body that has just moved on ground that falls away no more steeply than it can stand on,
/// and finds whether it stands. `before` is how it set out.
void keep_footing(const Surroundings& around, const Walk& before, Walk& walk);

/// Moves a body that stands for `seconds`, over steps of up to `step_height`. `slid` is where it
/// gets without steps. Returns nothing if there was no step to take.
std::optional<Walk> walk_over_steps(const Surroundings& around, const Walk& start, const Walk& slid,
                                    double seconds, double step_height);

/// Whether the capsule rests on an edge, and would slide from there into a slot or a V.
bool is_over_slot(const Surroundings& around, const Capsule& capsule);

}  // namespace ticktape::walking
