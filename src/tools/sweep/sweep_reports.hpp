// A sweep as a table, as CSV and as charts.
#pragma once

#include <string>

#include "tools/sweep/sweep.hpp"

namespace ticktape {

/// For people, with the first failure of each row.
std::string sweep_table(const Sweep& sweep);

std::string sweep_csv(const Sweep& sweep);

/// Each measure against the first name that has numbers, with a line for each combination of the
/// others. Throws Error if there is nothing to draw.
std::string sweep_svg(const Sweep& sweep);

}  // namespace ticktape
