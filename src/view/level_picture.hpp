// A level from above, with where a search has been.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "view/level_image.hpp"

namespace ticktape {

/// A finding. In a report, it links to the section of its number.
struct LevelMark {
    std::size_t number = 1;
    bool is_goal = false;
    std::vector<math::Vec3> positions{};  ///< The first gets the label.
    std::vector<math::Vec3> route{};
};

/// In all positions x runs to the right, y is up, and z runs down the page.
struct LevelView {
    std::string title;
    const Scene* scene = nullptr;
    double cell = 1;  ///< How far apart the visited points are.
    std::vector<VisitedPoint> visited{};
    std::vector<LevelMark> marks{};
    std::array<std::string, 2> axis_names{"x", "z"};
    bool is_z_negated = false;  ///< Whether the labels of z have the opposite sign.
};

/// One `svg` element, to be a file or to stand in a page. Throws Error.
std::string level_picture(const LevelView& view);

}  // namespace ticktape
