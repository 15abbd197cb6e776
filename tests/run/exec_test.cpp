#include <fmt/format.h>

#include "support/catch.hpp"
#include "support/workspace.hpp"

namespace ticktape::testing {
namespace {

/// A program whose state is the sum of the pointer's motion.
constexpr std::string_view adder =
    R"(awk -F, 'NR == 1 { print "tick,x,y\n0,0,0"; next } { print $1 "," (x += $4) ",0" }')";

class Game : public Workspace {
public:
    Game() {
        write("game.sh", adder);
        write("a.replay.toml", "tape = '1-3 move 2 0'\nticks = 5\n");
    }

    [[nodiscard]] Outcome check(std::string_view script, std::string_view flags = "") const {
        write("try.sh", script);
        return shell(fmt::format("ticktape check . --exec 'sh try.sh' {}", flags));
    }
};

TEST_CASE("An outside program gets the input, and gives the trace") {
    const Game here;
    CHECK(here.run("ticktape run a.replay.toml --exec 'sh game.sh' --every 2 --columns x") ==
          "tick,x\n0,0\n2,4\n4,6\n5,6\n");
    here.run("ticktape check --update . --exec 'sh game.sh'; ticktape check . --exec 'sh game.sh'");
    CHECK_THAT(here.check("sh game.sh | sed 's/^4,6/4,7/'").out, has("First difference at tick 4"));
    CHECK(here.check("sh game.sh | tr , ';' | sed 's/$/\\r/'; sleep 60 &").code == 0);

    here.run(R"(printf '[[expect]]\ncolumn = "x"\nmax = 5\n' >>a.replay.toml)");
    CHECK_THAT(here.check("sh game.sh").out, has("tick 3, x: wanted at most 5, actual 6"));
    CHECK_THAT(here.check("sh game.sh | sed /^3,/d", "--every 5").out,
               has("printed tick 4 instead of tick 3"));
}

TEST_CASE("A crash, a time-out, a short trace or garbage is a failure with the end of stderr") {
    const Game here;
    here.run("ticktape check --update . --exec 'sh game.sh'");
    for (const auto& [script, message] :
         {std::pair{"sh game.sh; exit 3", "exited with 3"},
          {"sh game.sh; kill -SEGV $$", "crashed with signal 11"},
          {"sh game.sh; exec >&-; sleep 60", "timed out after 0.5 s"},
          {"while :; do echo last words >&2; done", "timed out"},
          {"sh game.sh | head -4", "it ends at tick 2 of 5"},
          {"sh game.sh; echo 6,0,0", "rows after the last tick"},
          {"sh game.sh | sed '3s/,0$//'", "its output:3: the row has 2 cells"},
          {"true", "the file is empty"},
          {"yes a,b", "no header names 'tick'"}}) {
        CAPTURE(script);
        const bool times_out = std::string_view(message).starts_with("timed out");
        const Outcome outcome =
            here.check(fmt::format("seq 100 >&2; echo last words >&2; {}", script),
                       times_out ? "--timeout 0.5" : "");
        CHECK(outcome.code == 1);
        CHECK_THAT(outcome.out, has(message) && has("| last words") && !has("| 50\n"));
    }
    CHECK(here.shell("ticktape run a.replay.toml --exec 'sh game.sh; false' -o out.csv").code == 1);
    CHECK(here.shell("ticktape check --update . --exec 'echo tick,x'").code == 1);
    CHECK(here.files() ==
          std::vector<std::string>{"a.replay.toml", "a.trace.csv", "game.sh", "try.sh"});
}

TEST_CASE("Large input and output do not deadlock, whether or not they are read") {
    const Game here;
    CHECK_THAT(here.run("ticktape run a.replay.toml --ticks 3e5 --from 1e9 --exec 'head -c 1000000 "
                        "/dev/zero >&2; sh game.sh'"),
               has("\n300000,6,0\n"));
    CHECK_THAT(here.run("ticktape run a.replay.toml --ticks 3e5 --from 1e9 --exec 'echo tick,x; "
                        "seq -f %.0f,1 0 $TICKTAPE_TICKS'"),
               has("\n300000,1\n"));
}

TEST_CASE("No child outlives ticktape, even if that is killed") {
    const Game here;
    // cat ends when the last process that holds the pipe has.
    for (const char* ending : {"kill -KILL $!", "kill -TERM $!", "touch go"}) {
        CAPTURE(ending);
        here.run(fmt::format(
            "rm -rf held started go tmp; mkfifo held; mkdir tmp; timeout 20 cat held & reader=$!\n"
            "TMPDIR=tmp ticktape run a.replay.toml --exec 'exec 9>held; sleep 99 & touch started; "
            "until [ -e go ]; do sleep 0.02; done; sh game.sh' &\n"
            "until [ -e started ]; do sleep 0.02; done; {}; wait $reader; wait; rmdir tmp",
            ending));
    }
}

TEST_CASE("Names and settings reach the command as data") {
    const Game here;
    const std::string odd = "a b'\"$(touch hacked);*";
    here.write(odd + "/scene.txt", "plane 0\n");
    here.write("name", odd);
    for (const char* use : {"{input}", "\"{input}\"", "'{input}'"}) {
        here.write("command",
                   fmt::format("env | grep ^TICKTAPE_ >env.txt; cat -- {} | sh game.sh", use));
        here.run(
            "odd=$(cat name); TMPDIR=$odd TICKTAPE_GRID=stale ticktape run a.replay.toml --exec "
            "\"$(cat command)\" "
            "--scene \"$odd/scene.txt\" --model fps --preset c --set gravity=9 --rate 50");
    }
    CHECK_THAT(here.read("env.txt"), has(odd + "/scene.txt\n") && has("TICKTAPE_RATE=50\n") &&
                                         has("TICKTAPE_PARAM_GRAVITY=9\n") &&
                                         has("TICKTAPE_PARAM_SENSITIVITY=0.001\n") &&
                                         !has("stale"));
    here.write("b.toml", "tape = '1 end'\nexec = 'touch hacked'\n");
    CHECK_THAT(here.refusal("ticktape run b.toml"), has("unknown key 'exec'"));
    CHECK_FALSE(std::filesystem::exists(here.path("hacked")));
}

TEST_CASE("The Python version of fps matches the goldens within a tolerance, and not exactly") {
    const Workspace here;
    const std::string check =
        "cd \"$SOURCE\"; ticktape check replays/fps/walk.replay.toml "
        "replays/fps/strafe_jump.replay.toml --exec examples/python/fps.py";
    CHECK_THAT(here.run(check + " --abs 1e-3"), has("2 passed"));
    CHECK(here.shell(check).code == 1);
}

TEST_CASE("What a program leaves out is never taken as checked") {
    const Game here;
    here.run(R"(ticktape check --update . --exec 'sh game.sh | sed 1s/y/hash/')");
    CHECK_THAT(here.check("sh game.sh | cut -d, -f1,2").out, has("1 column, 'hash'"));

    const std::string golden = here.read("a.trace.csv");
    CHECK(here.check("echo tick; seq 0 5", "--update").code == 1);
    here.run("echo 'trace.columns = \"x,why\"' >>a.replay.toml");
    CHECK_THAT(here.check("sh game.sh", "--update").out, has("prints no column 'why'"));
    here.write("a.replay.toml", "model = 'fps'\nticks = 5\n");
    CHECK_THAT(here.check("sh game.sh", "--update").err, has("that the replay's model fails"));
    CHECK(here.read("a.trace.csv") == golden);

    here.run("rm a.trace.csv");
    CHECK_THAT(here.check("sh game.sh | sed 2d", "--expect 'column=x tick=0 equals=9'").out,
               has("printed tick 1 instead of tick 0"));
    CHECK_THAT(here.refusal("ticktape shrink a.replay.toml --exec ./typo"),
               has("cannot be started"));
    CHECK_THAT(here.refusal("ticktape run a.replay.toml --exec 'sh game.sh' -o game.sh"),
               has("already uses"));
}

TEST_CASE("A program's words, hashes and optional cells can be expected") {
    const Game here;
    constexpr std::string_view script =
        "echo tick,state,hash,enemy; seq -f %g,on_ground,0000000000000012, 0 4; echo "
        "5,Jump,00000000000000ab,7";
    REQUIRE(here.check(script, "--update").code == 0);
    const auto expecting = [&](std::string_view expectation) {
        return here.check(script, fmt::format("--expect '{}'", expectation));
    };
    for (const char* holds :
         {"column=* finite=true", "column=state to=4 equals=on_ground",
          "column=state tick=5 equals=jump", "column=hash tick=last equals=00000000000000ab",
          "column=enemy min=7"}) {
        CAPTURE(holds);
        CHECK(expecting(holds).code == 0);
    }
    CHECK_THAT(expecting("column=state equals=on_ground").out,
               has("tick 5, state: wanted on_ground, actual Jump"));
    CHECK(expecting("column=enemy max=6").code == 1);
    const Outcome of_words = expecting("column=state max=6");
    CHECK(of_words.code == 2);
    CHECK_THAT(of_words.err, has("'state' is no number"));
}

}  // namespace
}  // namespace ticktape::testing
