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
    here.run("ticktape shrink a.toml --exec 'sh game.sh 1' -o small.replay.toml");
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
