#include <Eigen/Geometry>

#include <ticktape/input/recorder.hpp>
#include <ticktape/math/vector.hpp>
#include <ticktape/trace/trace_file.hpp>

#include "base/text.hpp"
#include "base/value.hpp"
#include "sim/model/leaf_columns.hpp"
#include "sim/model/state_hash.hpp"
#include "support/catch.hpp"
#include "support/crowd.hpp"
#include "support/workspace.hpp"

namespace ticktape::testing {
namespace {

TEST_CASE("A trace has columns for nested structs, enums, arrays, quaternions and vectors") {
    const Workspace here;
    Crowd::State state;
    TraceFile trace(here.path("t.csv"), state);
    trace.add_row(0);
    state.walkers.push_back({{1, 2}, Gait::run, {7, 8}});
    state.scores[1] = 5;
    trace.add_row(1);
    CHECK(here.files().size() == 1);
    CHECK_FALSE(std::filesystem::exists(here.path("t.csv")));
    trace.finish();
    CHECK(here.read("t.csv") ==
          "tick,walkers.count,walkers.0.at.x,walkers.0.at.y,walkers.0.gait,walkers.0.steps.count,"
          "walkers.0.steps.0,"
          "scores.0,scores.1,turn.x,turn.y,turn.z,turn.w\n"
          "0,0,,,,,,0,0,0,0,0,1\n1,1,1,2,1,2,7,0,5,0,0,0,1\n");
}

TEST_CASE("The hash covers every element of a vector, and their order") {
    const auto hash_with = [](std::vector<Crowd::Person> walkers) {
        detail::SimulationOf<Crowd> simulation({}, {});
        StateHasher hasher(simulation);
        *static_cast<std::vector<Crowd::Person>*>(simulation.state().front().address) =
            std::move(walkers);
        return hasher.hash();
    };
    std::vector<Crowd::Person> many(40);
    const Digest before = hash_with(many);
    many.back().steps.push_back(0);
    CHECK(hash_with(many) != before);
    CHECK(hash_with({}) == digest_of(""));
    CHECK(hash_with({{}}) != hash_with({}));
    CHECK(hash_with({{}, {{1, 0}, {}, {}}}) != hash_with({{{1, 0}, {}, {}}, {}}));
}

struct Forgetful {
    static constexpr ModelInfo info{"forgetful", ""};

    struct Params {
        static constexpr auto fields() { return std::tuple{}; }
    };

    struct State {
        math::Vec2 at;

        static constexpr auto fields() { return std::tuple{field("at", &State::at)}; }
    };

    Params params;
    Context context;

    static void step(State& /*state*/, const Input& /*input*/) {}
};

TEST_CASE("A member without an initial value is refused") {
    const ModelType model = describe<Forgetful>();
    CHECK_THROWS_WITH(model.create({}, {}), has("'at.x' has no initial value"));
}

TEST_CASE("The vector functions take expressions, in the plane and in space") {
    const math::Vec2 a{4, 6};
    const math::Vec2 b{1, 2};
    CHECK(math::length(a - b) == 5);
    CHECK(math::dot(a - b, b) == 11);
    CHECK(math::cross(a - b, b) == 2);
    CHECK(math::normalized(a - b) == math::Vec2(0.6F, 0.8F));
    CHECK(math::normalized(a - a) == math::Vec2(0, 0));

    const math::Vec3d c{3, 4, 8};
    const math::Vec3d d{1, 1, 2};
    CHECK(math::length(c - d) == 7);
    CHECK(math::cross(c - d, d) == math::Vec3d(0, 2, -1));
    // Any other order of the sum would lose the 1.
    CHECK(math::dot(math::Vec3(1e8F, -1e8F, 1), math::Vec3::Ones()) == 1);
}

TEST_CASE("A recorder has each tick on disk at once") {
    const Workspace here;
    Recorder recorder(here.path("r.csv"), 50, {"Steer"});
    Input input;
    input.keys.set("w");
    input.keys.set("mouse_left");
    input.set_axis("steer", 0.25F);
    recorder.record(input);
    CHECK(here.read("r.csv") ==
          "# "
          "rate=50\ntick,keys,buttons,mouse_dx,mouse_dy,wheel,axis.steer,edits\n1,w,left,0,0,0,0."
          "25,\n");
    input.set_axis("brake", 1);
    CHECK_THROWS_WITH(recorder.record(input), has("no column for the axis 'brake'"));
}

TEST_CASE("A recorder takes actions, further players and frame times") {
    const Workspace here;
    Recorder recorder(here.path("r.csv"), 50, {"x"},
                      {.actions = {"jump"}, .players = 2, .has_dt = true});
    Input input;
    input.set_action("p2.jump");
    input.set_axis("p2.x", 0.5F);
    input.dt = 0.25F;
    recorder.record(input);
    CHECK(here.read("r.csv") ==
          "# rate=50\ntick,keys,buttons,mouse_dx,mouse_dy,wheel,axis.x,edits,action.jump,"
          "p2.keys,p2.buttons,p2.mouse_dx,p2.mouse_dy,p2.wheel,p2.axis.x,p2.action.jump,dt\n"
          "1,,,0,0,0,0,,0,,,0,0,0,0.5,1,0.25\n");
    input.set_action("p3.jump");
    CHECK_THROWS_WITH(recorder.record(input), has("no column for the action 'p3.jump'"));
}

TEST_CASE("The example's model has every command, and replays what its game recorded") {
    const Workspace here;
    CHECK_THAT(here.run("\"$EXAMPLE/platformer_game\"; \"$EXAMPLE/platformer\" run played.csv | "
                        "ticktape diff played.trace.csv -"),
               has("Same: 601 rows"));
    CHECK_THAT(here.run("\"$EXAMPLE/platformer\" models platformer"),
               has("coyote_ticks") && has("axis.left_x"));
    CHECK_THAT(here.shell("\"$EXAMPLE/platformer\" check \"$SOURCE/examples/platformer\" --set "
                          "coyote_ticks=1 "
                          "--set buffer_ticks=1")
                   .out,
               has("0 passed, 2 failed"));
}

TEST_CASE("One column sees the reals of every element of a vector") {
    Crowd::State state;
    const std::vector<Column> columns = LeafColumns(leaves_of(state)).take();
    const Column& largest = *find_named(columns, "walkers.largest");
    state.walkers.resize(40);
    state.walkers[30].at.y() = -7;
    CHECK(to_double(largest.read()) == 7);
    state.walkers[20].at.x() = NAN;
    CHECK(std::isnan(to_double(largest.read())));
}

}  // namespace
}  // namespace ticktape::testing
