#include <algorithm>

#include <fmt/format.h>

#include "base/environment.hpp"
#include "base/in_order.hpp"
#include "base/io/output_file.hpp"
#include "base/text.hpp"
#include "cli/diff_flags.hpp"
#include "cli/json_reports.hpp"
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

CheckOptions check_options(const Invocation& invocation, std::size_t jobs) {
    CheckOptions options{invocation.models, invocation.overrides, tolerance_options(invocation),
                         invocation.has("--update")};
    for (const Override& given : options.overrides) {
        if (options.update &&
            (!given.option->replay_key.empty() || given.option->flag == "resume")) {
            throw Error(
                fmt::format("with --{}, --update would write goldens that their replays fail",
                            given.option->flag),
                given.option->replay_key.empty() ? "leave it out"
                                                 : "put the setting into the replay");
        }
    }
    if (jobs > 1) {
        // The cores are busy with other replays.
        options.overrides.insert(options.overrides.begin(), make_override("threads", "1"));
    }
    return options;
}

/// Null if the flag is not given.
std::unique_ptr<Sink> open_report(const Invocation& invocation, std::string_view flag,
                                  const Suite& suite) {
    if (!invocation.has(flag)) {
        return nullptr;
    }
    const std::filesystem::path path = invocation.value(flag);
    const std::string extension = format_extension(path);
    for (std::size_t i = 0; i < suite.entries.size() && extension != ".xml" && extension != ".html";
         ++i) {
        const std::filesystem::path& replay = suite.entries[i].replay;
        refuse_overwriting(path, load_scenario(replay, {}), {replay, golden_of(replay)});
    }
    return open_output(path);
}

ExitCode do_check(const Invocation& invocation) {
    Suite suite = find_suite(invocation.values("PATH"));
    filter_suite(suite, invocation.values("--filter"));
    take_shard(suite, invocation.read("--shard", read_shard).value_or(Shard{}));
    const std::uint32_t jobs = invocation.jobs();
    const CheckOptions options =
        check_options(invocation, std::min<std::size_t>(jobs, suite.entries.size()));
    refuse_overwriting(invocation.value("--junit"), {}, {invocation.value("--report")});
    const std::unique_ptr<Sink> junit = open_report(invocation, "--junit", suite);
    const std::unique_ptr<Sink> report = open_report(invocation, "--report", suite);

    const Announcer announcer(invocation.has("--json"));
    std::vector<CheckResult> results(suite.entries.size());
    run_in_order(results.size(), jobs, [&](std::uint64_t i) -> Delivery {
        results[i] = check_replay(suite.entries[i], options);
        return [&, i] {
            announcer.announce(results[i]);
            return true;
        };
    });
    for (const std::filesystem::path& orphan : suite.orphans) {
        announcer.announce_orphan(orphan);
    }
    print(invocation.has("--json") ? to_json(results, suite.orphans)
                                   : tally_of(results, options.update) + '\n');
    if (junit) {
        junit->write(junit_xml(results));
        junit->finish();
    }
    if (report) {
        report->write(html_report(results, suite.orphans, options));
        report->finish();
    }

    ExitCode code = ExitCode::success;
    for (const CheckResult& result : results) {
        code = std::max(code, result.ok()                         ? ExitCode::success
                              : result.verdict == Verdict::failed ? ExitCode::differs
                                                                  : ExitCode::trouble);
    }
    return code;
}

}  // namespace

Command check_command() {
    return {
        "check", "Run replays against their golden traces and expectations",
        "  ticktape check replays --junit results.xml --report results.html\n"
        "  ticktape check --update replays/fps/walk.replay.toml",
        with_scenario_flags(with_tolerance_flags({
            {"PATH", Arity::at_least_one, "", "Replays, or folders to search for *.replay.toml"},
            {"--update", Arity::none, "", "Write the goldens that are missing or differ"},
            {"--filter", Arity::any, "GLOB", "Only replays with this in their path"},
            {"--shard", Arity::optional, "I/N", "Only the I-th of N equal parts, from 1"},
            jobs_flag(),
            {"--junit", Arity::optional, "FILE", "Also write the results as JUnit XML"},
            {"--report", Arity::optional, "FILE", "Also write an HTML page with charts"},
            json_flag(),
        })),
        do_check};
}

}  // namespace ticktape
