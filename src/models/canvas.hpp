// The Wireworld editor of github.com/13m0n4de/wireworld: paint, play, pan and zoom.
// Positions are in pixels, from the top left, with y downward.
#pragma once

#include <ticktape/math/vector.hpp>
#include <ticktape/model/model.hpp>
#include <ticktape/wireworld/engine.hpp>

namespace ticktape::models::canvas {

class Canvas {
public:
    using Vec2 = math::Vec2;

    static constexpr auto controls = std::to_array<Control>({
        {"mouse_left mouse", "paint, or click a control"},
        {"mouse_right mouse", "pan"},
        {"wheel", "zoom at the pointer"},
        {"space", "play or pause"},
        {"n", "one generation, when paused"},
        {"c", "empty every cell"},
        {"1 2 3 4 kp_1 kp_2 kp_3 kp_4", "brush: empty, conductor, head, tail"},
    });
    static constexpr ModelInfo info{
        .name = "canvas",
        .summary = "Wireworld editor with a grid that grows without end",
        .controls = controls,
        .takes_dt = true};

    struct Params {
        std::int32_t width = 1600;
        std::int32_t height = 1200;
        float interval = 0.2F;
        std::int32_t min_cell_size = 10;
        std::int32_t max_cell_size = 100;
        float zoom_step = 3;
        std::int32_t growth = 10;
        std::int32_t control_margin = 20;
        std::int32_t control_size = 40;
        std::int32_t start_cell_size = 40;
        std::int32_t start_columns = 40;
        std::int32_t start_rows = 30;
        Vec2 start_view{0, 0};
        bool start_playing = false;

        static constexpr auto fields() {
            using P = Params;
            return std::tuple{
                field("width", &P::width, "pixels of the window").within(1, 1e6),
                field("height", &P::height, "pixels of the window").within(1, 1e6),
                field("interval", &P::interval, "seconds between generations").at_least(0),
                field("min_cell_size", &P::min_cell_size, "pixels").within(1, 1e4),
                field("max_cell_size", &P::max_cell_size, "pixels").within(1, 1e4),
                field("zoom_step", &P::zoom_step, "pixels of cell size per notch"),
                field("growth", &P::growth, "cells added to a side at a time").within(1, 1e4),
                field("control_margin", &P::control_margin, "pixels around the controls")
                    .within(0, 1e4),
                field("control_size", &P::control_size, "pixels; 0 removes the controls")
                    .within(0, 1e4),
                field("start.cell_size", &P::start_cell_size, "pixels"),
                field("start.cols", &P::start_columns,
                      "columns; more if a starting grid needs them")
                    .at_least(1),
                field("start.rows", &P::start_rows, "rows; more if a starting grid needs them")
                    .at_least(1),
                field("start.view", &P::start_view,
                      "pixels from the grid's top left to the window's"),
                field("start.playing", &P::start_playing),
            };
        }
    };

    struct State {
        std::uint64_t generation = 0;
        bool playing = false;
        Cell brush = Cell::empty;
        std::int32_t cell_size = 40;
        Vec2 view{0, 0};
        Vec2 origin{0, 0};
        std::int64_t columns = 40;
        std::int64_t rows = 30;
        std::int64_t left = 0;
        std::int64_t top = 0;
        Grid cells;
        float timer = 0;
        Vec2 pointer{0, 0};
        std::uint16_t held = 0;

        static constexpr auto fields() {
            using S = State;
            return std::tuple{
                field("generation", &S::generation),
                field("playing", &S::playing),
                field("brush", &S::brush, "0 empty, 1 head, 2 tail, 3 conductor"),
                field("cell_size", &S::cell_size, "pixels"),
                field("view", &S::view, "world position of the window's top left"),
                field("grid", &S::origin, "world position of the grid's top left"),
                field("grid.cols", &S::columns),
                field("grid.rows", &S::rows),
                field("grid.left", &S::left, "the x that probes use for column 0").hidden(),
                field("grid.top", &S::top, "the y that probes use for row 0").hidden(),
                field("cells", &S::cells),
                field("timer", &S::timer, "seconds since the last timed generation").hidden(),
                field("pointer", &S::pointer, "pixels from the window's top left").hidden(),
                field("held", &S::held, "a bit for each key that acts when pressed").hidden(),
            };
        }
    };

    Canvas(const Params& params, const Context& context);

    void start(State& state) const;
    void step(State& state, const Input& input);
    [[nodiscard]] std::vector<Column> columns(const State& state) const;
    [[nodiscard]] Window window(const State& state) const;

private:
    enum class Widget : std::uint8_t { none, play, single_step, empty, conductor, head, tail };

    void run_generation(State& state);
    void activate(State& state, Widget widget);
    void zoom(State& state, float wheel) const;
    void grow(State& state) const;
    [[nodiscard]] Rect area_of(Widget widget) const;
    [[nodiscard]] Widget widget_at(const Vec2& pointer) const;
    [[nodiscard]] Rect visible_cells(const State& state) const;

    Params params_;
    float dt_;
    std::unique_ptr<Engine> engine_;
};

}  // namespace ticktape::models::canvas
