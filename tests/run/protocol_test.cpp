#include <fmt/format.h>

#include "support/catch.hpp"
#include "support/workspace.hpp"

namespace ticktape::testing {
namespace {

class Served : public Workspace {
public:
    Served() {
        write("a.replay.toml", "tape = '1-2 hold action.go'\nticks = 9\n");
        write("b.replay.toml", "tape = '4 hold action.go'\n");
    }

    static std::string with(std::string_view command, std::string_view faults) {
        return fmt::format(
            R"(rm -f starts; export SOURCE; ticktape {} --exec 'python3 -S "$SOURCE/tests/programs/server.py" {}')",
            command, faults);
    }

    [[nodiscard]] std::size_t starts() const { return read("starts").size(); }
};

constexpr std::string_view fuzz_all = "fuzz a.replay.toml -j1 --runs 40 --expect 'column=x min=0'";

TEST_CASE("A program's trace file makes stdout a log, in which a line can fail the run") {
    const Served here;
    const std::string trace = R"(printf "tick,x\n0,0\n4,1\n" >{trace})";
    const auto run = [&](std::string_view script, std::string_view flags = "") {
        return fmt::format("ticktape run b.replay.toml --every 4 --exec '{}; {}' {}", script, trace,
                           flags);
    };
    for (const char* chatter : {"echo tick,y; echo 0,5", "yes | head -c 20000000"}) {
        CHECK(here.run(run(chatter)) == "tick,x\n0,0\n4,1\n");
    }
    CHECK_THAT(here.failure(run("echo an ERROR 7", "--fail-on FATAL --fail-on 'ERROR [0-9]$'")),
               has("logged an error, \"an ERROR 7\""));
    CHECK_THAT(here.failure(run("printf %099999dERROR 0 >&2", "--fail-on 0ERROR")),
               has("logged an error"));
    CHECK_THAT(here.failure(run(R"(printf "50%%\r\033[31mERROR\033[0m\n")", "--fail-on ^ERROR$")),
               has("logged"));
    CHECK_THAT(here.failure(run("printf wait >&2; echo ticktape: error: no >&2")), has("logged"));
    CHECK(here.warnings(run("echo no error", "--fail-on ERROR")).empty());
    CHECK_THAT(here.refusal(run("true", "--fail-on 'a{1,18446744073709551617}'")),
               has("number too big"));
    CHECK_THAT(here.refusal(run("true", "--fail-on '('")), has("--fail-on: '(' is no regular"));

    here.write("late.sh", R"(echo tick,x; echo 0,0; yes "" | head -c 20000000; echo 4,1; )"
                          R"(echo >"$TICKTAPE_TRACE")");
    CHECK_THAT(here.failure("ticktape run b.replay.toml --every 4 --exec 'sh late.sh'"),
               has("make it first"));
}

TEST_CASE("A line that --fail-on cannot decide is exit 2, unless the run has failed anyway") {
    const Served here;
    here.write("log", std::string(60, 'a') + "!b\n");
    const auto run = [](std::string_view script) {
        return fmt::format(
            R"(ticktape run b.replay.toml --every 4 --fail-on '^(a+)+\1b' --exec 'echo tick,x; {}')",
            script);
    };
    CHECK_THAT(here.refusal(run("echo 0,0; echo 4,1; cat log >&2")),
               has("--fail-on: it takes too much") && has("'aaaa"));
    CHECK_THAT(here.failure(run("echo 0,0; echo 4,1; cat log >&2; exit 3")), has("exited with 3"));
    // Here the line comes while the trace is already being read.
    CHECK_THAT(here.refusal(run(R"(echo 0,0; yes "" | head -c 20000000; echo 4,1; cat log >&2)")),
               has("--fail-on: it takes too much"));
}

TEST_CASE("A golden from a run that wrote to stderr comes with a note, or not at all") {
    const Served here;
    const std::string update =
        "ticktape check b.replay.toml --update --exec 'echo oops >&2; echo tick,x; seq -f %g,0 0 "
        "4'";
    CHECK_THAT(here.failure(update + " --fail-on oops"), has("oops"));
    CHECK_FALSE(std::filesystem::exists(here.path("b.trace.csv")));
    CHECK_THAT(here.warnings(update), has("b.trace.csv: this trace is from") && has("| oops"));
}

TEST_CASE("A program that stays is started once, and finds what fresh ones find") {
    const Served here;
    here.run(Served::with(fuzz_all, ""));
    CHECK(here.starts() == 1);
    const std::string find = "fuzz a.replay.toml -j1 --expect 'column=x max=2' --effort 0.02";
    const std::string found = here.failure(Served::with(find, ""));
    CHECK_THAT(found, has("1-3          hold action.go"));
    CHECK(here.starts() == 3);
    CHECK(here.failure(Served::with(find + " --fresh", "")) == found);

    here.run(Served::with("check . --update", ""));
    here.run(Served::with("check . -j1", ""));
    CHECK(here.starts() == 2);
    here.run(Served::with("check . -j1 --reuse", ""));
    CHECK(here.starts() == 1);
    here.run(Served::with(fuzz_all, "tire"));
    CHECK(here.starts() == 14);
}

TEST_CASE("A crash, a hang or an error is charged to its run, and the suite goes on") {
    const Served here;
    here.write("a2.replay.toml", "tape = '1-5 hold action.go'\n");
    here.run(Served::with("check . --update", ""));
    for (const auto& [fault, message] : {std::pair{"crash", "crashed with signal 6"},
                                         {"hang", "timed out"},
                                         {"complain", "BAD THING"}}) {
        CHECK_THAT(here.failure(Served::with("check . -j1 --reuse --timeout 2", fault)),
                   has("FAILED  a2.replay.toml") && has(message) && has("2 passed, 1 failed"));
    }
    CHECK_THAT(here.failure(Served::with("check . -j1 --reuse", "sulk")), has("exited with 3"));
    CHECK_THAT(here.refusal(Served::with("run a.replay.toml", "future")), has("version 2"));
}

TEST_CASE("State that leaks between runs is reported as that, and never as a finding or a pass") {
    const Served here;
    CHECK_THAT(here.refusal(Served::with(fuzz_all, "leak")),
               has("state leaks") && has("'1,2,0' in place of '1,1,0'"));
    CHECK_THAT(
        here.refusal(Served::with(
            "fuzz a.replay.toml -j1 --expect 'column=x tick=1 max=1' --expect 'column=y max=0'",
            "leak")),
        has("state leaks"));
    here.run(Served::with("fuzz a.replay.toml --fresh --runs 3", "leak"));

    here.run(Served::with("check . --update", "leak"));
    here.run(Served::with("check . -j1", "leak"));
    CHECK_THAT(here.refusal(Served::with("check . -j1 --reuse", "leak")),
               has("b.replay.toml: state leaks") && has("passes in a fresh process"));
    CHECK_THAT(here.warnings(Served::with("fuzz a.replay.toml -j1 --runs 10", "clock")),
               has("could not be seen"));
}

TEST_CASE("synctest runs a program twice, in one process, and with rollbacks") {
    const Served here;
    CHECK_THAT(here.run(Served::with("synctest a.replay.toml", "")), has("9 ticks, 9 rollbacks"));
    CHECK_THAT(here.failure(Served::with("synctest a.replay.toml", "clock")),
               has("tick 1: y was") && has("in a second run."));
    here.run(Served::with("synctest a.replay.toml --columns x", "clock"));
    CHECK_THAT(here.failure(Served::with("synctest a.replay.toml", "leak")), has("State leaks"));
    CHECK_THAT(here.failure(Served::with("synctest a.replay.toml", "forget")),
               has("tick 1: x was 1, and is 3 after rollbacks of 8 ticks"));
}

}  // namespace
}  // namespace ticktape::testing
