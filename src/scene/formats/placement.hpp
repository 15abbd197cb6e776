// The position, rotation and scale at the end of a scene's line.
#pragma once

#include <span>
#include <string_view>

#include "scene/transform.hpp"

namespace ticktape {

struct Placement {
    math::Vec3 position{0, 0, 0};
    math::Vec3 degrees{0, 0, 0};
    math::Vec3 scale{1, 1, 1};

    /// It scales, turns and then moves.
    [[nodiscard]] Transform transform() const;
};

// These throw Error.

/// `position X Y Z`, `rotation X Y Z` and `scale S` or `scale X Y Z`, each if it is wanted. Numbers
/// without a label are those in that order.
Placement read_placement(std::span<const std::string_view> words);

/// Nothing, or `rotation X Y Z` with or without its label.
math::Vec3 read_rotation(std::span<const std::string_view> words);

}  // namespace ticktape
