// Checks on parameters that a field's own limits cannot express. All of them throw Error.
#pragma once

#include <string_view>

namespace ticktape {

void require_positive(std::string_view name, float value);

/// Requires low <= high.
void require_ordered(std::string_view low_name, float low, std::string_view high_name, float high);

}  // namespace ticktape
