#include "run/criteria/checked_run.hpp"

#include <optional>
#include <utility>

#include <ticktape/error.hpp>

namespace ticktape {

CheckedRun::CheckedRun(const Scenario& scenario, const RunPlan& plan,
                       std::span<const Expectation> expectations, std::span<const ModelType> models,
                       const Warn& warn, VerifierOptions wanted)
    : warn_(warn.allowing(scenario.allowed)),
      subject_(start_subject(scenario, plan, models, {warn})),
      run_(*subject_, plan),
      verifier_(expectations, scenario.definitions, *subject_, wanted) {
    if (scenario.resume.snapshot &&
        (!expectations.empty() || (wanted.measures && !scenario.definitions.measures.empty()))) {
        throw Error(scenario.resume.snapshot.where,
                    "expectations and measures may cover ticks before the snapshot",
                    "check the run from its start");
    }
    run_.watch(verifier_);
}

std::vector<Violation> CheckedRun::finish(Extent extent) {
    do {
        if (is_enough(extent)) {
            return verifier_.violations();
        }
    } while (run_.pass_on());

    std::vector<Violation> violations = verifier_.violations();
    verifier_.doubt_unseen_words(warn_);
    if (const std::optional<GoalOutcome> outcome = subject_->outcome();
        outcome && !outcome->reached) {
        violations.push_back({.kind = ViolationKind::unreached,
                              .where = outcome->until.where,
                              .expectation = "until",
                              .column = "until",
                              .tick = run_.tick(),
                              .wanted = "the run to stop on " + outcome->until.text,
                              .actual = ""});
    }
    return violations;
}

bool CheckedRun::is_enough(Extent extent) const {
    return extent == Extent::no_further ||
           (extent == Extent::first_violation && verifier_.has_violation());
}

}  // namespace ticktape
