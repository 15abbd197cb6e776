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
#include "base/io/output_file.hpp"
#include "base/stopwatch.hpp"
#include "base/text.hpp"
#include "run/criteria/failure_finder.hpp"
#include "run/exec/program_pool.hpp"
#include "run/scenario/choices.hpp"
#include "run/scenario/file_kind.hpp"
#include "run/scenario/replay_paths.hpp"
#include "run/scenario/scenario_builder.hpp"
#include "run/scenario/scenario_input.hpp"
#include "table/files/tick_reader.hpp"
#include "table/table_writer.hpp"
#include "verify/diff/options.hpp"

namespace ticktape {
namespace {

namespace fs = std::filesystem;

void note(CheckResult& result, const std::string& line) {
    if (result.summary.empty()) {
        result.summary = line;
    }
    result.detail += line + '\n';
}

Verdict verdict_of_notes(const CheckResult& result) {
    return result.summary.empty() ? Verdict::passed : Verdict::failed;
}

bool is_sound_trace(const fs::path& path, const TableOptions& options) {
    try {
        TickReader reader(InputFile(path), options);
        for (TickRows tick; reader.read(tick);) {
        }
        return true;
    } catch (const Error&) {
        return false;
    }
}

class ReplayCheck {
public:
    /// `pool` may be null.
    ReplayCheck(const SuiteEntry& entry, const CheckOptions& options, ProgramPool* pool)
        : options_(options),
          is_named_(entry.named),
          scenario_(load_replay(entry.replay, options)),
          criteria_(scenario_.criteria),
          plan_(scenario_.plan),
          golden_(golden_of(entry.replay)),
          stored_golden_(stored_golden_of(entry.replay)),
          has_golden_(fs::exists(stored_golden_)) {
        plan_.columns.is_strict = options.update;
        plan_.pool = pool;
    }

    void verify(CheckResult& result) const {
        run(result, has_golden_);
        if (!has_golden_ && needs_golden()) {
            note(result, fmt::format("There is no golden {}; `ticktape check --update` writes it.",
                                     golden_.string()));
        }

        if (result.difference) {
            result.summary = summarise(*result.difference);
            result.detail = describe(*result.difference) +
                            describe_input_at(*result.difference, scenario_) + result.detail;
        }
        result.verdict = verdict_of_notes(result);
    }

    /// A replay that has only expectations gets no golden unless the user shows that one is wanted.
    void update(CheckResult& result) const {
        if (reimplements_model(scenario_, options_.models)) {
            throw Error("with --exec, --update would write a golden that the replay's model fails",
                        "leave out one flag; for a game of its own, name no model");
        }
        const std::optional<std::string> change = run_for_change(result);
        result.verdict = verdict_of_notes(result);
        const bool is_wanted = has_golden_ || is_named_ || needs_golden();
        result.is_left_without_golden = !is_wanted && !criteria_.against.given();
        if (result.verdict == Verdict::passed && change && is_wanted) {
            write_golden(result);
            note(result, *change);
            result.verdict = Verdict::updated;
        }
    }

private:
    /// A flag may be meant for a whole suite, so it does not excuse a lost golden. But an
    /// expectation that names its columns, given with one replay, is a question about that replay.
    [[nodiscard]] bool needs_golden() const {
        const auto is_in_replay = [](const auto& given) { return given.where.line > 0; };
        const Against& against = criteria_.against;
        if ((against.preset && is_in_replay(*against.preset)) ||
            std::ranges::any_of(against.assignments, is_in_replay)) {
            return false;
        }
        const auto judges_it = [&](const Expectation& expectation) {
            const bool is_blanket =
                (expectation.columns + expectation.invariants).find_first_of("*?") !=
                std::string::npos;
            return is_in_replay(expectation) || (is_named_ && options_.is_alone && !is_blanket);
        };
        return criteria_.shapes_golden || std::ranges::none_of(criteria_.expectations, judges_it);
    }

    [[nodiscard]] CheckedRun start(const Warn& warn) const {
        return {scenario_,       plan_, criteria_.expectations,
                options_.models, warn,  {.measures = true}};
    }

    void run(CheckResult& result, bool against_golden) const {
        const Warn warn = Warn([&](const Warning& w) { result.warnings.push_back(w.text()); });
        for (const ColumnTolerance& given : criteria_.tolerances) {
            doubt_if_boundless(given.tolerance, given.where, warn);
        }
        CheckedRun checked = start(warn);
        if (against_golden) {
            if (Difference difference = compare(checked); !difference.equal()) {
                result.difference = std::move(difference);
            }
        }
        result.violations = checked.finish(Extent::whole_run);
        result.measures = checked.verifier().measures();
        for (const Violation& violation : result.violations) {
            note(result, describe(violation));
        }
        if (criteria_.against.given()) {
            hold_to_rival(result, warn);
        }
    }

