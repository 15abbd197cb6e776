// Moving, turning and scaling, with a fixed order of operations.
#pragma once

#include <array>

#include <ticktape/math/vector.hpp>

namespace ticktape {

struct Transform {
    /// Where the x, y and z axes end up.
    std::array<math::Vec3d, 3> axes{math::Vec3d(1, 0, 0), math::Vec3d(0, 1, 0),
                                    math::Vec3d(0, 0, 1)};
    math::Vec3d origin{0, 0, 0};

    /// A rotation around z, then x, then y, as in Unity and Godot. Right angles are exact.
    static Transform from_degrees(const math::Vec3& degrees);

    /// The quaternion (x, y, z, w) need not have length 1, but 0 is no rotation.
    static Transform from_quaternion(const std::array<double, 4>& quaternion);

    /// Applies `scale`, then this transform, then a move by `offset`.
    [[nodiscard]] Transform scaled_and_moved(const math::Vec3d& scale,
                                             const math::Vec3d& offset) const;

    /// Applies `inner`, then this transform.
    [[nodiscard]] Transform after(const Transform& inner) const;

    [[nodiscard]] math::Vec3d direction(const math::Vec3d& v) const {
        return (axes[0] * v.x() + axes[1] * v.y()) + axes[2] * v.z();
    }

    [[nodiscard]] math::Vec3d point(const math::Vec3d& p) const { return direction(p) + origin; }

    /// The inverse of `direction`, if this transform is a rotation.
    [[nodiscard]] math::Vec3d turned_back(const math::Vec3d& v) const {
        return {math::dot(axes[0], v), math::dot(axes[1], v), math::dot(axes[2], v)};
    }
};

}  // namespace ticktape
