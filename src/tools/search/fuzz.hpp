// Searching for an input that fails.
#pragma once

#include <vector>

#include "tools/search/input_generator.hpp"
#include "tools/search/shrink.hpp"
#include "tools/search/tick_lengths.hpp"

namespace ticktape {

struct FuzzPlan {
    std::uint64_t seed = 1;
    std::uint64_t runs = 0;
    std::optional<double> seconds;
    std::uint64_t ticks = 0;  ///< Of each run.
    std::uint32_t threads = 1;
    TickLengths lengths{};
};

struct FuzzResult {
    std::uint64_t runs = 0;           ///< Up to and with the one that failed.
    std::optional<Finding> finding;   ///< Not yet shrunk.
    std::vector<Violation> untested;  ///< The expectations that no run gave anything to judge.
};

/// Run n's input depends on the seed and n alone, and the lowest run that fails is the finding. If
/// `recorded` has takes it is the first run, and half of the others vary it. Throws Error.
FuzzResult fuzz(const FailureFinder& finder, const InputGenerator& generator, const Clip& recorded,
                const FuzzPlan& plan, const Warn& warn);

}  // namespace ticktape