    void hold_to_rival(CheckResult& result, const Warn& warn) const {
        const FailureFinder finder(scenario_, {}, options_.models, options_.comparison);
        if (const std::optional<Failure> failure =
                finder.examine(read_clip(scenario_, ignore_warning), warn).failure) {
            note(result, "It disagrees with its [against]: " + failure->summary);
            result.detail += failure->detail;
        }
    }

    /// Says how a new golden would differ from the old one; nothing if it would not.
    std::optional<std::string> run_for_change(CheckResult& result) const {
        try {
            run(result, has_golden_);
        } catch (const Error& error) {
            if (!has_golden_ || is_sound_trace(stored_golden_, comparison().table)) {
                throw;
            }
            result.warnings.clear();
            run(result, false);
            return fmt::format("in place of one that could not be compared ({})", error.what());
        }
        if (!has_golden_) {
            return "a new golden";
        }
        if (result.difference) {
            return summarise(*result.difference);
        }
        return std::nullopt;
    }

    void write_golden(CheckResult& result) const {
        files_of(scenario_).require_unused(golden_);
        require_replaceable_golden(golden_);
        CheckedRun again = start(ignore_warning);
        if (again.table().columns().size() == 1 && !scenario_.circuit.until) {
            throw Error("a golden with no column but the tick would check nothing",
                        "name more columns in [trace]");
        }
        const std::unique_ptr<Sink> output = open_output(golden_);
        write_table(again.table(), csv_format, *output);
        output->finish();
        if (const std::string lines = again.subject().end_of_stderr(); !lines.empty()) {
            result.warnings.push_back(located_message({golden_.string()}, stderr_note(lines)));
        }
    }

    [[nodiscard]] DiffOptions comparison() const {
        return choose_comparison(scenario_, options_.models, options_.comparison);
    }

    Difference compare(CheckedRun& checked) const {
        return diff_traces(InputFile(stored_golden_), {checked.table(), "this run"}, comparison(),
                           {"golden", "this run"});
    }

    const CheckOptions& options_;
    bool is_named_;  ///< Whether the user gave its path, and not a folder that it is in.
    Scenario scenario_;
    const Criteria& criteria_;
    RunPlan plan_;
    fs::path golden_;         ///< Where one is written.
    fs::path stored_golden_;  ///< Where one is read.
    bool has_golden_;
};

void note_error(CheckResult& result, const Error& error) {
    result.verdict = Verdict::broken;
    result.summary = error.at({result.replay.string()}).what();
    result.detail = result.summary + '\n';
}

/// What `check` makes of a result with that name, or what it throws.
template <class Check>
CheckResult result_of(const fs::path& name, Check check) {
    const Stopwatch stopwatch;
    CheckResult result;
    result.replay = name;
    try {
        check(result);
    } catch (const ProgramFailure& failure) {
        result.verdict = Verdict::failed;
        result.detail = fmt::format("{}\n", trim(failure.what()));
        result.summary = failure.summary();
    } catch (const Error& error) {
        note_error(result, error);
    }
    result.seconds = stopwatch.seconds();
    return result;
}

CheckResult check_once(const SuiteEntry& entry, const CheckOptions& options, ProgramPool* pool) {
    return result_of(entry.replay, [&](CheckResult& result) {
        const ReplayCheck check(entry, options, pool);
        if (options.update) {
            check.update(result);
        } else {
            check.verify(result);
        }
    });
}

}  // namespace

ScenarioDraft load_replay(const fs::path& replay, const CheckOptions& options) {
    ScenarioBuilder builder(options.scenes);
    builder.add_file(replay);
    builder.add_flags(options.overrides);
    return builder.build();
}

CheckResult check_replay(const SuiteEntry& entry, const CheckOptions& options) {
    CheckResult result = check_once(entry, options, options.pool);
    if (result.verdict != Verdict::failed || options.pool == nullptr ||
        !options.pool->has_reused()) {
        return result;
    }
    CheckResult fresh = check_once(entry, options, nullptr);
    if (fresh.ok()) {
        note_error(fresh, state_leaks({}, fmt::format("it passes in a fresh process, and after "
                                                      "other runs it fails with \"{}\"",
                                                      result.summary)));
    }
    return fresh;
}

std::optional<CheckResult> check_last_runs(ProgramPool& pool, const Warn& warn) {
    CheckResult last = result_of("--exec", [&](CheckResult& result) {
        pool.finish(warn);
        result.verdict = Verdict::passed;
    });
    return last.ok() ? std::nullopt : std::optional(std::move(last));
}

}  // namespace ticktape
