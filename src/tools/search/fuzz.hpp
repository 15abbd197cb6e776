// The one search for an input that fails, or that comes to a goal.
#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <span>
#include <vector>

#include "tools/search/trials.hpp"

namespace ticktape {

struct FuzzPlan {
    std::uint64_t seed = 1;
    std::uint64_t runs = 0;
    std::optional<double> seconds;
    std::uint32_t threads = 1;
    bool is_steered = false;
    bool may_resume = false;   ///< Whether a run from a saved state is judged as a whole one is.
    bool has_goal = false;     ///< Other failures then only end their runs.
    bool keeps_going = false;  ///< Whether to go on after a failure.
    double effort = 1;         ///< A factor on the work of shortening a route.
    std::span<const Expression> places{};
    TraceSpace space{};
    std::span<const ModelType> models{};
};

struct PlacedFinding : Finding {
    std::uint64_t combination = 0;  ///< Its `--vary` values.

    /// Where it happens, and then the other cells of the same site. Empty if that is not known.
    std::vector<math::Vec3> positions{};

    std::vector<math::Vec3> route{};  ///< The positions on the way there.

    /// The tick in which the body left the ground, if it fails in the air.
    std::optional<std::uint64_t> takeoff{};
};

struct SeenPlace {
    math::Vec3 position;
    std::uint32_t tick = 0;  ///< The soonest in which a route got there.
    std::uint32_t scenario = 0;
};

struct FuzzResult {
    std::uint64_t runs = 0;               ///< How much of the budget was used.
    std::uint64_t found_in = 0;           ///< How much was used up to the first finding.
    std::uint64_t longest = 0;            ///< The ticks of the longest route.
    std::vector<PlacedFinding> findings;  ///< The first, and then those at other sites.
    std::uint64_t unlisted = 0;           ///< The sites for which there was no room.
    std::optional<Failure> cut;           ///< With a goal: the first failure that ended a run.
    std::vector<Violation> untested;      ///< The expectations that no run gave anything to judge.
    std::vector<Closeness> closest;

    PlaceRules rules;
    std::vector<SeenPlace> places;
    std::uint64_t late_places = 0;  ///< How many were first seen in the last tenth of the runs.
    bool is_full = false;           ///< Whether the archive came to its limit.
};

/// `scenarios` are those of `variations`. Runs come in rounds, and each run's input depends on the
/// seed and on the rounds before. So the threads never matter. Throws Error.
FuzzResult fuzz(const Variations& variations, const std::deque<FuzzedScenario>& scenarios,
                const InputGenerator& generator, const FuzzPlan& plan, const Warn& warn);

}  // namespace ticktape
