#include "base/parse.hpp"
#include "cli/command.hpp"
#include "cli/json_reports.hpp"
#include "cli/progress_bar.hpp"

namespace ticktape {
namespace {

ExitCode do_synctest(const Invocation& invocation) {
    refuse_criteria(invocation);
    const Scenario scenario = load_scenario(invocation.value("FILE"), invocation.overrides);
    const auto read_depth = [](std::string_view text) { return read_count(text, "the depth", 1); };
    ProgressBar bar(scenario.ticks);
    const SyncResult result =
        synctest(scenario, invocation.models, invocation.read("--depth", read_depth).value_or(8),
                 bar.hooks(print_warning));
    bar.erase();
    print(invocation.has("--json") ? to_json(result) : describe(result));
    return result.desync ? ExitCode::differs : ExitCode::success;
}

}  // namespace

Command synctest_command() {
    return {
        "synctest", "Roll back and resimulate, to find state that snapshots miss",
        "  ticktape synctest replays/fps/strafe_jump.replay.toml --depth 12",
        with_scenario_flags({
            {"FILE", Arity::required, "", "A replay, a recording or a pattern"},
            {"--depth", Arity::optional, "N", "Roll back 1 to N ticks after each tick (default 8)"},
            json_flag(),
        }),
        do_synctest};
}

}  // namespace ticktape
