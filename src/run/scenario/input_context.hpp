// What was pressed when two traces parted.
#pragma once

#include "run/scenario/scenario.hpp"
#include "verify/diff/difference.hpp"

namespace ticktape {

/// What a recording holds where the traces first differ, and where a cause sets in. Throws Error.
std::string describe_input_at(const Difference& difference, const Scenario& scenario);

}  // namespace ticktape
