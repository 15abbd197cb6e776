#include <fmt/format.h>

#include "support/catch.hpp"
#include "support/workspace.hpp"

namespace ticktape::testing {
namespace {

/// Its program prints the file t.csv.
class Printed : public Workspace {
public:
    explicit Printed(std::string_view trace, std::string_view replay = "ticks = 3\n") {
        write("t.csv", trace);
        write("a.toml", replay);
    }

    static std::string check(std::string_view flags) {
        return fmt::format("ticktape check a.toml --exec 'cat t.csv' {}", flags);
    }

    /// Of ticks 0 to 3, with blanks between.
    [[nodiscard]] std::string derived(std::string_view expression) const {
        write("e", expression);
        return run(R"x(ticktape run a.toml --exec 'cat t.csv' --derive "v=$(cat e)" --columns v |)x"
                   " sed 1d | cut -d, -f2- | paste -sd' '");
    }
};

constexpr std::string_view small_trace =
    "tick,a,p.x,p.y,on,state,odd name\n0,1,3,4,false,idle,5\n1,2,0,0,true,run,5\n"
    "2,4,-6,8,true,run,5\n3,-8,1,0,false,Idle,5\n";

TEST_CASE("Expressions compute what arithmetic says") {
    const Printed here(small_trace,
                       "tape = \"2-3 hold space p2.action.go\\n3 axis x 0.5\"\nrate = 4\n");
    for (const auto& [expression, values] : std::to_array<std::pair<const char*, const char*>>(
             {{"1 + a * 2 - 8 / 4 / 2", "2 4 8 -16"},
              {"-a - -(1 - 2)", "-2 -3 -5 7"},
              {"0.1 + 2e-1 + 0 * a",
               "0.30000000000000004 0.30000000000000004 0.30000000000000004 0.30000000000000004"},
              {"length(p) + length(3, 4)", "10 5 15 6"},
              {"dot(p, p * 2) + distance(p, p)", "50 0 200 2"},
              {"p / 2", "1.5,2 0,0 -3,4 0.5,0"},
              {"min(a, 3, p.x) + max(abs(a), sqrt(9))", "4 3 -2 0"},
              {"prev(a) + change(a) * 10", "1 11 22 -116"},
              {"prev(prev(a))", "1 1 1 2"},
              {"rises(on) + 2 * falls(on)", "0 1 0 2"},
              {"NOT on or a > 2 and a <= 4", "1 0 1 1"},
              {"a == 2 or state != 'run'", "1 1 0 1"},
              {"`odd name` + tick + time", "5 6.25 7.5 8.75"},
              {"held(space) + 2 * pressed(p2.action.go) + axis.x", "0 0 3 1.5"},
              {"not sqrt(a) > 1 or true", "1 1 1 nan"},
              {"max(sqrt(a), 9)", "9 9 9 nan"}})) {
        CAPTURE(expression);
        CHECK(here.derived(expression) == fmt::format("{}\n", values));
    }
}

TEST_CASE("A mistake in an expression names its place") {
    const Printed here(small_trace);
    for (const auto& [rule, message] : std::to_array<std::pair<std::string, const char*>>(
             {{"a < 1 and stat < 2",
               "character 11 of 'a < 1 and stat < 2': no column matches 'stat'; did you mean "
               "'state'"},
              {"a = 1", "compare with =="},
              {"0 < a < 9", "character 7"},
              {"lenght(p) < 1", "'length'"},
              {"p < 1", "is a vector"},
              {"p + a == p", "'p' has 2 parts"},
              {"a + 1", "a condition is needed"},
              {"1 < 2", "reads nothing"},
              {"highest(a) < 1", "whole run"},
              {"held(spcae)", "'space'"},
              {"(a < 1", "ends where ')' should follow"},
              {std::string(200, '(') + "a", "limit of 100 levels"},
              {std::string(5000, 'a'), "limit of 4096 bytes"}})) {
        here.write("e", rule);
        CHECK_THAT(here.refusal(Printed::check(R"x(--always "$(cat e)")x")), has(message));
    }
    CHECK_THAT(here.refusal(Printed::check("--derive u=v --derive v=u+1 --always 'u<1'")),
               has("itself"));
    CHECK_THAT(here.refusal(Printed::check("--derive a=1 --always 'a<2'")), has("already"));
}

TEST_CASE("A broken rule gives its tick and each part, and no empty cell or NaN gets by") {
    const Printed here(small_trace);
    here.run(Printed::check("--always 'length(p) <= 10' --expect 'always=a > 0 to=2'"));
    CHECK_THAT(here.failure(Printed::check("--always 'length(p) < a + 6'")),
               has("tick 2: wanted length(p) < a + 6, but p is (-6, 8); length(p) is 10; a is 4; "
                   "a + 6 is 10"));
    CHECK_THAT(here.failure(Printed::check("--expect 'always=a > 0 tick=last'")), has("tick 3"));
    CHECK_THAT(here.failure(Printed::check("--expect 'always=a > 0 from=4'")),
               has("to reach tick 4"));
    CHECK_THAT(here.failure(Printed::check("--always 'not state > 1'")), has("state is nan"));
    here.write("t.csv", "tick,a\n0,\n1,1\n2,\n3,1\n");
    CHECK_THAT(here.failure(Printed::check("--always 'not a > 1'")),
               has("tick 2") && has("a is (empty)"));
    CHECK_THAT(here.failure(Printed::check("--expect 'always=not a > 1 from=0'")),
               has("tick 0") && has("a is (empty)"));
}

TEST_CASE("A program's 64-bit integers keep their digits in failures, columns and measures") {
    const Printed here(
        "tick,seed,rng_a,rng_b,gold\n0,9007199254740992,1,1,16777216.0\n"
        "1,9007199254740993,12345678901234567890,12345678901234567001,16777216.0\n",
        "ticks = 1\n");
    CHECK_THAT(here.failure(Printed::check("--always 'change(seed) == 0'")),
               has("seed is 9007199254740993; change(seed) is 1"));
    CHECK_THAT(here.failure(Printed::check("--always 'rng_a == rng_b'")),
               has("rng_a is 12345678901234567890; rng_b is 12345678901234567001"));
    CHECK_THAT(here.failure(Printed::check("--expect 'column=gold min=16777217'")),
               has("tick 0, gold: wanted at least 16777217, actual 16777216.0"));
    CHECK_THAT(here.refusal(Printed::check("--always 'rng_a / 3 == rng_b / 3'")),
               has("in tick 1, 'rng_a / 3 == rng_b / 3' cannot be worked out exactly"));
    const std::string jump = "--derive 'd=(seed + 0 * prev(seed)) / 1' --expect ";
    CHECK_THAT(here.refusal(Printed::check(jump + "'column=d max_change=0 from=1'")),
               has("'d' cannot be worked out exactly"));
    CHECK(here.derived("rng_a - rng_b + seed") == "9007199254740992 9007199254741882\n");
    CHECK_THAT(here.run(Printed::check("--always 'seed > 0' --measure 'm=highest(seed)'")),
               has("m = 9007199254740993"));
    here.write("g.sh", R"(printf 'tick,n\n0,0\n1,900719925474099%s\n' "$TICKTAPE_PARAM_K")");
    CHECK_THAT(here.failure("ticktape sweep a.toml --exec 'sh g.sh' --vary k=2,3 --measure "
                            "'m=last(n)' --spread m=0.5"),
               has("m varies by 1, more than 0.5"));
}

TEST_CASE("Rules agree with expectations of columns across many blocks") {
    const Workspace here;
    here.write("a.toml", "model = 'fps'\ntape = \"1-999 hold w\\n700 hold space\"\n");
    const auto first_tick = [&](std::string_view flags) {
        return here.failure(fmt::format("ticktape check a.toml {} | grep -o 'tick [0-9]*'", flags));
    };
    CHECK(first_tick("--always 'body.pos.y <= 1'") ==
          first_tick("--expect 'column=body.pos.y max=1'"));
    CHECK(first_tick("--always 'abs(change(body.vel.y)) <= 5'") == "tick 700\n");
    here.run("ticktape check a.toml --always 'tick == 0 or change(tick) == 1'");
    CHECK_THAT(here.failure("mv a.toml a.replay.toml; ticktape check . --always 'body.pos.y < 9'"),
               has("There is no golden"));
}

TEST_CASE("A deadline is kept to the tick, in ticks or seconds, and has to be put to the test") {
    const Printed here("tick,go,done\n0,0,0\n1,1,0\n2,1,0\n3,0,1\n", "ticks = 3\nrate = 10\n");
    const auto rule = [](std::string_view after, std::string_view deadline) {
        return Printed::check(
            fmt::format("--expect 'after={} eventually=done deadline={}'", after, deadline));
    };
    here.run(rule("go", "2"));
    here.run(rule("go", "0.2s"));
    CHECK_THAT(here.failure(rule("go", "1")),
               has("tick 2: wanted done within 1 tick of go in tick 1"));
    CHECK_THAT(here.failure(rule("go", "190ms")), has("tick 3") && has("only now"));
    CHECK_THAT(here.failure(rule("go > 1", "2")), has("never tested"));
    here.write("t.csv", "tick,go,done\n0,0,0\n1,1,0\n2,1,0\n3,0,0\n");
    CHECK_THAT(here.failure(rule("go", "3")), has("ended before its deadline"));
    here.write("t.csv", "tick,go,done\n0,1,1\n1,1,0\n2,1,0\n3,0,0\n");
    CHECK_THAT(here.failure(rule("go", "9")), has("ended before its deadline"));
    CHECK_THAT(here.refusal(Printed::check("--expect after=go")), has("not whole"));
}

TEST_CASE("With entities, a rule holds for each, with its own past") {
    const Printed here(
        "tick,entity,limit,x,hp\n0,,5,,\n0,a,,0,\n1,b,,100,\n1,,6,,\n1,a,,1,\n1,c,,,3\n"
        "2,,7,,\n2,b,,102,\n2,a,,2,\n3,,8,,\n3,a,,3,\n");
    here.run(Printed::check("--always 'change(x) <= 2 and change(limit) <= 1'"));
    CHECK_THAT(here.failure(Printed::check("--always 'change(x) < 2'")), has("tick 2, entity b"));
    CHECK_THAT(here.failure(Printed::check("--always 'x < limit'")),
               has("entity b") && has("limit is 6"));
    here.run(Printed::check("--expect 'always=x < limit entity=a'"));
    CHECK_THAT(here.failure(Printed::check("--expect 'always=x < 9 entity=a,z'")), has("never"));
    CHECK_THAT(
        here.failure(Printed::check("--expect 'after=x == 100 eventually=x > 200 deadline=9'")),
        has("tick 3, entity b") && has("is gone"));
    CHECK_THAT(
        here.run("ticktape run a.toml --exec 'cat t.csv' --derive 'room=limit-x' --columns room"),
        has("tick,entity,room\n") && has("\n1,b,-94\n") && has("\n1,c,\n"));
    CHECK_THAT(
        here.run(Printed::check(R"x(--always 'x >= 0' --measure 'm=last(x, entity == "b")' )x"
                                "--measure 'n=total(limit)'")),
        has("m = 102") && has("n = 26"));
    here.write("q.toml", R"(tape = "1-2 hold space\n3 hold x")");
    CHECK_THAT(here.failure(
                   "$ODD check q.toml --model queue --entity number --always 'tickets.waited < 2'"),
               has("tick 2, entity 1"));
}

TEST_CASE("Measures reduce a run, can be expected, and are reported") {
    const Printed here(
        small_trace,
        "ticks = 3\nrate = 2\n[measures]\nhigh = 'highest(a)'\nrange = 'high - lowest(a)'\n"
        "avg = 'mean(a, on)'\nsum = 'total(a)'\nend = 'last(a)'\n"
        "t = 'first_time(on) + 10 * last_time(on)'\nno = 'first_time(a > 9)'\n"
        "bad = 'lowest(sqrt(a))'\n[[expect]]\ncolumn = 'range'\nequals = 12\n");
    CHECK_THAT(
        here.run(Printed::check("--junit j.xml --json | tr -d ' \\n'")),
        has(R"("measures":{"high":4,"range":12,"avg":3,"sum":-1,"end":-8,"t":10.5,"no":null,"bad":"nan"})"));
    CHECK_THAT(here.read("j.xml"), has(R"(<property name="range" value="12"/>)"));
    for (const char* broken : {"high max=3", "no max=9", "bad min=0"}) {
        CHECK_THAT(here.failure(Printed::check(fmt::format("--expect 'column={}'", broken))),
                   has("wanted"));
    }
    CHECK_THAT(here.refusal(Printed::check("--measure 'a=last(a)' --expect 'column=a max=1'")),
               has("both"));
    CHECK_THAT(here.refusal(Printed::check("--measure m=a")), has("in each tick"));
}

TEST_CASE("A derived column is in the trace, whichever rows that has") {
    const Workspace here;
    here.write("a.toml",
               "model = 'fps'\ntape = '1-9 move 1 0'\n[params]\nsensitivity = 0.5\n"
               "[columns]\nturn = 'change(look.yaw) * mouse_dx'\n");
    CHECK(here.run("ticktape run a.toml --every 5 --columns turn,look.yaw") ==
          "tick,turn,look.yaw\n0,0,0\n5,-0.5,-2.5\n9,-0.5,-4.5\n");
    CHECK_THAT(here.run("ticktape run a.toml --snapshot s"), has("cam.fovy,turn\n"));
    CHECK_THAT(here.refusal("ticktape run a.toml --resume s"), has("reads earlier ticks"));
    CHECK_THAT(here.failure("ticktape check a.toml --expect 'column=turn min=0'"),
               has("tick 1, turn"));
}

TEST_CASE("fuzz steers toward a rule, alike on any number of threads, and writes it down") {
    const Workspace here;
    const std::string fuzz =
        "ticktape fuzz --model fps --derive 'speed=length(body.vel.x, body.vel.z)' "
        "--always 'speed < 45 and body.pos.y >= 0' --runs 3000 --effort 0.05";
    CHECK_THAT(here.run(fuzz + " --blind"), has("came within") && has("breaking speed < 45"));
    CHECK(here.failure(fuzz + " -j1") == here.failure(fuzz + " -j5"));
    CHECK_THAT(here.failure(fuzz + " -o a.toml || ticktape check a.toml"), has("speed is 45"));
    CHECK_THAT(here.refusal("ticktape fuzz --model fps --runs 20 --expect 'after=held(f5) "
                            "eventually=body.grounded deadline=1'"),
               has("no run put the rule"));
}

TEST_CASE("Ids are compared exactly, and a probe is no condition") {
    const Printed here(
        "tick,entity,x\n0,orc,1\n0,Orc,2\n0,007,4\n0,9007199254740992,8\n0,9007199254740993,16\n",
        "ticks = 0\n");
    CHECK_THAT(
        here.run(Printed::check(R"x(--always 'x > 0' --measure 'm=total(x, entity == "Orc" or )x"
                                R"x(entity == "07" or entity == 9007199254740993)')x")),
        has("m = 22"));
    here.write("w.toml",
               "pattern = 'Ht..'\ndialect = 'rosetta'\nticks = 2\n[probes]\nout = [3, 0]\n");
    CHECK_THAT(here.refusal("ticktape check w.toml --always probe.out"),
               has("a condition is needed"));
    here.run(R"x(ticktape check w.toml --always 'probe.out == "conductor"')x");
}

TEST_CASE("A small replay of a rule or a measure passes once its bug is mended") {
    const Workspace here;
    here.write("a.toml", "model = 'fps'\ntape = '10 hold space'\nticks = 120\n");
    here.run(
        "ticktape shrink a.toml --expect 'always=body.pos.y < 1 to=100' -o b.toml;"
        "ticktape check b.toml --set jump_speed=1");
    here.run(
        "ticktape shrink a.toml --measure 'm=highest(body.pos.y)' --expect 'column=m min=3' -o "
        "c.toml;"
        "ticktape check c.toml --set jump_speed=20");
}

TEST_CASE("fuzz draws values, and a log may lack a column in some runs") {
    const Workspace here;
    CHECK_THAT(here.failure("ticktape fuzz --model fps --vary jump_speed=8,9,20 --vary rate=30,50 "
                            "--always 'body.pos.y < 4'"),
               has("jump_speed = 20") && has("rate = "));
    here.write("g.sh", R"(awk -F, '{ n += $7; print "tick=" NR - 1, (n ? "n=" n : "idle=1") }')");
    const std::string fuzz =
        "ticktape fuzz --exec 'sh g.sh' --controls action.go --ticks 30 --runs 9 ";
    CHECK_THAT(here.failure(fuzz + "--always 'tick < 99' --expect 'column=n max=2'"), has("1-3  "));
    CHECK_THAT(here.refusal(fuzz + "--expect 'column=m max=2'"), has("no column matches 'm'"));
}

}  // namespace
}  // namespace ticktape::testing
