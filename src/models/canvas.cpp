// The original moves every cell when its grid grows to the left or up. Here cells keep their place
// in a Grid, and only the rectangle that the editor calls its grid changes.

#include "models/canvas.hpp"

#include <algorithm>
#include <cstdint>

#include <ticktape/error.hpp>

#include "models/require.hpp"

namespace ticktape::models::canvas {
namespace {

using math::Vec2;

/// The keys that act when pressed. Their order gives the bits of `held`, which hashes cover.
constexpr std::array<Key, 12> triggers = {"mouse_left", "space", "n",    "c",    "1",    "2",
                                          "3",          "4",     "kp_1", "kp_2", "kp_3", "kp_4"};

KeySet take_presses(Canvas::State& state, const Input& input) {
    KeySet pressed;
    std::uint32_t held = 0;
    for (std::size_t bit = 0; bit < triggers.size(); ++bit) {
        if (input.held(triggers[bit])) {
            pressed.set(triggers[bit], ((state.held >> bit) & 1) == 0);
            held |= 1U << bit;
        }
    }
    state.held = static_cast<std::uint16_t>(held);
    return pressed;
}

/// The original's integer product, converted afterwards. A double holds it, and cannot overflow.
float pixels(const Canvas::State& state, std::int64_t cells) {
    return static_cast<float>(static_cast<double>(cells) * state.cell_size);
}

void extend_left(Canvas::State& state, std::int64_t cells) {
    state.left -= cells;
    state.columns += cells;
    state.origin.x() -= pixels(state, cells);
}

void extend_up(Canvas::State& state, std::int64_t cells) {
    state.top -= cells;
    state.rows += cells;
    state.origin.y() -= pixels(state, cells);
}

/// Grows the grid to hold a cell that a tape has set.
void cover(Canvas::State& state, Point cell) {
    extend_left(state, std::max<std::int64_t>(0, state.left - cell.x));
    extend_up(state, std::max<std::int64_t>(0, state.top - cell.y));
    state.columns = std::max(state.columns, cell.x - state.left + 1);
    state.rows = std::max(state.rows, cell.y - state.top + 1);
}

/// The position of a pixel of the window, in cells from the grid's top left.
Vec2 cell_position(const Canvas::State& state, const Vec2& pixel) {
    return ((pixel + state.view) - state.origin) / static_cast<float>(state.cell_size);
}

void paint(Canvas::State& state) {
    // Truncating takes in up to a cell to the left of the grid and above it.
    const Vec2 cell = cell_position(state, state.pointer);
    if (cell.x() > -1 && cell.y() > -1 && double{cell.x()} < static_cast<double>(state.columns) &&
        double{cell.y()} < static_cast<double>(state.rows)) {
        state.cells.set({state.left + static_cast<std::int64_t>(cell.x()),
                         state.top + static_cast<std::int64_t>(cell.y())},
                        state.brush);
    }
}

void set_frame(Canvas::State& state) {
    state.cells.frame = {state.left, state.top, state.columns, state.rows};
}

}  // namespace

Canvas::Canvas(const Params& params, const Context& context)
    : params_(params), dt_(context.dt), engine_(make_engine(context.engine)) {
    const auto least = static_cast<float>(params.min_cell_size);
    const auto most = static_cast<float>(params.max_cell_size);
    const auto first = static_cast<float>(params.start_cell_size);
    require_ordered("min_cell_size", least, "max_cell_size", most);
    require_ordered("min_cell_size", least, "start.cell_size", first);
    require_ordered("start.cell_size", first, "max_cell_size", most);
}

void Canvas::start(State& state) const {
    if (state.cells.topology().wraps) {
        throw Error("the canvas grows without end, so it cannot start from a torus",
                    "remove :T from the pattern's rule, or use the model wireworld");
    }
    state.cells.remove_bounds();
    const Rect extent = state.cells.extent();
    state.left = extent.left;
    state.top = extent.top;
    state.columns = std::max<std::int64_t>(params_.start_columns, extent.width);
    state.rows = std::max<std::int64_t>(params_.start_rows, extent.height);
    state.generation = state.cells.generation;
    state.cell_size = params_.start_cell_size;
    state.view = params_.start_view;
    state.playing = params_.start_playing;
    set_frame(state);
}

void Canvas::step(State& state, const Input& input) {
    for (const CellEdit& edit : input.edits) {
        cover(state, edit.position);
    }
    const KeySet pressed = take_presses(state, input);
    const Vec2 motion{input.mouse_dx, input.mouse_dy};
    state.pointer += motion;

    state.timer += input.dt.value_or(dt_);
    if (state.playing && state.timer >= params_.interval) {
        run_generation(state);
        state.timer = 0;
    }

    const Widget widget = widget_at(state.pointer);
    if (input.held("mouse_left") && widget == Widget::none) {
        paint(state);
    }
    const auto activate_if = [&](bool condition, Widget target) {
        activate(state, condition ? target : Widget::none);
    };
    activate_if(pressed.contains("mouse_left"), widget);
    activate_if(pressed.contains("space"), Widget::play);
    activate_if(pressed.contains("n"), Widget::single_step);
    if (pressed.contains("c")) {
        state.cells.clear();
    }
    // The lowest number wins, by coming last.
    activate_if(pressed.contains("4") || pressed.contains("kp_4"), Widget::tail);
    activate_if(pressed.contains("3") || pressed.contains("kp_3"), Widget::head);
    activate_if(pressed.contains("2") || pressed.contains("kp_2"), Widget::conductor);
    activate_if(pressed.contains("1") || pressed.contains("kp_1"), Widget::empty);

    if (input.held("mouse_right")) {
        state.view -= motion;
    }
    if (input.wheel != 0) {
        zoom(state, input.wheel);
    }
    grow(state);
}

std::vector<Column> Canvas::columns(const State& state) const {
    const auto visible = [this, &state] { return visible_cells(state); };
    return {
        {"visible.left", "the first column in the window", [=] { return visible().left; }},
        {"visible.top", "the first row in the window", [=] { return visible().top; }},
        {"visible.right", "one past the last column",
         [=] { return visible().left + visible().width; }},
        {"visible.bottom", "one past the last row",
         [=] { return visible().top + visible().height; }},
    };
}

Window Canvas::window(const State& state) const {
    std::vector<Button> buttons = {
        {area_of(Widget::play), state.playing ? ButtonFace::pause : ButtonFace::play}};
    if (!state.playing) {
        buttons.push_back({area_of(Widget::single_step), ButtonFace::step});
    }
    for (const auto& [widget, brush] : {std::pair{Widget::empty, Cell::empty},
                                        {Widget::conductor, Cell::conductor},
                                        {Widget::head, Cell::head},
                                        {Widget::tail, Cell::tail}}) {
        buttons.push_back({area_of(widget), ButtonFace::brush, brush, brush == state.brush});
    }
    const Vec2 corner = state.origin - state.view;
    return {.width = params_.width,
            .height = params_.height,
            .cells = state.cells.frame,
            .left = corner.x(),
            .top = corner.y(),
            .cell_size = state.cell_size,
            .pointer_x = state.pointer.x(),
            .pointer_y = state.pointer.y(),
            .buttons = std::move(buttons)};
}

void Canvas::run_generation(State& state) {
    // The counts of a grid that has not changed are cached, so a quiet one costs nothing.
    if (state.cells.count(Cell::head) > 0 || state.cells.count(Cell::tail) > 0) {
        engine_->advance(state.cells, 1);
    }
    state.cells.generation = ++state.generation;
}

void Canvas::activate(State& state, Widget widget) {
    switch (widget) {
        case Widget::none: break;
        case Widget::play: state.playing = !state.playing; break;
        case Widget::single_step:
            if (!state.playing) {
                run_generation(state);
            }
            break;
        case Widget::empty: state.brush = Cell::empty; break;
        case Widget::conductor: state.brush = Cell::conductor; break;
        case Widget::head: state.brush = Cell::head; break;
        case Widget::tail: state.brush = Cell::tail; break;
    }
}

void Canvas::zoom(State& state, float wheel) const {
    const float size = std::trunc(static_cast<float>(state.cell_size) + wheel * params_.zoom_step);
    if (size >= static_cast<float>(params_.min_cell_size) &&
        size <= static_cast<float>(params_.max_cell_size)) {
        state.origin = (state.pointer + state.view) - cell_position(state, state.pointer) * size;
        state.cell_size = static_cast<std::int32_t>(size);
    }
}

void Canvas::grow(State& state) const {
    const Vec2 offset = state.view - state.origin;
    if (offset.x() < 0) {
        extend_left(state, params_.growth);
    }
    if (offset.y() < 0) {
        extend_up(state, params_.growth);
    }
    // The offset is relative to the grid and the edge is not, so the origin counts twice.
    if (offset.x() + static_cast<float>(params_.width) >
        state.origin.x() + pixels(state, state.columns)) {
        state.columns += params_.growth;
    }
    if (offset.y() + static_cast<float>(params_.height) >
        state.origin.y() + pixels(state, state.rows)) {
        state.rows += params_.growth;
    }
    set_frame(state);
}

Rect Canvas::area_of(Widget widget) const {
    const std::int64_t margin = params_.control_margin;
    const std::int64_t size = params_.control_size;
    const std::int64_t from_right =
        static_cast<std::int64_t>(Widget::tail) + 1 - static_cast<std::int64_t>(widget);
    std::int64_t left = params_.width - margin - from_right * size;
    if (widget == Widget::play) {
        left = margin;
    } else if (widget == Widget::single_step) {
        left = 2 * margin + size;
    }
    return {left, margin, size, size};
}

Canvas::Widget Canvas::widget_at(const Vec2& pointer) const {
    const auto spans = [](float position, std::int64_t from, std::int64_t to) {
        return position >= static_cast<float>(from) && position < static_cast<float>(to);
    };
    for (const Widget widget : {Widget::play, Widget::single_step, Widget::empty, Widget::conductor,
                                Widget::head, Widget::tail}) {
        const Rect area = area_of(widget);
        if (spans(pointer.x(), area.left, area.right()) &&
            spans(pointer.y(), area.top, area.bottom())) {
            return widget;
        }
    }
    return Widget::none;
}

Rect Canvas::visible_cells(const State& state) const {
    const Vec2 first = cell_position(state, {0, 0});
    const Vec2 last = cell_position(
        state, {static_cast<float>(params_.width), static_cast<float>(params_.height)});
    // Written so that NaN ends up in range too.
    const auto within = [](double cell, std::int64_t count) {
        return static_cast<std::int64_t>(std::max(0.0, std::min(cell, static_cast<double>(count))));
    };
    const std::int64_t left = within(std::floor(first.x()), state.columns);
    const std::int64_t top = within(std::floor(first.y()), state.rows);
    return {left, top, within(std::ceil(last.x()), state.columns) - left,
            within(std::ceil(last.y()), state.rows) - top};
}

}  // namespace ticktape::models::canvas
