#include <algorithm>
#include <filesystem>
#include <span>

#include <fmt/format.h>

#include "base/platform/system.hpp"
#include "base/text.hpp"
#include "cli/commands/command.hpp"
#include "cli/output/json_reports.hpp"
#include "tools/check/ci_reports.hpp"
#include "tools/check/record.hpp"

namespace ticktape {
namespace {

/// Prints results as they come. With `--json`, stdout is kept for that.
class Announcer {
public:
    Announcer(bool json, Warn warn)
        : json_(json),
          warn_(std::move(warn)),
          on_github_(environment_variable("GITHUB_ACTIONS") == "true") {}

    void announce(const CheckResult& result) const {
        for (const Warning& warning : result.warnings) {
            if (!warning.doubt) {
                warn_(warning);
            }
        }
        constexpr std::array labels = {"ok", "updated", "DOUBT", "FAILED", "ERROR"};
        std::string text =
            line(labels.at(static_cast<std::size_t>(result.verdict)), result.replay.string());
        for (std::string_view rest = result.detail;
             !rest.empty() && result.verdict != Verdict::broken;) {
            text += line("", take_until(rest, '\n'));
        }
        for (const Measure& measure : result.measures) {
            text += line("", describe(measure));
        }
        say(text, github_annotation(result));
        if (result.verdict == Verdict::broken) {
            complain(result.summary);
        }
    }

private:
    static std::string line(std::string_view label, std::string_view text) {
        return fmt::format("{:8}{}\n", label, without_controls(text));
    }

    void say(const std::string& text, const std::string& annotation) const {
        if (!json_) {
            print(on_github_ ? text + annotation : text);
        } else if (on_github_) {
            print_to_stderr(annotation);
        }
    }

    bool json_;
    Warn warn_;
    bool on_github_;
};

ExitCode exit_code_of(Verdict verdict) {
    const bool is_trouble = verdict == Verdict::broken || verdict == Verdict::doubted;
    return is_trouble ? ExitCode::trouble : success_if(verdict != Verdict::failed);
}

/// Bad input goes before a failure, and a failure before a doubt.
ExitCode exit_code_of(std::span<const CheckResult> results) {
    Verdict worst = Verdict::passed;
    for (const CheckResult& result : results) {
        worst = std::max(worst, result.verdict);
    }
    return exit_code_of(worst);
}

ExitCode do_check(const Invocation& invocation) {
    const std::span<const Override> overrides = invocation.overrides();
    const CheckOptions options{.models = invocation.models(),
                               .overrides = {overrides.begin(), overrides.end()},
                               .comparison = invocation.comparison(),
                               .space = space_of(invocation),
                               .update = invocation.has("--update")};
    const SuiteRequest request{.paths = invocation.values("PATH"),
                               .filters = invocation.values("--filter"),
                               .shard = invocation.read("--shard", read_shard).value_or(Shard{}),
                               .jobs = invocation.jobs(),
                               .reuses_processes = invocation.has("--reuse"),
                               .options = options,
                               .junit = invocation.value("--junit"),
                               .report = invocation.value("--report"),
                               .warn = invocation.warn(),
                               .doubts = invocation.doubts()};
    const Announcer announcer(invocation.has("--json"), invocation.warn());
    const SuiteResult suite =
        check_suite(request, [&](const CheckResult& result) { announcer.announce(result); });
    print(invocation.has("--json") ? to_json(suite)
                                   : tally_of(suite.results, options.update) + '\n');
    return exit_code_of(suite.results);
}

ExitCode do_record(const Invocation& invocation) {
    const std::span<const Override> overrides = invocation.overrides();
    const RecordResult result =
        record({.replay = invocation.value("REPLAY"),
                .live_command = invocation.value("--live"),
                .options = {.models = invocation.models(),
                            .overrides = {overrides.begin(), overrides.end()},
                            .comparison = {}},
                .warn = invocation.warn()});
    for (std::string_view rest = result.text; !rest.empty();) {
        print(without_controls(take_until(rest, '\n')) + '\n');
    }
    return exit_code_of(result.verdict);
}

}  // namespace

Command record_command() {
    ArgumentList arguments({
        {"REPLAY", Arity::required, "", "The replay to make: NAME.replay.toml"},
        {"--live", Arity::optional, "COMMAND", "Start the game for live play with this command"},
    });
    arguments.with({OptionGroup::model, OptionGroup::program, OptionGroup::scene,
                    OptionGroup::columns, OptionGroup::doubts});
    return {"record",
            "Play a kit's game live, and save a replay and golden if they agree with that",
            "  ticktape record boss.replay.toml --exec ./game --set level=3",
            arguments.done(),
            do_record,
            true};
}

Command check_command() {
    ArgumentList arguments({
        {"PATH", Arity::at_least_one, "", "Replays, or folders to search for *.replay.toml"},
        {"--update", Arity::none, "", "Write the goldens that are missing or differ"},
        {"--filter", Arity::any, "GLOB", "Only replays with this in their path"},
        {"--shard", Arity::optional, "I/N", "Only the I-th of N equal parts, from 1"},
        {"--reuse", Arity::none, "", "Let one process of a kit's game play many replays"},
        jobs_flag(),
        output_flag("--junit", "Also write the results as JUnit XML"),
        output_flag("--report", "Also write an HTML page that charts and plays the failures"),
        json_flag(),
    });
    arguments.with_own(space_flags()).with_tolerances().with_other_groups();
    return {"check",
            "Run replays against their golden traces and expectations",
            "  ticktape check replays --junit results.xml --report results.html\n"
            "  ticktape check --update replays/fps/walk.replay.toml",
            arguments.done(),
            do_check,
            true};
}

}  // namespace ticktape
