#include "tools/search/fuzz.hpp"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <utility>

#include "base/in_order.hpp"
#include "base/stopwatch.hpp"

namespace ticktape {
namespace {

Clip input_of_run(std::uint64_t run, const InputGenerator& generator, const Clip& recorded,
                  const FuzzPlan& plan) {
    if (run == 0 && !recorded.takes.empty()) {
        return recorded;
    }
    Random random(scramble(scramble(plan.seed) + run));
    const bool varies = !recorded.takes.empty() && (run % 2 == 0 || !generator.knows_anything());
    Clip clip = varies ? generator.vary(without_lengths(recorded), random)
                       : generator.improvise(plan.ticks, random);
    clip.rate = recorded.rate;
    return plan.lengths.given_to(std::move(clip), random);
}

void keep_those_among(std::vector<Violation>& kept, const std::vector<Violation>& others) {
    std::erase_if(kept, [&](const Violation& violation) {
        return std::ranges::count(others, violation.expectation, &Violation::expectation) == 0;
    });
}

}  // namespace

FuzzResult fuzz(const FailureFinder& finder, const InputGenerator& generator, const Clip& recorded,
                const FuzzPlan& plan, const Warn& warn) {
    const Stopwatch stopwatch;
    FuzzResult result;
    run_in_order(plan.runs, plan.threads, [&](std::uint64_t run) -> Delivery {
        Clip clip = input_of_run(run, generator, recorded, plan);
        Examination found = finder.examine(clip, run == 0 ? warn : ignore_warning);
        std::optional<Finding> finding;
        if (found.failure) {
            finding = {std::move(clip), std::move(*found.failure)};
        }
        return [&, finding = std::move(finding), untested = std::move(found.untested)] {
            if (++result.runs == 1) {
                result.untested = untested;
            }
            keep_those_among(result.untested, untested);
            result.finding = finding;
            return !finding && (!plan.seconds || stopwatch.seconds() < *plan.seconds);
        };
    });
    return result;
}

}  // namespace ticktape
