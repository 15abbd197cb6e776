#include <algorithm>
#include <filesystem>
#include <span>

#include <fmt/format.h>

#include "base/io/output_file.hpp"
#include "base/text.hpp"
#include "cli/commands/command.hpp"
#include "cli/commands/reviewing.hpp"
#include "cli/output/json_reports.hpp"
#include "review/ci_reports.hpp"
#include "run/scenario/replay_paths.hpp"
#include "tools/check/check_suite.hpp"
#include "tools/check/record.hpp"

namespace ticktape {
namespace {

/// `git bisect run` takes any failure for a bad commit, so one that could not be judged is skipped.
ExitCode exit_code_for_bisect(std::span<const CheckResult> results) {
    const auto has = [&](Reason reason) {
        return std::ranges::count(results, reason, &CheckResult::reason) > 0;
    };
    const auto is_bad = [](const CheckResult& result) {
        return result.verdict == Verdict::failed && result.reason != Reason::no_golden;
    };
    if (!has(Reason::did_not_run) && std::ranges::any_of(results, is_bad)) {
        return ExitCode::differs;
    }
    return std::ranges::all_of(results, &CheckResult::ok) ? ExitCode::success
                                                          : ExitCode::untestable;
}

std::vector<std::string> paths_to_check(const Invocation& invocation) {
    if (const std::span<const std::string> given = invocation.values("PATH"); !given.empty()) {
        return {given.begin(), given.end()};
    }
    const std::vector<std::string>& paths = invocation.project().paths;
    return paths.empty() ? std::vector<std::string>{"."} : paths;
}

ExitCode do_check(const Invocation& invocation) {
    if (invocation.has("--bisect")) {
        invocation.refuse({"--update"}, "it would make every commit good");
    }
    const std::span<const Override> overrides = invocation.overrides();
    if (invocation.has("--against-exec")) {
        invocation.refuse({"--golden-set"}, "the other build takes the place of the goldens");
    }
    const CheckOptions options{
        .models = invocation.models(),
        .overrides = {overrides.begin(), overrides.end()},
        .comparison = invocation.comparison(),
        .golden_set = invocation.read("--golden-set", read_golden_set).value_or(""),
        .update = invocation.has("--update")};
    const std::vector<std::string> paths = paths_to_check(invocation);
    const SuiteRequest request{.paths = paths,
                               .filters = invocation.values("--filter"),
                               .shard = invocation.read("--shard", read_shard).value_or(Shard{}),
                               .jobs = invocation.jobs(),
                               .reuses_processes = invocation.has("--reuse"),
                               .options = options,
                               .junit = invocation.value("--junit"),
                               .report = invocation.value("--report"),
                               .markdown = invocation.value("--markdown"),
                               .warn = invocation.warn(),
                               .doubts = invocation.doubts()};
    Announcer announcer(invocation, {"ok", "updated", "DOUBT", "FAILED", "ERROR"});
    const SuiteResult suite = check_suite(request, [&](const CheckResult& result) {
        announcer.announce(result);
        announcer.annotate(result);
    });
    Review review = review_of(suite.results, tally_of(suite.results, options.update), "replay",
                              space_of(invocation).up);
    review.advice = advise_on_noise(suite.results);
    if (!request.junit.empty()) {
        write_file(request.junit, junit_xml(suite.results));
    }
    write_reports(review, invocation);
    print(invocation.has("--json") ? to_json(review, suite.orphans) : describe(review));
    return invocation.has("--bisect") ? exit_code_for_bisect(suite.results)
                                      : exit_code_of(suite.results);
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
        {"PATH", Arity::any, "",
         "Replays, or folders to search (default: the project's paths, or .)"},
        {"--update", Arity::none, "", "Write the goldens that are missing or differ"},
        {"--golden-set", Arity::optional, "NAME",
         "Use the goldens REPLAY.NAME.trace.csv, as for another platform"},
        {"--bisect", Arity::none, "",
         "For `git bisect run`: exit 125 if the commit cannot be judged"},
        {"--filter", Arity::any, "GLOB", "Only replays with this in their path"},
        {"--shard", Arity::optional, "I/N", "Only the I-th of N equal parts, from 1"},
        {"--reuse", Arity::none, "", "Let one process of a kit's game play many replays"},
        jobs_flag(),
        output_flag("--junit", "Also write the results as JUnit XML"),
        output_flag("--report", "Also write an HTML page that lists and plays what changed"),
        markdown_flag(),
        json_flag(),
    });
    arguments.with_own(space_flags()).with_tolerances().with_other_groups();
    return {"check",
            "Run replays against their golden traces and expectations",
            "  ticktape check replays --junit results.xml --report results.html\n"
            "  ticktape check --update replays/fps/walk.replay.toml\n"
            "  ticktape check --against-exec old/game --markdown summary.md",
            arguments.done(),
            do_check,
            true};
}

}  // namespace ticktape
