// Where an actor is and how it is turned, in glTF's space.
#pragma once

#include <optional>

#include "view/stage/stage.hpp"

namespace ticktape {

using QuaternionParts = Eigen::Vector4d;  ///< x, y, z and w.

/// Nothing if the row does not say. A camera looks along its own -z. One with no direction of its
/// own looks at the first body.
std::optional<QuaternionParts> rotation_of(const Stage& stage, const Actor& actor,
                                           const FrameRow& row);

/// Summed in a fixed order, which Eigen's is not.
inline double quaternion_dot(const QuaternionParts& a, const QuaternionParts& b) {
    return a.x() * b.x() + a.y() * b.y() + a.z() * b.z() + a.w() * b.w();
}

}  // namespace ticktape
