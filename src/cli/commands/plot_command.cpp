#include "cli/commands/command.hpp"
#include "cli/output/console.hpp"
#include "tools/plot/plot.hpp"

namespace ticktape {
namespace {

ExitCode do_plot(const Invocation& invocation) {
    const PlotRequest request{invocation.values("FILE"), invocation.overrides(),
                              invocation.value("-o,--output")};
    if (is_of_level(request)) {
        invocation.refuse(
            {"--key", "--path", "--up", "--left-handed", "--scale", "--crop", "--fps"},
            "a level is drawn as it is");
        plot_level(request);
        return ExitCode::success;
    }
    const PictureKind kind = picture_kind_of(request.out);
    const bool moves = kind == PictureKind::page || kind == PictureKind::gltf;
    if (!moves) {
        invocation.refuse({"--up", "--left-handed"}, "that is for .html and .glb");
    }
    if (moves || kind == PictureKind::charts) {
        invocation.refuse({"--scale", "--crop", "--fps"},
                          "that is for a grid, drawn as .png or .gif");
        plot_traces(request,
                    {invocation.value("--key"), invocation.list("--columns"), space_of(invocation)},
                    invocation.models(), invocation.warn());
        return ExitCode::success;
    }

    invocation.refuse({"--key", "--path"}, "that is for a trace, drawn as .svg, .html or .glb");
    GridPlotOptions options{kind == PictureKind::animation, invocation.read("--crop", read_crop),
                            invocation.read("--scale", read_scale)};
    options.frames_per_second =
        invocation.read("--fps", read_frame_rate).value_or(options.frames_per_second);
    ProgressBar bar;
    plot_pixels(request, options, invocation.models(), bar.hooks(invocation.warn()));
    return ExitCode::success;
}

}  // namespace

Command plot_command() {
    ArgumentList arguments({
        {"FILE", Arity::at_least_one, "",
         "A trace, replay, recording, pattern or level; a second is laid over it"},
        {"-o,--output", Arity::required, "FILE",
         "An .html page that plays it, .svg charts, a .glb animation, or a .png or .gif of a grid",
         ValueType::output_file},
        {"--key", Arity::optional, "COLUMN", "The trace's time (default tick)"},
        {"--scale", Arity::optional, "N", "Pixels a cell, such as 8 or 1/4"},
        {"--crop", Arity::optional, "X,Y,W,H", "The cells to draw; for a window, its pixels"},
        {"--fps", Arity::optional, "N", "Frames a second (default 10)"},
    });
    arguments.with_own(space_flags())
        .with({OptionGroup::criteria, OptionGroup::measures, OptionGroup::rotations}, Use::refused)
        .with_other_groups();
    return {"plot", "Draw or play a run, a trace, a level or a grid",
            "  ticktape plot walk.replay.toml walk.trace.csv -o walk.html\n"
            "  ticktape plot before.csv after.csv --columns body.pos -o both.svg\n"
            "  ticktape plot castle.obj -o castle.svg\n"
            "  ticktape plot primes.mc --ticks 1e6 -o primes.png\n"
            "  ticktape plot replays/wireworld/xor.replay.toml --scale 12 -o xor.gif",
            arguments.done(), do_plot};
}

}  // namespace ticktape
