// A body that walks through a scene: it slides along walls, lands on things and falls off them.
#pragma once

#include <string>

#include <ticktape/scene/scene.hpp>

namespace ticktape {

/// An upright capsule. Gravity is left to the model, which applies it while not `grounded`.
struct Body {
    math::Vec3 position;
    math::Vec3 velocity;  ///< Units per second.
    bool grounded = false;
    float radius = 0;         ///< Units, more than 0.
    float height = 0;         ///< Units from feet to top; taken as at least twice the radius.
    float anchor_height = 0;  ///< Units from the feet up to `position`.
    float step_height = 0;    ///< Units of the highest step that the body walks up or down.

    /// The space that the body takes up.
    [[nodiscard]] Capsule capsule() const;
};

/// Moves bodies through one scene. It holds no state between calls, and a solid that a body cannot
/// reach changes no bit of its walk.
class Walker {
public:
    /// A body stands on ground up to `max_slope` degrees steep, and slides down what is steeper.
    Walker(Scene scene, float max_slope);

    /// Pushes a body out of the solids that it starts in, and finds whether it stands on one.
    /// Throws Error if the body is wedged.
    void place(Body& body) const;

    /// A sentence for the user if a body that is yet to be placed is in a wall, has no floor below
    /// it, or is shut in. It names the nearest floor. Otherwise it is empty. Throws as `place`.
    [[nodiscard]] std::string fault_of_start(const Body& given) const;

    /// Moves a body for `dt` seconds. It never passes through a solid, at any speed.
    void move(Body& body, float dt) const;

    /// How much of `growth` the body has room for above its top.
    [[nodiscard]] float headroom(const Body& body, float growth) const;

private:
    [[nodiscard]] std::string where_to_start(const Body& body) const;

    Scene scene_;
    double least_floor_normal_;  ///< The y of the steepest floor's normal.
    double steepest_gradient_;
};

}  // namespace ticktape
