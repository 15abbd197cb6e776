#include "tools/search/fuzz.hpp"

#include "base/in_order.hpp"
#include "base/stopwatch.hpp"

namespace ticktape {
namespace {

Clip input_of_run(std::uint64_t run, const InputGenerator& player, const Clip& recorded,
                  const FuzzPlan& plan) {
    Random random(scramble(scramble(plan.seed) + run));
    const bool varies = !recorded.takes.empty() && (run % 2 == 0 || !player.knows_anything());
    Clip clip = !varies    ? player.improvise(plan.ticks, random)
                : run == 0 ? recorded
                           : player.vary(recorded, random);
    clip.rate = recorded.rate;
    return clip;
}

}  // namespace

FuzzResult fuzz(const FailureFinder& finder, const InputGenerator& player, const Clip& recorded,
                const FuzzPlan& plan, const Warn& warn) {
    const Stopwatch stopwatch;
    FuzzResult result;
    run_in_order(plan.runs, plan.threads, [&](std::uint64_t run) -> Delivery {
        Clip clip = input_of_run(run, player, recorded, plan);
        std::optional<Failure> failure = finder.examine(clip, run == 0 ? warn : ignore_warning);
        std::optional<Finding> finding;
        if (failure) {
            finding = {std::move(clip), std::move(*failure)};
        }
        return [&, finding = std::move(finding)] {
            ++result.runs;
            result.finding = finding;
            return !finding && (!plan.seconds || stopwatch.seconds() < *plan.seconds);
        };
    });
    return result;
}

}  // namespace ticktape
