// Finding what is wrong with a level.

#include <fmt/format.h>

#include "support/catch.hpp"
#include "support/workspace.hpp"

namespace ticktape::testing {
namespace {

/// The cube from -1 to 1, for a scene to stretch.
void write_cube(const Workspace& here) {
    here.write(
        "cube.obj",
        "v -1 -1 -1\nv 1 -1 -1\nv 1 1 -1\nv -1 1 -1\nv -1 -1 1\nv 1 -1 1\nv 1 1 1\nv -1 1 1\n"
        "f 1 2 3 4\nf 5 6 7 8\nf 1 2 6 5\nf 4 3 7 8\nf 1 4 8 5\nf 2 3 7 6\n");
}

/// A closed room, whose floor at y = 0 has a shaft of that depth at x = 3.
std::string room_with_shaft(float depth) {
    return fmt::format(
        "mesh cube.obj position 0 0 0 scale 6 9 6\nbox -6 -9 -6 2 0 6\nbox 4 -9 -6 6 0 6\n"
        "box 2 -9 -6 4 0 -1\nbox 2 -9 1 4 0 6\nbox 2 -9 -1 4 {} 1\n",
        -depth);
}

TEST_CASE("fuzz finds where a body is trapped, and passes a pit that it can jump out of") {
    const Workspace here;
    write_cube(here);
    here.write("deep", room_with_shaft(5));
    here.write("shallow", room_with_shaft(1.5F));
    CHECK_THAT(here.failure("ticktape fuzz --model fps --scene deep --runs 50 -o a.replay.toml"),
               has("body_not_stuck"));
    CHECK_THAT(here.failure("ticktape check a.replay.toml"), has("body_not_stuck"));
    here.run("ticktape fuzz --model fps --scene shallow --runs 50");
    CHECK_THAT(here.failure("ticktape fuzz --model act --preset safe --scene shallow --runs 200"),
               has("body_not_stuck"));
    here.run(
        "ticktape fuzz --model act --preset safe --scene shallow --runs 30 --set "
        "body.step_height=1.5");
}

TEST_CASE("fuzz finds where a body falls out of a level, with or without meshes") {
    const Workspace here;
    write_cube(here);
    here.write("box", "box -1 -2 -1 1 0 1\n");
    CHECK_THAT(here.failure("ticktape fuzz --model fps --scene box --vary gravity=20,30"),
               has("body_in_level"));
    CHECK_THAT(here.run("echo plane 0 | ticktape fuzz --model fps --scene - --runs 3 2>&1"),
               has("No failure"));
    const std::string piped = here.failure("cat box | ticktape fuzz --model fps --scene -");
    CHECK_THAT(piped, has("body_in_level") && has("# It fails with --scene -") && !has("scene ="));
    for (const char* scene : {"mesh cube.obj 0 -1 0\n", "box -1 -2 -1 1 0 1\n"}) {
        here.write("scene", scene);
        CHECK_THAT(here.failure("ticktape fuzz --model fps --scene scene --runs 9 -o "
                                "a.replay.toml; s=$?; rm a.replay.toml; exit $s"),
                   has("body_in_level"));
    }
}

TEST_CASE("A camera is in a mesh when it is on the other side from its body") {
    const Workspace here;
    write_cube(here);
    // The camera is at z = -5, or a little nearer.
    const auto verdict = [&](std::string_view scene) {
        here.write("scene", scene);
        return here
            .run(
                "echo 1 end | ticktape run - --model act --scene scene --ticks 0 --columns "
                "invariant.camera_outside_solids")
            .end()[-2];
    };
    CHECK(verdict("mesh cube.obj 0 2 -5 scale 2\n") == '0');
    CHECK(verdict("mesh cube.obj 0 2 0 scale 3\n") == '0');
    CHECK(verdict("mesh cube.obj 0 2 -2.5\n") == '1');
    CHECK(verdict("mesh cube.obj scale 9\n") == '1');
}

TEST_CASE("A glob takes the body's invariants in every scene") {
    const Workspace here;
    write_cube(here);
    here.write("boxes", "plane 0\n");
    const std::string run =
        "echo 1 end | ticktape run - --model fps --ticks 0 --columns '*' --scene ";
    for (const char* scene : {"boxes", "cube.obj --set start.pos.y=2"}) {
        CHECK_THAT(here.run(run + scene), has("invariant.body_in_level,invariant.body_not_stuck"));
    }
    here.write("ledge", "box -1 -1 -1 1 0 1\n");
    here.write(
        "fall.replay.toml",
        "model = 'fps'\nscene = 'ledge'\ntape = '1-200 hold w'\n[[expect]]\ninvariant = '*'");
    CHECK_THAT(here.failure("ticktape check fall.replay.toml"), has("body_in_level"));
}

}  // namespace
}  // namespace ticktape::testing
