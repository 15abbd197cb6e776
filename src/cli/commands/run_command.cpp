#include <optional>
#include <string>

#include "base/io/output_file.hpp"
#include "base/parse.hpp"
#include "cli/commands/command.hpp"
#include "cli/output/console.hpp"
#include "tools/run/run_to_files.hpp"

namespace ticktape {
namespace {

SnapshotPlan snapshot_plan(const Invocation& invocation) {
    SnapshotPlan plan{
        invocation.value("--snapshot"), {}, invocation.count("--snapshot-every", "the interval")};
    for (const std::string& text : invocation.list("--snapshot-at")) {
        plan.ticks.insert(blame({"--snapshot-at"}, [&] { return read_count(text, "the tick"); }));
    }
    return plan;
}

ExitCode do_run(const Invocation& invocation) {
    ProgressBar bar;
    const RunRequest request{
        .file = invocation.value("FILE"),
        .overrides = invocation.overrides(),
        .trace = invocation.value("-o,--output", "-"),
        .last_grid = invocation.value("--save"),
        .snapshots = snapshot_plan(invocation),
        .open_stdout = [&bar] { return bar.sharing_the_terminal(open_output("-")); }};
    const std::optional<GoalOutcome> outcome =
        run_to_files(request, invocation.models(), bar.hooks(invocation.warn()));
    bar.erase();
    if (outcome) {
        complain(outcome->text);
    }
    return success_if(!outcome || outcome->reached);
}

}  // namespace

Command run_command() {
    ArgumentList arguments({
        {"FILE", Arity::required, "",
         "A replay, a recording, a Wireworld pattern or a snapshot; - is stdin"},
        output_flag("-o,--output",
                    "Write the trace here and not to stdout; a waveform if it is a .vcd"),
        output_flag("--save", "Write the last grid, as .rle, .mc, .txt or .png"),
        {"--snapshot", Arity::optional, "FILE",
         "Save the last state here; {tick} stands for its tick", ValueType::output_file,
         "Snapshots"},
        {"--snapshot-at", Arity::any, "LIST", "Save it at these ticks instead", ValueType::text,
         "Snapshots"},
        {"--snapshot-every", Arity::optional, "N",
         "Or every N ticks, so that a killed run can resume", ValueType::count, "Snapshots"},
    });
    arguments
        .with({OptionGroup::criteria, OptionGroup::measures, OptionGroup::rotations}, Use::refused)
        .with_other_groups();
    return {"run", "Simulate, and write the trace",
            "  ticktape run replays/fps/walk.replay.toml\n"
            "  ticktape run session.rae --model fps --preset c -o session.csv\n"
            "  ticktape run clock.rle --until cycle --every 1e9\n"
            "  ticktape run primes.mc --ticks 1e9 --every 1e6 -o primes.csv --snapshot primes.snap "
            "--snapshot-every 1e7",
            arguments.done(), do_run};
}

}  // namespace ticktape
