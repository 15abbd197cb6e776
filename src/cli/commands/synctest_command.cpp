#include <cstdint>

#include "cli/commands/command.hpp"
#include "cli/output/console.hpp"
#include "cli/output/json_reports.hpp"
#include "run/scenario/scenario_builder.hpp"

namespace ticktape {
namespace {

/// A model's whole state is compared in every tick.
void warn_of_trace_flags(const Invocation& invocation) {
    for (const Override& given : invocation.overrides()) {
        const OptionGroup group = given.option->group;
        if (group == OptionGroup::rows || group == OptionGroup::columns) {
            invocation.warn()(given.where(), "`synctest` has no use for it without --exec");
        }
    }
}

ExitCode do_synctest(const Invocation& invocation) {
    constexpr std::uint64_t usual_depth = 8;
    const Scenario scenario = load_scenario(invocation.value("FILE"), invocation.overrides());
    const std::uint64_t depth = invocation.count("--depth", "the depth").value_or(usual_depth);
    ProgressBar bar;
    const SyncResult result =
        synctest(scenario, invocation.models(), depth, bar.hooks(invocation.warn()));
    bar.erase();
    if (!result.is_program) {
        warn_of_trace_flags(invocation);
    }
    print(invocation.has("--json") ? to_json(result, invocation.doubts()) : describe(result));
    return success_if(!result.desync);
}

}  // namespace

Command synctest_command() {
    ArgumentList arguments({
        {"FILE", Arity::required, "", "A replay, a recording or a pattern"},
        {"--depth", Arity::optional, "N", "Roll back 1 to N ticks after each tick (default 8)"},
        json_flag(),
    });
    arguments
        .with({OptionGroup::criteria, OptionGroup::measures, OptionGroup::rotations}, Use::refused)
        .with_other_groups();
    return {"synctest",
            "Roll back or run again, to find state that is missed or leaks",
            "  ticktape synctest replays/fps/strafe_jump.replay.toml --depth 12\n"
            "  ticktape synctest walk.replay.toml --exec ./game",
            arguments.done(),
            do_synctest,
            true};
}

}  // namespace ticktape
