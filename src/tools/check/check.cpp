#include "tools/check/check.hpp"

#include <fmt/format.h>

#include <ticktape/scene/scene.hpp>

#include "base/io/output_file.hpp"
#include "base/stopwatch.hpp"
#include "run/criteria/failure_finder.hpp"
#include "run/scenario/choices.hpp"
#include "run/scenario/input_context.hpp"
#include "run/scenario/scenario_input.hpp"
#include "table/file_table.hpp"
#include "view/diff_picture.hpp"

namespace ticktape {
namespace {

namespace fs = std::filesystem;

class Check {
public:
    Check(const fs::path& replay, const CheckOptions& options)
        : options_(options),
          scenario_(load_scenario(replay, options.overrides)),
          golden_(golden_of(replay)) {
        scenario_.trace.strict = options.update;
    }

    void verify(CheckResult& result) const {
        const bool has_golden = fs::exists(golden_);
        run(result, has_golden);
        if (!has_golden && needs_golden()) {
            note(result, fmt::format("There is no golden {}; `ticktape check --update` writes it.",
                                     golden_.string()));
        }
        if (!has_golden && !needs_golden() && scenario_.trace.from_replay &&
            !scenario_.against.given()) {
            result.warnings.push_back(located_message(
                scenario_.file,
                "it has a [trace] but no golden, so only its expectations are checked"));
        }
        if (result.difference) {
            result.summary = summarise(*result.difference);
            result.detail = describe(*result.difference) +
                            describe_input_at(*result.difference, scenario_) + result.detail;
        }
        result.verdict = result.summary.empty() ? Verdict::passed : Verdict::failed;
    }

    /// A replay that has only expectations gets no golden unless the user shows that one is wanted.
    void update(CheckResult& result, bool named) const {
        if (is_port(scenario_, options_.models)) {
            throw Error("with --exec, --update would write a golden that the replay's model fails",
                        "leave out one flag; for a game of its own, name no model");
        }
        const bool has_golden = fs::exists(golden_);
        std::string change = "a new golden";
        try {
            run(result, has_golden);
            change = result.difference ? summarise(*result.difference) : has_golden ? "" : change;
        } catch (const Error& error) {
            if (!has_golden || golden_is_sound()) {
                throw;
            }
            change = fmt::format("in place of one that could not be compared ({})", error.what());
            result.warnings.clear();
            run(result, false);
        }
        const bool wanted = has_golden || named || needs_golden() || scenario_.trace.from_replay;
        if (!result.summary.empty() || change.empty() || !wanted) {
            result.verdict = result.summary.empty() ? Verdict::passed : Verdict::failed;
            return;
        }
        const std::unique_ptr<Trial> trial =
            start_trial(scenario_, options_.models, ignore_warning);
        const std::unique_ptr<Sink> output = open_output(golden_);
        copy_stream(*trial->trace(), *output);
        trial->finish(Extent::whole_run);
        output->finish();
        note(result, change);
        result.verdict = Verdict::updated;
    }

    [[nodiscard]] std::string picture() const {
        DiffPicture picture;
        const Difference difference =
            compare(*start_trial(scenario_, options_.models, ignore_warning), &picture);
        const std::shared_ptr<const Scene> scene = scenario_.open_scene();
        return picture.svg(difference, scene ? &scene->shapes() : nullptr);
    }

private:
    [[nodiscard]] bool needs_golden() const {
        return scenario_.expectations.empty() && !scenario_.against.given();
    }

    [[nodiscard]] bool golden_is_sound() const {
        try {
            for (KeyedRows rows(InputFile(golden_), {{"tick"}}); !rows.done();) {
                rows.advance();
            }
            return true;
        } catch (const Error&) {
            return false;
        }
    }

    static void note(CheckResult& result, const std::string& line) {
        result.summary = result.summary.empty() ? line : result.summary;
        result.detail += line + '\n';
    }

    void run(CheckResult& result, bool against_golden) const {
        const std::unique_ptr<Trial> trial = start_trial(
            scenario_, options_.models, [&](const Location& where, std::string_view message) {
                result.warnings.push_back(located_message(where, message));
            });
        if (against_golden) {
            if (Difference difference = compare(*trial, nullptr); !difference.equal()) {
                result.difference = std::move(difference);
            }
        }
        result.violations = trial->finish(Extent::whole_run);
        for (const Violation& violation : result.violations) {
            note(result, describe(violation));
        }
        if (scenario_.against.given()) {
            Scenario pair = scenario_;
            pair.expectations.clear();
            const FailureFinder finder(pair, options_.models, options_.comparison);
            if (const std::optional<Failure> failure =
                    finder.examine(read_clip(pair, ignore_warning))) {
                note(result, "It disagrees with its [against]: " + failure->summary);
                result.detail += failure->detail;
            }
        }
    }

    Difference compare(Trial& trial, DiffObserver* observer) const {
        InputFile golden(golden_);
        return diff_traces(std::move(golden), InputFile({"this run"}, trial.trace()),
                           choose_comparison(scenario_, options_.models, options_.comparison),
                           {"golden", "this run"}, observer);
    }

    const CheckOptions& options_;
    Scenario scenario_;
    fs::path golden_;
};

}  // namespace

CheckResult check_replay(const SuiteEntry& entry, const CheckOptions& options) {
    const Stopwatch stopwatch;
    CheckResult result;
    result.replay = entry.replay;
    try {
        const Check check(entry.replay, options);
        options.update ? check.update(result, entry.named) : check.verify(result);
    } catch (const ProgramFailure& failure) {
        result.verdict = Verdict::failed;
        result.detail = fmt::format("{}\n", failure.what());
        result.summary = result.detail.substr(0, result.detail.find('\n'));
    } catch (const Error& error) {
        result.verdict = Verdict::broken;
        result.summary = error.at({entry.replay.string()}).what();
        result.detail = result.summary + '\n';
    }
    result.seconds = stopwatch.seconds();
    return result;
}

std::string picture_of_check(const fs::path& replay, const CheckOptions& options) {
    try {
        return Check(replay, options).picture();
    } catch (const ProgramFailure&) {
        return "";  // A program that fails only now and then must not cost the whole report.
    }
}

}  // namespace ticktape
