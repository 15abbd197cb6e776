#include "scene/transform.hpp"

#include <cmath>
#include <cstddef>
#include <numbers>
#include <utility>

#include <ticktape/math/trig.hpp>

namespace ticktape {
namespace {

/// The rotation around one axis.
Transform turn_around(std::size_t axis, float degrees) {
    const double within_turn = std::fmod(double{degrees}, 360.0);
    const double quarters = std::round(within_turn / 90);
    const double radians = (within_turn - quarters * 90) * (std::numbers::pi / 180);
    const math::SinCos rough = math::sin_cos(static_cast<float>(radians));
    // Binary32 leaves the length a little off 1, which would scale what is turned.
    Eigen::Vector2d along = math::normalized(Eigen::Vector2d(rough.cos, rough.sin));
    for (auto left = static_cast<int>(quarters + 4) % 4; left > 0; --left) {
        along = Eigen::Vector2d(-along.y(), along.x());
    }
    const std::size_t next = (axis + 1) % 3;
    const std::size_t last = (axis + 2) % 3;
    const Transform still;
    Transform turn;
    turn.axes[next] = still.axes[next] * along.x() + still.axes[last] * along.y();
    turn.axes[last] = still.axes[last] * along.x() - still.axes[next] * along.y();
    return turn;
}

}  // namespace

Transform Transform::from_degrees(const math::Vec3& degrees) {
    return turn_around(1, degrees.y())
        .after(turn_around(0, degrees.x()))
        .after(turn_around(2, degrees.z()));
}

Transform Transform::from_quaternion(const std::array<double, 4>& quaternion) {
    const math::Vec3d vector(quaternion[0], quaternion[1], quaternion[2]);
    const double w = quaternion[3];
    const double square = math::dot(vector, vector) + w * w;
    Transform turn;
    if (square == 0) {
        return turn;
    }
    for (math::Vec3d& axis : turn.axes) {
        const math::Vec3d once = math::cross(vector, axis);
        axis += (once * w + math::cross(vector, once)) * (2 / square);
    }
    return turn;
}

Transform Transform::scaled_and_moved(const math::Vec3d& scale, const math::Vec3d& offset) const {
    return {{axes[0] * scale.x(), axes[1] * scale.y(), axes[2] * scale.z()}, origin + offset};
}

Transform Transform::after(const Transform& inner) const {
    return {{direction(inner.axes[0]), direction(inner.axes[1]), direction(inner.axes[2])},
            point(inner.origin)};
}

}  // namespace ticktape
