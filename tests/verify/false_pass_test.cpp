// A check that saw nothing, or that could not fail, never passes.
#include <string>
#include <string_view>
#include <utility>

#include <fmt/format.h>

#include "support/catch.hpp"
#include "support/workspace.hpp"

namespace ticktape::testing {
namespace {

/// Checks a program that prints `trace`, in a run of three ticks.
Outcome check_printed(std::string_view trace, std::string_view expectation) {
    const Workspace here;
    here.write("game.replay.toml", "tape = '3 end'");
    here.write("t.csv", trace);
    return here.shell(fmt::format(
        "ticktape check game.replay.toml --exec 'cat t.csv' --expect '{}'", expectation));
}

TEST_CASE("A program's cells are judged as they are, whatever its first row has") {
    struct Case {
        const char* trace;
        const char* expectation;
        int code;
        const char* says;
    };
    for (const Case& wanted : std::to_array<Case>({
             {"tick,n\n0,\n1,\n2,\n3,\n", "column=n min=100", 1, "a number to judge"},
             {"tick,n\n0,\n1,\n2,\n3,\n", "column=n tick=last min=100", 1, "actual (empty)"},
             {"tick,n\n0,\n1,\n2,\n3,\n", "column=n max_change=1", 1, "a number to judge"},
             {"tick,p.x,p.y\n0,None,0\n1,50,0\n2,0,0\n3,0,0\n", "column=p max=1", 1, "tick 1, p.x"},
             {"tick,n\n0,0\n1,0\n2,0\n3,18446744073709551615\n",
              "column=n tick=3 equals=18446744073709551000", 1, "actual 18446744073709551615"},
             {"tick,probe.gap\n0,1.5\n1,2\n2,2\n3,2\n", "column=probe.gap max=2.5", 0, "1 passed"},
             {"tick,crc\n0,0\n1,12ab\n2,12ab\n3,12ab\n", "column=crc tick=3 equals=12ab", 0,
              "1 passed"},
         })) {
        CAPTURE(wanted.trace, wanted.expectation);
        const Outcome outcome = check_printed(wanted.trace, wanted.expectation);
        CHECK(outcome.code == wanted.code);
        CHECK_THAT(outcome.out, has(wanted.says));
    }
}

TEST_CASE("A lost golden fails, whatever else is expected") {
    const Workspace here;
    const std::string walk = "model = 'fps'\ntape = '1-3 hold w'\n";
    here.write("a.replay.toml", walk);
    here.write("c.replay.toml", walk);
    here.write("b.replay.toml",
               walk + "trace.columns = ['chain']\n[[expect]]\ncolumn = 'body.pos.y'\nmax = 9\n");
    for (const char* arguments :
         {"a.replay.toml --expect 'column=* finite=true'",
          "a.replay.toml --against-set crouch_speed=1", "b.replay.toml",
          "b.replay.toml --expect 'column=body.pos.y max=9'",
          "a.replay.toml c.replay.toml --expect 'column=body.pos.y max=9'",
          "a.replay.toml c.replay.toml --shard 1/2 --always 'body.pos.y < 9'",
          "a.replay.toml --update=false"}) {
        CHECK_THAT(here.failure(fmt::format("ticktape check {}", arguments)),
                   has("There is no golden"));
    }
    CHECK(here.files().size() == 3);
    here.run("ticktape check a.replay.toml --expect 'column=body.pos.y max=9'");
}

TEST_CASE("A lost golden fails also beside an [against]") {
    const Workspace here;
    here.write("a.replay.toml",
               "model = 'fps'\ntape = '1-3 hold w'\nagainst.params.gravity = 30\n");
    here.run("ticktape check . && ticktape check --update a.replay.toml && ticktape check .");
    CHECK_THAT(here.failure("rm a.trace.csv; ticktape check ."), has("There is no golden"));
}

TEST_CASE("A comparison that cannot fail is refused") {
    const Workspace here;
    here.write("same.replay.toml", "model = 'fps'\ntape = '9 end'\nagainst.preset = 'zig'\n");
    here.write("bare.replay.toml", "model = 'fps'\ntape = '9 end'\ntrace.columns = 'tick'\n");
    here.write("ticks.csv", "tick\n0\n1\n");
    for (const auto& [arguments, reason] : std::to_array<std::pair<const char*, const char*>>({
             {"check same.replay.toml", "the same parameters"},
             {"fuzz --exec true --controls w --set a=1 --against-set A=1", "the same parameters"},
             {"fuzz --model fps --against-set gravity=3 --columns tick", "no column to compare"},
             {"diff ticks.csv ticks.csv", "no column to compare"},
             {"check --update bare.replay.toml", "would check nothing"},
             {"check bare.replay.toml --expect 'column=body.grounded equals=1 within=60'",
              "both would pass"},
             {"fuzz --model fps --controls 'f1 f2'",
              "uses none of the controls that would be played (f1 f2)"},
         })) {
        CHECK_THAT(here.refusal(fmt::format("ticktape {}", arguments)), has(reason));
    }
    CHECK_THAT(here.refusal("$ODD fuzz --model ladder --set seed=1 --controls w"),
               has("uses none"));
    CHECK_THAT(
        here.warnings("$ODD fuzz --model ladder --set seed=1 --controls space --runs 2 --ticks 9"),
        has("The controls played were: space\n"));
}

TEST_CASE("A glob covers every element of a vector") {
    const Workspace here;
    here.write(
        "a.replay.toml",
        "model = 'ladder'\nticks = 40\n[[expect]]\ncolumn = 'rungs.1*,rungs.3*'\nmax = 30\n");
    CHECK_THAT(here.failure("$ODD check ."),
               has("tick 32, rungs.31: wanted at most 30, actual 31"));
    here.run("$ODD check . --ticks 31");
}

TEST_CASE("Another table above the header is no title") {
    const Workspace here;
    here.write("a.csv", "frame,x\n0,5\n1,6\n\ntick,y\n0,1\n");
    here.write("b.csv", "2026,run five\nseed,4\ntick,y\n0,1\n");
    CHECK_THAT(here.refusal("ticktape diff a.csv a.csv"), has("a.csv:2: this is a row of data"));
    here.run("ticktape diff b.csv b.csv");
}

TEST_CASE("bench times the work that it names, and holds it only to the same work") {
    const Workspace here;
    here.write("a.tape", "1-100 hold w\n");
    here.write("a.rle", "BA4C!");
    here.run(
        "ticktape bench --size 64 --every 1 --columns chain -o b.csv; ticktape run a.tape --model "
        "fps --snapshot s -o a.csv");
    CHECK_THAT(here.refusal("ticktape bench --size 64 --baseline b.csv"),
               has("was timed with 'every 1 from 0 of chain'"));
    CHECK_THAT(here.refusal("ticktape bench --size 8 --grid a.rle"), has("random grid"));
    CHECK_THAT(here.run("ticktape bench a.tape --model fps --resume s --ticks 110 --json"),
               has("\"ticks\": 10,"));
}

TEST_CASE("A grid's cycle counts only if the whole model repeats with it") {
    const Workspace here;
    here.write("a.rle", ".BA$C2.C$.2C!");
    const std::string run =
        "$ODD run a.rle --model overclocked --probe far=9,9 --allow loose-probe ";
    CHECK_THAT(here.warnings(run + "--until cycle"), has("period 6 from generation 0"));
    CHECK_THAT(here.refusal(run + "--until cycle --set generations=2"), has("not its own"));
    CHECK_THAT(here.refusal(run + "--until cycle --set score=1"), has("not its own"));
    CHECK_THAT(here.failure(run + "--until far"), has("never fires"));
    CHECK_THAT(here.refusal(run + "--until far --set score=1"),
               has("the rest of the model does not"));
}

TEST_CASE("A flag that does nothing gets a warning") {
    const Workspace here;
    here.write("a.tape", "3 hold w\n");
    for (const std::string flag : {"--dialect rosetta", "--clock 5", "--timeout 1",
                                   "--palette golly", "--pointer 1,1", "--take 2"}) {
        CHECK_THAT(here.warnings("ticktape run a.tape --model fps " + flag),
                   has(flag.substr(0, flag.find(' '))) && has("does nothing"));
    }
    CHECK_THAT(here.warnings("ticktape synctest a.tape --model fps --every 2"),
               has("--every: `synctest` has no use for it"));
    CHECK_THAT(here.run("ticktape synctest --help"), has("\nModel:\n") && !has("--expect"));
}

TEST_CASE("An action or axis that only an expression has is in doubt") {
    const Workspace here;
    here.write("a.toml", R"(tape = "1 hold action.jump\n3 axis x 1\n4 end")");
    here.write("t.csv", "tick,a\n0,1\n1,1\n2,1\n3,1\n4,1\n");
    for (const std::string subject : {"--model fps --allow unread-input", "--exec 'cat t.csv'"}) {
        const std::string check = "ticktape check a.toml " + subject + " --always ";
        CHECK_THAT(here.refusal(check + "'not held(action.jmp) and axis.y < 1' >&2"),
                   has("reads 'action.jmp', which the input never has") && has("reads 'axis.y'"));
        here.run(check + "'held(action.jump) + held(w) + axis.x < 2'");
    }
}

TEST_CASE("check says what it has left out") {
    const Workspace here;
    const std::string replay = "model = 'fps'\ntape = '1-99 hold w'\nscene = 'box'\n[[expect]]\n";
    here.write("box", "box -1 -1 -1 1 0 1\n");
    here.write("a.replay.toml", replay + "invariant = 'body_not_stuck'");
    for (const char* name :
         {"b.replay.toml.txt", "c_replay.toml", "d.replay.toml~", "Cargo.toml"}) {
        here.write(name, "");
    }
    here.write("f.toml", replay + "invariant = '*'");
    CHECK_THAT(here.refusal("ticktape check . >&2"), has("b.replay.toml.txt: it is not checked") &&
                                                         has("c_replay.toml") && has("f.toml") &&
                                                         !has("toml~") && !has("Cargo"));
    here.run("rm b.* c_* f.toml");
    CHECK_THAT(here.warnings("ticktape check --update ."), has("no golden for 1 replay"));
    CHECK_THAT(here.warnings("ticktape check --update a.replay.toml"), !has("no golden"));
    CHECK_THAT(here.refusal("ticktape check . --expect 'column=body.pos.y min=9 Column=look.yaw'"),
               has("'Column' is given twice"));
    here.write("e.toml", replay + "always = ''");
    CHECK_THAT(here.refusal("ticktape check e.toml"), has("e.toml:5: the value is empty"));
}

TEST_CASE("A relative tolerance that is meant as a percentage is in doubt") {
    const Workspace here;
    here.write("a.replay.toml", "model = 'fps'\ntape = '3 hold w'\n");
    here.run("ticktape check --update .");
    CHECK_THAT(here.refusal("ticktape check . --rel 5"), has("--rel: a relative tolerance"));
    CHECK_THAT(here.refusal("ticktape check . --tolerance 'body.*=1rel'"), has("5% is 0.05"));
    CHECK(here.warnings("ticktape check . --rel 0.99").empty());
    CHECK_THAT(
        here.refusal("echo 'tolerance.\"*\" = \"5rel\"' >>a.replay.toml; ticktape check . >&2"),
        has("a.replay.toml:3: a relative tolerance"));
}

TEST_CASE("Each command that compares two sides raises the doubts that `check` does") {
    const Workspace here;
    here.write("game", "echo tick=0 x=$1; echo $2 here; echo tick=1 x=$1\n");
    const auto both = [&](std::string_view flags, const std::string& doubt) {
        CAPTURE(flags);
        const std::string common = fmt::format(" --ticks 1 --exec 'sh game 1 calm' {} >&2", flags);
        CHECK_THAT(here.refusal("ticktape fuzz --controls w --runs 2" + common), has(doubt));
        CHECK_THAT(here.refusal("ticktape sweep --vary a=1,2" + common), has(doubt));
    };
    here.run("ticktape sweep --ticks 1 --exec 'sh game 1 calm' --against-exec 'sh  game 1 calm'");
    both("--against-exec 'sh game 1 stormy'", "--allow other-lines");
    here.write("ticktape.toml", "tolerance.x = '2rel'\n");
    both("--against-exec 'sh game 900 calm'", "--allow wide-tolerance");
    CHECK_THAT(here.refusal("sh game 1 a >a.log; sh game 900 a >b.log; ticktape diff a.log b.log"),
               has("--allow wide-tolerance"));
}

TEST_CASE("diff --overlap says where a log that ends early has cut the comparison short") {
    const Workspace here;
    here.write("long", "tick,a\n1,1\n2,1\n3,1\n");
    here.write("late", "tick,a\n2,1\n3,1\n");
    here.write("short", "tick,a\n1,1\n2,1\n");
    CHECK(here.warnings("ticktape diff --overlap long late").empty());
    CHECK(here.warnings("ticktape diff --overlap long late long").empty());
    CHECK_THAT(here.warnings("ticktape diff --overlap long short"),
               has("short ends early, so --overlap compares nothing with it after tick 2"));
    CHECK_THAT(here.warnings("ticktape diff --overlap long short late"),
               has("short ends early, so --overlap compares nothing with it after tick 2"));
}

TEST_CASE("synctest compares a program's rows that its golden leaves out") {
    const Workspace here;
    here.write("a.toml", "tape = '2 end'\ntrace.every = 2\n");
    here.write("g.sh", R"(echo >>runs; printf 'tick,a\n0,0\n1,%s\n2,0\n' $(wc -l <runs))");
    CHECK_THAT(here.failure("ticktape synctest a.toml --exec 'sh g.sh'"), has("at tick 1"));
    CHECK_THAT(here.failure("ticktape synctest a.toml --exec 'sh g.sh' --every 2"),
               has("at tick 2: skipped_hash"));
}

TEST_CASE("A program's warnings are doubts, of a rival and of made-up input too") {
    const Workspace here;
    here.write("a.toml", "tape = '2 end'\n");
    here.write("g.sh", R"(grep -q action.go && echo "ticktape: warning: go" >&2
        [ -z "$TICKTAPE_PARAMS" ] || echo "ticktape: warning: set $TICKTAPE_PARAMS" >&2
        echo tick,a; seq -f %g,1 0 "$TICKTAPE_TICKS")");
    const std::string fuzz = "ticktape fuzz a.toml --exec 'sh g.sh' --controls action.go --runs 4";
    CHECK_THAT(here.refusal(fuzz), has(": go. If this is intended: --allow game-warning"));
    CHECK(here.shell(fuzz + " 2>&1 | grep -c ': go'").out == "1\n");
    here.run("ticktape check a.toml --exec 'sh g.sh' --update");
    CHECK_THAT(here.refusal("ticktape check a.toml --exec 'sh g.sh' --against-set a.b=1 >&2"),
               has("set A_B"));
}

}  // namespace

}  // namespace ticktape::testing
