#include <algorithm>

#include <fmt/format.h>

#include "support/bodies.hpp"
#include "support/catch.hpp"
#include "support/text_input.hpp"
#include "support/workspace.hpp"
#include "verify/diff/diff.hpp"

namespace ticktape::testing {
namespace {

using BodyChange = std::function<void(std::int32_t tick, LoggedBody& body)>;

constexpr std::array log_forms = {LogForm::csv, LogForm::line_a_tick, LogForm::line_a_body,
                                  LogForm::pairs};

Difference diff_logs(const BodyLog& a, const BodyLog& b, const DiffOptions& options = {}) {
    return diff_traces(text_file(a.text(), "a"), text_file(b.text(), "b"), options);
}

std::string report_of(const BodyChange& change) {
    return describe(diff_logs({}, {.change = change}));
}

/// Body 13 is nudged at tick 30, body 2 a little, and body 5 feels it later.
void nudge(std::int32_t tick, LoggedBody& body) {
    body.y += tick >= 30 && body.id == 13 ? 0.5 : 0;
    body.x += tick >= 30 && (body.id == 2 || body.id == 13) ? 0.0625 : 0;
    body.x += tick >= 45 && body.id == 5 ? 8 : 0;
}

TEST_CASE("The first difference is the entity and column with the largest error of its tick") {
    const std::string wanted = R"(First difference at tick 30, entity 13:
  column  a        b        distance  ULPs
  b.y     40.5625  41.0625  0.5       131072
  b.x     20.625   20.6875  0.0625    32768
Around it, for entity 13:
    tick  b.y in a   in b       b.x in a  in b
    28    38.75      38.75      20.125    20.125
    29    39.640625  39.640625  20.375    20.375
  > 30    40.5625    41.0625    20.625    20.6875
    31    41.515625  42.015625  20.875    20.9375
    32    42.5       43         21.125    21.1875
Entities that differ: 3.
  entity  first  error   in
  13      30     0.5     b.y
  2       30     0.0625  b.x
  5       45     8       b.x
Ticks that differ: 30 of 60.
  column  first  rows  largest error  at             ULPs
  b.y     30     30    0.5            30, entity 13  131072
  b.x     30     75    8              45, entity 5   4.19e+06
Likely cause: A real divergence, too large for rounding, from tick 30, where b.y of entity 13 is off by 0.5.
)";
    for (const LogForm first : log_forms) {
        for (const LogForm second : log_forms) {
            CAPTURE(first, second);
            CHECK(diff_logs({.form = first}, {.form = second, .is_reversed = true}).equal());
            CHECK(describe(diff_logs({.form = first},
                                     {.form = second, .is_reversed = true, .change = nudge})) ==
                  wanted);
        }
    }
}

TEST_CASE("An entity that only one trace has is an event like any other") {
    const std::string gone = report_of([](std::int32_t tick, LoggedBody& body) {
        body.is_there = body.id != 9 || tick < 15;
        body.x += tick >= 20 ? 1 : 0;
    });
    CHECK_THAT(gone, has("First difference at tick 15: only a has entity 9.") &&
                         has("> 15    12.875    (no row)") &&
                         has("Entity 9 is missing from b at tick 15") &&
                         has("Values part only after that, at tick 20") && !has("divergence"));
    CHECK_THAT(report_of([](std::int32_t tick, LoggedBody& body) { body.is_there = tick != 7; }),
               has("First difference at tick 7: only a has entity 0."));
    CHECK_THAT(report_of([](std::int32_t tick, LoggedBody& body) {
                   body.x *= tick >= 5 ? 1 + 0x1p-23 : 1;
                   body.is_there = body.id != 9 || tick < 15;
               }),
               has("First difference at tick 5") && !has("stays small"));
}

TEST_CASE("A column `entity` names entities, also where no tick has two") {
    const std::string one = "tick,entity,x\n0,7,1\n1,7,2\n";
    const auto diff = [&](std::string_view other, const DiffOptions& options = {}) {
        return diff_traces(text_file(one), text_file(other), options);
    };
    const Difference renamed = diff("tick,entity,x\n0,7,1\n1,9,2\n");
    CHECK(renamed.first_differences.at(0).key.entity == "7");
    CHECK(renamed.first_differences.at(0).only_in == 0);

    // A trace without that column is taken to be of the other's only entity.
    CHECK(diff("tick,x\n0,1\n1,2\n").only_in[0].columns == std::vector<std::string>{"entity"});
    CHECK(diff("tick,x\n0,1\n1,2\n", {.ignored = {"entity"}}).equal());
    CHECK(diff("tick,x\n0,1\n1,3\n", {.ignored = {"entity"}}).first_cells.at(0).column == "x");
    CHECK_FALSE(diff("tick=0 x=1\ntick=1 x=2\n").equal());
}

TEST_CASE("An entity that comes late is seen under any title") {
    const Workspace here;
    here.write("g.replay.toml", "tape = '2 end'\n");
    for (const char* title : {"", "2026-03-01 session log\n", "1\n\n# 2\n", "entity log\n"}) {
        CAPTURE(title);
        here.write("t", fmt::format("{}tick,entity,x\n0,a,0\n1,a,0\n1,b,100\n2,a,0\n", title));
        const std::string check = "ticktape check g.replay.toml --exec ";
        CHECK_THAT(here.failure("rm -f g.trace.csv;" + check + "'cat t' --always 'x < 5'"),
                   has("100"));
        here.run(check + "'cat t' --update");
        CHECK(here.read("g.trace.csv") == "tick,entity,x\n0,a,0\n1,a,0\n1,b,100\n2,a,0\n");
        CHECK_THAT(here.failure(check + "'sed s/b,100/b,7/ t'"), has("tick 1, entity b"));
    }
}

TEST_CASE("A golden that leaves out its program's only entity still holds, and sees a second") {
    const Workspace here;
    here.write("g.replay.toml", "tape = '1 end'\ntrace.columns = ['x']\n");
    here.write("g.trace.csv", "tick,x\n0,1\n1,2\n");
    here.write("t", "tick,entity,x,y\n0,a,1,0\n1,a,2,0\n");
    here.run("ticktape check g.replay.toml --exec 'cat t'");
    CHECK_THAT(here.failure("ticktape check g.replay.toml --exec 'sed s/a,2/a,3/ t'"),
               has("tick 1"));
    CHECK_THAT(here.failure("ticktape check g.replay.toml --exec 'cat t; echo 1,b,2,0'"),
               has("tick 1"));
}

TEST_CASE("Ids are matched in any spelling, and the row of the whole tick is compared") {
    const Workspace here;
    here.write("a", "tick,id,x,hash\n0,,,aa\n0,7,1,\n0,10,2,\n1,7,1,\n");
    here.write("b", "tick,entity,x,hash\n0,10.0,2,\n0,007,1,\n0,,,aa\n1,,,\n1,7,1,\n");
    here.run("cat b | ticktape diff a - --entity id");
    CHECK_THAT(here.failure("sed /aa/d b | ticktape diff a - --entity id"),
               has("hash") && has("(empty)"));
    CHECK_THAT(here.refusal("ticktape diff a a"),
               has("a:3: tick 0 is repeated; to read these logs, pass --entity id"));
    CHECK_THAT(here.refusal("ticktape diff a a --entity who"), has("no column 'who'"));
    CHECK_THAT(here.refusal("sed s/10,2/7,2/ a | ticktape diff a - --entity id"),
               has("stdin:4: entity 7 is repeated in tick 0"));
    // Each entity's rows together are sorted.
    here.run("(head -1 a; tail -n +2 a | sort -t, -k2) >c; ticktape diff c b --entity id");
}

TEST_CASE("Leaving out all the columns of some entities leaves those out") {
    const Workspace here;
    here.write("a", R"({"tick":1,"u":[{"id":1,"x":1},{"id":2,"x":1}],"fx":[{"id":9,"a":1}]})");
    here.run("sed s/9/8/ a >b; ticktape diff a b --ignore fx && ticktape diff a b --columns u");
    CHECK_THAT(here.failure("sed s/2/3/ b | ticktape diff a - --ignore fx"), has("entity 2"));
}

TEST_CASE("JSON names the entity, and a key of several columns keeps its form") {
    const Workspace here;
    here.write("a", BodyLog{}.text());
    here.write("b", BodyLog{.change = nudge}.text());
    const auto json = [&](std::string_view flags) {
        return here.run(
            fmt::format("(ticktape diff a b --json {} || test $? = 1) | tr -d ' \\n'", flags));
    };
    CHECK_THAT(json(""), has(R"("first":{"tick":30,"entity":"13","columns":["b.y","b.x"])") &&
                             has(R"({"entity":"5","first_tick":45,"column":"b.x","error":8.0})"));
    CHECK_THAT(json("--key tick,entity"),
               has(R"("rows":1200)") && has(R"("first":{"tick":"30/13")"));
}

TEST_CASE("A trace that has half a path is not in the legend of the paths") {
    const Workspace here;
    here.write("a", "tick,pos.x,pos.y,pos.z\n0,0,0,0\n1,1,0,1\n");
    here.write("b", "tick,pos.z\n0,0\n1,2\n");
    CHECK_THAT(here.run("ticktape plot a b -o two.svg; cat two.svg"),
               has(">pos in a<") && !has(">pos in b<"));
}

TEST_CASE("Charts have a line for each entity, those that differ first") {
    const Workspace here;
    here.write("a", BodyLog{.form = LogForm::line_a_tick}.text());
    here.write("b", BodyLog{.change = nudge}.text());
    here.run("cat b | ticktape diff a - --report r.html >/dev/null || test $? = 1");
    here.run(
        "cat b | ticktape plot a - --columns b.y,b.x -o two.svg; ticktape plot a --columns b.y -o "
        "one.svg");
    for (const char* name : {"r.html", "two.svg"}) {
        const std::string picture = here.read(name);
        CHECK(picture.find(">13 in a<") < picture.find(">2 in a<"));
        CHECK_THAT(picture,
                   has(">5 in stdin<") && !has(">0 in a<") && has("grey: the other entities"));
    }
    CHECK(here.run("grep -c 'class=\"line\"' one.svg; sed -n '/class=\"others\"/,/<.g>/p' one.svg "
                   "| grep -c '<path'") == "6\n14\n");
}

TEST_CASE("Memory does not grow with a log of entities") {
    if (skips_memory_limits()) {
        return;
    }
    // Every entity is new and differs, so that whatever is kept for each would add up.
    CHECK_THAT(
        Workspace().failure(
            "log() { awk -v x=$1 'BEGIN { for (i = 0; i < 1500000; ++i) "
            "printf \"tick=%d entity=%d x=%s\\n\", i / 1000, i, x }'; }; "
            "log 1.5 >a; log 1.5000001 | (ulimit -v 150000; taskset -c 0 ticktape diff a -)"),
        has("Entities that differ: at least"));
}

}  // namespace
}  // namespace ticktape::testing
