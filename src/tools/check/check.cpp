#include "tools/check/check.hpp"

#include <algorithm>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include <fmt/format.h>

#include <ticktape/error.hpp>

#include "base/error.hpp"
#include "base/stopwatch.hpp"
#include "base/text.hpp"
#include "run/criteria/failure_finder.hpp"
#include "run/exec/program_pool.hpp"
#include "run/loop/printed_subject.hpp"
#include "run/scenario/choices.hpp"
#include "run/scenario/replay_paths.hpp"
#include "run/scenario/scenario_builder.hpp"
#include "run/scenario/scenario_input.hpp"
#include "table/table_writer.hpp"
#include "tools/check/golden.hpp"

namespace ticktape {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view cause_of_unsteady_play =
    "It depends on more than its input, such as the clock or a random seed; `ticktape synctest` "
    "looks for that.\n";

class ReplayCheck {
public:
    ReplayCheck(const SuiteEntry& entry, const CheckOptions& options)
        : options_(options),
          is_named_(entry.named),
          shared_scenario_(std::make_shared<Scenario>(load_replay(entry.replay, options))),
          comparison_(choose_comparison(scenario_, options.models, options.comparison)),
          golden_(scenario_, comparison_) {}

    [[nodiscard]] bool has_program() const { return scenario_.plan.subject.command.has_value(); }

    /// `pool` may be null.
    void verify(CheckResult& result, ProgramPool* pool) const {
        if (criteria_.against.command) {
            compare_builds(result, pool);
            return;
        }
        const Warn warn = warn_of(result);
        RunPlan plan = golden_.plan_to_compare();
        plan.pool = pool;
        const bool is_port = reimplements_model(scenario_, options_.models);
        plan.columns.hashes_skipped_ticks = plan.columns.hashes_skipped_ticks && !is_port;
        CheckedRun run = start(plan, warn);
        if (golden_.exists()) {
            note_difference(golden_.compare(run, warn), result);
        }
        judge(run, result, warn);
        look_back(result);
        if (!golden_.exists() && needs_golden()) {
            const std::string& set = criteria_.golden_set;
            result.note(
                Verdict::failed, Reason::no_golden,
                fmt::format("There is no golden {}; `ticktape check --update{}` writes it.",
                            golden_.path().string(), set.empty() ? "" : " --golden-set " + set));
        }
        if (is_port && golden_.exists() && result.ok()) {
            compare_with_model(result, warn);
        } else if (result.ok() && golden_.misses_ticks()) {
            warn({golden_.path().string()},
                 "it does not cover the ticks between its rows; `check --update` adds those");
        }
    }

    /// Plays the replay for `--update`. If its golden is to change, `save` has to follow. A replay
    /// that has only expectations gets no golden unless the user shows that one is wanted.
    void draft(CheckResult& result) {
        if (reimplements_model(scenario_, options_.models)) {
            throw Error("with --exec, --update would write a golden that the replay's model fails",
                        "leave out one flag; for a game of its own, name no model");
        }
        const Warn warn = warn_of(result);
        const bool is_wanted = golden_.exists() || is_named_ || needs_golden();
        result.is_left_without_golden = !is_wanted && !criteria_.against.given();
        CheckedRun run = start(is_wanted ? golden_.plan_to_draft() : scenario_.plan, warn);
        if (is_wanted) {
            change_ = golden_.draft(run, result.difference);
        }
        judge(run, result, warn);
        look_back(result);
        if (result.ok() && change_ && (result.has_doubt() || options_.is_suite_in_doubt)) {
            result.note(Verdict::doubted, Reason::doubt,
                        "No golden is written while there is a doubt.");
        } else if (result.ok() && !change_ && is_wanted && !result.has_doubt()) {
            mark_replay(result);
        }
    }

    [[nodiscard]] bool has_draft() const { return change_.has_value(); }

