#include "scene/walking/surroundings.hpp"

#include <cmath>

namespace ticktape::walking {
namespace {

/// Seen from above, the cosine below which two faces face each other. With more, a body would walk
/// up the corner of two banks. With less, it could be trapped in a pit of three.
constexpr double facing_cosine = -0.5;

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

}  // namespace ticktape::walking
