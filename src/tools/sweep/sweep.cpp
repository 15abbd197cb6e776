#include "tools/sweep/sweep.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <map>
#include <utility>

#include <fmt/format.h>

#include "base/error.hpp"
#include "base/parse.hpp"
#include "base/spell.hpp"
#include "base/text.hpp"
#include "base/threads.hpp"
#include "base/value.hpp"
#include "run/criteria/failure_finder.hpp"
#include "run/criteria/lasting_doubts.hpp"
#include "run/exec/program_pool.hpp"
#include "run/loop/subject.hpp"
#include "run/scenario/file_kind.hpp"
#include "run/scenario/scenario_input.hpp"
#include "verify/expression/number.hpp"

namespace ticktape {
namespace {

struct SpreadLimit {
    std::size_t measure = 0;
    double most = 0;
    bool is_percent = false;  ///< Whether `most` is in percent of the smallest magnitude.
};

/// The combinations with the lowest and the highest value of a group.
struct Extremes {
    std::uint64_t low = 0;
    std::uint64_t high = 0;
};

bool is_compared(const Varied& varied, const Variations& variations) {
    return varied.is_of_timing() ||
           std::ranges::none_of(variations.varied(), &Varied::is_of_timing);
}

std::uint64_t group_of(std::uint64_t combination, const Variations& variations) {
    const std::vector<std::size_t> places = variations.places_of(combination);
    std::uint64_t group = 0;
    for (std::size_t i = 0; i < places.size(); ++i) {
        if (const Varied& varied = variations.varied()[i]; !is_compared(varied, variations)) {
            group = group * varied.values.size() + places[i];
        }
    }
    return group;
}

/// Integers are subtracted exactly.
double excess_of(const Value& high, const Value& low) {
    return calculate(Operation::subtract, number_of(high), number_of(low)).nearest;
}

double width_between(const Value& low, const Value& high, const SpreadLimit& limit) {
    const double width = excess_of(high, low);
    if (width == 0 || !limit.is_percent) {
        return width;
    }
    return width / std::min(std::abs(to_double(low)), std::abs(to_double(high))) * 100;
}

SpreadLimit read_spread_limit(std::string_view text, const Sweep& sweep) {
    auto [name, most] = read_pair(text, '=', "MEASURE=5% or MEASURE=0.1");
    const std::vector<std::string_view> known(sweep.measures.begin(), sweep.measures.end());
    const std::string wanted = to_lower(name);
    const auto measure =
        std::ranges::find(known, wanted, [](std::string_view own) { return to_lower(own); });
    if (measure == known.end()) {
        throw Error("there is no measure " + quote(name), suggest(name, known, "pass --measure"));
    }
    const bool is_percent = most.ends_with('%');
    most.remove_suffix(is_percent ? 1 : 0);
    const auto amount = read_finite<double>(trim(most), "the spread");
    if (amount < 0) {
        throw Error("the spread is " + quote(most), "write 0 or more");
    }
    const auto has_several = [&](const Varied& varied) {
        return is_compared(varied, sweep.variations) && varied.values.size() > 1;
    };
    if (std::ranges::none_of(sweep.variations.varied(), has_several)) {
        throw Error("it would have only one run to compare each time",
                    "vary something, as in --vary rate=30,60,144");
    }
    return {static_cast<std::size_t>(measure - known.begin()), amount, is_percent};
}

/// `sweep` need not have its rows yet. Throws Error.
std::vector<SpreadLimit> read_spread_limits(std::span<const std::string> texts,
                                            const Sweep& sweep) {
    std::vector<SpreadLimit> limits;
    for (const std::string& text : texts) {
        limits.push_back(blame({"--spread"}, [&] { return read_spread_limit(text, sweep); }));
    }
    return limits;
}

/// If the timing is varied, it compares the rows that differ only in that; otherwise all.
Spread spread_of(const Sweep& sweep, const SpreadLimit& limit) {
    const std::string& name = sweep.measures[limit.measure];
    const auto cell = [&](std::uint64_t row) { return sweep.rows[row].measures[limit.measure]; };
    std::map<std::uint64_t, Extremes> groups;
    for (std::uint64_t row = 0; row < sweep.rows.size(); ++row) {
        if (!std::isfinite(to_double(cell(row)))) {
            return {
                name, false,
                fmt::format("{} has no finite value at {}.", name, sweep.variations.text_of(row))};
        }
        Extremes& group =
            groups.try_emplace(group_of(row, sweep.variations), Extremes{row, row}).first->second;
        if (excess_of(cell(row), cell(group.low)) < 0) {
            group.low = row;
        }
        if (excess_of(cell(row), cell(group.high)) > 0) {
            group.high = row;
        }
    }
    const auto width_of = [&](const auto& entry) {
        return width_between(cell(entry.second.low), cell(entry.second.high), limit);
    };
    const auto& widest = *std::ranges::max_element(groups, {}, width_of);
    const auto [low, high] = widest.second;
    const bool holds = width_of(widest) <= limit.most;
    const std::string_view unit = limit.is_percent ? "%" : "";
    const std::string verdict =
        fmt::format("{} varies by {:.4g}{}, {} {}{}", name, width_of(widest), unit,
                    holds ? "within" : "more than", spelled(limit.most), unit);
    if (low == high) {
        return {name, holds, verdict + '.'};
    }
    return {name, holds,
            fmt::format("{}: from {} at {} to {} at {}.", verdict, spelled(cell(low)),
                        sweep.variations.text_of(low), spelled(cell(high)),
                        sweep.variations.text_of(high))};
}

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
    return {std::move(builder), request.varied, request.warn};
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
        // A program plays the recording itself if it can, so that it is checked as in `run`.
        const bool is_worth_keeping = scenario.input.recording && !scenario.circuit.sets_length() &&
                                      !scenario.plan.subject.command;
        if (scenario.input.is_piped() || rivalry_) {
            clip_ = read_clip(scenario, warn);
        } else if (is_worth_keeping) {
            clip_ = read_short_clip(scenario, most_changes, warn);
        }
        plan_.clip = clip_ ? &*clip_ : nullptr;
        plan_.columns = ColumnChoice::none();
        plan_.rows.last_only = true;
        plan_.engine.threads = 1;
    }

