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
    CHECK_THAT(changed.out,
               has("First difference at tick 4") && has("body.vel.y") && has("0 passed, 1 failed"));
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
    CHECK_THAT(update.out, has("1 failed, 1 updated"));
    CHECK(here.read("b.trace.csv") == "tick\n0\n");
}

}  // namespace
}  // namespace ticktape::testing
