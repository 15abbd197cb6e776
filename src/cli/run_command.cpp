#include <algorithm>

#include "base/io/output_file.hpp"
#include "base/parse.hpp"
#include "cli/command.hpp"
#include "cli/progress_bar.hpp"
#include "run/criteria/checked_run.hpp"
#include "run/loop/trace_source.hpp"
#include "tools/run/checkpoints.hpp"

namespace ticktape {
namespace {

namespace fs = std::filesystem;

/// A waveform shows what the harness has, unless the user names columns.
Scenario waveform_scenario(const fs::path& file, std::span<const Override> overrides) {
    Scenario scenario = unthinned(load_scenario(file, {}), overrides);
    const Harness& harness = scenario.harness;
    if (!scenario.trace.columns && !harness.probes.empty()) {
        scenario.trace.columns = {std::string(harness.ports.empty() ? "" : "port,") + "probe" +
                                      (harness.readouts.empty() ? "" : ",bits,number"),
                                  scenario.file};
    }
    return scenario;
}

SnapshotPlan snapshot_plan(const Invocation& invocation, bool waveform) {
    const auto read_interval = [](std::string_view text) {
        return read_count(text, "the interval", 1);
    };
    SnapshotPlan plan{
        invocation.value("--snapshot"), {}, invocation.read("--snapshot-every", read_interval)};
    for (const std::string& text : invocation.list("--snapshot-at")) {
        plan.ticks.insert(blame({"--snapshot-at"}, [&] { return read_count(text, "the tick"); }));
    }
    if (plan.path.empty() && (plan.every || !plan.ticks.empty())) {
        throw Error("no file is named for the snapshots", "pass --snapshot FILE");
    }
    if (plan.ticks.size() > 1 && plan.path.find("{tick}") == std::string::npos) {
        throw Error({"--snapshot"}, "each snapshot would replace the one before",
                    "put {tick} into the name");
    }
    if (plan.path == "-" || (waveform && !plan.path.empty())) {
        throw Error({"--snapshot"}, "a snapshot needs a file of its own, beside a CSV trace",
                    "name one");
    }
    return plan;
}

/// Writes the trace, and whatever snapshots are planned. The caller finishes the sink.
std::unique_ptr<Sink> write_rows(Runner& runner, const Scenario& scenario, const SnapshotPlan& plan,
                                 const fs::path& path, ProgressBar& bar) {
    const TraceProgress saved = runner.resumed() ? runner.resumed()->trace : TraceProgress{};
    const bool waveform = format_extension(path) == ".vcd";
    if ((plan.every || saved.bytes > 0) && !is_stream(path) && !waveform) {
        auto journal =
            std::make_unique<PartialTrace>(path, shape_of_trace(runner, scenario.trace), saved);
        if (saved.bytes > 0 && !journal->continues()) {
            print_warning(
                {path.string()},
                "there is no .partial file with the earlier rows, so this starts at the snapshot");
        }
        write_trace_with_snapshots(runner, plan, *journal, journal.get());
        return journal;
    }
    std::unique_ptr<Sink> sink =
        path == "-" ? bar.sharing_the_terminal(open_output(path)) : open_output(path);
    if (plan.path.empty()) {
        (waveform ? write_waveform : write_trace)(runner, *sink);
    } else {
        write_trace_with_snapshots(runner, plan, *sink, nullptr);
    }
    return sink;
}

ExitCode run_outside(Scenario scenario, const Invocation& invocation, const fs::path& trace_path) {
    scenario.expectations.clear();
    const std::unique_ptr<Sink> trace = open_output(trace_path);
    copy_stream(*start_trial(scenario, invocation.models, print_warning)->trace(), *trace);
    trace->finish();
    return ExitCode::success;
}

ExitCode do_run(const Invocation& invocation) {
    refuse_criteria(invocation);
    const fs::path file = invocation.value("FILE");
    const fs::path trace_path = invocation.value("-o,--output", "-");
    const fs::path save_path = invocation.value("--save");
    const bool waveform = format_extension(trace_path) == ".vcd";
    constexpr auto not_traces =
        std::to_array<std::string_view>({".png", ".gif", ".svg", ".rle", ".mc"});
    if (std::ranges::count(not_traces, format_extension(trace_path)) > 0) {
        throw Error({trace_path.string()}, "-o writes the trace, as CSV or VCD",
                    "use --save for the grid, or `plot` for a picture");
    }
    const SnapshotPlan plan = snapshot_plan(invocation, waveform);
    const Scenario scenario =
        (waveform ? waveform_scenario : load_scenario)(file, invocation.overrides);
    refuse_overwriting(trace_path, scenario, {file, save_path, plan.path, scenario.resume.path});
    refuse_overwriting(save_path, scenario, {file, plan.path, scenario.resume.path});
    // A checkpoint may replace the one that the run resumes.
    refuse_overwriting(plan.path, scenario, {scenario.knows_start ? file : ""});
    if (scenario.exec && !waveform && save_path.empty() && plan.path.empty()) {
        return run_outside(scenario, invocation, trace_path);
    }

    // All that can fail early does so before the run, which may be long.
    ProgressBar bar(scenario.ticks);
    const RunHooks hooks = bar.hooks(print_warning);
    Runner runner(scenario, invocation.models, hooks);
    const PatternFormat* const format = blame({save_path.string()}, [&] {
        return invocation.has("--save") ? &pattern_format_for(save_path) : nullptr;
    });
    if (format != nullptr && runner.grid() == nullptr) {
        throw Error({"--save"}, "this model has no grid",
                    "use -o to save the trace, or --snapshot for the state");
    }
    const std::unique_ptr<Sink> saved = format != nullptr ? open_output(save_path) : nullptr;

    const std::unique_ptr<Sink> trace = write_rows(runner, scenario, plan, trace_path, bar);
    if (format != nullptr) {
        write_pattern(*runner.grid(), *format, scenario.pattern_options(hooks.warn),
                      {save_path.string()}, *saved);
        saved->finish();
    }
    trace->finish();
    if (const Goal* goal = runner.goal()) {
        bar.erase();
        complain(goal->outcome(runner.tick()));
        return goal->reached() ? ExitCode::success : ExitCode::differs;
    }
    return ExitCode::success;
}

}  // namespace

Command run_command() {
    return {
        "run", "Simulate, and write the trace",
        "  ticktape run replays/fps/walk.replay.toml\n"
        "  ticktape run session.rae --model fps --preset c -o session.csv\n"
        "  ticktape run clock.rle --until cycle --every 1e9\n"
        "  ticktape run primes.mc --ticks 1e9 --every 1e6 -o primes.csv --snapshot primes.snap "
        "--snapshot-every 1e7",
        with_scenario_flags({
            {"FILE", Arity::required, "",
             "A replay, a recording, a Wireworld pattern or a snapshot; - is stdin"},
            {"-o,--output", Arity::optional, "FILE",
             "Write the trace here and not to stdout; a waveform if it is a .vcd"},
            {"--save", Arity::optional, "FILE", "Write the last grid, as .rle, .mc, .txt or .png"},
            {"--snapshot", Arity::optional, "FILE",
             "Save the last state here; {tick} stands for its tick"},
            {"--snapshot-at", Arity::any, "LIST", "Save it at these ticks instead"},
            {"--snapshot-every", Arity::optional, "N",
             "Or every N ticks, so that a killed run can resume"},
        }),
        do_run};
}

}  // namespace ticktape
