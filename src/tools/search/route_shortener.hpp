// Making a long route shorter, by its places. `shrink` does little for such a route, since a change
// to an early tick makes all the rest miss.
#pragma once

#include <cstdint>
#include <functional>

#include "tools/search/trial_player.hpp"

namespace ticktape {

struct RouteShortener {
    const TrialPlayer& player;
    TrialMaker& maker;
    const Archive& archive;
    const PlaceRules& rules;
    std::function<void(const TrialOutcome&)> remember;  ///< Adds a run to `archive`.
    double effort;                                      ///< A factor on the work.
    std::uint32_t threads;

    /// Replaces `mishap` by one like it that comes sooner, and `whole`, its run from tick 0, by the
    /// new one's. `resumes` says whether there are saved states. Throws Error.
    void shorten(Mishap& mishap, TrialOutcome& whole, bool resumes) const;
};

}  // namespace ticktape
