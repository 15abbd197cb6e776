#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "cli/command.hpp"
#include "cli/json_reports.hpp"

namespace ticktape {
namespace {

void report(const CheckResult& result) {
    constexpr std::array labels = {"ok", "updated", "FAILED", "ERROR"};
    std::string text = fmt::format("{:8}{}\n", labels.at(static_cast<std::size_t>(result.verdict)),
                                   result.replay.string());
    if (result.verdict != Verdict::broken) {
        for (std::string_view rest = result.detail; !rest.empty();) {
            text += fmt::format("{:8}{}\n", "", take_until(rest, '\n'));
        }
    }
    print(text);
}

ExitCode do_check(const Invocation& invocation) {
    const CheckOptions options{invocation.has("--update"), invocation.overrides()};
    for (const Override& given : options.overrides) {
        if (options.update && !given.option->replay_key.empty()) {
            throw Error(
                fmt::format("with --{}, --update would write goldens that their replays fail",
                            given.option->flag),
                "put the setting into the replay");
        }
    }

    std::vector<CheckResult> results;
    for (const std::filesystem::path& replay : find_replays(invocation.values("PATH"))) {
        const CheckResult& result =
            results.emplace_back(check_replay(replay, options, invocation.models, print_warning));
        if (!invocation.has("--json")) {
            report(result);
        }
        if (result.verdict == Verdict::broken) {
            complain(trim(result.detail));
        }
    }

    const auto count = [&](Verdict verdict) {
        return std::count_if(results.begin(), results.end(),
                             [&](const CheckResult& result) { return result.verdict == verdict; });
    };
    const auto failures = count(Verdict::failed) + count(Verdict::broken);
    print(invocation.has("--json")
              ? to_json(results)
              : fmt::format(
                    "{} passed, {} failed{}\n", count(Verdict::passed), failures,
                    options.update ? fmt::format(", {} updated", count(Verdict::updated)) : ""));
    if (count(Verdict::broken) > 0) {
        return ExitCode::trouble;
    }
    return failures > 0 ? ExitCode::differs : ExitCode::success;
}

}  // namespace

Command check_command() {
    return {
        "check", "Run replays against their golden traces",
        "  ticktape check replays\n"
        "  ticktape check --update replays/fps/walk.replay.toml",
        with_scenario_flags({
            {"PATH", Arity::at_least_one, "", "Replays, or folders to search for *.replay.toml"},
            {"--update", Arity::none, "", "Write the goldens that are missing or differ"},
            json_flag(),
        }),
        do_check};
}

}  // namespace ticktape
