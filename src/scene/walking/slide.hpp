// Moving along whatever is in the way.
#pragma once

#include <cstddef>
#include <span>

#include "scene/walking/surroundings.hpp"

namespace ticktape::walking {

/// Solids that one move may slide along. With fewer, a body stops short in a corner.
inline constexpr std::size_t most_contacts = 5;

/// The same among meshes, where one curved wall is many solids.
inline constexpr std::size_t most_mesh_contacts = 32;

std::size_t contacts_allowed(const Surroundings& around);

/// What must be added to `motion` to keep it out of all the `walls`, the last of which is new.
Vec3d deflection(const Vec3d& motion, std::span<const Vec3d> walls);

/// Those that a slide may go up. The others count as upright walls.
enum class Slopes : std::uint8_t { none, gentle, all };

/// Takes the base of the capsule as far towards `goal` as it gets.
void slide(const Surroundings& around, Walk& walk, const Vec3d& goal,
           Slopes slopes = Slopes::gentle);

}  // namespace ticktape::walking
