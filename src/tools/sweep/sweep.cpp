#include "tools/sweep/sweep.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include "base/text.hpp"
#include "base/threads.hpp"
#include "base/warn_once.hpp"
#include "run/criteria/failure_finder.hpp"
#include "run/scenario/scenario_input.hpp"
#include "tools/sweep/spread.hpp"

namespace ticktape {
namespace {

/// Changes of input that are kept for all runs together. Longer input is read again for each.
constexpr std::size_t most_kept_changes = 50'000;

Variations variations_to_sweep(const SweepRequest& request) {
    ScenarioBuilder builder;
    if (!request.file.empty()) {
        builder.add_file(request.file);
    }
    builder.add_flags(request.overrides);
    builder.forget(OptionGroup::rows);
    builder.forget(OptionGroup::columns);
    return {std::move(builder), request.varied};
}

/// All that the runs of one scenario have in common.
class SweptScenario {
public:
    SweptScenario(const Scenario& scenario, std::span<const ModelType> models,
                  std::size_t most_changes, const Warn& warn)
        : scenario_(scenario), models_(models), plan_(scenario.plan) {
        if (scenario.criteria.against.given()) {
            rivalry_.emplace(scenario, std::span<const Expectation>(), models, DiffOptions());
        }
        if (scenario.input.is_piped() || rivalry_) {
            clip_ = read_clip(scenario, warn);
        } else if (scenario.input.recording && !scenario.circuit.sets_length()) {
            clip_ = read_short_clip(scenario, most_changes, warn);
        }
        plan_.clip = clip_ ? &*clip_ : nullptr;
        plan_.columns = ColumnChoice::none();
        plan_.rows.last_only = true;
        plan_.engine.threads = 1;
    }

    [[nodiscard]] SweepRow run(const std::vector<SourcedText>& assignments,
                               const Warn& warn) const {
        RunPlan plan = plan_;
        std::ranges::copy(assignments, std::back_inserter(plan.subject.assignments));
        SweepRow row;
        try {
            CheckedRun run(scenario_, plan, scenario_.criteria.expectations, models_, warn,
                           {.measures = true});
            if (std::vector<Violation> broken = run.finish(Extent::whole_run); !broken.empty()) {
                broken.front().where = {};
                row.failure = describe(broken.front());
            }
            for (const Measure& measure : run.verifier().measures()) {
                row.measures.push_back(measure.value);
            }
        } catch (const ProgramFailure& failure) {
            row.failure = failure.summary();
        }
        if (rivalry_ && row.failure.empty()) {
            if (const std::optional<Failure> failure =
                    rivalry_->with_parameters(assignments).examine(*clip_).failure) {
                row.failure = "it disagrees with its [against]: " + failure->summary;
            }
        }
        row.measures.resize(scenario_.definitions.measures.size(), Absent{});
        return row;
    }

private:
    const Scenario& scenario_;
    std::span<const ModelType> models_;
    RunPlan plan_;
    std::optional<FailureFinder> rivalry_;
    std::optional<Clip> clip_;
};

}  // namespace

bool Sweep::holds() const {
    return std::ranges::all_of(rows, [](const SweepRow& row) { return row.failure.empty(); }) &&
           std::ranges::all_of(spreads, &Spread::holds);
}

Sweep run_sweep(const SweepRequest& request) {
    Sweep sweep{variations_to_sweep(request)};
    const Variations& variations = sweep.variations;
    const Scenario& first = variations.scenarios().front();
    FilesInUse files = files_of(first);
    for (const std::string& output : request.outputs) {
        files.add_output(output);
    }
    for (const Definition& measure : first.definitions.measures) {
        sweep.measures.push_back(measure.name);
    }
    sweep.is_judged = !first.criteria.expectations.empty() || first.circuit.until ||
                      first.criteria.against.given();
    if (sweep.measures.empty() && !sweep.is_judged) {
        throw Error(first.file, "there is nothing to measure or to expect",
                    "pass --measure, as in 'apex=highest(body.pos.y)', or --always");
    }
    sweep.is_judged = sweep.is_judged || first.plan.subject.command;
    const std::vector<SpreadLimit> limits = read_spread_limits(request.spreads, sweep);

    const Warn warn_once = once_each(request.warn);
    std::deque<SweptScenario> scenarios;
    for (const Scenario& scenario : variations.scenarios()) {
        scenarios.emplace_back(scenario, request.models,
                               most_kept_changes / variations.scenarios().size(), warn_once);
    }
    sweep.rows.resize(variations.size());
    run_in_order(variations.size(), request.threads, [&](std::uint64_t index) -> Delivery {
        sweep.rows[index] = scenarios[variations.scenario_of(index)].run(
            variations.assignments_of(index), index == 0 ? warn_once : Warn(ignore_warning));
        return [] { return true; };
    });
    for (const SpreadLimit& limit : limits) {
        sweep.spreads.push_back(spread_of(sweep, limit));
    }
    return sweep;
}

}  // namespace ticktape
