// What should hold of any camera. They are for expectations, and play no part in a step.
#pragma once

#include <ticktape/math/matrix.hpp>
#include <ticktape/model/model.hpp>
#include <ticktape/scene/scene.hpp>

namespace ticktape {

// The references are into a state, which must outlive the invariant. NaN breaks each.

/// A mesh has no inside, so what counts is its side: that of `outside`, or the other.
Invariant camera_outside_solids(Scene scene, const math::Vec3& camera,
                                std::function<math::Vec3()> outside);
Invariant line_of_sight_clear(Scene scene, const math::Vec3& camera,
                              std::function<math::Vec3()> target);
Invariant view_orthonormal(const math::Vec3& first, const math::Vec3& second);
Invariant view_orthonormal(const math::Mat4& view);

}  // namespace ticktape