    /// Plays the replay again, and saves the draft if that agrees.
    void save(CheckResult& result) const {
        const Warn warn = warn_of(result);
        CheckedRun run(scenario_, golden_.plan_to_draft(), {}, options_.models, ignore_warning);
        if (const std::optional<Difference> difference = golden_.compare_with_draft(run, warn)) {
            result.difference.reset();
            result.note(Verdict::failed, Reason::unsteady,
                        fmt::format("It plays differently each time, so no golden is written: {}.",
                                    summarise(*difference)));
            if (!difference->first_differences.empty()) {
                result.detail += describe_first_row(*difference);
            }
            result.detail += cause_of_unsteady_play;
        } else if (!result.has_doubt()) {
            golden_.save_draft();
            result.note(Verdict::updated, result.difference ? Reason::differs : Reason::none,
                        *change_);
            mark_replay(result);
            if (const std::string lines = run.subject().end_of_stderr(); !lines.empty()) {
                warn({golden_.path().string()}, stderr_note(lines));
            }
        }
    }

private:
    /// The other build's trace takes the place of the golden. It has every tick, unless the run is
    /// a circuit's, which may have billions.
    void compare_builds(CheckResult& result, ProgramPool* pool) const {
        const Warn warn = warn_of(result);
        RunPlan plan = golden_.plan_to_draft();
        plan.rows = scenario_.circuit.has_grid() ? plan.rows : RowChoice{};
        plan.pool = pool;
        RunPlan other_plan = plan;
        other_plan.subject = choose_rival(scenario_, options_.models);
        const auto trace = std::make_shared<const ScratchFile>(".csv");
        CheckedRun other(scenario_, other_plan, {}, options_.models, warn, {.measures = true});
        write_scratch_csv(other.table(), *trace);
        other.finish(Extent::whole_run);

        CheckedRun run = start(plan, warn);
        Difference difference = diff_traces(InputFile(trace->path()), {run.table(), build_names[1]},
                                            comparison_, build_names);
        for (Warning warning : difference.warnings) {
            if (warning.where.source == trace->path().string()) {
                warning.where = {"--against-exec"};
            }
            warn(warning);
        }
        if (!difference.equal()) {
            note_difference(std::move(difference), result);
            result.measures_before = other.verifier().measures();
        }
        judge(run, result, warn);
        keep_evidence(result, trace->path(), trace);
    }

    void note_difference(std::optional<Difference> difference, CheckResult& result) const {
        if (difference) {
            const std::string text =
                describe(*difference) + describe_input_at(*difference, scenario_);
            for (const ColumnTolerance& given : comparison_.column_tolerances) {
                const auto is_its = [&](const ColumnDifference& column) {
                    return selects(given.columns, column.name);
                };
                if (!is_in_project_file(given.where) &&
                    std::ranges::any_of(difference->columns, is_its)) {
                    result.own_tolerances.push_back(given.where.source);
                }
            }
            result.note_difference(std::move(*difference), text);
        }
    }

    /// Takes what a review needs from the golden, before an update can replace that.
    void look_back(CheckResult& result) const {
        const fs::path& golden = golden_.stored_path();
        std::shared_ptr<const ScratchFile> copy;
        // The golden was not written with the flags' timing.
        if (result.difference && !has_flag_of(scenario_, OptionGroup::recording)) {
            result.measures_before = measure_trace(
                {golden, comparison_.table, result.difference->only_in[1].columns}, scenario_);
        }
        if (result.difference && options_.update && options_.keeps_evidence) {
            copy = std::make_shared<const ScratchFile>(".golden");
            const std::unique_ptr<Sink> sink = open_log(copy->path(), 0);
            copy_stream(*file_source(golden), *sink);
            sink->finish();
        }
        keep_evidence(result, copy ? copy->path() : golden, copy);
    }

    void keep_evidence(CheckResult& result, const fs::path& old_trace,
                       const std::shared_ptr<const ScratchFile>& copy) const {
        if (options_.keeps_evidence && (result.difference || !result.violations.empty())) {
            result.evidence = {shared_scenario_,
                               comparison_,
                               result.difference ? old_trace : fs::path(),
                               {},
                               copy};
        }
    }

