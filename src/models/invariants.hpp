// What should hold of a body in a level, and of any camera. Invariants are for expectations, and
// play no part in a step.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include <ticktape/math/matrix.hpp>
#include <ticktape/model/model.hpp>
#include <ticktape/scene/walker.hpp>

namespace ticktape {

/// Steps a copy of a model's state, and returns its body.
using TrialStep = std::function<Body(const Input&)>;

/// What the invariants need to know of a model whose body walks with w, a, s and d.
struct WalkingModel {
    Scene scene;
    float escape_distance;
    std::function<Body()> body;              ///< Gives the body as it is now.
    std::function<TrialStep()> start_trial;  ///< Starts a trial from the present state.
    std::optional<Key> jump{};
    std::optional<Key> crouch{};
};

/// Returns `body_in_level` and `body_not_stuck`.
std::vector<Invariant> body_invariants(const WalkingModel& model);

/// A trial of a model with a `body_of(state)`.
template <class Model>
TrialStep trial_of(const Model& model, const typename Model::State& state) {
    return [&model, copy = state](const Input& input) mutable {
        model.step(copy, input);
        return model.body_of(copy);
    };
}

// A camera's invariants refer to a state, which must outlive them. NaN breaks each of them.

/// A mesh has no inside, so the camera counts as in it when it is on the other side from `outside`.
Invariant camera_outside_solids(Scene scene, const math::Vec3& camera,
                                std::function<math::Vec3()> outside);
Invariant line_of_sight_clear(Scene scene, const math::Vec3& camera,
                              std::function<math::Vec3()> target);
Invariant view_orthonormal(const math::Vec3& first, const math::Vec3& second);
Invariant view_orthonormal(const math::Mat4& view);

}  // namespace ticktape
