#include "models/require.hpp"

#include <fmt/format.h>

#include <ticktape/error.hpp>

namespace ticktape {

void require_positive(std::string_view name, float value) {
    if (value <= 0) {
        throw Error(fmt::format("parameter {} is {}", name, value), "it must be above 0");
    }
}

void require_ordered(std::string_view low_name, float low, std::string_view high_name, float high) {
    if (low > high) {
        throw Error(fmt::format("{} ({}) is above {} ({})", low_name, low, high_name, high),
                    "change one of those parameters");
    }
}

}  // namespace ticktape
