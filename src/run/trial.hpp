// One run of a scenario, held to its expectations.
#pragma once

#include "expect/verifier.hpp"
#include "run/runner.hpp"

namespace ticktape {

class Trial {
public:
    virtual ~Trial() = default;

    /// The trace, which is made as it is read. Call it at most once; the trial must outlive it.
    virtual std::unique_ptr<Source> trace() = 0;

    /// Runs whatever is left of the run, and returns what it broke. Throws Error.
    virtual std::vector<Violation> finish() = 0;
};

/// Throws Error.
std::unique_ptr<Trial> start_trial(const Scenario& scenario, std::span<const ModelType> models,
                                   const Warn& warn);

}  // namespace ticktape
