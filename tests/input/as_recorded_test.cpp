// With no flag, input plays as it was recorded, or is refused where that cannot be known.
#include <string>

#include "support/catch.hpp"
#include "support/workspace.hpp"

namespace ticktape::testing {
namespace {

/// The last row of a run of `fps`.
std::string last_row(const Workspace& here, const std::string& arguments) {
    return here.run("ticktape run --model fps " + arguments + " | tail -n 1");
}

TEST_CASE("A recording's frame times and rate count unless the timing is fixed") {
    const Workspace here;
    here.write("slow.tape", "# rate=4\n1-4 hold w\n1-4 dt 0.5\n");
    here.write("slow.csv", "# rate=4\ntick,keys,dt\n1,w,0.5\n2,w,0.5\n3,w,0.5\n4,w,0.5\n");
    here.write("even.tape", "# rate=2\n1-4 hold w\n");
    for (const std::string file : {"slow.tape", "slow.csv", "even.tape"}) {
        CHECK(last_row(here, file + " --columns time") == "4,2\n");
        CHECK(last_row(here, file + " --columns time --rate 8") == "16,2\n");
        CHECK(last_row(here, file + " --columns time --rate 8 --timing fixed") == "4,0.5\n");
    }
    CHECK_THAT(here.run("ticktape convert slow.csv - --to tape"), has("dt 0.5"));
}

TEST_CASE("A tape in seconds moves the pointer as far at any rate") {
    const Workspace here;
    for (const std::string heading : {"", "# rate=60\n"}) {
        here.write("a.tape", heading + "0s-1s move 2 0\n");
        for (const std::string rate : {"30", "60", "240"}) {
            CHECK(here.run("ticktape convert a.tape - --to csv --rate " + rate +
                           " | awk -F, '{ sum += $4 } END { print sum }'") == "120\n");
        }
    }
}

TEST_CASE("A rate or a unit that is unclear is refused") {
    const Workspace here;
    const std::string run = "ticktape run a --model fps";
    for (const std::string comment : {"# a stroll, rate=20", "# 20 fps", "# tick rate: 20"}) {
        here.write("a", comment + "\n1-3 hold w\n");
        CHECK_THAT(here.refusal(run), has("a:1: this comment may or may not give the rate"));
        here.run(run + " --rate 20");
    }
    here.write("a", "# 60 fps, and a first rate jump\n1-3 hold w\n");
    here.run(run);
    here.write("a", "# rate=20\n1 hold w\n# rate=40\n2 hold w\n");
    CHECK_THAT(here.refusal(run), has("a:3: the rate changes"));
    here.write("a", "tick,keys,dt\n1,w,33.3\n2,w,33.4\n");
    CHECK_THAT(here.refusal(run), has("a:3: frames of 33.4 seconds look like milliseconds"));
    here.write("a", "tick,keys,dt\n1,w,0.01\n2,w,3\n3,w,0.01\n");
    here.run(run);
}

TEST_CASE("An axis that leaves its place and comes back within a tick is kept") {
    const Workspace here;
    here.write("a.tape", "# rate=100\n3 axis left_trigger 0.5\n20 end\n");
    CHECK_THAT(here.run("ticktape convert a.tape - --to tape --rate 10"),
               has("\n1 ") && has("axis left_trigger 0.5"));
}

TEST_CASE("Input that is lost, cut or guessed does not end with 0") {
    const Workspace here;
    here.write("keys.csv", "tick,a,mouse_dx\n1,1,2\n");
    CHECK_THAT(here.refusal("ticktape convert keys.csv k.tape"), has("'a' is not played"));
    here.write("fire.tape", "1 hold w action.fire\n");
    CHECK_THAT(here.refusal("ticktape convert fire.tape f.rae"), has("--allow lost-input"));
    here.write("cut.csv", "tick,mouse_dx\n1,125\n2,12");
    CHECK_THAT(here.refusal("ticktape run cut.csv --model fps"), has("--allow cut-file"));
    here.write("cut.rae", "c 9\ne 0 2 87 0 0 0\n");
    CHECK_THAT(here.refusal("ticktape run cut.rae --model fps"), has("announces 9 events"));
    here.write("late.rae", "c 2\ne 0 2 87 0 0 0\ne 9 7 322 240 0 0\n");
    CHECK_THAT(here.refusal("ticktape convert late.rae l.tape"), has("--pointer"));
    CHECK_THAT(here.read("l.tape"), has("hold w") && !has("move"));
    CHECK_THAT(here.run("ticktape convert late.rae - --to tape --pointer 320,240"),
               has("move 2 0"));
}

}  // namespace
}  // namespace ticktape::testing
