// No command destroys what it reads, or what another has written.
#include <string>
#include <vector>

#include <fmt/format.h>

#include "support/catch.hpp"
#include "support/workspace.hpp"

namespace ticktape::testing {
namespace {

TEST_CASE("No output replaces an input, however that is named or reached") {
    const Workspace here;
    here.write("3.tape", "1-9 hold w\n");
    here.write("level a.txt", "plane 0\n");
    here.write("o.partial", "1 end\n");
    here.write("a.replay.toml", "model = 'fps'\ninput = 'a.trace.csv'\n");
    here.write("a.trace.csv", "tick,keys\n1,w\n");
    here.run(
        "ln 3.tape hard; ln -s 3.tape soft; ticktape run 3.tape --model fps --snapshot s "
        "--snapshot-at 2");
    const std::string before = here.run("cksum *");
    for (const char* arguments :
         {"run 3.tape --model fps -o hard", "run 3.tape --model fps -o soft",
          "run - --model fps -o 3.tape <3.tape", "run 3.tape --model fps >>3.tape",
          "run /dev/fd/3 --model fps -o 3.tape 3<3.tape",
          "run 3.tape --model fps --snapshot '{tick}.tape' --snapshot-at 3",
          // NOLINTNEXTLINE(readability-redundant-parentheses): they show that no comma is missing.
          ("run 3.tape --model fps --snapshot '{tick}.tape' --snapshot-every 3 --from 9 --ticks 3 "
           "--resume s"),
          "run o.partial --model fps -o o --snapshot t --snapshot-every 1",
          "bench 3.tape --model fps --resume s -o s",
          "run 3.tape --exec \"cat --level='level a.txt'\" -o 'level a.txt'",
          "run 3.tape --exec 'cat<s' -o s", "check a.replay.toml --junit a.trace.csv",
          "check a.replay.toml --update"}) {
        CHECK_THAT(here.refusal(fmt::format("ticktape {}", arguments)),
                   has("already uses that file"));
    }
    CHECK(here.run("cksum *") == before);
}

TEST_CASE("A link is written through, and a read-only file is refused") {
    const Workspace here;
    here.write("a.tape", "1 end\n");
    here.write("kept.csv", "old");
    here.run(
        "mkdir store; ln -s t.csv store/next; ln -s store/next link.csv; ticktape run a.tape "
        "--model fps -o link.csv; test -L link.csv -a -L store/next -a -s store/t.csv");
    CHECK_THAT(here.refusal("chmod a-w kept.csv; ticktape run a.tape --model fps -o kept.csv"),
               has("read-only"));
    CHECK(here.read("kept.csv") == "old");
}

TEST_CASE("No output replaces a file of another kind, whatever that is named") {
    const Workspace here;
    here.write("a.tape", "1-9 hold w\n");
    here.write("a.replay.toml", "model = 'fps'\ninput = 'a.tape'\n");
    here.write("a.rle", "BA4C!");
    here.write("tape", "1-9 hold d\n");
    here.write("input.csv", "tick,keys\n1,w\n");
    here.write("replay", "model = 'fps'\ntape = '1 end'\n");
    here.write("pattern.txt", "tH##\n");
    here.write("level.txt", "plane 0\n");
    here.run("ticktape run a.replay.toml --snapshot snapshot -o a.trace.csv");
    const std::string before = here.run("cksum *");
    for (const char* file :
         {"tape", "input.csv", "replay", "pattern.txt", "level.txt", "snapshot"}) {
        CHECK_THAT(here.refusal(fmt::format("ticktape run a.replay.toml -o {}", file)),
                   has("which the output would replace"));
    }
    for (const char* arguments :
         {"run a.replay.toml --snapshot tape", "run a.rle --ticks 0 --save level.txt",
          "convert a.rle level.txt", "convert a.trace.csv input.csv",
          "convert a.tape replay --to tape", "check a.replay.toml --junit tape",
          "diff a.trace.csv a.trace.csv --report tape", "fuzz --model fps --runs 1 -o tape",
          "bench a.replay.toml -o input.csv",
          "sweep a.replay.toml --vary gravity=1,2 --measure 'y=last(body.pos.y)' -o input.csv"}) {
        CAPTURE(arguments);
        CHECK_THAT(here.refusal(fmt::format("ticktape {}", arguments)),
                   has("which the output would replace"));
    }
    CHECK_THAT(here.refusal("ticktape run a.replay.toml -o new.tape"), has("-o writes the trace"));
    CHECK(here.run("cksum *") == before);
}

TEST_CASE("A command may replace what it wrote before") {
    const Workspace here;
    here.write("a.replay.toml", "model = 'fps'\ntape = '1-9 hold w'\n");
    here.write("a.rle", "BA4C!");
    here.run(R"(for again in 1 2; do
        ticktape check --update . --junit r.xml --report r.html
        ticktape run a.replay.toml -o t.csv.gz --snapshot s
        ticktape run a.rle --ticks 3 -o t.vcd --save b.txt
        ticktape run a.rle --ticks 3 --columns tick -o ticks.txt
        for out in i.csv i.tape i.rae; do ticktape convert a.replay.toml $out; done
        for out in p.svg p.html p.glb; do ticktape plot a.replay.toml -o $out; done
        for out in p.png p.gif; do ticktape plot a.rle --ticks 2 -o $out; done
        for out in w.csv w.json; do
            ticktape bench a.replay.toml -o b$out
            ticktape sweep a.replay.toml --vary gravity=1,2 --measure 'y=last(body.pos.y)' -o $out
        done
        done)");
}

TEST_CASE("A golden is written through a link only to a trace") {
    const Workspace here;
    here.write("s/a.replay.toml", "model = 'fps'\ntape = '1-9 hold w'\n");
    here.write("notes.md", "My notes\n\n| tick | x |\n|---|---|\n| 0 | 1 |\n");
    here.write("notes.csv", "my notes\n");
    here.write("input.csv", "tick,keys\n1,w\n");
    here.write("empty", "");
    const std::string before = here.run("cksum [a-r]*");
    for (const char* target : {"notes.md", "notes.csv", "input.csv", "empty", "absent.csv"}) {
        CAPTURE(target);
        const Outcome outcome = here.shell(
            fmt::format("ln -sf ../{} s/a.trace.csv; ticktape check --update s", target));
        CHECK(outcome.code == 2);
        CHECK_THAT(outcome.out + outcome.err, has("does not lead to a CSV trace"));
    }
    CHECK(here.run("cksum [a-r]*") == before);
    here.run(
        "ticktape run s/a.replay.toml --ticks 3 -o s/a.trace.csv; ticktape check --update s; test "
        "-L s/a.trace.csv; grep -q ^9, absent.csv");
}

TEST_CASE("A resumed run continues its trace, or leaves it alone") {
    const Workspace here;
    here.write("a.tape", "1-100 hold w\n");
    here.run(R"(
        for out in t.csv t.csv.gz; do
            for rows in '' '--every 7' '--from 60' '--columns chain'; do
                run="ticktape run a.tape --model fps $rows"
                for stop in '--ticks 50' '--snapshot-at 50' '--ticks 55 --snapshot-every 50'; do
                    $run $stop --snapshot s -o $out
                    $run --resume s -o $out
                    $run | cmp - <(gzip -dcf $out)
                done
            done
        done)");
    CHECK(here.files() == std::vector<std::string>{"a.tape", "s", "t.csv", "t.csv.gz"});

    const std::string run = "ticktape run a.tape --model fps ";
    here.run(run + "--ticks 50 --snapshot s -o t.csv; " + run + "--ticks 50 --snapshot bare");
    const std::string before = here.read("t.csv");
    for (const char* flags :
         {"--resume s --every 2", "--resume s --columns hash", "--resume bare"}) {
        CHECK_THAT(here.refusal(run + flags + " -o t.csv"), has("before tick 50 would be lost"));
    }
    CHECK(here.read("t.csv") == before);
    here.run(run + "--resume s -o rest.csv; " + run + "--resume s -o rest.csv");
    CHECK(here.run("sed -n 2p rest.csv").starts_with("50,"));
}

TEST_CASE("A run that fails after a single snapshot does not block the next") {
    const Workspace here;
    here.write("a.tape", "1-9 hold w\n");
    CHECK_THAT(
        here.refusal(
            "ticktape run a.tape --model fps --snapshot '{tick}' --snapshot-at 5,50 -o t.csv"),
        has("before tick 50"));
    CHECK(here.files() == std::vector<std::string>{"5", "a.tape"});
}

TEST_CASE("A partial trace has one writer, and outlasts a forgotten --resume") {
    const Workspace here;
    here.write("a.tape", "1 end\n");
    here.run(R"(
        long='ticktape run a.tape --model fps --ticks 1e15 --every 1e5 -o o.csv --snapshot-every 1e5'
        $long --snapshot s &
        until [ -e s ]; do sleep 0.01; done
        code=0; $long --snapshot other 2>second || code=$?
        kill -KILL $!; wait $! || true
        test $code = 2
        cksum s o.csv.partial >before
        $long --snapshot s 2>again || test $? = 2
        cksum s o.csv.partial | cmp - before)");
    CHECK_THAT(here.read("second"), has("another run is writing"));
    CHECK_THAT(here.read("again"), has("pass --resume"));
}

TEST_CASE("A snapshot knows the input that led to it, in whatever format") {
    const Workspace here;
    here.write("a.tape", "1-40 hold w\n45 move 1 0\n51-60 hold a\n");
    here.write("later.tape", "1-20 hold w\n21-40 hold w\n45 move 1 0\n51-99 hold d\n");
    const std::string run = "ticktape run --model fps ";
    here.run(run + "a.tape --snapshot s --snapshot-at 50; ticktape convert a.tape a.csv");
    here.run(run + "a.csv --resume s; " + run + "later.tape --resume s --snapshot t; " + run +
             "later.tape --resume t");
    for (const char* other : {"1-41 hold w\n45 move 1 0\n", "1-40 hold w\n46 move 1 0\n",
                              "1-40 hold w\n45 move 1 0\n50 hold x\n", "1 end\n"}) {
        here.write("other.tape", other);
        CHECK_THAT(here.refusal(run + "other.tape --ticks 60 --resume s"),
                   has("other input up to tick 50"));
    }
    // A bare snapshot goes on without input, and hands its history on.
    here.run("ticktape run s --ticks 70 --snapshot u; head -2 a.tape >idle.tape; " + run +
             "idle.tape --ticks 80 --resume u");
    CHECK_THAT(here.refusal(run + "a.tape --ticks 80 --resume u"), has("other input"));
}

TEST_CASE("fuzz saves a finding before it shrinks it, and the best so far when it is stopped") {
    const Workspace here;
    // It crashes on w. Once the replay is there, it answers once more and then hangs.
    here.write("game.sh",
               "if [ -e f.replay.toml ]; then [ ! -e once ] || { touch hung; sleep 99; }; touch "
               "once; fi\nexit 3\n");
    here.run(R"(
        ticktape fuzz --exec 'sh game.sh' --controls w -o f.replay.toml 2>log &
        until [ -e hung ]; do sleep 0.01; done
        cp f.replay.toml first
        kill -TERM $!; wait $! || test $? = 143)");
    CHECK_THAT(here.read("first"), has("exited with 3") && has("hold w"));
    CHECK_THAT(here.read("log"), has("Shrunk from 600 to 1 tick "));
    CHECK(here.read("f.replay.toml").size() < here.read("first").size());
}

TEST_CASE("A shrunk crash passes check once the crash is mended") {
    const Workspace here;
    here.write("game.sh",
               "awk -F, -v bug=$1 'NR == 1 { print \"tick,x\"; next } bug && $2 ~ /space/ { exit 3 "
               "} { print $1 \",\" $1 }'\n");
    here.write("a.toml",
               "tape = '''\n1-90 hold w\n50 hold space\n'''\ntrace.columns = "
               "'x'\n[[expect]]\ncolumn = 'x'\ntick = 80\nequals = 80\n");
    here.run("ticktape shrink a.toml --exec 'sh game.sh 1' -o small.replay.toml; rm a.toml");
    CHECK_THAT(here.failure("ticktape check . --exec 'sh game.sh 1'"), has("exited with 3"));
    CHECK_THAT(here.run("ticktape check . --exec 'sh game.sh 0'"), has("1 passed"));
}

TEST_CASE("A signal ends even a step that never returns, and leaves no file") {
    const Workspace here;
    here.write("a.tape", "1 end\n");
    here.run(R"(
        $ODD run a.tape --model ladder --set hangs=true -o out.csv &
        until compgen -G '.ticktape-*'; do sleep 0.01; done
        sleep 0.1; kill -TERM $!; wait $! || test $? = 143)");
    CHECK(here.files() == std::vector<std::string>{"a.tape"});
}

TEST_CASE("Outside programs leave no zombie, whatever is done about SIGCHLD") {
    const Workspace here;
    here.write("a.tape", "1 end\n");
    // The parent adopts orphans, as a container's first process does, and then looks for any.
    here.write("adopt.py", R"(
import ctypes, os, signal, subprocess, sys
ctypes.CDLL(None).prctl(36, 1)
subprocess.run(sys.argv[1:], check=True, preexec_fn=lambda: signal.signal(signal.SIGCHLD, signal.SIG_IGN))
try:
    sys.exit(f"process {os.wait()[0]} was left behind")
except ChildProcessError:
    pass
)");
    CHECK(
        here.run(
            R"(python3 adopt.py ticktape run a.tape --exec 'sleep 99 & printf "tick,x\n0,1\n1,2\n"')") ==
        "tick,x\n0,1\n1,2\n");
    CHECK_THAT(here.failure("ticktape run a.tape --exec 'echo tick,x; yes \"\"' --timeout 0.3"),
               has("timed out"));
}

TEST_CASE("Parameters may be any 64-bit number, and infinite if they are made to be") {
    const Workspace here;
    here.write("a.tape", "1 end\n");
    CHECK_THAT(here.run("$ODD run a.tape --model ladder --set seed=18446744073709551615 --columns "
                        "seed --snapshot s"),
               has("\n1,18446744073709551615\n"));
    CHECK_THAT(here.run("$ODD run s --ticks 2 --columns seed"), has("\n2,18446744073709551615\n"));
    CHECK_THAT(here.run("$ODD models --json | python3 -m json.tool"), has("\"limit\": \"inf\""));
    CHECK_THAT(here.refusal("ticktape run a.tape --model fps --set gravity=inf"), has("gravity"));
}

}  // namespace

}  // namespace ticktape::testing
