// Doubts: how they are reported, and the tests that would otherwise pass without testing anything.
#include <filesystem>
#include <string>

#include "support/catch.hpp"
#include "support/workspace.hpp"

namespace ticktape::testing {
namespace {

/// Has a replay of three ticks, and a trace for it that never changes.
class WithStillGame : public Workspace {
public:
    WithStillGame() {
        write("game.replay.toml", "tape = '1-3 hold w'\n");
        write("still.csv", "tick,x\n0,0\n1,0\n2,0\n3,0\n");
    }
};

TEST_CASE("A doubt is in every report, and goes once it is allowed") {
    const Workspace here;
    const std::string replay =
        "model = 'fps'\ntape = '1-9 hold w f3'\n[[expect]]\nalways = 'body.pos.y < 1'\n";
    here.write("a.replay.toml", replay);
    CHECK_THAT(here.refusal("GITHUB_ACTIONS=true ticktape check . --junit j --report r.html >&2"),
               has("DOUBT   a.replay.toml") && has("--allow unread-input\n") && has("::error") &&
                   has("0 passed, 0 failed, 1 in doubt"));
    CHECK_THAT(here.read("j"), has("errors=\"1\"") && has("f3"));
    CHECK_THAT(here.read("r.html"), has("--allow unread-input"));
    CHECK_THAT(here.refusal("ticktape check . --json >&2"),
               has("\"doubted\"") && has("\"unread-input\""));
    CHECK_THAT(here.refusal("ticktape check --update a.replay.toml >&2"), has("No golden"));
    CHECK_FALSE(std::filesystem::exists(here.path("a.trace.csv")));
    CHECK_THAT(here.failure("ticktape check . --always 'tick < 5'"), has("unread-input"));
    CHECK_THAT(here.warnings("ticktape run a.replay.toml"), has("warning: ") && has("'f3'"));

    CHECK_THAT(here.refusal("ticktape check . --allow unseen-name >&2"), has("'f3'"));
    CHECK(here.warnings("ticktape check . --allow unseen-name,unread-input").empty());
    here.write("a.replay.toml", "allow = ['unread-input']\n" + replay);
    CHECK(here.warnings("ticktape check .").empty());
    here.write("a.replay.toml", "allow = ['unread-inptu']\n" + replay);
    CHECK_THAT(here.refusal("ticktape check . >&2"), has("a.replay.toml:1") && has("unread-input"));
}

TEST_CASE("A stray key of a real device is only a warning, unless no key is read") {
    const Workspace here;
    const std::string check = "ticktape check a.toml --always 'body.pos.y < 1'";
    here.write("a.toml", "model = 'fps'\ninput = 'in.csv'\n");
    here.write("in.csv", "tick,keys,mouse_dx\n1,w,1\n2,tab,1\n");
    CHECK_THAT(here.warnings(check), has("never reads some of the recorded input: tab"));
    here.write("in.csv", "tick,keys,mouse_dx\n1,up,1\n2,tab,1\n");
    CHECK_THAT(here.refusal(check + " >&2"), has("never reads 'up'"));
    here.write("in.csv", "tick,keys,action.jump\n1,w,1\n");
    CHECK_THAT(here.refusal(check + " >&2"), has("never reads 'action.jump'"));
}

TEST_CASE("A replay's ticks may cut off rest but not input, and the flag may cut either") {
    const Workspace here;
    const std::string check = "ticktape check a.toml --always 'body.pos.y < 1'";
    here.write("a.toml", "model = 'fps'\nticks = 5\ntape = \"1-5 hold w\\n20 end\"\n");
    here.run(check);
    here.write("a.toml", "model = 'fps'\nticks = 5\ntape = \"1-5 hold w\\n9 hold space\"\n");
    CHECK_THAT(here.refusal(check + " >&2"), has("ends at tick 5, but there is input in tick 9"));
    CHECK_THAT(here.refusal("ticktape synctest a.toml"), has("unread-input"));
    here.run(check + " --ticks 4");
}

TEST_CASE(
    "A word that a column never has is in doubt, unless only its absence could break the rule") {
    const WithStillGame here;
    here.write("t.csv", "tick,mood\n0,calm\n1,calm\n2,angry\n3,angry\n");
    const std::string check = "ticktape check game.replay.toml --exec 'cat t.csv' --always ";
    here.run(check + R"('mood == "calm" or mood == "angry" or mood == "asleep"')");
    here.run(check + R"('mood != "angry" or tick > 1')");
    for (const char* rule : {R"('mood != "angyr"')", R"('not (mood == "angyr")')"}) {
        CHECK_THAT(here.refusal(check + rule + " >&2"), has("mood is never 'angyr'"));
    }
}

TEST_CASE("A rule can be guarded against an empty cell") {
    const WithStillGame here;
    here.write("t.csv", "tick,here,p.x,p.y\n0,1,1,2\n1,0,,\n2,0,,\n3,1,1,2\n");
    const std::string check = "ticktape check game.replay.toml --exec 'cat t.csv' ";
    for (const char* rule : {"here == 0 or p.y > 0", "p.y > 0 or not here", "missing(p) or p.y > 0",
                             "not (here and p.y < 0)", "missing(p.x) == (here == 0)"}) {
        here.run(check + "--always '" + rule + "'");
    }
    for (const char* rule :
         {"p.y > 0", "here == 1 or p.y > 0", "not (p.y < 0)", "not missing(p)"}) {
        CHECK_THAT(here.failure(check + "--always '" + rule + "'"), has("tick 1"));
    }
    CHECK_THAT(here.failure(check + "--expect 'column=p min=0'"), has("tick 1"));
}

TEST_CASE("What is asked of a program and cannot be done is in doubt") {
    const WithStillGame here;
    const std::string game = " --exec 'cat still.csv'";
    const Outcome outcome = here.shell("ticktape run game.replay.toml --columns x,mana" + game);
    CHECK(outcome.code == 2);
    CHECK(outcome.out == here.read("still.csv"));
    CHECK_THAT(outcome.err, has("prints no column 'mana'"));

    const std::string fuzz = "ticktape fuzz game.replay.toml --ticks 3 --runs 2" + game;
    here.run(fuzz + game);
    CHECK_THAT(here.refusal(fuzz + " --exec 'cat ./still.csv'"), has("given twice"));
    CHECK_THAT(here.refusal(fuzz + " --runs 3"), has("--allow unused-flag"));
    CHECK_THAT(here.refusal(fuzz + " --model fpz"), has("no model 'fpz'"));
    CHECK_THAT(here.refusal(fuzz + " --every 2"), has("has no use for it"));
}

TEST_CASE("A key that one flag sets twice is in doubt") {
    const Workspace here;
    here.write("a.toml", "model = 'fps'\ntape = '1-3 hold up'\n");
    const std::string check =
        "ticktape check a.toml --always 'body.pos.y < 100' --remap up=w --set gravity=1 >&2";
    here.run(check + " --set gravity=1 --set jump_speed=2");
    CHECK_THAT(here.refusal(check + " --set jump_speed=2 --set 'gravity = 2'"),
               has("'gravity=1' is dropped"));
    CHECK_THAT(here.refusal(check + " --remap up=space"), has("'up=w' is dropped"));
    here.run(check + " --set gravity=2 --allow unused-flag");
}

TEST_CASE("What a kit cannot give to its game is in doubt") {
    const WithStillGame here;
    here.write("g.sh", "echo ticktape 1 >$TICKTAPE_JOBS/hello; cp still.csv $TICKTAPE_TRACE");
    const std::string check = "ticktape check a.toml --always 'x == 0' --exec 'sh g.sh' >&2";
    here.write("a.toml", "tape = '3 end'\n");
    here.run(check);
    CHECK_THAT(here.refusal(check + " --against-preset hard"), has("no preset"));
    here.write("a.toml", "tape = '3 set 1 1 head'\n");
    CHECK_THAT(here.refusal(check), has("no edits"));
}

TEST_CASE("Controls that a model does not have are in doubt, in the input and in a rule") {
    const Workspace here;
    here.write("a.toml", "pattern = '#####'\ntape = '1-5 hold w'\n");
    CHECK_THAT(here.refusal("ticktape check a.toml --always 'heads == 0' >&2"),
               has("wireworld never reads 'w'"));
    here.write("a.toml", "model = 'fps'\ntape = '1-5 hold w'\n");
    here.run("ticktape check a.toml --always 'not held(space)'");
    CHECK_THAT(here.refusal("ticktape check a.toml --always 'not held(up)' >&2"),
               has("--allow unseen-name"));
}

TEST_CASE("A gzipped golden beside a plain one is in doubt") {
    const WithStillGame here;
    const std::string check = "ticktape check . --exec 'cat still.csv' >&2";
    here.run(check + " --update; gzip game.trace.csv; " + check);
    CHECK_THAT(here.refusal("gunzip -k game.trace.csv.gz; " + check), has("one of the two"));
}

TEST_CASE("fuzz gives each value of --vary a run first, and doubts one that tested nothing") {
    const Workspace here;
    for (const std::string seed : {"1", "2", "3", "4"}) {
        CHECK_THAT(
            here.failure("ticktape fuzz --model fps --vary gravity=40,41,42,43,44,2 --runs 6 "
                         "--effort 0 --always 'body.pos.y < 4' --seed " +
                         seed),
            has("gravity = 2"));
    }
    const std::string fuzz = "ticktape fuzz --model fps --ticks 200 --vary jump_speed=";
    CHECK_THAT(here.refusal(fuzz + "1,2,3 --runs 2"), has("no run had jump_speed="));
    CHECK_THAT(here.refusal(fuzz + "12,1 --runs 20 --expect 'after=rises(body.pos.y>1) "
                                   "eventually=body.grounded deadline=60'"),
               has("no run with jump_speed=1 put"));
}

TEST_CASE("A well-known error line fails a run, and ordinary lines that resemble one do not") {
    const WithStillGame here;
    const std::string run = "ticktape run game.replay.toml --exec 'cat log >&2; cat still.csv'";
    for (const std::string line :
         {"SCRIPT ERROR: no node", "System.IO.IOException: disk full", "KeyError: 'door'",
          "a.c:1:2: runtime error: shift", "==1==ERROR: LeakSanitizer: leaks",
          "thread 'main' panicked at a.rs", "game: a.c:9: f: Assertion `x' failed."}) {
        here.write("log", "Loading\n" + line + "\nDone\n");
        CHECK_THAT(here.failure(run), has(line) && has("--allow logged-error"));
        here.run(run + " --allow logged-error");
    }
    here.write("log", "0 errors\nMaxError: 0.5\nERROR: no locale\nno exceptions\nError count: 0\n");
    here.run(run);
}

TEST_CASE("A failure shows the first error and the top of a long stack trace") {
    const WithStillGame here;
    here.write("g.sh", R"(echo 'RangeError: too far' >&2
        for i in $(seq 40); do echo "    at frame$i in a.js" >&2; done
        echo 'ticktape: error: a consequence' >&2; exit 1)");
    CHECK_THAT(here.failure("ticktape run game.replay.toml --exec 'sh g.sh'"),
               has("logged an error, \"RangeError: too far\"") && has("at frame1 "));
    CHECK_THAT(
        here.failure("ticktape run game.replay.toml --exec 'echo Engine 3; echo no level >&2'"),
        has("| no level") && !has("--by-row"));
}

TEST_CASE("shrink keeps to its crash, and to input that a mended game could pass with") {
    const Workspace here;
    here.write("a.toml", "tape = '1-12 hold d'\n");
    here.write("g.sh", R"(steps=$(grep -c ',d,')
        if [ "$steps" -gt 4 ]; then echo 'went through the wall' >&2; exit 1; fi
        if [ "$steps" -lt 2 ]; then echo 'stood still' >&2; exit 1; fi
        echo tick,x; seq -f %g,0 0 "$TICKTAPE_TICKS")");
    CHECK_THAT(here.run("ticktape shrink a.toml --exec 'sh g.sh' -o -"), has("1-5 "));

    here.write("b.toml",
               "model = 'fps'\ntape = '1-30 hold w'\n[[expect]]\n"
               "column = 'body.pos.z'\ntick = 30\nmax = -99\n");
    CHECK_THAT(here.run("ticktape shrink b.toml -o -"), has("1-30 ") && has("hold w"));
}

TEST_CASE("A game that plays differently each time is called that, and gets no golden") {
    const WithStillGame here;
    const std::string check = "ticktape check game.replay.toml --exec 'sh g.sh'";
    for (const std::string noise : {"$$", "$(date +%s)"}) {
        here.write("g.sh", R"(printf 'tick,x\n0,0\n1,%s\n2,0\n3,0\n' )" + noise);
        here.run("rm -f game.trace.csv");
        CHECK_THAT(here.failure(check + " --update"), has("plays differently each time"));
        CHECK_FALSE(std::filesystem::exists(here.path("game.trace.csv")));
        here.run("cp still.csv game.trace.csv");
        CHECK_THAT(here.failure(check), has("plays differently each time") && !has("divergence"));
        CHECK_THAT(here.failure("ticktape synctest game.replay.toml --exec 'sh g.sh'"),
                   has("tick 1"));
    }
    here.write("g.sh", "sed s/2,0/2,7/ still.csv");
    CHECK_THAT(here.failure(check), has("First difference at tick 2") && !has("each time"));
}

TEST_CASE("synctest compares the columns that a program's golden leaves out") {
    const Workspace here;
    here.write("a.toml", "tape = '1 end'\ntrace.columns = ['x']\n");
    here.write("g.sh", R"(printf 'tick,x,dice\n0,0,0\n1,0,%s\n' $$)");
    CHECK_THAT(here.failure("ticktape synctest a.toml --exec 'sh g.sh'"), has("dice"));
}

}  // namespace
}  // namespace ticktape::testing
