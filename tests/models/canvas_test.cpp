#include <fmt/format.h>

#include "models/canvas.hpp"
#include "support/catch.hpp"
#include "support/traces.hpp"
#include "support/workspace.hpp"
#include "wireworld/grid/tile_store.hpp"

namespace ticktape::testing {
namespace {

using models::canvas::Canvas;

TEST_CASE("canvas matches the original in every bit and every cell, on every engine") {
    const Workspace here;
    for (const std::string name : {"canvas/clock", "canvas/pan_zoom", "rae/canvas50"}) {
        for (const std::string_view engine : engine_names()) {
            CAPTURE(name, engine);
            const std::string trace =
                here.run(fmt::format("name=$SOURCE/tests/reference/{}; ticktape run "
                                     "\"$name.replay.toml\" --engine {} --save last.txt\n"
                                     "gzip -dc \"$name.grid.txt.gz\" | cmp - last.txt >&2",
                                     name, engine));
            CHECK(first_mismatch(parse_trace(trace),
                                 load_trace(reference(name + ".trace.csv.gz"))) == "");
        }
    }
}

TEST_CASE("canvas starts from a grid, and steps it as wireworld does") {
    const Workspace here;
    here.write("wire.rle", "#CXRLE Pos=-7,3\nx = 50, y = 1, rule = WireWorld\nBA48C!\n");
    here.write("a.tape", "1-5/2 hold n\n6 set -9 3 tail\n");
    const Trace trace = parse_trace(here.run(
        "ticktape run a.tape --model canvas --grid wire.rle --probe p=-3,3 --save last.txt"));
    CHECK(trace.at(0, "grid.cols") == 50);
    CHECK(trace.at(5, "generation") == 3);
    CHECK(trace.at(5, "probe.p") == 1);
    CHECK(trace.at(6, "grid.x") == -80);
    CHECK(here.read("last.txt").starts_with("t.###tH##"));
    CHECK_THAT(
        here.refusal(
            "echo 'x=1,y=1,rule=WireWorld:T9\nC!' | ticktape run a.tape --model canvas --grid -"),
        has("torus"));
}

TEST_CASE("canvas offers the cells in its window") {
    const Workspace here;
    here.write("a.tape",
               "1 hold mouse_right\n1 move -50 -80\n2 hold mouse_right\n2 move -9000 0\n");
    CHECK(here.run("ticktape run a.tape --model canvas --columns visible,grid.cols") ==
          "tick,visible.left,visible.top,visible.right,visible.bottom,grid.cols\n"
          "0,0,0,40,30,40\n1,1,2,42,32,50\n2,60,2,60,32,60\n");
}

TEST_CASE("Panning for an hour neither moves nor adds storage") {
    Canvas canvas({}, {});
    Canvas::State state;
    state.cells.set({3, 3}, Cell::conductor);
    canvas.start(state);
    const Stamp before = tiles_of(state.cells).wiring_stamp();
    Input input;
    input.keys.set("mouse_right");
    input.keys.set("space");
    input.mouse_dx = input.mouse_dy = 30;
    for (std::int32_t tick = 0; tick < 60 * 3600; ++tick) {
        canvas.step(state, input);
    }
    CHECK(state.columns > 100'000);
    CHECK(state.generation > 10'000);
    CHECK(tiles_of(state.cells).wiring_stamp() == before);
}

}  // namespace
}  // namespace ticktape::testing
