#include <fmt/format.h>

#include "support/catch.hpp"
#include "support/text_input.hpp"
#include "support/workspace.hpp"
#include "verify/diff/diff.hpp"

namespace ticktape::testing {
namespace {

std::string report_of(std::string_view a, std::string_view b, Repeats repeats = Repeats::refused) {
    return describe(diff_traces(text_file(a, "a"), text_file(b, "b"),
                                {.table = {.phase = "system", .repeats = repeats}}));
}

/// One line for each caller in tick 4, with the number that it has drawn.
std::string draws_by(std::initializer_list<std::string_view> callers) {
    std::string text;
    std::int32_t number = 10;
    for (const std::string_view caller : callers) {
        text += fmt::format("tick=4 system={} rng={}\n", caller, ++number);
    }
    return text;
}

TEST_CASE("The phase that parts first is named, though a later one is further off") {
    const std::string a = "tick,system,entity,v\n1,wind,9,2\n1,wind,7,2\n1,collide,3,3\n";
    CHECK_THAT(report_of(a, "tick,system,entity,v\n1,wind,7,2.5\n1,wind,9,2\n1,collide,3,90\n"),
               has("First difference at tick 1, phase wind, entity 7:") &&
                   has("from tick 1, phase wind, where v of entity 7 is off by 0.5"));
    CHECK_THAT(report_of(a, "tick,system,entity,v\n1,wind,7,2\n1,collide,3,90\n"),
               has("tick 1, phase wind: only a has entity 9"));
    CHECK_THAT(report_of("tick,system,hash,v\n1,wind,5,1\n1,collide,6,1\n",
                         "tick,system,hash,v\n1,wind,8,1\n1,collide,7,9\n"),
               has("tick 1, phase wind:") && has("Digests differ first"));
}

TEST_CASE("An extra, missing or moved step is named as such") {
    const std::string usual = draws_by({"spawn", "aim", "aim", "move"});
    CHECK_THAT(report_of(usual, usual), has("Same: 1 tick with phases"));
    CHECK_THAT(report_of(usual, draws_by({"spawn", "aim", "sparks", "aim", "move"})),
               has("First difference at tick 4: only b has the phase sparks.") &&
                   has("sparks is an extra step in b"));
    CHECK_THAT(report_of(usual, draws_by({"spawn", "aim", "move"})),
               has("only a has the phase aim #2."));
    CHECK_THAT(report_of(usual, draws_by({"aim", "aim", "spawn", "move"})),
               has("The phases of tick 4 are in another order"));
    CHECK_THAT(report_of("tick=1 system=aim\ntick=1 system=aim\n", "tick=1 system=aim\n"),
               has("only a has the phase aim #2."));
}

TEST_CASE("Phases are the same in a table, in JSON and in a dump") {
    const std::string table =
        "tick,system,entity,seed,u.v\n1,,,5,\n1,wind,7,,1\n1,wind,9,,2\n1,collide,7,,3\n";
    for (const char* log :
         {R"({"tick":1,"seed":5}
{"tick":1,"system":"wind","u":[{"id":9,"v":2},{"id":7,"v":1}]}
{"tick":1,"system":"collide","u":[{"id":7,"v":3}]})",
          "tick=1 seed=5\n  system: wind\n    u: 9\n      v: 2\n    u: 7\n      v: 1\n  system: "
          "collide\n    u: 7\n      v: 3\n",
          "tick=1 seed=5\nsystem=wind\nid=7 u.v=1\nid=9 u.v=2\nsystem=collide\nid=7 u.v=3\n"}) {
        CAPTURE(log);
        CHECK_THAT(report_of(table, log), has("Same"));
    }
    CHECK_THAT(report_of("tick,system,s.v\n1,wind,1\n1,collide,2\n",
                         R"({"tick":1,"s":[{"system":"wind","v":1},{"v":2,"system":"collide"}]})"),
               has("Same"));
}

TEST_CASE("A rollback replaces a tick's phases, and substeps stay") {
    const std::string first = "tick,system,v\n1,wind,1\n1,collide,1\n";
    const std::string second = "2,wind,2\n2,collide,2\n";
    const std::string guess = "2,wind,8\n2,collide,8\n";
    CHECK_THAT(report_of(first + second, first + guess + second, Repeats::last), has("Same"));
    CHECK_THAT(report_of(first + second + "3,wind,3\n",
                         first + guess + "3,wind,9\n" + second + "3,wind,3\n", Repeats::last),
               has("Same"));
    CHECK_THROWS_WITH(report_of(first + second, first + guess + "3,wind,9\n" + second),
                      has("b:7: tick 2 follows tick 3"));
    const std::string twice = first + "1,wind,1\n1,collide,1\n";
    CHECK_THAT(report_of(twice + second + second, twice + guess + second, Repeats::last),
               has("First difference at tick 2, phase wind:"));
}

TEST_CASE("Goldens, rules and pages take phases") {
    const Workspace here;
    here.write("log",
               "tick,tick_phase,v,hp\n0,,,9\n1,wind,1,\n1,collide,50,\n1,,,9\n2,wind,2,\n2,collide,"
               "51,\n2,,,9\n");
    here.write("a.replay.toml", "tape = '2 end'\n[trace]\n");
    const std::string check = "ticktape check a.replay.toml --exec ";
    here.run(check + "'cat log' --update");
    CHECK(here.read("a.trace.csv") == here.read("log"));
    CHECK_THAT(here.failure(check + "'sed s/2,wind,2/2,wind,3/\\;s/51/99/ log' --report r.html"),
               has("tick 2, phase wind"));
    CHECK_THAT(here.read("r.html"), has("First difference: tick 2, phase wind"));
    CHECK_THAT(here.failure(check + "'sed 3{h\\;d}\\;4G log'"), has("another order"));

    const std::string expect = check + "'cat log' ";
    here.run(
        expect +
        R"(--expect 'column=v phase=wind max=2' --always 'abs(v - prev(v)) <= 1' --always 'phase == "wind" or v > hp')");
    CHECK_THAT(here.failure(expect + "--expect 'column=v max=50'"),
               has("tick 2, phase collide, v: wanted"));
    CHECK_THAT(here.failure(expect + "--expect 'column=v phase=wnd max=2'"),
               has("v: wanted a number"));
    CHECK_THAT(here.refusal(expect + "--expect 'column=hp phase=wind max=9'"),
               has("hp' is of the whole tick"));
}

TEST_CASE("Checksums, shifted ids and unnamed ids are named for what they are") {
    const auto report = [](std::string_view a, std::string_view b) {
        return describe(diff_traces(text_file(a, "a"), text_file(b, "b")));
    };
    CHECK_THAT(report("tick,wind.hash,collide.hash\n1,500,900\n",
                      "tick,wind.hash,collide.hash\n1,777,3500072751\n"),
               has("Only digests differ") && !has("off by") && !has("3.5e+09"));
    CHECK_THAT(report("tick,x,checksum\n1,3,333\n2,4,4\n", "tick,x,checksum\n1,3,9181\n2,4.5,7\n"),
               has("Digests differ first"));

    CHECK_THAT(report("tick,sync\n1,3500072751\n", "tick,sync\n1,91817263\n"),
               has("Only digests differ"));
    CHECK_THAT(report("tick,x\n1,3500072751\n", "tick,x\n1,3500072759\n"), has("x is off by 8"));

    const std::string ids = "tick,entity,x\n1,1,6\n1,2,11\n1,3,22\n";
    CHECK_THAT(report(ids, "tick,entity,x\n1,1,6\n1,3,11\n1,4,22\n"),
               has("entity 2 of a is entity 3 of b, and so on for 1 more") && !has("goes early"));
    CHECK_THAT(report(ids, "tick,entity,x\n1,1,6\n1,2,8\n1,3,11\n1,4,22\n"),
               has("Only b has the cells of its entity 2"));
    CHECK_THAT(report(ids, "tick,entity,x\n1,1,6\n1,3,22\n"), has("goes early") && !has("shifted"));
    CHECK_THAT(report(ids, "tick,entity,x\n1,1,6\n1,3,22\n1,4,12\n"), !has("shifted"));

    CHECK_THAT(report(R"({"tick":1,"u":[{"netId":"orc","hp":5}]})",
                      R"({"tick":1,"u":[{"netId":"orc","hp":4}]})"),
               has("pass --entity netId"));
    CHECK_THAT(report("tick 1\nunit=4 hp=1\nunit=5 hp=2\n", "tick 1\nunit=5 hp=2\nunit=4 hp=1\n"),
               has("pass --entity unit"));
    CHECK_THAT(report(R"({"tick":1,"u":[{"hp":5}]})", R"({"tick":1,"u":[{"hp":4}]})"),
               !has("--entity"));
}

TEST_CASE("A golden of chosen columns has their cells, wherever in the tick their row is") {
    const Workspace here;
    here.write("game.sh", R"sh(echo tick,tick_phase,id,x,v; for tick in 0 1 2 3 4; do
        echo $tick,move,7,,1; echo $tick,hit,7,,2; echo $tick,,,$((tick == 3 ? $1 : 5)),; done)sh");
    for (const std::string trace :
         {"columns = ['x']", "columns = ['x']\nevery = 4", "columns = ['x', 'v']",
          "columns = ['twice']", "columns = ['sum']"}) {
        CAPTURE(trace);
        here.write("a.replay.toml",
                   "ticks = 4\nentity = 'id'\n[columns]\ntwice = 'x * 2'\n"
                   "sum = 'x + v'\n[trace]\n" +
                       trace);
        here.run("ticktape check --update --exec 'sh game.sh 5'");
        CHECK(here.shell("ticktape check --exec 'sh game.sh 5'").code == 0);
        CHECK(here.shell("ticktape check --exec 'sh game.sh 6'").code == 1);
    }
}

}  // namespace
}  // namespace ticktape::testing
