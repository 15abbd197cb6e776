#include <fmt/format.h>

#include <ticktape/error.hpp>
#include <ticktape/input/input.hpp>

#include "support/catch.hpp"
#include "support/workspace.hpp"

namespace ticktape::testing {
namespace {

std::string as_tape(const Workspace& here, std::string_view arguments) {
    return here.run(fmt::format("ticktape convert {} - --to tape | tr -s ' '", arguments));
}

TEST_CASE("An input has actions and players, and is idle again without them") {
    Input second;
    second.set_action("Fire");
    Input input;
    input.set_player(3, second);
    CHECK(input.player(3).action("fire"));
    CHECK(input.player(2).idle());
    CHECK(input.player(16).idle());
    CHECK_FALSE(input.action("fire"));
    CHECK_FALSE(input.idle());
    input.set_player(3, {});
    CHECK(input == Input{});
    CHECK_THROWS_AS(input.set_player(17, second), Error);
}

TEST_CASE("Actions and players go through CSV and back") {
    const Workspace here;
    here.write("a.tape",
               "1-2 hold action.Jump p2.w p16.action.a%20b\n2 axis p2.left_x 0.5\n"
               "2 move p2 3 4\n");
    here.run("ticktape convert a.tape a.csv");
    CHECK_THAT(here.read("a.csv"),
               has("wheel,action.jump,p2.keys,p2.buttons,p2.mouse_dx,p2.mouse_dy,p2.wheel,"
                   "p2.axis.left_x,p16.keys") &&
                   has("\n2,,,0,0,0,1,w,,3,4,0,0.5,,,0,0,0,1\n"));
    CHECK(as_tape(here, "a.csv") == as_tape(here, "a.tape"));
    CHECK_THAT(here.refusal("echo 1 hold p17.w | ticktape convert - - --to csv"),
               has("stdin:1") && has("16"));
    CHECK_THAT(
        here.refusal("printf 'tick,action.jump\\n1,0.5\\n' | ticktape convert - - --to tape"),
        has("stdin:2"));
}

TEST_CASE("Keys, actions and players are remapped to each other") {
    const Workspace here;
    here.write("a.tape", "1 hold space\n2 hold p2.pad_a\n3 hold action.dash\n");
    CHECK(as_tape(here,
                  "a.tape --remap space=action.jump --remap p2.pad_a=p3.action.fire "
                  "--remap action.dash=w") ==
          "1 hold action.jump\n2 hold p3.action.fire\n3 hold w\n");
}

TEST_CASE("A program gets each player's axis under the name that the kits ask for") {
    const Workspace here;
    here.write("a.tape", "1 axis p2.x 0.5\n1 axis p1.y 0.25\n");
    here.run("ticktape run a.tape --exec 'cat >in.csv; echo tick,x; echo 1,0'");
    CHECK_THAT(here.read("in.csv"),
               has("wheel,axis.p1.y,axis.y,p2.keys,p2.buttons,p2.mouse_dx,p2.mouse_dy,p2.wheel,"
                   "p2.axis.x\n1,,,0,0,0,0.25,0.25,,,0,0,0,0.5\n"));
}

}  // namespace
}  // namespace ticktape::testing
