// The project file, and `init`.

#include <filesystem>

#include "support/catch.hpp"
#include "support/workspace.hpp"

namespace ticktape::testing {
namespace {

/// x grows by the parameter `step` in each tick with w, and y is 3 in each tick with space.
void write_walker(const Workspace& here) {
    here.write("game.sh",
               R"(awk -v step="${TICKTAPE_PARAM_STEP:-${1:-1}}" 'BEGIN { print "tick,x,y\n0,0,0" }
        /^[0-9]/ { x += step * ($0 ~ /w/); print $1 + 0 "," x "," 3 * ($0 ~ /space/) }')");
    here.write("a.replay.toml", "tape = '1-3 hold w'\n");
}

TEST_CASE("A replay overrides the project file, and a flag overrides both") {
    const Workspace here;
    write_walker(here);
    here.write("ticktape.toml", "exec = 'sh game.sh'\nparams.step = 2\ntrace.columns = ['x']\n");
    here.write("b.replay.toml", "tape = '1-3 hold w'\nparams.step = 3\n");
    CHECK(here.run("ticktape run a.replay.toml | tail -1") == "3,6\n");
    CHECK(here.run("ticktape run b.replay.toml | tail -1") == "3,9\n");
    CHECK(here.run("ticktape run b.replay.toml --set step=4 | tail -1") == "3,12\n");
    here.write("tester.tape", "0 param step 5\n1-3 hold w\n");
    CHECK(here.run("ticktape run tester.tape | tail -1") == "3,15\n");
    CHECK_THAT(here.run("ticktape check --update && ticktape check"), has("2 passed"));
}

TEST_CASE("The project's program is only for what names no model") {
    const Workspace here;
    here.write("ticktape.toml", "exec = 'touch started'\ntimeout = 5\n");
    here.write("a.replay.toml", "model = 'fps'\ntape = '1-3 hold w'\n");
    here.write("a.tape", "1-3 hold w\n");
    here.run(R"(ticktape check --update && ticktape check && ticktape run a.tape --model fps &&
        ticktape check "$SOURCE/replays/wireworld/xor.replay.toml" && ticktape bench --size 64)");
    CHECK(!std::filesystem::exists(here.path("started")));
}

TEST_CASE("A project file that is not in the current folder starts nothing") {
    const Workspace here;
    here.write("theirs/ticktape.toml", "exec = 'touch started'\n");
    here.write("theirs/a.replay.toml", "tape = '1-3 hold w'\n");
    CHECK_THAT(here.refusal("ticktape check theirs"), has("no model is named"));
    CHECK_THAT(here.refusal("ticktape fuzz theirs"), has("no model is named"));
    here.write("theirs/a.replay.toml", "exec = 'touch started'\ntape = '1-3 hold w'\n");
    CHECK_THAT(here.refusal("ticktape check theirs"),
               has("it belongs at the top of ticktape.toml"));
    CHECK(here.run("find . -name started").empty());
}

TEST_CASE("The project's expectations add to a replay's, and excuse no lost golden") {
    const Workspace here;
    write_walker(here);
    here.write("ticktape.toml", "exec = 'sh game.sh'\n[[expect]]\nalways = 'x < 5'\n");
    CHECK_THAT(here.failure("ticktape check a.replay.toml"), has("There is no golden"));
    here.write("b.replay.toml", "tape = '1-3 hold w'\n[[expect]]\nalways = 'x < 3.5'\n");
    CHECK_THAT(here.failure("ticktape check b.replay.toml --exec 'sh game.sh 2' --always 'x < 1'"),
               has("ticktape.toml:3: tick 3") && has("b.replay.toml:3: tick 2") &&
                   has("--always: tick 1"));
    here.write("ticktape.toml", "exec = 'sh game.sh'\nagainst.params.other = 1\n");
    CHECK_THAT(here.failure("ticktape check a.replay.toml"), has("There is no golden"));
}

TEST_CASE("The project's paths, controls and tolerances are defaults too") {
    const Workspace here;
    write_walker(here);
    here.run("mkdir suite && cp a.replay.toml suite");
    here.write("ticktape.toml",
               "exec = 'sh game.sh'\npaths = ['suite']\ncontrols = ['space', 'w']\n"
               "[tolerance]\nx = 0.5\nof_other_replays = 1\n");
    CHECK_THAT(here.run("ticktape check --update"), has("1 updated"));
    CHECK_THAT(here.run("ticktape check --set step=1.1"), has("1 passed"));
    CHECK_THAT(here.failure("ticktape check --set step=1.1 --abs 0.1"), has("1 failed"));
    here.run("ticktape run a.replay.toml --set step=1.1 | ticktape diff suite/a.trace.csv -");
    CHECK_THAT(here.failure("ticktape fuzz --always 'y < 1'"), has("hold space"));
    CHECK_THAT(here.run("ticktape fuzz --always 'y < 1' --controls w --runs 5"), has("No failure"));
}

TEST_CASE("A finding gets the project's broken rule, and none of its other defaults") {
    const Workspace here;
    write_walker(here);
    here.write("ticktape.toml",
               "exec = 'sh game.sh'\nparams.step = 2\n[[expect]]\nalways = 'y < 9'\n"
               "[[expect]]\nalways = 'x < 5'\n");
    here.run("ticktape shrink a.replay.toml -o small.replay.toml");
    CHECK_THAT(here.read("small.replay.toml"), has("x < 5") && !has("y < 9") && !has("step"));
    CHECK(here.shell("ticktape check small.replay.toml").code == 1);
    here.run("ticktape check small.replay.toml --set step=1");
    CHECK(here.run("ticktape shrink small.replay.toml | grep -c '^always'") == "1\n");
    CHECK_THAT(here.refusal("ticktape shrink a.replay.toml -o ticktape.toml"),
               has("ticktape.toml"));
}

TEST_CASE("A bad project file is refused with its line") {
    const Workspace here;
    write_walker(here);
    const auto refusal_of = [&](std::string_view text) {
        here.write("ticktape.toml", text);
        return here.refusal("ticktape check");
    };
    CHECK_THAT(refusal_of("\nexce = 'a'"), has("ticktape.toml:2: unknown key") && has("'exec'"));
    CHECK_THAT(refusal_of("exec = ['sh', 'game.sh']"),
               has("ticktape.toml:1:") && has("one string"));
    CHECK_THAT(refusal_of("exec = ''"), has("ticktape.toml:1: the value is empty"));
    CHECK_THAT(refusal_of("[tolerance]\ntimeout = 1"), has("ticktape.toml:2:") && has("move it"));
    CHECK_THAT(refusal_of("paths = []"), has("ticktape.toml:1: the value is empty"));
    CHECK_THAT(refusal_of("timeout = 'soon'"), has("ticktape.toml:1:"));
    CHECK_THAT(refusal_of("exec = ./game"), has("ticktape.toml:1:") && has("TOML"));
    here.run("ticktape models && ticktape convert a.replay.toml a.tape");
}

TEST_CASE("init writes each kit as it is in the repository, and replaces nothing") {
    const Workspace here;
    for (const std::string kit : {"c", "csharp", "godot", "godot4", "python", "javascript"}) {
        CAPTURE(kit);
        const std::string in_folder = "kit=" + kit + "; mkdir -p $kit && cd $kit && ";
        here.run(in_folder + R"(ticktape init $kit && diff -r "$SOURCE/kits/$kit" . -x '*.toml' \
            -x '*.json' -x __pycache__)");
        here.run(in_folder + R"(find . -type f -exec sh -c 'echo mine >"$1"' - {} \;)");
        CHECK_THAT(here.run(in_folder + "ticktape init $kit"), has("kept") && !has("wrote"));
        CHECK(here.run(in_folder + "find . -type f -exec cat {} + | sort -u") == "mine\n");
    }
    here.run("test -x godot4/addons/ticktape/launch");
    CHECK_THAT(here.refusal("ticktape init pyhton"), has("'python'"));
}

TEST_CASE("init tells the kit and the command from the folder") {
    const Workspace here;
    CHECK_THAT(here.refusal("ticktape init"), has("ticktape init c|csharp"));
    CHECK(here.files().empty());
    here.write("old/project.godot", "config_version=4\n[physics]\ncommon/physics_fps=30\n");
    CHECK_THAT(here.run("cd old && ticktape init && cat ticktape.toml"), has("--fixed-fps 30"));
    here.write("both/game.py", "");
    here.write("both/package.json", "");
    CHECK_THAT(here.refusal("cd both && ticktape init"), has("init python|javascript"));
    here.write("odd/a;touch x.py", "");
    CHECK_THAT(here.run("cd odd && ticktape init && cat ticktape.toml"),
               has("\"python3 main.py\""));
}

TEST_CASE("init, record and check are all that a game takes") {
    const Workspace here;
    here.write("hop.py", R"(import ticktape
while ticktape.next_run(120):
    x = tick = 0
    while (tick < 9 or ticktape.is_replaying()) and ticktape.next_tick():
        tick += 1
        x += ticktape.held("d", tick > 2)
        ticktape.trace("x", x)
)");
    CHECK_THAT(here.run("ticktape init && ticktape record first.replay.toml && ticktape check"),
               has("agrees with live play") && has("2 passed"));
    CHECK_THAT(here.failure("sed -i 's/x += /x -= /' hop.py && ticktape check"),
               has("1 passed, 1 failed"));
    here.write("ticktape.toml",
               "exec = 'python3 hop.py'\ntrace.every = 4\ncolumns.twice = 'x * 2'\n");
    CHECK_THAT(here.run("ticktape record thin.replay.toml && cat thin.trace.csv"),
               has("\n4,-2,-4,"));
}

}  // namespace
}  // namespace ticktape::testing