    /// Whether the replay has expectations or an `[against]` of its own, and does not say that it
    /// has a golden too.
    [[nodiscard]] bool stands_without_golden() const {
        const Against& against = criteria_.against;
        const bool judges_itself =
            std::ranges::any_of(criteria_.expectations, is_in_replay, &Expectation::where) ||
            (against.preset && is_in_replay(against.preset->where)) ||
            std::ranges::any_of(against.assignments, is_in_replay, &SourcedText::where);
        return judges_itself && !criteria_.shapes_golden;
    }

    /// A flag may be meant for a whole suite, so it does not excuse a lost golden. But an
    /// expectation that names its columns, given with one replay, is a question about that replay.
    [[nodiscard]] bool needs_golden() const {
        const auto is_question = [&](const Expectation& expectation) {
            const bool is_blanket =
                (expectation.columns + expectation.invariants).find_first_of("*?") !=
                    std::string::npos ||
                is_in_project_file(expectation.where);
            return is_named_ && options_.is_alone && !is_blanket && !criteria_.shapes_golden;
        };
        // A set is whole: it has a golden for each replay that has a usual one.
        const bool has_usual_golden = exists(stored_golden_of(scenario_.path));
        return has_usual_golden || (!stands_without_golden() &&
                                    std::ranges::none_of(criteria_.expectations, is_question));
    }

    /// Without this, the replay would go on passing if its golden were lost.
    void mark_replay(CheckResult& result) const {
        if (stands_without_golden() && !options_.is_suite_in_doubt &&
            add_trace_table(scenario_.path)) {
            result.note(Verdict::updated, Reason::none,
                        "the replay now has a [trace], so that a lost golden is noticed");
        }
    }

    [[nodiscard]] Warn warn_of(CheckResult& result) const {
        return Warn::into(result.warnings).once_each().allowing(scenario_.allowed);
    }

    [[nodiscard]] CheckedRun start(const RunPlan& plan, const Warn& warn) const {
        doubt_wide_tolerances(scenario_, warn);
        doubt_unknown_model(scenario_, options_.models, warn);
        doubt_unplayed_input(scenario_, warn);
        return {scenario_, plan, criteria_.expectations, options_.models, warn, {.measures = true}};
    }

    /// Ends the run, and judges it by all but its golden.
    void judge(CheckedRun& run, CheckResult& result, const Warn& warn) const {
        result.violations = run.finish(Extent::whole_run);
        result.measures = run.verifier().measures();
        for (const Violation& violation : result.violations) {
            result.note(Verdict::failed, Reason::expectation, describe(violation));
        }
        if (criteria_.against.given() && !criteria_.against.command) {
            compare_with_rival(scenario_, options_.comparison, "its [against]", result, warn);
        }
    }

    /// A port prints neither a model's digests nor the hash of skipped ticks. What those cover is
    /// compared with the model itself, as far as the port prints it.
    void compare_with_model(CheckResult& result, const Warn& warn) const {
        const bool has_digest = replay_relies_on_digest(scenario_);
        if (!has_digest && !scenario_.plan.rows.skips_ticks()) {
            return;
        }
        ScenarioDraft whole = scenario_;
        whole.criteria.against = {};
        DiffOptions comparison = options_.comparison;
        if (has_digest) {
            whole.plan.columns.list->text += ",*";
            comparison.optional.emplace_back("*");
        }
        compare_with_rival(whole, comparison, "the model, in what the golden leaves out", result,
                           warn);
    }

    void compare_with_rival(const Scenario& scenario, const DiffOptions& comparison,
                            std::string_view rival, CheckResult& result, const Warn& warn) const {
        const FailureFinder finder(scenario, {}, options_.models, comparison);
        if (const std::optional<Failure> failure =
                finder.examine(read_clip(scenario, ignore_warning), warn).failure) {
            result.note(Verdict::failed, Reason::differs,
                        fmt::format("It disagrees with {}: {}", rival, failure->summary));
            result.detail += failure->detail;
        }
    }

