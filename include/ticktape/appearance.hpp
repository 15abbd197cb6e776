// How a run is drawn in three dimensions.
#pragma once

namespace ticktape {

struct Appearance {
    bool is_left_handed = false;  ///< Whether z is ahead when x is right and y up, as in Unity.
    float body_radius = 0;        ///< Of an upright capsule; 0 if the body's size is unknown.
    float body_height = 0;        ///< From the feet to the top.
    float anchor_height = 0;      ///< Of the body's position above the feet.
    float fov = 60;               ///< Degrees of vertical view, unless a column gives them.
};

}  // namespace ticktape
