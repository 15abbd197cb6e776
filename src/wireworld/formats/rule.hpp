// Golly's rule strings, such as `WireWorld` and `WireWorld:T100,80`.
#pragma once

#include <string>
#include <string_view>

#include <ticktape/wireworld/grid.hpp>

namespace ticktape {

/// Throws Error, naming it, if the rule is another automaton's or has another topology.
Topology read_rule(std::string_view rule);

std::string rule_string(const Topology& topology);

/// Checks on a grid that has just been read. Throws Error if it has cells outside its bounds, or if
/// the file named no rule and nothing in it shows that it is Wireworld.
void check_pattern(const Grid& grid, bool names_rule);

}  // namespace ticktape
