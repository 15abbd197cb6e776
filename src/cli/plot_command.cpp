#include "base/parse.hpp"
#include "base/text.hpp"
#include "cli/command.hpp"
#include "cli/progress_bar.hpp"
#include "io/output_file.hpp"
#include "plot/plot_grid.hpp"

namespace ticktape {
namespace {

double read_frame_rate(std::string_view text) {
    const double rate = parse_finite<double>(text).value_or(0);
    // Browsers slow down anything faster.
    if (rate < 0.01 || rate > 50) {
        throw Error("the frame rate is " + quote(text), "write a number from 0.01 to 50");
    }
    return rate;
}

ExitCode do_plot(const Invocation& invocation) {
    const std::filesystem::path file = invocation.value("FILE");
    const std::filesystem::path out = invocation.value("-o,--output");
    const std::string extension = format_extension(out);
    if (extension != ".png" && extension != ".gif") {
        throw Error({out.string()}, "the extension names no picture format", "use .png or .gif");
    }
    const GridPlotOptions options{extension == ".gif", invocation.read("--crop", read_crop),
                                  invocation.read("--scale", read_scale),
                                  invocation.read("--fps", read_frame_rate).value_or(10)};
    Scenario scenario = load_scenario_unthinned(file, invocation.overrides());
    refuse_overwriting(out, scenario, {file});
    if (!options.animated && !scenario.has_input() && !scenario.until) {
        scenario.ticks = scenario.ticks.value_or(scenario.trace.from);
    }

    ProgressBar bar(scenario.ticks);
    const std::unique_ptr<Sink> sink = open_output(out);
    blame({out.string()}, [&] {
        plot_grid(scenario, invocation.models, options, bar.hooks(print_warning), *sink);
    });
    sink->finish();
    return ExitCode::success;
}

}  // namespace

Command plot_command() {
    return {
        "plot", "Draw a grid",
        "  ticktape plot primes.mc --ticks 1e6 -o primes.png\n"
        "  ticktape plot replays/wireworld/xor.replay.toml --scale 12 -o xor.gif",
        with_scenario_flags({
            {"FILE", Arity::required, "", "A replay, a recording or a pattern; - is stdin"},
            {"-o,--output", Arity::required, "FILE",
             "A .png of the last tick, or a .gif with a frame for each row"},
            {"--scale", Arity::optional, "N", "Pixels a cell, such as 8 or 1/4"},
            {"--crop", Arity::optional, "X,Y,W,H", "The cells to draw; for a window, its pixels"},
            {"--fps", Arity::optional, "N", "Frames a second (default 10)"},
        }),
        do_plot};
}

}  // namespace ticktape
