#include <fmt/format.h>

#include "support/catch.hpp"
#include "support/workspace.hpp"

namespace ticktape::testing {
namespace {

class Swept : public Workspace {
public:
    Swept() {
        write("a.toml",
              "model = 'fps'\ntape = '1-30 move 2 0'\nticks = 60\n[measures]\n"
              "yaw = 'last(look.yaw)'\n");
    }
};

TEST_CASE("A sweep has a row for each combination, in order, with exact decimals") {
    const Swept here;
    const std::string sweep =
        "ticktape sweep a.toml --vary sensitivity=0.25:0.5:0.25 --vary start.yaw=1,-2";
    const std::string rows =
        "sensitivity,start.yaw,yaw\n0.25,1,-14\n0.25,-2,-17\n0.5,1,-29\n0.5,-2,-32\n";
    CHECK(here.run(sweep + " --csv -j3 -o s.svg -o s.json -o s.csv") == rows);
    CHECK(here.read("s.csv") == rows);
    CHECK_THAT(here.read("s.svg"), has(">start.yaw=-2<") && has(">sensitivity<"));
    here.run("xmllint --noout s.svg; python3 -m json.tool s.json");
    CHECK(here.run("ticktape sweep a.toml --vary gravity=0.1:0.35:0.1 --csv | cut -d, -f1") ==
          "gravity\n0.1\n0.2\n0.3\n");
    CHECK_THAT(here.failure(sweep + " --always 'look.yaw > -20' --csv"),
               has("-17,1\n0.5,1,-29,0\n"));
    CHECK_THAT(here.failure(sweep + " --against-set sensitivity=0.5 --csv"),
               has("-17,0\n0.5,1,-29,1\n"));
}

TEST_CASE("Another rate lasts as long and loses no input, and a spread is judged among rates") {
    const Swept here;
    CHECK(here.run("ticktape sweep a.toml --set sensitivity=1 --vary rate=30,120 --csv "
                   "--measure 'n=last(tick)' --measure 't=last(time)'") ==
          "rate,yaw,n,t\n30,-60,30,1\n120,-60,120,1\n");
    const std::string sweep =
        "ticktape sweep a.toml --vary sensitivity=1,2 --measure 'n=last(tick)' ";
    CHECK_THAT(here.run(sweep + "--vary rate=30,60 --spread yaw=0"),
               has("yaw varies by 0, within 0"));
    CHECK_THAT(here.failure(sweep + "--vary rate=30,60 --spread n=99%"),
               has("n varies by 100%, more than 99%: from 30 at sensitivity=1 rate=30 to 60"));
    CHECK_THAT(here.failure(sweep + "--spread yaw=59"), has("varies by 60"));
    CHECK_THAT(here.failure(sweep + "--measure 'm=first_time(tick > 99)' --spread m=1"),
               has("no finite value"));
}

TEST_CASE("A sweep that could say nothing is refused") {
    const Swept here;
    for (const auto& [flags, message] : {std::pair{"--vary gravity=9:1:1", "the range is"},
                                         {"--vary gravity=1:2:0", "the range is"},
                                         {"--vary gravity=0:1e7", "past the limit"},
                                         {"--vary gravty=1,2", "'gravity'"},
                                         {"--vary gravity=1 --vary Gravity=2", "twice"},
                                         {"--vary gravity=1 --set Gravity=2", "does nothing"},
                                         {"--vary preset=c,zig --preset c", "does nothing"},
                                         {"--vary gravity=1 --spread yaw=1", "only one run"},
                                         {"--vary gravity=1,2 --spread jaw=1", "'yaw'"},
                                         {"--vary gravity=1,2 -o a.png", "no format"}}) {
        CHECK_THAT(here.refusal(fmt::format("ticktape sweep a.toml {}", flags)), has(message));
    }
    CHECK_THAT(here.refusal("ticktape sweep --model fps --ticks 3"), has("nothing to measure"));
}

TEST_CASE("A sweep runs an outside program, whose crash fails one row") {
    const Workspace here;
    here.write("g.sh", R"([ $TICKTAPE_PARAM_K != 2 ] && echo tick,x && echo 1,$TICKTAPE_PARAM_K)");
    CHECK(
        here.failure(
            "ticktape sweep --ticks 1 --exec 'sh g.sh' --vary k=1:3 --measure 'x=last(x)' --csv") ==
        "k,x,held\n1,1,1\n2,,0\n3,3,1\n");
}

TEST_CASE("Traces of different rates are lined up by time, and those of one rate are not") {
    const Workspace here;
    const auto write_trace = [&](std::string_view name, int rate, int ticks, double speed) {
        std::string text = "tick,time,x\n";
        for (int tick = 0; tick <= ticks; ++tick) {
            text += fmt::format("{},{},{:.9f}\n", tick, 1.0 * tick / rate, speed * tick / rate);
        }
        here.write(name, text);
    };
    write_trace("a.csv", 60, 61, 2);
    write_trace("b.csv", 144, 146, 2);
    write_trace("fast.csv", 144, 146, 2.1);
    write_trace("short.csv", 144, 100, 2);
    write_trace("long.csv", 144, 200, 2);
    const std::string diff = "ticktape diff --key time --abs 1e-6 a.csv ";
    CHECK_THAT(here.warnings(diff + "b.csv"), has("b.csv is interpolated"));
    for (const char* other : {"fast.csv", "short.csv", "long.csv"}) {
        CHECK_THAT(here.failure(diff + other), has("interpolated"));
    }
    for (const char* change :
         {"20,40d b.csv >x.csv; cp a.csv y.csv", "20,22d a.csv >x.csv; cp b.csv y.csv",
          "'4s/[^,]*$/nan/' b.csv >x.csv; cp a.csv y.csv"}) {
        CHECK_THAT(here.failure(
                       fmt::format("sed {}; ticktape diff x.csv y.csv --key time --abs 9", change)),
                   has("interpolated"));
    }
    CHECK_THAT(here.failure("sed 9d a.csv >gap.csv; " + diff + "gap.csv"), !has("interpolated"));

    here.write("30.toml", "model = 'fps'\nrate = 30\ntape = '0s-2s hold w'\n");
    CHECK_THAT(here.run("sed s/30/90/ 30.toml >90.toml; ticktape plot 30.toml 90.toml --columns "
                        "body.vel.z -o -"),
               has(">time<") && !has(">tick<"));
}

}  // namespace
}  // namespace ticktape::testing
