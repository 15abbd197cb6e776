#include "run/criteria/failure_finder.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include <ticktape/error.hpp>
#include <ticktape/scene/scene.hpp>

#include "base/error.hpp"
#include "base/text.hpp"
#include "run/exec/program_pool.hpp"
#include "run/scenario/choices.hpp"
#include "table/table_writer.hpp"
#include "verify/diff/diff.hpp"

namespace ticktape {
namespace {

RunPlan playing(RunPlan plan, const Clip& clip, const Checkpoint* start = nullptr) {
    plan.start = start;
    plan.clip = &clip;
    return plan;
}

/// For runs that get their input from elsewhere, and that go on side by side.
RunPlan searching_plan(const Scenario& scenario) {
    RunPlan plan = scenario.plan;
    if (!scenario.circuit.sets_length()) {
        plan.ticks.reset();
    }
    plan.rows = {};
    plan.engine.threads = 1;
    return plan;
}

Failure failure_of(const Violation& violation, std::span<const Expectation> expectations) {
    const Expectation* const broken = find_named(expectations, violation.expectation);
    if (broken != nullptr && broken->is_goal) {
        const std::string summary =
            fmt::format("reaches {} in tick {}", violation.column, violation.tick);
        return {FailureKind::goal, violation.tick, {violation.expectation}, summary, "",
                violation.entity};
    }
    // The summary goes into another file, where this one's name and line would mislead.
    Violation unplaced = violation;
    unplaced.where = {};
    const bool is_unreached = violation.kind == ViolationKind::unreached;
    return {is_unreached ? FailureKind::unreached : FailureKind::expectation,
            violation.tick,
            {violation.expectation},
            describe(unplaced),
            describe(violation) + '\n'};
}

/// A program may leave out row 0. Any other lone row means that `until` has stopped one run first.
std::optional<Failure> failure_of_lengths(const Difference& difference) {
    for (const Surplus& lone : difference.only_in) {
        if (lone.rows > 0 && lone.first.moment.tick > 0) {
            const auto tick = static_cast<std::uint64_t>(*lone.first.moment.tick);
            const std::string summary = "only one run reaches tick " + std::to_string(tick);
            return Failure{FailureKind::disagreement, tick, {"tick"}, summary, summary + '\n'};
        }
    }
    return std::nullopt;
}

Failure failure_of_cells(Difference difference) {
    difference.only_in = {};
    difference.causes.clear();  // One row is no evidence.
    Failure failure{
        FailureKind::disagreement,
        static_cast<std::uint64_t>(*difference.first_differences.front().key.moment.tick),
        {},
        summarise(difference),
        describe_first_row(difference)};
    for (const ColumnDifference& column : difference.columns) {
        failure.marks.push_back(column.name);
    }
    if (difference.first_differences.front().only_in) {
        failure.marks.emplace_back(entity_name);
    }
    return failure;
}

}  // namespace

bool Failure::is_like(const Failure& other) const {
    return kind == other.kind && std::ranges::find_first_of(marks, other.marks) != marks.end();
}

bool Failure::is_time_out() const {
    return kind == FailureKind::program && marks.front() == ProgramFailure::time_out;
}

FailureFinder::FailureFinder(const Scenario& scenario, std::span<const Expectation> expectations,
                             std::span<const ModelType> models, const DiffOptions& flags,
                             ProgramPool* pool)
    : scenario_(scenario),
      expectations_(expectations),
      models_(models),
      plan_(searching_plan(scenario)),
      comparison_(choose_comparison(scenario, models, flags)) {
    comparison_.stop_at_first = true;
    plan_.pool = pool;
    if (scenario.criteria.against.given() || reimplements_model(scenario, models)) {
        plan_.columns.has_other_lines = scenario.criteria.against.command.has_value() &&
                                        !scenario.allowed.contains(Doubt::other_lines);
        rival_ = plan_;
        rival_->subject = choose_rival(scenario, models);
    } else {
        plan_.columns = ColumnChoice::none();
    }
}

Examination FailureFinder::examine(const Clip& clip, const Warn& warn,
                                   const Tracking& tracking) const {
    try {
        return run_and_judge(clip, rival_ ? warn.once_each() : warn, tracking);
    } catch (const ProgramFailure& crash) {
        return {Failure{FailureKind::program,
                        clip.length(),
                        {crash.kind()},
                        crash.summary(),
                        std::string(crash.what()) + '\n'},
                {}};
    }
}

FailureFinder FailureFinder::with_parameters(std::span<const SourcedText> assignments) const {
    FailureFinder other = *this;
    const auto own = std::ssize(plan_.subject.assignments);
    for (RunPlan* plan : {&other.plan_, other.rival_ ? &*other.rival_ : nullptr}) {
        if (plan != nullptr) {
            std::vector<SourcedText>& all = plan->subject.assignments;
            all.insert(all.begin() + own, assignments.begin(), assignments.end());
        }
    }
    return other;
}

bool FailureFinder::has_reused_process() const {
    return plan_.pool != nullptr && plan_.pool->has_reused();
}

FailureFinder FailureFinder::afresh() const {
    FailureFinder fresh = *this;
    fresh.plan_.pool = nullptr;
    if (fresh.rival_) {
        fresh.rival_->pool = nullptr;
    }
    return fresh;
}

Examination FailureFinder::run_and_judge(const Clip& clip, const Warn& warn,
                                         const Tracking& tracking) const {
    CheckedRun subject(scenario_, playing(plan_, clip, tracking.start), expectations_, models_,
                       warn, {.closeness = keeps_closeness_, .spares_missing_columns = true});
    if (tracking.watch) {
        subject.watch(tracking.watch(subject.subject()));
    }
    Examination result;
    if (rival_) {
        CheckedRun rival = start_rival(clip, warn);
        result.failure = compare(subject, rival, warn);
    }
    for (const Violation& violation :
         subject.finish(result.failure ? Extent::no_further : Extent::first_violation)) {
        // A game may end this run before the tick of an expectation, and the next one after it.
        const bool is_cut_short = violation.kind == ViolationKind::unreached &&
                                  plan_.subject.command && violation.tick < clip.length();
        if (violation.kind == ViolationKind::untested || is_cut_short) {
            result.untested.push_back(violation);
            continue;
        }
        Failure failure = failure_of(violation, expectations_);
        const bool wins_tie = failure.kind != FailureKind::goal;
        if (!result.failure || failure.tick < result.failure->tick + (wins_tie ? 1 : 0)) {
            result.failure = std::move(failure);
        }
        break;
    }
    result.closeness = subject.verifier().closeness();
    return result;
}

CheckedRun FailureFinder::start_rival(const Clip& clip, const Warn& warn) const {
    return {scenario_, playing(*rival_, clip), {}, models_, warn};
}

std::optional<Failure> FailureFinder::compare(CheckedRun& subject, CheckedRun& rival,
                                              const Warn& warn) const {
    doubt_wide_tolerances(scenario_, warn);
    const bool of_program = sets_program_against_model();
    Difference difference =
        rival_->subject.is_other_build
            ? diff_traces({rival.table(), build_names[0]}, {subject.table(), build_names[1]},
                          comparison_)
            : diff_traces({subject.table(), of_program ? "program" : "this"},
                          {rival.table(), of_program ? "model" : "against"}, comparison_);
    for (const Warning& warning : difference.warnings) {
        if (warning.doubt) {
            warn.allowing(scenario_.allowed)(warning);
        }
    }
    if (const std::vector<std::string>& missing = difference.only_in[1].columns;
        of_program && !missing.empty()) {
        throw Error({"--exec"}, "the program prints no column " + quote(missing.front()),
                    "name the columns to compare with --columns, or leave some out with --ignore");
    }
    if (!difference.first_differences.empty()) {
        return failure_of_cells(std::move(difference));
    }
    // A port may print more than its model has.
    for (const Surplus& lone : difference.only_in) {
        if (!of_program && !lone.columns.empty()) {
            const std::string& side = difference.labels[&lone == difference.only_in.data() ? 0 : 1];
            const std::string summary = fmt::format(
                "only {} has the column {}", rival_->subject.is_other_build ? side : "one run",
                quote(lone.columns.front()));
            return Failure{FailureKind::disagreement, subject.subject().tick(), lone.columns,
                           summary, summary + '\n'};
        }
    }
    return failure_of_lengths(difference);
}

std::uint64_t FailureFinder::cost(std::uint64_t ticks) const {
    constexpr std::uint64_t tick_with_row = 4;
    constexpr std::uint64_t longest_leap = 100'000;  // A grid's cost does not follow its ticks.

    const SubjectTraits subject = traits();
    const std::uint64_t stepped =
        scenario_.circuit.has_grid() ? std::min(ticks, longest_leap) : ticks;
    const bool makes_rows = rival_ || !subject.can_pass_over_rows;
    const bool collides = subject.shows_state && scenario_.scene;
    constexpr std::size_t many_triangles = 1000;
    constexpr std::uint64_t tick_among_many = 24;
    if (collides && scenario_.scene.get()->shapes().triangles.size() > many_triangles) {
        return subject.start_cost + stepped * tick_among_many;
    }
    return subject.start_cost + stepped * (makes_rows || collides ? tick_with_row : 1);
}

std::optional<std::string> FailureFinder::golden(const Clip& clip) const {
    const Against& against = scenario_.criteria.against;
    if (!rival_ || against.preset || !against.assignments.empty()) {
        return std::nullopt;
    }
    try {
        StringSink sink;
        write_table(start_rival(clip, ignore_warning).table(), csv_format, sink);
        return sink.text;
    } catch (const ProgramFailure&) {
        return std::nullopt;  // The finding is that the other build fails.
    }
}

}  // namespace ticktape
