#include <ticktape/scene/scene.hpp>

#include "base/io/csv.hpp"
#include "base/io/output_file.hpp"
#include "base/parse.hpp"
#include "base/text.hpp"
#include "cli/command.hpp"
#include "cli/progress_bar.hpp"
#include "input/formats/input_csv.hpp"
#include "run/criteria/checked_run.hpp"
#include "run/scenario/replay_file.hpp"
#include "tools/plot/plot_grid.hpp"
#include "view/plot_traces.hpp"

namespace ticktape {
namespace {

namespace fs = std::filesystem;

double read_frame_rate(std::string_view text) {
    const double rate = parse_finite<double>(text).value_or(0);
    // Browsers slow down anything faster.
    if (rate < 0.01 || rate > 50) {
        throw Error("the frame rate is " + quote(text), "write a number from 0.01 to 50");
    }
    return rate;
}

/// A CSV file with a key column, unless all its other columns are input.
bool is_trace(InputFile& file, std::string_view key) {
    const auto is_key = [key](std::string_view name) { return equal_ignoring_case(name, key); };
    for (const std::string_view line :
         is_replay(file) ? std::vector<std::string_view>() : file.peek_lines()) {
        if (CsvReader::is_header(line, is_key)) {
            return CsvReader::is_header(line, [](std::string_view name) {
                return !name.empty() && !is_input_column(name);
            });
        }
    }
    return format_extension(file.location().source) == ".csv";
}

void plot_pixels(const Invocation& invocation, const fs::path& out, bool animated) {
    if (invocation.values("FILE").size() > 1) {
        throw Error("a picture of a grid shows one run",
                    "give one file, or draw two traces as .svg");
    }
    const fs::path file = invocation.value("FILE");
    const GridPlotOptions options{animated, invocation.read("--crop", read_crop),
                                  invocation.read("--scale", read_scale),
                                  invocation.read("--fps", read_frame_rate).value_or(10)};
    invocation.refuse({"--key", "--path"}, "that is for a trace, drawn as .svg");
    InputFile input(file);
    if (is_trace(input, "tick")) {
        throw Error(input.whole(), "this is a trace, and holds no grid", "draw it as .svg");
    }
    Scenario scenario = unthinned(read_scenario(file, std::move(input)), invocation.overrides);
    refuse_overwriting(out, scenario, {file});
    if (!animated && !scenario.has_input() && !scenario.until) {
        scenario.ticks = scenario.ticks.value_or(scenario.trace.from);
    }

    ProgressBar bar(scenario.ticks);
    const std::unique_ptr<Sink> sink = open_output(out);
    blame({out.string()}, [&] {
        plot_grid(scenario, invocation.models, options, bar.hooks(print_warning), *sink);
    });
    sink->finish();
}

void plot_charts(const Invocation& invocation, const fs::path& out) {
    if (invocation.values("FILE").size() > 2) {
        throw Error("more than two traces cannot be told apart", "give one or two");
    }
    invocation.refuse({"--scale", "--crop", "--fps"}, "that is for a grid, drawn as .png or .gif");
    TracePlotOptions options{invocation.value("--key", "tick"), invocation.list("--columns"),
                             invocation.list("--path")};
    Scenario scenery;
    apply_overrides(scenery, invocation.overrides);
    std::vector<std::unique_ptr<Trial>> trials;
    std::vector<InputFile> traces;
    for (const std::string& path : invocation.values("FILE")) {
        InputFile file(path);
        if (is_trace(file, options.key)) {
            refuse_overwriting(out, scenery, {path});
            traces.push_back(std::move(file));
            continue;
        }
        Scenario scenario = unthinned(read_scenario(path, std::move(file)), invocation.overrides);
        refuse_overwriting(out, scenario, {path});
        scenery.scene = scenery.scene ? scenery.scene : scenario.scene;
        scenario.expectations.clear();
        trials.push_back(start_trial(scenario, invocation.models, print_warning));
        traces.emplace_back(Location{path}, trials.back()->trace());
    }
    for (const auto& [option, text] : invocation.overrides) {
        if (trials.empty() && option->flag != "columns" && option->flag != "scene") {
            throw Error({"--" + std::string(option->flag)},
                        "a trace is drawn as it is, and not run",
                        "leave it out, or give the replay");
        }
    }
    const std::shared_ptr<const Scene> scene = scenery.open_scene();
    options.scene = scene ? &scene->shapes() : nullptr;
    write_file(out, plot_traces(std::move(traces), options));
}

ExitCode do_plot(const Invocation& invocation) {
    refuse_criteria(invocation);
    const fs::path out = invocation.value("-o,--output");
    const std::string extension = out == "-" ? ".svg" : format_extension(out);
    if (extension == ".svg") {
        plot_charts(invocation, out);
    } else if (extension == ".png" || extension == ".gif") {
        plot_pixels(invocation, out, extension == ".gif");
    } else {
        throw Error({out.string()}, "the extension names no picture format",
                    "use .svg for a trace, and .png or .gif for a grid");
    }
    return ExitCode::success;
}

}  // namespace

Command plot_command() {
    return {
        "plot", "Draw a trace or a grid",
        "  ticktape plot before.csv after.csv --columns body.pos -o both.svg\n"
        "  ticktape plot primes.mc --ticks 1e6 -o primes.png\n"
        "  ticktape plot replays/wireworld/xor.replay.toml --scale 12 -o xor.gif",
        with_scenario_flags({
            {"FILE", Arity::at_least_one, "",
             "A trace, replay, recording or pattern; two overlay in SVG"},
            {"-o,--output", Arity::required, "FILE",
             "An .svg of the trace, a .png of the last grid, or a .gif of the grids"},
            {"--key", Arity::optional, "COLUMN", "The trace's time (default tick)"},
            {"--path", Arity::optional, "X,Y", "The two columns to draw as a path"},
            {"--scale", Arity::optional, "N", "Pixels a cell, such as 8 or 1/4"},
            {"--crop", Arity::optional, "X,Y,W,H", "The cells to draw; for a window, its pixels"},
            {"--fps", Arity::optional, "N", "Frames a second (default 10)"},
        }),
        do_plot};
}

}  // namespace ticktape
