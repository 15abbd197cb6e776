#include <fmt/format.h>

#include <ticktape/error.hpp>

#include "models/act.hpp"
#include "models/fps.hpp"
#include "support/catch.hpp"
#include "support/scenes.hpp"
#include "support/traces.hpp"
#include "support/workspace.hpp"

namespace ticktape::testing {
namespace {

using models::act::Act;
using models::fps::Fps;

using math::Vec3d;

Context in_scene(const Shapes& shapes) {
    return {1.0F / 60, {}, std::make_shared<Scene>(shapes)};
}

Trace play(std::string_view scene, std::string_view tape, std::string_view flags = "--model fps") {
    const Workspace here;
    here.write("scene", scene);
    here.write("tape", tape);
    return parse_trace(here.run(fmt::format("ticktape run tape --scene scene {}", flags)));
}

float last(const Trace& trace, std::string_view column) {
    return trace.at(trace.rows.size() - 1, column);
}

/// Random solids inside a closed room with walls of no thickness.
Shapes random_room(Random& random) {
    Shapes shapes = random_shapes(random, 25, 10);
    add_walls(shapes, {{-12, -20, -12}, {12, 20, 12}});
    return shapes;
}

bool in_room(const math::Vec3& position) {
    return std::abs(position.x()) < 12 && std::abs(position.z()) < 12 &&
           std::abs(position.y()) < 20;
}

TEST_CASE("On a bare floor, a colliding fps body moves exactly as the original does") {
    const Workspace here;
    here.write("floor", "plane 0\n");
    for (const std::string name :
         {"crouch_stop.c", "mash_144hz.zig", "strafe_jump.c", "strafe_jump.zig"}) {
        const std::string trace = here.run(fmt::format(
            "ticktape run \"$SOURCE/tests/reference/fps/{}.replay.toml\" --scene floor", name));
        CHECK(first_mismatch(parse_trace(trace),
                             load_trace(reference("fps/" + name + ".trace.csv.gz"))) == "");
    }
}

TEST_CASE("A body slides along a wall and stops in a corner") {
    const Trace slid = play("plane 0\nbox -900 0 -6 900 9 -5\n", "1-90 hold w d\n");
    CHECK(last(slid, "body.pos.z") == -5 + 0.4F);
    CHECK(last(slid, "body.vel.z") == 0);
    CHECK(last(slid, "body.vel.x") > 10);

    const Trace cornered = play("plane 0\nbox -9 0 -6 9 9 -5\nbox 8 0 -9 9 9 9\n",
                                "1-200 hold w d\n", "--model act --preset safe");
    CHECK(last(cornered, "body.pos.y") == 1);
    CHECK(last(cornered, "body.pos.z") == -4.5F);
}

TEST_CASE("A body lands on a box and falls off its edge") {
    const Trace trace = play("plane 0\nbox -2 0 -14 2 1.5 -6\n", "1-100 hold w\n5 hold space\n");
    std::string phases;
    for (std::size_t row = 0; row < trace.rows.size(); ++row) {
        const float y = trace.at(row, "body.pos.y");
        char phase = '~';
        if (trace.at(row, "body.grounded") != 0) {
            if (y != 0 && y != 1.5F) {
                continue;
            }
            phase = y == 0 ? '_' : '-';
        }
        if (!phases.ends_with(phase)) {
            phases += phase;
        }
    }
    CHECK(phases == "_~-~_");
    CHECK(last(play("box -1 -1 -1 1 0 1\n", "1-60 hold w\n"), "body.pos.y") < -5);
}

TEST_CASE("A body walks up and down gentle slopes, and not up steep ones") {
    for (const char* model : {"--model fps --set walk_speed=3", "--model act --preset safe"}) {
        CAPTURE(model);
        const std::string flags = std::string(model) + " --columns 'body.*'";
        const Trace gentle = play("heightfield 0 -10 4 1 3\n0\n2\n0\n", "1-300 hold w\n", flags);
        CHECK(last(gentle, "body.pos.z") < -10);
        CHECK(std::all_of(gentle.rows.begin(), gentle.rows.end(),
                          [&, row = std::size_t{0}](auto&) mutable {
                              return gentle.at(row++, "body.grounded") == 1;
                          }));
        const Trace steep = play("heightfield 0 -6 4 1 2\n6\n0\n", "1-300 hold w\n", flags);
        CHECK(last(steep, "body.pos.z") > -2);
    }
}

TEST_CASE("A crouching body fits under a beam and cannot stand up there") {
    constexpr std::string_view tunnel = "plane 0\nbox -9 1.2 -90 9 2 -3\n";
    CHECK(last(play(tunnel, "1-100 hold w\n"), "body.pos.z") > -3);
    const Trace crept = play(tunnel, "1-100 hold w left_control\n200 end\n");
    CHECK(last(crept, "body.pos.z") < -5);
    CHECK(std::abs(last(crept, "cam.pos.y") - 0.9F) < 1e-3F);
}

/// Drops a body into a room, plays restlessly, and shows `check` each state.
template <class Model, class Check>
void play_in_room(typename Model::Params params, std::int32_t ticks, Random& random, Check check) {
    const Shapes shapes = random_room(random);
    params.start_position = {0, 12, 0};
    const Model model(params, in_scene(shapes));
    typename Model::State state;
    model.start(state);
    Input input;
    for (std::int32_t tick = 0; tick < ticks; ++tick) {
        CAPTURE(tick);
        REQUIRE(in_room(state.position));
        check(shapes, state, tick);
        fidget(input, random);
        model.step(state, input);
    }
}

TEST_CASE("An fps body never enters a solid or leaves a closed room, at any speed") {
    Random random(30);
    for (std::int32_t round = 0; round < 40; ++round) {
        CAPTURE(round);
        Fps::Params params;
        const float boost =
            std::array{1.0F, 1.0F, 50.0F, 1e6F}[static_cast<std::size_t>(round % 4)];
        params.walk_speed *= boost;
        params.max_acceleration *= boost;
        params.jump_speed *= boost;
        play_in_room<Fps>(
            params, 1500, random, [](const Shapes& shapes, const Fps::State& state, std::int32_t) {
                const Vec3d feet = state.position.cast<double>();
                REQUIRE(slow_distance(shapes, feet + Vec3d(0, 0.4, 0)) > 0.399);
                REQUIRE(slow_distance(shapes, feet + Vec3d(0, 0.4 + state.eye_height, 0)) > 0.399);
            });
    }
}

TEST_CASE("The safe action camera stays out of solids and keeps its character in sight") {
    Random random(31);
    std::int32_t pulled_in = 0;
    for (std::int32_t round = 0; round < 24; ++round) {
        CAPTURE(round);
        Act::Params params = Act::presets().back().params;
        params.move_speed *= std::array{1.0F, 4.0F, 1e6F}[static_cast<std::size_t>(round % 3)];
        play_in_room<Act>(
            params, 1000, random,
            [&](const Shapes& shapes, const Act::State& state, std::int32_t tick) {
                const Vec3d body = state.position.cast<double>();
                const Vec3d camera = state.camera_position.cast<double>();
                REQUIRE(slow_distance(shapes, body - Vec3d(0, 0.5, 0)) > 0.499);
                REQUIRE(slow_distance(shapes, camera) > 0.399);
                if (tick % 8 == 0) {
                    REQUIRE(slow_clearance(shapes, body, camera, 0.2) > 0.2);
                    REQUIRE(slow_clearance(shapes, body + Vec3d(0, 0.5, 0), camera, 0.02) > 0.02);
                }
                pulled_in += state.safe_distance < params.min_distance ? 1 : 0;
            });
    }
    CHECK(pulled_in > 1000);
}

TEST_CASE("A body that starts in a solid is put outside it, or refused") {
    CHECK(play("heightfield 0 0 1 1 1\n7\n", "1 end\n").at(0, "body.pos.y") == 7);
    CHECK(play("plane 0\nbox -9 -9 -9 9 0.25 9\n", "1 end\n").at(0, "body.pos.y") == 0.25F);
    Fps::State state;
    CHECK_THROWS_WITH(Fps({}, in_scene({{0}, {}, {{{-9, 1, -9}, {9, 9, 9}}}, {}})).start(state),
                      has("wedged"));
}

}  // namespace
}  // namespace ticktape::testing
