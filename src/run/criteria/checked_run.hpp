// One run of a scenario, held to its expectations.
#pragma once

#include "base/process/child_process.hpp"
#include "run/loop/model_subject.hpp"
#include "verify/expect/verifier.hpp"

namespace ticktape {

enum class Extent : std::uint8_t { whole_run, first_violation, no_further };

inline bool is_enough(Extent extent, const Verifier& verifier) {
    return extent == Extent::no_further ||
           (extent == Extent::first_violation && !verifier.violations().empty());
}

/// Everything here throws Error, and ProgramFailure if an outside program does wrong.
class Trial {
public:
    virtual ~Trial() = default;

    /// The trace, which is made as it is read. Call it at most once; the trial must outlive it.
    virtual std::unique_ptr<Source> trace() = 0;

    /// Runs on, and returns what the run broke.
    virtual std::vector<Violation> finish(Extent extent) = 0;
};

/// Of the scenario's outside program if it has one, and otherwise of its model.
std::unique_ptr<Trial> start_trial(const Scenario& scenario, std::span<const ModelType> models,
                                   const Warn& warn);

std::unique_ptr<Trial> start_outside_trial(const Scenario& scenario,
                                           std::span<const ModelType> models, const Warn& warn);

}  // namespace ticktape
