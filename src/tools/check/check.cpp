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
#include "run/scenario/choices.hpp"
#include "run/scenario/scenario_builder.hpp"
#include "run/scenario/scenario_input.hpp"
#include "tools/check/golden.hpp"

namespace ticktape {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view cause_of_unsteady_play =
    "It depends on more than its input, such as the clock or a random seed; `ticktape synctest` "
    "looks for that.\n";

/// Gives the result that verdict, and a line that says why.
void note(CheckResult& result, Verdict verdict, const std::string& line) {
    result.verdict = verdict;
    if (result.summary.empty()) {
        result.summary = line;
    }
    result.detail += line + '\n';
}

bool has_doubt(const CheckResult& result) {
    return std::ranges::any_of(result.warnings,
                               [](const Warning& warning) { return warning.doubt.has_value(); });
}

void note_error(CheckResult& result, const Error& error) {
    result.verdict = Verdict::broken;
    result.summary = error.at({result.replay.string()}).what();
    result.detail = result.summary + '\n';
}

/// What `check` makes of a passed result with that name, or of what it throws.
template <class Check>
CheckResult result_of(const fs::path& name, Check check) {
    const Stopwatch stopwatch;
    CheckResult result;
    result.replay = name;
    result.verdict = Verdict::passed;
    try {
        check(result);
    } catch (const ProgramFailure& failure) {
        result.verdict = Verdict::failed;
        result.has_crashed = true;
        result.detail = fmt::format("{}\n", trim(failure.what()));
        result.summary = failure.summary();
    } catch (const Error& error) {
        note_error(result, error);
    }
    for (const Warning& warning : result.warnings) {
        if (warning.doubt) {
            note(result, result.ok() ? Verdict::doubted : result.verdict, warning.text());
        }
    }
    result.seconds += stopwatch.seconds();
    return result;
}

class ReplayCheck {
public:
    ReplayCheck(const SuiteEntry& entry, const CheckOptions& options)
        : options_(options),
          is_named_(entry.named),
          scenario_(load_replay(entry.replay, options)),
          criteria_(scenario_.criteria),
          golden_(scenario_, choose_comparison(scenario_, options.models, options.comparison)) {}

    [[nodiscard]] bool has_program() const { return scenario_.plan.subject.command.has_value(); }

