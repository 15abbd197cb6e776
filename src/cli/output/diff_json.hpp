// What comparing traces found, as JSON.
#pragma once

#include "base/io/json_text.hpp"
#include "verify/diff/vote.hpp"

namespace ticktape {

Json json_of_difference(const Difference& difference);

/// That of its two traces. With more, also the names of those two, and the outliers.
Json json_of_vote(const Vote& vote);

}  // namespace ticktape