    /// A failure in a process that has had other runs counts only if a fresh one fails too.
    [[nodiscard]] SweepRow run(const std::vector<SourcedText>& assignments, ProgramPool& pool,
                               const Warn& warn) const {
        SweepRow row = run_in(&pool, assignments, warn);
        if (row.failure.empty() || !pool.has_reused()) {
            return row;
        }
        SweepRow fresh = run_in(nullptr, assignments, ignore_warning);
        if (fresh.failure.empty()) {
            throw state_leaks({"--exec"}, fmt::format("a run passes in a fresh process, and after "
                                                      "others it fails with \"{}\"",
                                                      row.failure));
        }
        return fresh;
    }

private:
    /// `pool` may be null.
    [[nodiscard]] SweepRow run_in(ProgramPool* pool, const std::vector<SourcedText>& assignments,
                                  const Warn& warn) const {
        RunPlan plan = plan_;
        plan.pool = pool;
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
                    rivalry_->with_parameters(assignments).examine(*clip_, warn).failure) {
                const bool is_build = scenario_.criteria.against.command.has_value();
                row.failure =
                    fmt::format("it disagrees with {}: {}",
                                is_build ? "the other build" : "its [against]", failure->summary);
            }
        }
        row.measures.resize(scenario_.definitions.measures.size(), Absent{});
        return row;
    }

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
        require_replaceable(output, FileKind::other);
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
    sweep.is_judged = sweep.is_judged || traits_of(first.plan.subject).can_crash;
    const std::vector<SpreadLimit> limits = read_spread_limits(request.spreads, sweep);

    const Warn warn_once = request.warn.once_each();
    std::deque<SweptScenario> scenarios;
    for (const Scenario& scenario : variations.scenarios()) {
        scenarios.emplace_back(scenario, request.models,
                               most_kept_changes / variations.scenarios().size(), warn_once);
    }
    sweep.rows.resize(variations.size());
    doubt_unplayed_input(first, warn_once);
    LastingDoubts doubts(warn_once);
    ProgramPool pool;
    run_in_order(variations.size(), request.threads, [&](std::uint64_t index) -> Delivery {
        std::vector<Warning> warnings;
        sweep.rows[index] = scenarios[variations.scenario_of(index)].run(
            variations.assignments_of(index), pool, Warn::into(warnings));
        return [&doubts, warnings = std::move(warnings)] {
            doubts.add(warnings, nullptr);
            return true;
        };
    });
    pool.finish(warn_once);
    doubts.report();
    for (const SpreadLimit& limit : limits) {
        sweep.spreads.push_back(spread_of(sweep, limit));
    }
    return sweep;
}

}  // namespace ticktape
