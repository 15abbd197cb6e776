// One run of a scenario, checked against expectations.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "run/exec/program_failure.hpp"
#include "run/loop/run.hpp"
#include "verify/expect/verifier.hpp"

namespace ticktape {

/// How far a run goes on once its trace is no longer read.
enum class Extent : std::uint8_t { whole_run, first_violation, no_further };

/// Everything here throws Error, and ProgramFailure if an outside program does wrong.
class CheckedRun {
public:
    /// `scenario` must outlive the run.
    CheckedRun(const Scenario& scenario, const RunPlan& plan,
               std::span<const Expectation> expectations, std::span<const ModelType> models,
               const Warn& warn, VerifierOptions wanted = {});

    [[nodiscard]] Table& table() { return run_; }

    [[nodiscard]] Subject& subject() const { return *subject_; }

    /// Call it before the run goes on. `watcher` must outlive the run.
    void watch(Watcher& watcher) { run_.watch(watcher); }

    /// Runs on, and returns what the run broke.
    std::vector<Violation> finish(Extent extent);

    /// The verifier has its measures and closeness only after `finish`.
    [[nodiscard]] const Verifier& verifier() const { return verifier_; }

private:
    [[nodiscard]] bool is_enough(Extent extent) const;

    Warn warn_;
    std::unique_ptr<Subject> subject_;
    Run run_;
    Verifier verifier_;
};

}  // namespace ticktape
