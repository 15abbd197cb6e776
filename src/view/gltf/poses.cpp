#include "view/gltf/poses.hpp"

#include <algorithm>
#include <cmath>

#include <Eigen/Geometry>

namespace ticktape {
namespace {

using math::Vec3d;

std::optional<QuaternionParts> unit_quaternion(const QuaternionParts& parts) {
    const double length = std::sqrt(quaternion_dot(parts, parts));
    if (!std::isnormal(length)) {
        return std::nullopt;
    }
    return parts / length;
}

std::optional<QuaternionParts> given_rotation(const Stage& stage, const Actor& actor,
                                              const FrameRow& row) {
    const std::optional<Vec3d> axis = stage.vector(row, actor.rotation);
    if (!axis) {
        return std::nullopt;
    }
    // In a mirror, a turn goes the other way round.
    const Vec3d vector = stage.appearance.is_left_handed ? Vec3d(-*axis) : *axis;
    return unit_quaternion({vector.x(), vector.y(), vector.z(), row.cells[actor.rotation.back()]});
}

std::optional<Vec3d> line_of_sight(const Stage& stage, const Actor& camera, const FrameRow& row) {
    if (!camera.forward.empty()) {
        return stage.vector(row, camera.forward);
    }
    const auto body = std::ranges::find(stage.actors, false, &Actor::is_camera);
    const bool follows_body = camera.target.empty() && body != stage.actors.end();
    const std::optional<Vec3d> target =
        stage.vector(row, follows_body ? body->position : camera.target);
    const std::optional<Vec3d> position = stage.vector(row, camera.position);
    return target && position ? std::optional<Vec3d>(*target - *position) : std::nullopt;
}

}  // namespace

std::optional<QuaternionParts> rotation_of(const Stage& stage, const Actor& actor,
                                           const FrameRow& row) {
    if (!actor.is_camera || !actor.rotation.empty()) {
        return given_rotation(stage, actor, row);
    }
    const Vec3d back = -math::normalized(line_of_sight(stage, actor, row).value_or(Vec3d::Zero()));
    const Vec3d right =
        math::normalized(math::cross(stage.vector(row, actor.up).value_or(Vec3d::UnitY()), back));
    if (right == Vec3d::Zero() || stage.is_flat) {
        return std::nullopt;
    }
    Eigen::Matrix3d axes;
    axes << right, math::cross(back, right), back;
    return unit_quaternion(Eigen::Quaterniond(axes).coeffs());
}

}  // namespace ticktape
