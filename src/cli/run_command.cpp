#include "cli/command.hpp"
#include "cli/progress_bar.hpp"
#include "io/output_file.hpp"
#include "run/trace_source.hpp"
#include "run/trial.hpp"

namespace ticktape {
namespace {

namespace fs = std::filesystem;

/// A waveform shows what the harness has, unless the user names columns.
Scenario waveform_scenario(const fs::path& file, std::span<const Override> overrides) {
    Scenario scenario = load_scenario_unthinned(file, overrides);
    const Harness& harness = scenario.harness;
    if (!scenario.trace.columns && !harness.probes.empty()) {
        scenario.trace.columns = {std::string(harness.ports.empty() ? "" : "port,") + "probe" +
                                      (harness.readouts.empty() ? "" : ",bits,number"),
                                  scenario.file};
    }
    return scenario;
}

ExitCode run_outside(Scenario scenario, const Invocation& invocation, const fs::path& trace_path) {
    scenario.expectations.clear();
    const std::unique_ptr<Sink> trace = open_output(trace_path);
    copy_stream(*start_trial(scenario, invocation.models, print_warning)->trace(), *trace);
    trace->finish();
    return ExitCode::success;
}

ExitCode do_run(const Invocation& invocation) {
    const fs::path file = invocation.value("FILE");
    const fs::path trace_path = invocation.value("-o,--output", "-");
    const fs::path save_path = invocation.value("--save");
    const bool waveform = format_extension(trace_path) == ".vcd";
    const Scenario scenario =
        (waveform ? waveform_scenario : load_scenario)(file, invocation.overrides);
    refuse_overwriting(trace_path, scenario, {file, save_path});
    refuse_overwriting(save_path, scenario, {file});

    if (scenario.exec && !waveform && !invocation.has("--save")) {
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
        throw Error({"--save"}, "this model has no grid", "use -o to save the trace");
    }
    const std::unique_ptr<Sink> trace =
        trace_path == "-" ? bar.sharing_the_terminal(open_output("-")) : open_output(trace_path);
    const std::unique_ptr<Sink> saved = format != nullptr ? open_output(save_path) : nullptr;

    (waveform ? write_waveform : write_trace)(runner, *trace);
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
        "  ticktape run primes.mc --ticks 1e5 --every 1e4 --save later.rle\n"
        "  ticktape run clock.rle --until cycle --every 1e9",
        with_scenario_flags({
            {"FILE", Arity::required, "",
             "A replay, a recording or a Wireworld pattern; - is stdin"},
            {"-o,--output", Arity::optional, "FILE",
             "Write the trace here and not to stdout; a waveform if it is a .vcd"},
            {"--save", Arity::optional, "FILE", "Write the last grid, as .rle, .mc, .txt or .png"},
        }),
        do_run};
}

}  // namespace ticktape
