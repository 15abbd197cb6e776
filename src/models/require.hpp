// Checks on parameters that a field's own limits cannot express. A check that fails throws Error.
#pragma once

#include <cmath>
#include <limits>
#include <string_view>

#include <fmt/format.h>

#include <ticktape/error.hpp>
#include <ticktape/math/vector.hpp>

namespace ticktape {

inline void require_positive(std::string_view name, float value) {
    if (value <= 0) {
        throw Error(fmt::format("parameter {} is {}", name, value), "it must be above 0");
    }
}

/// Requires that binary32 still has steps as small as `least_move` at `position`.
inline void require_room_to_move(std::string_view name, const math::Vec3& position,
                                 float least_move) {
    const float reach = std::abs(least_move) / std::numeric_limits<float>::epsilon();
    if (least_move != 0 && position.cwiseAbs().maxCoeff() > reach) {
        throw Error(
            fmt::format("parameter {} is so far out that moves would be lost in rounding", name),
            fmt::format("keep it, and the level, within {:.0f} of the origin", reach));
    }
}

/// Requires low <= high.
inline void require_ordered(std::string_view low_name, float low, std::string_view high_name,
                            float high) {
    if (low > high) {
        throw Error(fmt::format("{} ({}) is above {} ({})", low_name, low, high_name, high),
                    "change one of those parameters");
    }
}

}  // namespace ticktape
