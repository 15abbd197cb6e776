// What counts as getting to the goal of `reach`.
#pragma once

#include "run/criteria/failure_finder.hpp"
#include "tools/search/places.hpp"
#include "tools/search/search_request.hpp"

namespace ticktape {

/// A body that falls can drift below any x and z, and has not got there for that. So in a scene it
/// has to stand at the goal. Raises a doubt if the scene may not stop the body. Throws Error.
SearchRequest with_goal_on_ground(SearchRequest search, const Scenario& scenario);

/// Raises a doubt if the arrival may say nothing about where the player can go.
void doubt_arrival(const Failure& arrival, const Expression& goal, const PlaceRules& rules,
                   const Warn& warn);

}  // namespace ticktape
