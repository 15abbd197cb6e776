#include <fmt/format.h>

#include "models/rpg.hpp"
#include "support/catch.hpp"
#include "support/scenes.hpp"
#include "support/traces.hpp"
#include "support/workspace.hpp"

namespace ticktape::testing {
namespace {

using models::rpg::Rpg;

TEST_CASE("editor and rpg match the originals in every bit") {
    const Workspace here;
    for (const std::string name : {"editor/orbit_poles", "editor/pan_zoom", "editor/stale_pointer",
                                   "rpg/over_pole", "rpg/walk_turn", "rpg/zoom_collapse"}) {
        CAPTURE(name);
        const std::string trace =
            here.run(fmt::format("ticktape run \"$SOURCE/tests/reference/{}.replay.toml\"", name));
        CHECK(first_mismatch(parse_trace(trace), load_trace(reference(name + ".trace.csv.gz"))) ==
              "");
    }
}

TEST_CASE("act stays within its tolerances of the binary64 reference") {
    const Workspace here;
    for (const std::string name : {"ground", "obstacles", "open_field"}) {
        const Trace wanted = load_trace(reference("act/" + name + ".exact.csv.gz"));
        const Trace actual = parse_trace(
            here.run(fmt::format("cd \"$SOURCE/tests/reference/act\"; ticktape run "
                                 "{0}.input.csv.gz --model act --scene {0}.scene.txt.gz",
                                 name)));
        REQUIRE(actual.columns == wanted.columns);
        REQUIRE(actual.rows.size() == wanted.rows.size());
        for (std::size_t row = 0; row < wanted.rows.size(); ++row) {
            for (const std::string& column : wanted.columns) {
                CAPTURE(name, row, column);
                REQUIRE(std::abs(actual.at(row, column) - wanted.at(row, column)) <=
                        (column == "orbit.yaw" ? 1e-3F : 1e-4F));
            }
        }
    }
}

TEST_CASE("rpg keeps eye and target at their heights above a height field") {
    Random random(40);
    Shapes shapes{{}, HeightField{-20, -20, 5, 9, std::vector<float>(81)}, {}, {}};
    for (float& height : shapes.height_field->heights) {
        height = random.real(-6, 6);
    }
    const auto scene = std::make_shared<Scene>(shapes);
    const Rpg hilly({}, {1, {}, scene});
    const Rpg flat({}, {});
    Rpg::State on_hills;
    Rpg::State on_flat;
    hilly.start(on_hills);
    flat.start(on_flat);
    Input input;
    for (std::int32_t tick = 0; tick < 2000; ++tick) {
        fidget(input, random);
        input.wheel = 0;
        hilly.step(on_hills, input);
        flat.step(on_flat, input);
        for (const auto point : {&Rpg::State::camera_position, &Rpg::State::camera_target}) {
            const math::Vec3 flat_point = on_flat.*point;
            const double ground = scene->ground_height(flat_point.x(), flat_point.z()).value();
            REQUIRE((on_hills.*point - flat_point - math::Vec3(0, static_cast<float>(ground), 0))
                        .norm() < 1e-4F);
        }
    }
}

TEST_CASE("The safe rpg camera neither crosses a pole nor collapses, and the original does both") {
    const auto troubles = [](const Rpg::Params& params) {
        Random random(41);
        const Rpg rpg(params, {});
        Rpg::State state;
        rpg.start(state);
        Input input;
        std::pair<bool, bool> flipped_and_collapsed;
        for (std::int32_t tick = 0; tick < 200'000; ++tick) {
            fidget(input, random);
            // Without yaw, the view's right-hand axis can only change by crossing a pole.
            if (tick % 2 != 0) {
                input.mouse_dx = 0;
            }
            const math::Vec3 right = state.view.col(0).head<3>();
            rpg.step(state, input);
            flipped_and_collapsed.first |=
                input.mouse_dx == 0 && !(right.dot(state.view.col(0).head<3>()) > 0.99F);
            flipped_and_collapsed.second |= !((state.eye - state.target).norm() > 0.99F);
        }
        return flipped_and_collapsed;
    };
    Rpg::Params safe = Rpg::presets().back().params;
    CHECK(troubles({}) == std::pair{true, true});
    CHECK(troubles(safe) == std::pair{false, false});
    safe.start_target.y() = 0;
    CHECK(troubles(safe) == std::pair{false, false});
}

TEST_CASE("Start poses are parameters") {
    const Workspace here;
    const auto start = [&](std::string_view flags, std::string_view column) {
        return parse_trace(here.run(fmt::format("echo '1 end' | ticktape run - {}", flags)))
            .at(0, column);
    };
    CHECK(start("--model fps --set start.pos=1,2,3", "cam.pos.y") == 3.5F);
    CHECK(start("--model fps --set start.pos=1,2,3", "body.grounded") == 0);
    CHECK(start("--model fps --set start.yaw=1.5707964", "cam.target.x") < -0.999F);
    CHECK(start("--model editor --set start.focus=1,2,3 --set start.distance=4", "cam.pos.z") == 7);
    CHECK(start("--model rpg --set start.eye.x=5", "cam.pos.x") == 5);
    CHECK(start("--model act --set start.pos=0,4,0", "cam.pos.y") == 6);
    CHECK(start("--model act --set start.heading=180", "body.rot.y") == 1);
    CHECK(start("--model canvas --set start.view=3,4", "view.y") == 4);
}

TEST_CASE("Impossible parameters are refused by name") {
    const Workspace here;
    const auto refusal = [&](std::string_view flags) {
        return here.refusal(
            fmt::format("echo 'plane 0' >scene; echo '1 end' | ticktape run - {}", flags));
    };
    CHECK_THAT(refusal("--model act --set min_distance=11"),
               has("min_distance (11) is above max_distance (10)"));
    CHECK_THAT(refusal("--model act --set min_pitch=85"), has("max_pitch"));
    CHECK_THAT(refusal("--model act --set tries=0"), has("parameter tries is 0"));
    CHECK_THAT(refusal("--model act --preset safe --set head.y=3"), has("head well inside"));
    CHECK_THAT(refusal("--model editor --set far=0.1"), has("far - near"));
    CHECK_THAT(refusal("--model editor --set aspect=0"), has("aspect"));
    CHECK_THAT(refusal("--model editor --scene scene"), has("no use for a scene"));
    CHECK_THAT(refusal("--model rpg --preset safe --set start.eye=0,9,0"), has("max_tilt"));
    CHECK_THAT(refusal("--model canvas --set min_cell_size=200"), has("max_cell_size"));
}

}  // namespace
}  // namespace ticktape::testing
