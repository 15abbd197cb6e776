#include <cmath>
#include <numbers>

#include <fmt/format.h>

#include "support/bodies.hpp"
#include "support/catch.hpp"
#include "support/text_input.hpp"
#include "support/workspace.hpp"
#include "verify/diff/diff.hpp"

namespace ticktape::testing {
namespace {

/// "tick,x" for those ticks, with x = tick², but 0.5 more from `first_wrong` on.
std::string squares(std::int32_t first, std::int32_t last, std::int32_t first_wrong = 1000,
                    std::int32_t lateness = 0) {
    std::string text = "tick,x\n";
    for (std::int32_t tick = first; tick <= last; ++tick) {
        const double square = static_cast<double>(tick) * tick;
        text += fmt::format("{},{}\n", tick + lateness, square + (tick >= first_wrong ? 0.5 : 0));
    }
    return text;
}

std::string causes_between(const std::string& a, const std::string& b) {
    std::string text;
    for (const Cause& cause : diff_traces(text_file(a, "a"), text_file(b, "b")).causes) {
        text += cause.text + '\n';
    }
    return text;
}

TEST_CASE("An overlap compares each tick that two traces have, and no less") {
    const Workspace here;
    here.write("whole", squares(0, 300));
    here.write("late", squares(100, 400));
    here.write("odd", squares(50, 200, 200));
    here.write("after", squares(301, 310));
    CHECK_THAT(here.failure("ticktape diff whole late"), has("--overlap"));
    CHECK(here.run("ticktape diff whole late --overlap") == "Same: 201 rows and 2 columns.\n");
    CHECK_THAT(here.failure("ticktape diff whole odd --overlap"),
               has("tick 200") && !has("Only in"));
    CHECK_THAT(here.failure("grep -v ^150, late | ticktape diff whole - --overlap"),
               has("1 row, from tick 150"));
    CHECK_THAT(here.refusal("ticktape diff whole after --overlap"), has("no tick in common"));
    CHECK_THAT(here.refusal("ticktape diff whole odd after --overlap"), has("no tick in common"));
    here.write("short", squares(120, 199));
    CHECK(here.run("ticktape diff after short whole late --overlap") ==
          "All 4 traces agree, in each tick that two or more of them have.\nSame: 201 rows and 2 "
          "columns.\n");
    CHECK_THAT(here.failure("ticktape diff whole late odd short --overlap"),
               has("Outvoted: odd, from tick 200.\nIn agreement: whole, late, short."));
}

TEST_CASE("A late joiner neither hides nor misdates a desync of the others") {
    const Workspace here;
    here.write("host", squares(0, 40));
    here.write("stays", squares(0, 40, 10));
    here.run("sed 's/^10,100/10,99/' host >heals");
    here.write("late", squares(30, 40));
    here.write("gone", squares(0, 5));
    CHECK_THAT(here.failure("ticktape diff late host heals gone --overlap"),
               has("No majority among: host, heals; they diverge at tick 10.\nFirst difference at "
                   "tick 10"));
    // The joiner's ticks show which of the two is the odd one.
    CHECK_THAT(here.failure("ticktape diff stays late host --overlap"),
               has("Outvoted: stays, from tick 10.\nIn agreement: late, host.\nFirst difference at "
                   "tick 10"));
}

TEST_CASE("A prediction that the last rollback threw away is no desync") {
    const Workspace here;
    here.write("a", "tick,x\n1,1\n2,2\n3,3\n4,4\n5,5\n6,6\n");
    here.write("b", "tick,x\n1,1\n2,2\n3,30\n4,40\n5,50\n3,3\n4,4\n");
    CHECK(here.run("ticktape diff a b --repeats last --overlap") ==
          "Same: 4 rows and 2 columns.\n");
    CHECK_THAT(here.warnings("ticktape diff a b --repeats last --overlap"),
               has("predicted after tick 4"));
    CHECK_THAT(here.failure("ticktape diff a b --repeats last"),
               has("b is cut short after tick 4"));
    // A tick that the game has gone past again stands.
    CHECK_THAT(here.failure("(cat b; echo 6,6) | ticktape diff a - --repeats last --overlap"),
               has("First difference at tick 5"));
}

TEST_CASE("A line that only names an earlier tick is no rollback") {
    const Workspace here;
    here.write("a",
               "tick=1 x=1\ntick=2 x=2\ntick=1 x=1\ntick=2 x=2\ntick=3 x=3\nconfirmed "
               "tick=2\ntick=2 ack=1\ntick=4 x=4\ntick=2 ack=1\n");
    CHECK(here.run("ticktape convert a - --to csv --repeats last") ==
          "tick,x,ack\n1,1,\n2,2,\n3,3,\n4,4,\n");
    CHECK_THAT(here.refusal("sed s/ack=1/ack=0/ a | ticktape diff a - --repeats last"),
               has("other text differs at tick 2"));
    here.write("b",
               "tick=1 x=1\ntick=2 x=2\ntick=1 x=1\ntick=2 x=2\ntick=2 event=a\ntick=2 event=b\n");
    CHECK_THAT(here.refusal("ticktape diff b b --repeats last"), has("b:4: this row is dropped"));
    CHECK_THAT(here.shell("ticktape diff b b --repeats last").out, has("In doubt"));
}

TEST_CASE("The rows that only the finer of two rates has are read too") {
    const Workspace here;
    const auto write_fall = [&](std::string_view name, int rate, int odd_row, double error) {
        std::string text = "time,y,state\n";
        for (int row = 0; row <= rate; ++row) {
            const double time = 1.0 * row / rate;
            text += fmt::format("{},{},{}\n", time,
                                9.5 - 5 * time * time + (row == odd_row ? error : 0),
                                row == odd_row && error == 0 ? "dead" : "falls");
        }
        here.write(name, text);
    };
    write_fall("coarse", 32, -1, 0);
    write_fall("fine", 64, -1, 0);
    write_fall("spike", 64, 21, 0.05);
    write_fall("word", 64, 21, 0);
    const std::string diff = "ticktape diff --key time coarse ";
    here.run(diff + "fine --abs 1e-4");
    CHECK_THAT(here.refusal(diff + "spike --abs 1e-4"),
               has("at time 0.328125, y is") && has("--allow between-rows"));
    CHECK_THAT(here.refusal(diff + "word --abs 1e-4"), has("state is 'dead'"));
    CHECK_THAT(here.shell(diff + "spike --abs 1e-4").out, has("In doubt") && !has("Same"));
    here.run(diff + "spike --abs 0.1 && " + diff + "spike --abs 1e-4 --ignore y && " + diff +
             "word --allow between-rows");
    // Without a tolerance, nothing shows that a curve between two rows is right.
    CHECK_THAT(here.refusal(diff + "fine"), has("between-rows"));
}

TEST_CASE("The first refusal names every flag that the logs need") {
    const Workspace here;
    const auto log_of = [](int first) {
        std::string text;
        for (const int frame : {1, 2, 3, 4, 3, 4, 5}) {
            for (const char* const system : {"wind", "collide"}) {
                for (int body = 0; body < 3 && frame >= first; ++body) {
                    text += fmt::format("frame={} system={} x={}.5 body={}\n", frame, system,
                                        frame * body, body);
                }
            }
        }
        return text;
    };
    here.write("b", log_of(1));
    here.write("c", log_of(2));
    here.run(
        "ticktape convert b a --to csv --key frame --phase system --entity body --repeats last");
    const std::string flags = "--key frame --phase system --entity body --repeats last --overlap";
    CHECK_THAT(here.refusal("ticktape diff a b c"), has("pass " + flags + "\n"));
    CHECK_THAT(here.refusal("ticktape diff a b c --key frame --phase system --overlap"),
               has("pass --entity body --repeats last\n"));
    here.run("ticktape diff a b c " + flags);
    here.write("dump", "Frame 1\n  x: 1\nFrame 2\n  x: 2\n");
    CHECK_THAT(here.refusal("ticktape diff dump dump"), has("pass --key frame\n"));
    here.write("events", "t_cycle,v\n1,5\n1,6\n2,7\n2,8\n");
    CHECK_THAT(here.refusal("ticktape diff events events"),
               has("pass --key t_cycle --repeats in-order\n"));
}

TEST_CASE("Keys can be moved, and be a rounding apart") {
    const Workspace here;
    here.write("a", squares(0, 40));
    here.write("b", squares(0, 40, 1000, 3));
    here.run(
        "ticktape diff a b --shift 3 && ticktape diff b a --shift -3 && ticktape diff a b a "
        "--shift 3,0");
    CHECK(here.shell("ticktape diff a b --shift 2 --overlap").code == 1);
    CHECK_THAT(here.refusal("ticktape diff a b a --shift 3"), has("3 traces but 1 shift"));
    here.write("s", "t,x\n0.1,1\n0.2,2\n0.30000000000000004,3\n");
    here.write("t", "t,x\n0.3,1\n0.4,2\n0.5,3\n");
    CHECK(here.shell("ticktape diff s t --key t --shift 0.2").code == 1);
    here.run("ticktape diff s t --key t --shift 0.2 --tolerance t=1e-9");
    CHECK(here.shell("ticktape diff s t --key t --shift 0.2 --tolerance '*=1e-9'").code == 1);
    CHECK_THAT(here.refusal("ticktape diff s t --key t --tolerance t=0.15"), has("is repeated"));
}

TEST_CASE("A tick that is logged again replaces all that was logged for it") {
    const Workspace here;
    here.write("want", "tick,entity,x\n1,7,1\n1,9,1\n2,7,5\n3,7,6\n3,9,6\n");
    here.write(
        "log",
        "tick,entity,x\n1,7,1\n1,9,1\n2,7,2\n2,8,2\n3,9,3\n2,7,5\n3,7,0\n3,8,0\n3,7,6\n3,9,6\n");
    here.run("cat log | ticktape diff - want --repeats last");
    CHECK_THAT(here.refusal("ticktape diff log want"), has("--repeats last"));
    CHECK_THAT(here.refusal("ticktape diff log want --repeats first"), has("'last'"));
    here.write("json", R"({"tick":1,"u":[{"id":7,"x":0},{"id":8,"x":0}]}
{"tick":1,"u":[{"id":9,"x":1},{"id":7,"x":1}]})");
    CHECK(here.run("ticktape convert json - --to csv --repeats last --allow replaced-rows") ==
          "tick,entity,u.x\n1,7,1\n1,9,1\n");

    CHECK_THAT(here.refusal("ticktape diff json json --repeats last"),
               has("json:1: this row is dropped"));
    CHECK(here.warnings("ticktape diff log want --repeats last").empty());

    // This goes back further than what is held for a rollback.
    here.write("long", squares(0, 100'000));
    CHECK_THAT(here.failure("(cat long; echo 1,2) | ticktape diff long - --repeats last"),
               has("at tick 1:"));
}

TEST_CASE("Repeats in order pair up, and one too many is a difference") {
    const Workspace here;
    here.write("a", "t,v\n0.5,1\n0.5,2\n");
    here.run("ticktape diff a a --key t --repeats in-order");
    CHECK_THAT(here.failure("sed s/,2/,3/ a | ticktape diff a - --key t --repeats in-order"),
               has("t 0.5, in its row 2"));
    CHECK_THAT(here.failure("(cat a; echo 0.5,2) | ticktape diff a - --key t --repeats in-order"),
               has("only stdin has row 3"));
}

TEST_CASE("Peers that the others outvote are named, and a tie names nobody") {
    const Workspace here;
    here.write("good", squares(0, 40));
    here.write("at10", squares(0, 40, 10));
    here.write("at20", squares(0, 40, 20));
    here.run("cp good also; cp good third; cp at10 too");
    CHECK_THAT(here.failure("cat at20 | ticktape diff - good at10 also third"),
               has("Outvoted: at10, from tick 10.\nOutvoted: stdin, from tick 20.\n"
                   "In agreement: good, also, third.\nFirst difference at tick 10"));
    CHECK_THAT(here.failure("ticktape diff good at10 at20"),
               has("Outvoted: at10, from tick 10.\nNo majority among: good, at20; they diverge at "
                   "tick 20."));
    CHECK_THAT(here.failure("ticktape diff good also at10 too --json"),
               has(R"("outliers": [])") && has(R"("equal": false)"));

    here.write("short", squares(0, 5));
    CHECK_THAT(here.failure("ticktape diff good at20 short"),
               has("Outvoted: short") && has("First difference at tick 20"));

    // Each is near the first, but not near the other.
    here.run("for x in 0 1 -1; do printf 'tick,x\\n0,%s\\n' $x >x$x; done");
    CHECK_THAT(here.failure("ticktape diff x0 x1 x-1 --abs 1"), has("No majority"));
}

TEST_CASE("A shift of up to 16 ticks is named, and a steady offset is not taken for one") {
    for (const std::int32_t late : {2, 3, 16}) {
        CHECK_THAT(
            causes_between(squares(0, 40), squares(0, 40, 1000, late)),
            has(fmt::format("b is {0} ticks late", late)) && has(fmt::format("--shift {} ", late)));
        const auto lagging = [=](std::int32_t tick, LoggedBody& body) {
            body = BodyLog::body_at(tick - late, body.id);
        };
        CHECK_THAT(causes_between(BodyLog{.bodies = 200, .change = lagging}.text(),
                                  BodyLog{.bodies = 200}.text()),
                   has(fmt::format("b is {} ticks early", late)) &&
                       has(fmt::format("--shift -{} ", late)));
    }
    CHECK_THAT(causes_between(squares(0, 90), squares(0, 90, 50, 3)),
               has("3 ticks late") && has("up to tick 52"));
    std::string steady = "tick,x,hp\n";
    std::string offset = steady;
    for (std::int32_t tick = 0; tick < 60; ++tick) {
        steady += fmt::format("{0},{0},{0}\n", tick);
        const std::string x = tick > 40 ? "nan" : std::to_string(tick);
        offset += fmt::format("{},{},{}\n", tick, x, tick > 5 ? tick - 3 : tick);
    }
    CHECK_THAT(causes_between(steady, offset), has("A real divergence") && has("A NaN appears"));
    CHECK_THAT(causes_between(squares(0, 60), squares(0, 60, 1000, 17)), !has("late"));
    const auto a_step_ahead = [](std::int32_t tick, LoggedBody& body) {
        body.x += tick >= 9 && body.id == 4 ? 0.25 : 0;
    };
    CHECK_THAT(causes_between(BodyLog{}.text(), BodyLog{.change = a_step_ahead}.text()),
               has("A real divergence"));
    CHECK_THAT(causes_between("tick,crc\n0,0a\n1,1b\n2,2c\n3,3d\n4,4e\n5,5f\n",
                              "tick,crc\n0,ff\n1,0a\n2,1b\n3,2c\n4,3d\n5,4e\n"),
               has("one tick late"));
}

TEST_CASE("No cause speaks of a later tick without saying why") {
    CHECK(causes_between("tick,x,hash\n0,1,aa\n1,1,bb\n2,1,cc\n",
                         "tick,x,hash\n0,1,aa\n1,1,b0\n2,5,c0\n") ==
          "Digests differ first: the change is in state that has no column, or between rows. "
          "Values part only "
          "after that, at tick 2.\nA real divergence, too large for rounding, from tick 2, where x "
          "is off by 4.\n");
    CHECK_THAT(causes_between("tick,x\n0,1\n1,1\n", "tick,x\n0,2\n1,nan\n"),
               has("after the first difference"));
    CHECK_THAT(causes_between("tick,n,x\n0,1,1.5\n", "tick,n,x\n0,2,9.5\n"), has("x is off by 8"));
    CHECK_THAT(causes_between("tick,a,b\n0,0,1\n", "tick,a,b\n0,1,0\n"), !has("swapped"));
    // One turn is thin evidence of a wrap, and as thin of anything else.
    CHECK(causes_between("tick,yaw,x\n0,181,1\n1,0,1\n", "tick,yaw,x\n0,-179,1\n1,0,7\n").empty());
}

TEST_CASE("Angles a turn apart are named, and allowed only as far as asked") {
    std::string free = "tick,yaw\n";
    std::string wrapped = free;
    for (std::int32_t tick = 0; tick < 200; ++tick) {
        const float yaw = static_cast<float>(tick) * 0.1F;
        free += fmt::format("{},{}\n", tick, yaw);
        wrapped += fmt::format("{},{}\n", tick, std::fmod(yaw, 2 * std::numbers::pi_v<float>));
    }
    CHECK_THAT(causes_between(free, wrapped),
               has("from tick 63") && has("--wrap 'yaw=2pi'") && !has("divergence"));
    const Workspace here;
    here.write("a", free);
    here.write("b", wrapped);
    here.run("ticktape diff a b --wrap yaw=2pi && ticktape diff a b --wrap yaw=6.2831853");
    CHECK(here.shell("ticktape diff a b --wrap yaw=6.28").code == 1);
    here.write("c", "tick,yaw\n0,359.5\n1,10\n");
    CHECK_THAT(
        here.failure("printf 'tick,yaw\\n0,0.5\\n1,10\\n' | ticktape diff c - --wrap yaw=360"),
        has("off by 1."));
    here.run(R"(printf 'tick,yaw\n0,0.5\n1,370\n' | ticktape diff c - --wrap yaw=360 --abs 1)");
    CHECK(here.shell("printf 'tick,yaw\\n0,359.50003\\n1,10\\n' | ticktape diff c - --wrap yaw=360")
              .code == 1);
    CHECK(
        here.shell("printf 'tick,yaw\\n0,nan\\n1,10\\n' | ticktape diff c - --wrap yaw=360").code ==
        1);
    CHECK(here.shell("sed s/359.5/3.40282347e38/ c | ticktape diff c - --wrap yaw=360").code == 1);
    CHECK_THAT(here.refusal("ticktape diff c c --wrap yaw=0"), has("above 0"));
    CHECK_THAT(here.refusal("ticktape diff c c --wrap pitch=360"), has("no column matches"));
}

TEST_CASE("q and -q are named, and allowed only if all four parts are negated") {
    const Workspace here;
    here.write("a", "tick,rot,x\n0,\"(0, 0.8, 0, 0.6)\",1\n1,\"(0, 0.6, 0, 0.8)\",1\n");
    here.write("b", "tick,rot,x\n0,\"(-0, -0.8, 0, -0.6)\",1\n1,\"(0, 0.6, 0, 0.8)\",1\n");
    CHECK_THAT(here.failure("ticktape diff a b"), has("--quaternion 'rot'") && !has("divergence"));
    here.run("ticktape diff a b --quaternion rot");
    CHECK(here.shell("sed s/-0.6/0.6/ b | ticktape diff a - --quaternion rot").code == 1);
    CHECK_THAT(here.failure("sed s/-0.6/0.6/ b | ticktape diff a -"), !has("--quaternion"));
    CHECK_THAT(here.refusal("ticktape diff a b --quaternion x"), has("no four columns"));
}

}  // namespace
}  // namespace ticktape::testing
