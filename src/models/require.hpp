// Checks on parameters that a field's own limits cannot express. A check that fails throws Error.
#pragma once

#include <string_view>

#include <fmt/format.h>

#include <ticktape/error.hpp>

namespace ticktape {

inline void require_positive(std::string_view name, float value) {
    if (value <= 0) {
        throw Error(fmt::format("parameter {} is {}", name, value), "it must be above 0");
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
