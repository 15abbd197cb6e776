// What comparing traces found, as JSON.
#pragma once

#include "base/io/json_text.hpp"
#include "verify/diff/vote.hpp"

namespace ticktape {

Json json_of_difference(const Difference& difference);

/// The difference that a vote shows. With more than two traces, also its two names and the
/// outliers.
Json json_of_vote(const Vote& vote);

}  // namespace ticktape