    const CheckOptions& options_;
    bool is_named_;  ///< Whether the user gave its path, and not a folder that it is in.
    std::shared_ptr<Scenario> shared_scenario_;
    const Scenario& scenario_ = *shared_scenario_;
    const Criteria& criteria_ = scenario_.criteria;
    DiffOptions comparison_;
    Golden golden_;
    std::optional<std::string> change_;  ///< How the draft differs from the golden.
};

/// The log of a crash may differ each time.
bool are_alike(const CheckResult& a, const CheckResult& b) {
    return a.has_crashed ? b.has_crashed : a.detail == b.detail;
}

/// Plays a failed replay again in a fresh process, to see whether it fails in the same way.
CheckResult confirm(const ReplayCheck& check, CheckResult failed, bool was_process_reused) {
    const auto play = [&] {
        return result_of(failed.replay,
                         [&](CheckResult& result) { check.verify(result, nullptr); });
    };
    CheckResult again = play();
    if (are_alike(failed, again)) {
        return again;
    }
    if (was_process_reused && are_alike(again, play())) {
        if (again.verdict != Verdict::failed) {
            again.note_error(state_leaks({}, fmt::format("it passes in a fresh process, and after "
                                                         "other runs it fails with \"{}\"",
                                                         failed.summary)));
        }
        return again;
    }
    if (failed.difference) {
        failed.difference->causes.clear();
    }
    const bool has_row = failed.difference && !failed.difference->first_differences.empty();
    const std::string evidence = has_row ? describe_first_row(*failed.difference) : failed.detail;
    failed.summary =
        fmt::format("It plays differently each time: one run fails, and a second {}.",
                    again.verdict == Verdict::failed ? "fails in another way" : "does not");
    failed.reason = Reason::unsteady;
    failed.brief = failed.summary + '\n';
    failed.detail = fmt::format("{}\n{}{}", failed.summary, evidence, cause_of_unsteady_play);
    return failed;
}

}  // namespace

ScenarioDraft load_replay(const fs::path& replay, const CheckOptions& options) {
    ScenarioBuilder builder(options.scenes);
    builder.add_file(replay);
    builder.add_flags(options.overrides);
    ScenarioDraft scenario = builder.build();
    scenario.criteria.golden_set = options.golden_set;
    return scenario;
}

FirstPlay check_replay(const SuiteEntry& entry, const CheckOptions& options) {
    OtherSecond later;
    std::shared_ptr<ReplayCheck> check;
    const CheckResult first = result_of(entry.replay, [&](CheckResult& result) {
        check = std::make_shared<ReplayCheck>(entry, options);
        if (options.update) {
            check->draft(result);
        } else {
            check->verify(result, options.pool);
        }
    });
    later.note_end_of_run();

    if (first.ok() && check->has_draft()) {
        const auto save = [check, first, later] {
            if (check->has_program()) {
                later.await();
            }
            return result_of(first.replay,
                             [&](CheckResult& result) { check->save(result = first); });
        };
        return check->has_program() ? FirstPlay{first, save} : FirstPlay{save()};
    }
    const bool was_reused = options.pool != nullptr && options.pool->has_reused();
    const bool is_mismatch = first.difference || !first.violations.empty();
    if (first.verdict != Verdict::failed || options.update || !check->has_program() ||
        !(is_mismatch || was_reused)) {
        return {first};
    }
    return {first, [check, first, later, was_reused] {
                later.await();
                return confirm(*check, first, was_reused);
            }};
}

std::optional<CheckResult> check_last_runs(ProgramPool& pool, const Warn& warn) {
    CheckResult last = result_of("--exec", [&](CheckResult& /*result*/) { pool.finish(warn); });
    return last.ok() ? std::nullopt : std::optional(std::move(last));
}

}  // namespace ticktape