    /// `pool` may be null.
    void verify(CheckResult& result, ProgramPool* pool) const {
        const Warn warn = warn_of(result);
        RunPlan plan = golden_.plan_to_compare();
        plan.pool = pool;
        const bool is_port = reimplements_model(scenario_, options_.models);
        plan.columns.hashes_skipped_ticks = plan.columns.hashes_skipped_ticks && !is_port;
        CheckedRun run = start(plan, warn);
        if (golden_.exists()) {
            result.difference = golden_.compare(run, warn);
        }
        if (result.difference) {
            result.verdict = Verdict::failed;
            result.summary = summarise(*result.difference);
            result.detail =
                describe(*result.difference) + describe_input_at(*result.difference, scenario_);
        }
        judge(run, result, warn);
        if (!golden_.exists() && needs_golden()) {
            note(result, Verdict::failed,
                 fmt::format("There is no golden {}; `ticktape check --update` writes it.",
                             golden_.path().string()));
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
        if (result.ok() && change_ && (has_doubt(result) || options_.is_suite_in_doubt)) {
            note(result, Verdict::doubted, "No golden is written while there is a doubt.");
        } else if (result.ok() && !change_ && is_wanted && !has_doubt(result)) {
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
            note(result, Verdict::failed,
                 fmt::format("It plays differently each time, so no golden is written: {}.",
                             summarise(*difference)));
            if (!difference->first_differences.empty()) {
                result.detail += describe_first_row(*difference);
            }
            result.detail += cause_of_unsteady_play;
        } else if (!has_doubt(result)) {
            golden_.save_draft();
            note(result, Verdict::updated, *change_);
            mark_replay(result);
            if (const std::string lines = run.subject().end_of_stderr(); !lines.empty()) {
                warn({golden_.path().string()}, stderr_note(lines));
            }
        }
    }

private:
    /// Whether the replay has expectations of its own, and does not say that it has a golden too.
    [[nodiscard]] bool stands_without_golden() const {
        const auto is_in_replay = [](const auto& given) { return given.where.line > 0; };
        return !criteria_.shapes_golden &&
               std::ranges::any_of(criteria_.expectations, is_in_replay);
    }

    [[nodiscard]] bool has_own_against() const {
        const Against& against = criteria_.against;
        return (against.preset && !against.preset->from_flag()) ||
               !std::ranges::all_of(against.assignments, &SourcedText::from_flag);
    }

    /// A flag may be meant for a whole suite, so it does not excuse a lost golden. But an
    /// expectation that names its columns, given with one replay, is a question about that replay.
    [[nodiscard]] bool needs_golden() const {
        const auto is_question = [&](const Expectation& expectation) {
            const bool is_blanket =
                (expectation.columns + expectation.invariants).find_first_of("*?") !=
                std::string::npos;
            return is_named_ && options_.is_alone && !is_blanket && !criteria_.shapes_golden;
        };
        return !has_own_against() && !stands_without_golden() &&
               std::ranges::none_of(criteria_.expectations, is_question);
    }

    /// Without this, the replay would go on passing if its golden were lost.
    void mark_replay(CheckResult& result) const {
        if (stands_without_golden() && !has_own_against() && !options_.is_suite_in_doubt &&
            add_trace_table(scenario_.path)) {
            note(result, Verdict::updated,
                 "the replay now has a [trace], so that a lost golden is noticed");
        }
    }

    [[nodiscard]] Warn warn_of(CheckResult& result) const {
        return Warn::into(result.warnings).once_each().allowing(scenario_.allowed);
    }

    [[nodiscard]] CheckedRun start(const RunPlan& plan, const Warn& warn) const {
        for (const ColumnTolerance& given : criteria_.tolerances) {
            doubt_if_boundless(given.tolerance, given.where, warn);
        }
        doubt_unknown_model(scenario_, options_.models, warn);
        doubt_unplayed_input(scenario_, warn);
        return {scenario_, plan, criteria_.expectations, options_.models, warn, {.measures = true}};
    }

    /// Ends the run, and judges it by all but its golden.
    void judge(CheckedRun& run, CheckResult& result, const Warn& warn) const {
        result.violations = run.finish(Extent::whole_run);
        result.measures = run.verifier().measures();
        for (const Violation& violation : result.violations) {
            note(result, Verdict::failed, describe(violation));
        }
        if (criteria_.against.given()) {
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
            note(result, Verdict::failed,
                 fmt::format("It disagrees with {}: {}", rival, failure->summary));
            result.detail += failure->detail;
        }
    }

    const CheckOptions& options_;
    bool is_named_;  ///< Whether the user gave its path, and not a folder that it is in.
    Scenario scenario_;
    const Criteria& criteria_;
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
            note_error(again, state_leaks({}, fmt::format("it passes in a fresh process, and after "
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
    failed.detail = fmt::format("{}\n{}{}", failed.summary, evidence, cause_of_unsteady_play);
    return failed;
}

}  // namespace

ScenarioDraft load_replay(const fs::path& replay, const CheckOptions& options) {
    ScenarioBuilder builder(options.scenes);
    builder.add_file(replay);
    builder.add_flags(options.overrides);
    return builder.build();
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

CheckResult result_of_doubt(const Warning& doubt) {
    return result_of(doubt.where.source, [&](CheckResult& result) { result.warnings = {doubt}; });
}

std::optional<CheckResult> check_last_runs(ProgramPool& pool, const Warn& warn) {
    CheckResult last = result_of("--exec", [&](CheckResult& /*result*/) { pool.finish(warn); });
    return last.ok() ? std::nullopt : std::optional(std::move(last));
}

}  // namespace ticktape
