#include <algorithm>
#include <filesystem>
#include <span>

#include <fmt/format.h>

#include "base/platform/system.hpp"
#include "base/text.hpp"
#include "cli/commands/command.hpp"
#include "cli/output/json_reports.hpp"
#include "tools/check/ci_reports.hpp"

namespace ticktape {
namespace {

/// Prints results as they come. With `--json`, stdout is kept for that.
class Announcer {
public:
    explicit Announcer(bool json)
        : json_(json), on_github_(environment_variable("GITHUB_ACTIONS") == "true") {}

    void announce(const CheckResult& result) const {
        for (const std::string& warning : result.warnings) {
            complain("warning: " + warning);
        }
        constexpr std::array labels = {"ok", "updated", "FAILED", "ERROR"};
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

    void announce_orphan(const std::filesystem::path& golden) const {
        say(line("orphan", golden.string() + ": no replay uses this golden"),
            github_orphan_annotation(golden));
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
    bool on_github_;
};

ExitCode exit_code_of(const CheckResult& result) {
    return result.verdict == Verdict::broken ? ExitCode::trouble : success_if(result.ok());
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
                               .options = options,
                               .junit = invocation.value("--junit"),
                               .report = invocation.value("--report"),
                               .warn = invocation.warn()};
    const Announcer announcer(invocation.has("--json"));
    const SuiteResult suite =
        check_suite(request, [&](const CheckResult& result) { announcer.announce(result); });
    for (const std::filesystem::path& orphan : suite.orphans) {
        announcer.announce_orphan(orphan);
    }
    print(invocation.has("--json") ? to_json(suite, invocation.doubts())
                                   : tally_of(suite.results, options.update) + '\n');

    ExitCode code = ExitCode::success;
    for (const CheckResult& result : suite.results) {
        code = std::max(code, exit_code_of(result));
    }
    return code;
}

}  // namespace

Command check_command() {
    ArgumentList arguments({
        {"PATH", Arity::at_least_one, "", "Replays, or folders to search for *.replay.toml"},
        {"--update", Arity::none, "", "Write the goldens that are missing or differ"},
        {"--filter", Arity::any, "GLOB", "Only replays with this in their path"},
        {"--shard", Arity::optional, "I/N", "Only the I-th of N equal parts, from 1"},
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
