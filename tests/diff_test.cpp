#include "diff/diff.hpp"

#include "diff/same_value.hpp"
#include "support/catch.hpp"
#include "support/text_input.hpp"
#include "support/workspace.hpp"

namespace ticktape::testing {
namespace {

using Pairs = std::vector<std::pair<const char*, const char*>>;

Difference diff(std::string_view a, std::string_view b) {
    return diff_traces(text_file(a, "a"), text_file(b, "b"));
}

TEST_CASE("Spelling is no difference") {
    for (const auto& [a, b] : Pairs{{"1.5e0", "1.5"},
                                    {"0.1", "0.100000001"},
                                    {"0.1", "0.10000000149011612"},
                                    {"0.1", "0.10000000000000001"},
                                    {"60", "+60.000"},
                                    {"-0", "-0.0e5"},
                                    {"1e-45", "1.40129846e-45"},
                                    {"123456792", "1.2345679e+08"},
                                    {"nan", "-nan(ind)"},
                                    {"-inf", "-Infinity"},
                                    {"00000000000000ab", "00000000000000AB"}}) {
        CAPTURE(a, b);
        CHECK(same_value(a, b));
        CHECK(same_value(b, a));
    }
}

TEST_CASE("Any changed bit is a difference") {
    for (const auto& [a, b] : Pairs{{"0", "-0"},
                                    {"0", ""},
                                    {"0", "nan"},
                                    {"inf", "-inf"},
                                    {"1", "1.00000012"},
                                    {"0.1", "0.10000000000000002"},
                                    {"0.1", "0.100000002"},
                                    {"0.100000000", "0.100000001"},
                                    {"16777216", "16777217"},
                                    {"16777216.0", "16777217.0"},
                                    {"0", "1e-60"},
                                    {"9007199254740992", "9007199254740993"},
                                    {"1e999", "2e999"},
                                    {"0000000000000e12", "0000000000000e13"},
                                    {"idle", "Idle"}}) {
        CAPTURE(a, b);
        CHECK_FALSE(same_value(a, b));
        CHECK_FALSE(same_value(b, a));
    }
}

TEST_CASE("diff names the first tick, its columns and both values") {
    const Difference difference =
        diff("tick,x,y\n0,1,2\n7,1,2\n8,1,2\n", "Y;Tick;x\n2,0;0;1\n2,5;7;1\n3;8;4\n");
    CHECK_FALSE(difference.equal());
    CHECK(difference.differing_rows == 2);
    CHECK(describe(difference) ==
          "First difference at tick 7:\n  column  a  b\n  y       2  2.5\nRows that differ: 2 of "
          "3.\n");
}

TEST_CASE("Missing rows and columns differ") {
    CHECK(diff("tick,x\n0,1\n", "x,tick\n1.0,0\n").equal());
    CHECK(describe(diff("tick,x\n0,1\n1,1\n2,1\n", "tick,x\n0,1\n2,1\n")) ==
          "Only in a: 1 row, from tick 1.\n");
    CHECK(describe(diff("tick,x\n", "tick,x\n0,1\n")) == "Only in b: 1 row, from tick 0.\n");
    CHECK(describe(diff("tick,x\n0,1\n", "tick,x,y\n0,1,2\n")) == "Only in b: 1 column, 'y'.\n");
}

TEST_CASE("A row whose first cell starts with # is not taken for a comment") {
    CHECK_FALSE(diff("colour,tick\nred,0\n#ff0000,1\n", "colour,tick\nred,0\n#00ff00,1\n").equal());
    CHECK(diff("tick,x\n# one, two, three\n# padded,\n0,1\n", "tick,x\n0,1\n").equal());
}

TEST_CASE("diff refuses what it cannot compare") {
    CHECK_THROWS_WITH(diff("tick\n0\n0\n", "tick\n0\n0\n"), has("a:3: tick 0 is repeated"));
    CHECK_THROWS_WITH(diff("tick\n0\n1\n", "tick\n1\n0\n"), has("b:3: tick 0 follows tick 1"));
    CHECK_THROWS_WITH(diff("tick,x\n", "tick,x\n"), has("neither trace has a row"));
    CHECK_THROWS_WITH(diff("", ""), has("empty"));
}

TEST_CASE("The diff command's exit codes follow cmp") {
    const Workspace here;
    here.write("a", "tick,\"x\"\"\"\n0,1\n8,0\n");
    here.write("b", "tick,\"x\"\"\"\n0,1\n8,-0\n");
    CHECK(here.run("gzip -c a | ticktape diff a -") == "Same: 2 rows and 2 columns.\n");
    CHECK(here.shell("ticktape diff a b").code == 1);
    CHECK_THAT(here.run("ticktape diff --json a b | tr -d ' \\n'"),
               has(R"("equal":false)") && has(R"("first":{"tick":8,"columns":["x\""])"));
    CHECK_THAT(here.refusal("ticktape diff a missing"), has("missing: cannot open"));
}

}  // namespace
}  // namespace ticktape::testing
