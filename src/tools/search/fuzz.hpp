// Searching for an input that fails.
#pragma once

#include <deque>
#include <vector>

#include "run/criteria/failure_finder.hpp"
#include "run/scenario/variations.hpp"
#include "tools/search/input_generator.hpp"

namespace ticktape {

struct FuzzPlan {
    std::uint64_t seed = 1;
    std::uint64_t runs = 0;
    std::optional<double> seconds;
    std::uint32_t threads = 1;
    bool has_margins = false;  ///< Whether runs can say how close they came.
    bool is_steered = false;
};

/// What the runs of one scenario start from.
struct FuzzedScenario {
    FailureFinder finder;
    Clip recorded;              ///< The scenario's recording, or a clip without takes.
    std::uint64_t ticks = 0;    ///< The length of a run that is made up.
    std::uint64_t longest = 0;  ///< How long a run near the recording may be.
    TickLengths lengths;
};

struct FuzzResult {
    std::uint64_t runs = 0;           ///< How many were made, with the one that failed.
    std::optional<Finding> finding;   ///< Not yet shrunk.
    std::uint64_t combination = 0;    ///< The `--vary` values of the finding.
    std::vector<Violation> untested;  ///< The expectations that no run gave anything to judge.
    std::vector<Closeness> closest;
};

/// `scenarios` are those of `variations`. A recording is the first run. The next runs stay near it,
/// and half of the later ones vary it. The lowest run that fails is the finding.
///
/// Run n's input depends on the seed and n alone. If the search is steered, runs come in rounds of
/// a fixed size, and the input also depends on the rounds before. So the threads never matter.
/// Throws Error.
FuzzResult fuzz(const Variations& variations, const std::deque<FuzzedScenario>& scenarios,
                const InputGenerator& generator, const FuzzPlan& plan, const Warn& warn);

}  // namespace ticktape
