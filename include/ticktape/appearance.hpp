// How a run is drawn in three dimensions.
#pragma once

namespace ticktape {

/// Lengths are in the units of the model's positions.
struct Appearance {
    bool is_left_handed = false;  ///< Whether z is ahead when x is right and y up, as in Unity.
    float body_radius = 0;        ///< The body is an upright capsule; 0 if its size is unknown.
    float body_height = 0;        ///< From the feet to the top.
    float anchor_height = 0;      ///< From the feet up to the body's position.
    float fov = 60;               ///< Degrees of vertical view, unless a column gives them.
};

}  // namespace ticktape
