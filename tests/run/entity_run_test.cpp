#include <fmt/format.h>

#include <ticktape/trace/trace_file.hpp>

#include "support/bodies.hpp"
#include "support/catch.hpp"
#include "support/workspace.hpp"

namespace ticktape::testing {
namespace {

struct Flock {
    struct Bird {
        std::int32_t ring = 0;
        float height = 0;

        static constexpr auto fields() {
            return std::tuple{field("ring", &Bird::ring), field("height", &Bird::height)};
        }
    };

    std::vector<Bird> birds;

    static constexpr auto fields() {
        return std::tuple{field("birds", &Flock::birds).by_id("ring")};
    }
};

TEST_CASE("A program's log of entities makes a golden, in any format and order") {
    const Workspace here;
    here.write("g.replay.toml", "tape = '1-9 hold w'\n");
    here.write("json", BodyLog{.form = LogForm::line_a_tick, .ticks = 10}.text());
    here.write(
        "pairs",
        "Hello\n" + BodyLog{.form = LogForm::pairs, .ticks = 10, .is_reversed = true}.text());
    here.run("ticktape check --update g.replay.toml --exec 'cat json'");
    CHECK(here.read("g.trace.csv") == BodyLog{.ticks = 10}.text());
    here.run("ticktape check g.replay.toml --exec 'cat pairs'");
    CHECK_THAT(here.failure("ticktape check g.replay.toml --exec 'grep -v \"tick=4 entity=11 \" "
                            "pairs' --report r.html"),
               has("tick 4: only golden has entity 11"));
    CHECK_THAT(here.read("r.html"), has(">11 in golden<"));

    // The game's own log can be the golden, with its own names.
    here.run("rm g.trace.csv; sed 's/tick=/frame=/; s/entity=/who=/' pairs >g.trace.log");
    const std::string check = "ticktape check g.replay.toml --key frame --entity who --exec ";
    here.run(check + "'cat g.trace.log'");
    CHECK_THAT(here.failure(check + "'sed s/=7.375/=7/ g.trace.log'"),
               has("First difference at tick 1, entity 7"));
}

TEST_CASE("An expectation covers each entity by itself, and names the one that breaks it") {
    const Workspace here;
    here.write("g.replay.toml", "tape = '1-2 hold w'\n");
    here.write("t",
               "tick,entity,y,score\n0,crate7,0,\n0,,,0\n1,crate7,1,\n1,crate52,9,\n1,,,1\n2,"
               "crate52,7,\n2,,,2\n");
    here.run("ticktape check g.replay.toml --exec 'cat t' --update");
    const auto check = [&](std::string_view expectation) {
        return here.shell(
            fmt::format("ticktape check g.replay.toml --exec 'cat t' --expect '{}'", expectation));
    };
    CHECK_THAT(check("column=y max=2").out,
               has("tick 1, entity crate52, y: wanted at most 2, actual 9"));
    CHECK_THAT(check("column=y max_change=1").out, has("tick 2, entity crate52, y:"));
    for (const char* met :
         {"column=y max_change=2", "column=y entity=crate7 max=1", "column=* finite=true",
          "column=score tick=last equals=2", "column=y entity=*52 tick=2 equals=7"}) {
        CAPTURE(met);
        CHECK(check(met).code == 0);
    }
    for (const char* broken :
         {"column=y entity=crate8 max=1", "column=y entity=crate7 from=1 equals=1",
          "column=y tick=0 max=1 entity=crate52", "column=score max=1",
          "column=y entity=crate7,crate8 max=1"}) {
        CAPTURE(broken);
        CHECK(check(broken).code == 1);
    }
    CHECK(here.run("ticktape run g.replay.toml --exec 'cat t' --columns score") ==
          "tick,score\n0,0\n1,1\n2,2\n");
}

TEST_CASE("An entity that has had a value has to keep one, as the whole tick has to") {
    const Workspace here;
    here.write("g.replay.toml", "ticks = 2\n");
    const auto check = [&](std::string_view rows, std::string_view flags) {
        here.write("t", fmt::format("tick,entity,x,y\n{}", rows));
        return here.shell(fmt::format("ticktape check g.replay.toml --exec 'cat t' {}", flags));
    };
    constexpr std::string_view gap = "0,p,1,1\n0,q,,1\n1,p,,1\n1,q,,1\n2,p,1,1\n2,q,1,1\n";
    for (const char* flags : {"--expect 'column=x min=1'", "--expect 'column=x equals=1'",
                              "--expect 'column=x,y min=1'", "--expect 'column=x finite=true'",
                              "--expect 'column=x max_change=1'", "--always 'change(x) < 1'",
                              "--derive 'd=x + 1' --expect 'column=d max=2'"}) {
        CAPTURE(flags);
        CHECK_THAT(check(gap, flags).out, has("FAILED") && has("tick 1, entity p"));
    }
    CHECK(check(gap, "--measure 'm=highest(x)' --expect 'column=m max=1'").code == 1);
    CHECK(check(gap, "--expect 'column=x entity=q min=1'").code == 0);
    CHECK_THAT(check(gap, "--expect 'column=x entity=q min=1 from=0'").out,
               has("tick 0, entity q, x: wanted at least 1, actual (empty)"));

    // An entity that was gone starts afresh.
    CHECK(check("0,p,1,1\n1,q,,1\n2,p,,1\n", "--expect 'column=x min=1'").code == 0);
}

TEST_CASE("An expectation of a vector needs a value in each part") {
    const Workspace here;
    here.write("g.replay.toml", "ticks = 1\n");
    here.write("t", "tick,p.x,p.y\n0,1,\n1,1,\n");
    const std::string check = "ticktape check g.replay.toml --exec 'cat t' --expect ";
    CHECK_THAT(here.failure(check + "'column=p equals=1'"), has("p.y") && has("a value to judge"));
    CHECK_THAT(here.failure(check + "'column=p max=1'"), has("p.y"));
    here.run(check + "'column=p* max=1' --always 'tick < 2'");
}

TEST_CASE("A program's vectors stay as they are printed, and expectations reach their parts") {
    const Workspace here;
    here.write("g.replay.toml", "tape = '1 hold w'\n");
    here.write("t", "tick,pos\n0,\"(1,2)\"\n1,\"(1,nan)\"\n");
    const std::string flags = " g.replay.toml --exec 'cat t' ";
    CHECK(here.run("ticktape run" + flags) == here.read("t"));
    here.run("ticktape check" + flags +
             "--expect 'column=pos tick=0 equals=(1,2)' --expect 'column=pos.x max=1'");
    CHECK_THAT(here.failure("ticktape check" + flags + "--expect 'column=* finite=true'"),
               has("tick 1, pos.y"));
    CHECK_THAT(here.failure("ticktape check" + flags + "--expect 'column=pos max=1'"),
               has("tick 0, pos.y"));
}

TEST_CASE("In a log, no NaN and no odd vector escapes an expectation") {
    const Workspace here;
    here.write("g.replay.toml", "tape = '1 hold w'\n");
    const auto check = [&](std::string_view log, std::string_view expectation) {
        here.write("t", log);
        here.run("ticktape check g.replay.toml --exec 'cat t' --update");
        return here
            .shell(fmt::format("ticktape check g.replay.toml --exec 'cat t' --expect '{}'",
                               expectation))
            .code;
    };
    CHECK(check("{\"tick\":0,\"p\":[1,null]}\n{\"tick\":1,\"p\":[1,2]}\n",
                "column=* finite=true") == 1);
    CHECK(check("{\"tick\":0,\"x\":1,\"to\":null}\n{\"tick\":1,\"to\":\"bob\"}\n",
                "column=* finite=true") == 0);
    CHECK(check("tick=0 p=[1, 2]\ntick=1 p=[100]\n", "column=p max=5") == 1);
    CHECK(check("tick=0 p=(1, 2)\ntick=1 p=(9, 2) clamped\n", "column=p.x max=5") == 1);
    CHECK(check("tick=0 p=[1, 2, 3]\ntick=1 p=[1, 2]\n", "column=p max=5") == 0);
    CHECK(check("tick=0 entity=3 x=1\ntick=1 entity=3 x=1\n", "column=x entity=3 equals=1") == 0);
    CHECK(check("tick=0 entity=1 x=1\ntick=0 entity=2 x=1\ntick=1 entity=1 x=1\n",
                "column=x entity=1,2 equals=1") == 1);
}

TEST_CASE("A model's vector is traced by id, at any length") {
    const Workspace here;
    here.write("t.tape", "1-3 hold space\n3 hold x\n");
    CHECK(here.run("$ODD run t.tape --model queue --entity tickets.number --from 2 --columns "
                   "'tickets.waited,issued'") ==
          "tick,entity,tickets.waited,issued\n2,,,2\n2,1,2,\n2,2,1,\n3,,,3\n3,2,2,\n3,3,1,\n");
    CHECK(here.run("$ODD run t.tape --model queue --entity number --from 3 --columns issued") ==
          "tick,issued\n3,3\n");
    here.write("long.tape", "1-500 hold space\n");
    CHECK(here.run("$ODD run long.tape --model ladder --entity rungs --from 500 --columns rungs | "
                   "tail -1") == "500,499,,499,\n");
    CHECK_THAT(here.refusal("$ODD run t.tape --model queue --entity waited"), has("no integer"));
    CHECK_THAT(here.refusal("$ODD run t.tape --model queue --entity desk"),
               has("tick 2: two elements of 'tickets'"));
    CHECK_THAT(here.refusal("ticktape run t.tape --model fps --entity id"), has("no vector"));

    here.write("q.replay.toml", "model = 'queue'\nentity = 'number'\ninput = 't.tape'\n");
    here.run("$ODD check --update q.replay.toml && $ODD check q.replay.toml");
    CHECK_THAT(here.failure("$ODD check q.replay.toml --set pace=2"),
               has("First difference at tick 1, entity 1"));
}

TEST_CASE("fuzz names the entity, and its replay fails in the same way") {
    const Workspace here;
    CHECK_THAT(here.failure("$ODD fuzz --model queue --entity number --seed 1 -o f.replay.toml "
                            "--expect 'column=tickets.waited entity=2 max=3'"),
               has("entity 2, tickets.waited"));
    CHECK_THAT(here.failure("$ODD check f.replay.toml"), has("tick 5, entity 2, tickets.waited"));
    CHECK_THAT(
        here.failure("$ODD fuzz --model queue --entity number --seed 1 --against-set pace=2"),
        has("entity 1"));
}

TEST_CASE("A field that names its id makes entities in a game's own trace") {
    const Workspace here;
    Flock flock{{{5, 1.5F}, {-2, 0.25F}}};
    TraceFile trace(here.path("t.csv"), flock);
    trace.add_row(0);
    flock.birds.clear();
    trace.add_row(1);
    trace.finish();
    CHECK(here.read("t.csv") ==
          "tick,entity,birds.count,birds.height\n0,,2,\n0,-2,,0.25\n0,5,,1.5\n1,,0,\n");
}

}  // namespace
}  // namespace ticktape::testing
