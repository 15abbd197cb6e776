#include <fmt/format.h>

#include "support/catch.hpp"
#include "support/workspace.hpp"

namespace ticktape::testing {
namespace {

constexpr std::string_view jump = "model = \"fps\"\ntape = \"\"\"\n3 hold space\n9 end\n\"\"\"\n";

TEST_CASE("check fails without a golden, and passes once --update has written it") {
    const Workspace here;
    here.write("suite/deep/jump.replay.toml", jump);
    const Outcome missing = here.shell("ticktape check suite");
    CHECK(missing.code == 1);
    CHECK_THAT(missing.out, has("There is no golden suite/deep/jump.trace.csv"));

    CHECK_THAT(here.run("ticktape check --update suite"), has("1 updated"));
    CHECK(here.read("suite/deep/jump.trace.csv") ==
          here.run("ticktape run suite/deep/jump.replay.toml"));
    CHECK(here.run("ticktape check suite suite/deep") ==
          "ok      suite/deep/jump.replay.toml\n1 passed, 0 failed\n");
    CHECK_THAT(here.run("ticktape check --update suite"), has("0 updated"));
    here.run("gzip suite/deep/jump.trace.csv; ticktape check suite");
}

TEST_CASE("check reports where a replay leaves its golden") {
    const Workspace here;
    here.write("jump.replay.toml", jump);
    here.run("ticktape check --update .");
    const Outcome changed = here.shell("ticktape check . --set gravity=30");
    CHECK(changed.code == 1);
    CHECK_THAT(changed.out, has("First difference at tick 4") && has("body.vel.y") &&
                                has("space pressed") && has("0 passed, 1 failed"));
    CHECK(here.shell("ticktape check . --ticks 8").code == 1);
    CHECK(here.shell("ticktape check . --ticks 10").code == 1);
    CHECK_THAT(here.shell("ticktape check . --ticks 10 --json").out, has("\"ok\": false"));
    CHECK_THAT(here.refusal("ticktape check . --update --set gravity=30"),
               has("put the setting into the replay"));
}

TEST_CASE("check never passes on nothing or on bad input") {
    const Workspace here;
    CHECK_THAT(here.refusal("ticktape check ."), has("no replay found"));
    CHECK_THAT(here.refusal("ticktape check gone"), has("no such file"));

    here.write("a.replay.toml", jump);
    here.write("a.trace.csv", "");
    CHECK_THAT(here.refusal("ticktape check ."), has("a.trace.csv: the file is empty"));

    here.write("b.replay.toml", "model = \"fps\"\ninput = \"b.csv\"\n");
    here.write("b.csv", "tick\n1\n5\n");
    here.write("b.trace.csv", "tick\n0\n");
    const Outcome update = here.shell("ticktape check --update .");
    CHECK(update.code == 2);
    CHECK_THAT(update.err, has("b.csv:3: "));
    CHECK_THAT(update.out, has("1 failed, 1 updated"));
    CHECK(here.read("b.trace.csv") == "tick\n0\n");
}

TEST_CASE("An update says what changed, and leaves the rest untouched") {
    const Workspace here;
    here.write("a.replay.toml", jump);
    here.write("b.replay.toml", jump);
    here.run(
        "ticktape check --update .; gzip a.trace.csv; touch -d 2001-01-01 b.trace.csv; echo "
        "params.gravity=30 >>a.replay.toml");
    CHECK_THAT(here.run("ticktape check --update ."),
               has("differs from tick 4; the largest error is 0.2, in body.vel.y"));
    CHECK(here.run("date -r b.trace.csv +%Y; gzip -t a.trace.csv.gz; ticktape check . | tail -1") ==
          "2001\n2 passed, 0 failed\n");

    here.write("c.replay.toml",
               fmt::format("{}[[expect]]\ncolumn = 'body.pos.y'\nmax = 9\n", jump));
    CHECK_THAT(here.run("ticktape check --update ."), has("0 updated"));
    CHECK_THAT(here.run("ticktape check --update c.replay.toml"), has("a new golden"));
    const std::string golden = here.read("c.trace.csv");
    here.run("sed -i -e 's/max = 9/max = 0/' -e 's/9 end/8 end/' c.replay.toml");
    CHECK(here.shell("ticktape check --update .").code == 1);
    CHECK(here.read("c.trace.csv") == golden);
}

TEST_CASE("A thin golden with chain catches a change between its rows") {
    const Workspace here;
    // A tap of space in mid-air changes one hidden flag for one tick.
    here.write("a.replay.toml",
               "model = 'fps'\ninput = 'a.tape'\ntrace = { every = 50, columns = ['body.pos', "
               "'chain'] }\n");
    here.write("a.tape", "3 hold space\n100 end\n");
    here.run("ticktape check --update .; echo '9 hold space' >>a.tape");
    CHECK_THAT(here.shell("ticktape check .").out,
               has("in ticks 1 to 50, seen at tick 50") && has("Only digests differ"));
}

TEST_CASE("A replay's tolerance is for its own columns") {
    const Workspace here;
    here.write(
        "a.replay.toml",
        fmt::format("{}trace.columns = 'body.vel'\n[tolerance]\n'body.vel.*' = 0.3\n", jump));
    here.run("ticktape check --update .; ticktape check . --set gravity=30");
    CHECK(here.shell("ticktape check . --set gravity=20").code == 1);
    here.run(
        "ticktape check . --set gravity=20 --tolerance body.vel.y=2; echo \"cam = '2ulp'\" "
        ">>a.replay.toml");
    CHECK_THAT(here.refusal("ticktape check ."), has("a.replay.toml:9: no column matches 'cam'"));
}

TEST_CASE("The output has one order on any number of cores, and shards share the replays out") {
    const Workspace here;
    for (std::int32_t i = 10; i < 40; ++i) {
        here.write(
            fmt::format("r{}.replay.toml", i),
            fmt::format("{}ticks = {}\ntrace.every = 1e6\n", jump, i % 7 == 3 ? 100'000 : 10));
    }
    here.run("ticktape check --update .");
    const std::string all = here.run("ticktape check . -j 1");
    CHECK_THAT(all, has("30 passed"));
    CHECK(here.run("ticktape check . -j 8") == all);
    CHECK(here.run(
              "for i in 1 2 3 4; do ticktape check . --shard $i/4; done | grep -v passed | sort") ==
          here.run("ticktape check . | grep -v passed | sort"));
    CHECK_THAT(here.run("ticktape check . --filter 'r2?.' --filter r39"), has("11 passed"));
    CHECK_THAT(here.refusal("ticktape check . --filter nope"), has("no replay matches"));
    CHECK_THAT(here.refusal("ticktape check . --shard 0/4"), has("from 1 to N"));
}

TEST_CASE("JUnit, JSON and GitHub's annotations keep any name as text") {
    const Workspace here;
    const std::string name = "a<&\"%,:\n::error b\xff";
    here.write(name + ".replay.toml", jump);
    here.write("broken.replay.toml", "model = 1 2\n");
    here.write("good.replay.toml", jump);
    here.run("ticktape check --update good.replay.toml");
    const Outcome outcome = here.shell("GITHUB_ACTIONS=true ticktape check . --junit out.xml");
    CHECK(outcome.code == 2);
    CHECK_THAT(outcome.err, has("broken.replay.toml:1: ") && has("is TOML"));
    CHECK_THAT(outcome.out,
               has("\n::error file=a<&\"%25%2C%3A%0A%3A%3Aerror b") && !has("\n::error b"));
    const auto query = [&](std::string_view path) {
        return here.run(fmt::format("xmllint --xpath '{}' out.xml", path));
    };
    CHECK_THAT(query("concat(//testsuite/@tests, count(//failure), count(//error))"), has("311"));
    CHECK_THAT(query("string(//failure/../@name)"), has("a<&\"%,:"));
    CHECK(here.run("(GITHUB_ACTIONS=true ticktape check . --json || test $? = 2) | python3 -c "
                   "'import json, sys; print(*(r[\"verdict\"] for r in "
                   "json.load(sys.stdin)[\"replays\"]))'") == "failed error passed\n");
    CHECK_THAT(here.refusal("ticktape check good.replay.toml --junit good.trace.csv"),
               has("already uses"));
}

TEST_CASE("A mistyped flag does not make an update replace a golden") {
    const Workspace here;
    here.run(
        "cp \"$SOURCE\"/replays/fps/walk.* .; sed -i '3s/$/0/' walk.trace.csv; ticktape run "
        "walk.replay.toml --snapshot s");
    const std::string golden = here.read("walk.trace.csv");
    CHECK_THAT(here.refusal("ticktape check --update . --ignore nosuch"), has("no column matches"));
    CHECK_THAT(here.refusal("ticktape check --update . --resume s"), has("with --resume"));
    CHECK(here.read("walk.trace.csv") == golden);
}

TEST_CASE("A suite takes in linked folders, also if they form a loop") {
    const Workspace here;
    here.write("suite/a.replay.toml", "model = 'fps'\nticks = 1\n");
    here.write("other/b.replay.toml", "model = 'fps'\nticks = 1\n");
    CHECK_THAT(here.run("ln -s ../other suite/linked; ln -s ../suite other/back; ticktape check "
                        "--update suite"),
               has("suite/linked/b.replay.toml") && has("2 updated"));
}

}  // namespace
}  // namespace ticktape::testing
