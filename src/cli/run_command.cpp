#include "cli/command.hpp"
#include "cli/progress_bar.hpp"
#include "io/output_file.hpp"
#include "patterns/pattern.hpp"
#include "run/trace_source.hpp"

namespace ticktape {
namespace {

namespace fs = std::filesystem;

ExitCode do_run(const Invocation& invocation) {
    const fs::path file = invocation.value("FILE");
    const fs::path trace_path = invocation.value("-o,--output", "-");
    const fs::path save_path = invocation.value("--save");
    const Scenario scenario = load_scenario(file, invocation.overrides());
    refuse_overwriting(trace_path, scenario, {file, save_path});
    refuse_overwriting(save_path, scenario, {file});

    // All that can fail early does so before the run, which may be long.
    ProgressBar bar(scenario.ticks);
    Runner runner(scenario, invocation.models, bar.hooks(print_warning));
    const PatternFormat* const format =
        invocation.has("--save") ? &pattern_format_for(save_path) : nullptr;
    if (format != nullptr && runner.grid() == nullptr) {
        throw Error({"--save"}, "this model has no grid", "use -o to save the trace");
    }
    const std::unique_ptr<Sink> trace =
        trace_path == "-" ? bar.sharing_the_terminal(open_output("-")) : open_output(trace_path);
    const std::unique_ptr<Sink> saved = format != nullptr ? open_output(save_path) : nullptr;

    write_trace(runner, *trace);
    if (format != nullptr) {
        blame({save_path.string()}, [&] { format->write(*runner.grid(), *saved); });
        saved->finish();
    }
    trace->finish();
    return ExitCode::success;
}

}  // namespace

Command run_command() {
    return {"run", "Simulate, and write the trace",
            "  ticktape run replays/fps/walk.replay.toml\n"
            "  ticktape run session.rae --model fps --preset c -o session.csv\n"
            "  ticktape run primes.mc --ticks 1e5 --every 1e4 --save later.rle",
            with_scenario_flags({
                {"FILE", Arity::required, "",
                 "A replay, a recording or a Wireworld pattern; - is stdin"},
                {"-o,--output", Arity::optional, "FILE", "Write the trace here and not to stdout"},
                {"--save", Arity::optional, "FILE", "Write the last grid, as .rle, .mc or .txt"},
            }),
            do_run};
}

}  // namespace ticktape
