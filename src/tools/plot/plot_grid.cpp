#include "tools/plot/plot_grid.hpp"

#include <cmath>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include <fmt/format.h>

#include <ticktape/error.hpp>

#include "base/cell_text.hpp"
#include "base/limits.hpp"
#include "base/parse.hpp"
#include "base/text.hpp"
#include "run/loop/run.hpp"
#include "run/scenario/scenario_input.hpp"

namespace ticktape {
namespace {

Scale fitting_scale(const Rect& crop) {
    constexpr std::int64_t screen = 1024;
    constexpr std::int64_t largest_cell = 16;
    constexpr std::int64_t largest_side = 4096;
    const std::int64_t side = std::max(crop.width, crop.height);
    return {std::clamp<std::int64_t>(screen / side, 1, largest_cell),
            (side - 1) / largest_side + 1};
}

/// Where the recording will draw, so that an animation has room for it from its first frame.
Rect area_of_edits(const Scenario& scenario) {
    Rect area;
    if (!scenario.input.recording || scenario.input.recording.is_pipe()) {
        return area;
    }
    const std::unique_ptr<Recording> recording =
        open_input(scenario, scenario.plan, ignore_warning);
    Input input;
    for (std::uint64_t tick = 0; tick < scenario.plan.ticks.value_or(forever);) {
        const std::uint64_t ticks = recording->next(input);
        if (ticks == 0) {
            break;
        }
        tick += ticks;
        for (const CellEdit& edit : input.edits) {
            area = hull(area, {edit.position.x, edit.position.y, 1, 1});
        }
    }
    return area;
}

/// The circuit and its marks, with a margin for their labels.
Rect whole_circuit(const Grid& grid, const Harness& harness, Rect area) {
    const auto add = [&](Point position) {
        position = grid.topology().wrap(position);
        area = hull(area, Rect{position.x, position.y, 1, 1}.grown(1));
    };
    for (const Port& port : harness.ports) {
        add(*port.position);
    }
    for (const Probe& probe : harness.probes) {
        add(probe.position);
    }
    return hull(area, grid.extent()).grown(1);
}

/// Draws every frame with the crop and scale that suit the first.
class FrameDrawer {
public:
    FrameDrawer(ModelSubject& model, const Harness& harness, const GridPlotOptions& options,
                const Rect& edits)
        : model_(model), harness_(harness) {
        const std::optional<Window> window = model.simulation().window();
        crop_ = options.crop.value_or(window ? Rect{0, 0, window->width, window->height}
                                             : whole_circuit(*model.grid(), harness, edits));
        scale_ = options.scale.value_or(window ? Scale{} : fitting_scale(crop_));
    }

    [[nodiscard]] IndexedImage draw() const {
        const std::optional<Window> window = model_.simulation().window();
        return window ? draw_window(*model_.grid(), *window, crop_, scale_, harness_)
                      : draw_grid(*model_.grid(), crop_, scale_, harness_);
    }

private:
    ModelSubject& model_;
    const Harness& harness_;
    Rect crop_;
    Scale scale_;
};

Error too_many_frames(const Location& where) {
    return {where,
            fmt::format("the animation is past the limit of {} frames", limits::animation_frames),
            "take fewer with --from and --every"};
}

RunPlan plan_to_draw(const Scenario& scenario, bool animated) {
    RunPlan plan = scenario.plan;
    const RowChoice& rows = plan.rows;
    if (animated) {
        const std::uint64_t ticks = plan.ticks.value_or(0);
        if (!scenario.circuit.until && ticks > rows.from &&
            (ticks - rows.from) / rows.every >= limits::animation_frames) {
            throw too_many_frames(scenario.file);
        }
    } else {
        plan.rows.last_only = true;
        if (!plan.ticks && !has_input(scenario, plan) && !scenario.circuit.until) {
            plan.ticks = rows.from;
        }
    }
    // Read-outs are not drawn, and would only set the length.
    plan.with_readouts = !plan.ticks;
    return plan;
}

}  // namespace

Scale read_scale(std::string_view text) {
    const bool shrinks = text.starts_with("1/");
    const std::int64_t factor = parse_integer(text.substr(shrinks ? 2 : 0)).value_or(0);
    if (factor < 1 || factor >= (shrinks ? Point::limit : limits::image_side)) {
        throw Error("the scale is " + quote(text), "write pixels a cell, such as 8 or 1/4");
    }
    return shrinks ? Scale{1, factor} : Scale{factor, 1};
}

Rect read_crop(std::string_view text) {
    const std::vector<std::string_view> parts = split(text, ',');
    if (parts.size() == 4) {
        const Point corner = read_point(parts[0], parts[1]);
        const Point size = read_point(parts[2], parts[3]);
        if (size.x > 0 && size.y > 0) {
            return {corner.x, corner.y, size.x, size.y};
        }
    }
    throw Error("the crop is " + quote(text), "write X,Y,WIDTH,HEIGHT, with sizes of 1 or more");
}

double read_frame_rate(std::string_view text) {
    constexpr double slowest = 0.01;
    constexpr double fastest = 50;  // Browsers slow down anything faster.
    const double rate = parse_finite<double>(text).value_or(0);
    if (rate < slowest || rate > fastest) {
        throw Error("the frame rate is " + quote(text),
                    fmt::format("write a number from {} to {}", slowest, fastest));
    }
    return rate;
}

void plot_grid(const Scenario& scenario, std::span<const ModelType> models,
               const GridPlotOptions& options, const RunHooks& hooks, Sink& sink) {
    const RunPlan plan = plan_to_draw(scenario, options.animated);
    ModelSubject model(scenario, plan, models, hooks);
    Run run(model, plan);
    if (model.grid() == nullptr) {
        throw Error(scenario.file, "this model has no grid to draw", "plot its trace as .svg");
    }
    const CircuitDescription& circuit = scenario.circuit;
    const std::vector<Colour> colours =
        picture_colours(palette_named(circuit.palette.empty() ? "golly" : circuit.palette));

    run.next_row();
    const FrameDrawer drawer(model, circuit.harness, options,
                             options.animated ? area_of_edits(scenario) : Rect{});
    if (!options.animated) {
        write_png(drawer.draw(), colours, sink);
        run.next_row();  // Ends the run, which may have warnings left to give.
        return;
    }

    const auto delay = static_cast<std::uint16_t>(std::lround(100 / options.frames_per_second));
    const std::unique_ptr<Animation> animation = start_gif(colours, delay, sink);
    for (std::uint64_t frames = 0; frames == 0 || run.next_row(); ++frames) {
        if (frames == limits::animation_frames) {
            throw too_many_frames(scenario.file);
        }
        animation->add(drawer.draw());
    }
    animation->finish();
}

}  // namespace ticktape
