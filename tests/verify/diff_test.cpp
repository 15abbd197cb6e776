#include <bit>
#include <cmath>

#include <fmt/format.h>

#include "base/random.hpp"
#include "base/spell.hpp"
#include "support/catch.hpp"
#include "support/text_input.hpp"
#include "support/workspace.hpp"
#include "verify/diff/diff.hpp"

namespace ticktape::testing {
namespace {

using Pairs = std::vector<std::pair<const char*, const char*>>;

Difference diff(std::string_view a, std::string_view b, const DiffOptions& options = {}) {
    return diff_traces(text_file(a, "a"), text_file(b, "b"), options);
}

bool same_value(std::string_view a, std::string_view b, const DiffOptions& options = {}) {
    return diff(fmt::format("tick,x\n0,{}\n", a), fmt::format("tick,x\n0,{}\n", b), options)
        .equal();
}

/// Rows 0 to 999 of "tick,x,y", with `odd_row` in place of row 600.
std::string long_trace(std::string_view odd_row = "600,0.5,600") {
    std::string text = "tick,x,y\n";
    for (std::int32_t tick = 0; tick < 1000; ++tick) {
        text += tick == 600 ? fmt::format("{}\n", odd_row) : fmt::format("{0},0.5,{0}\n", tick);
    }
    return text;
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
                                    {"nan", "-1.#IND00"},
                                    {"true", "TRUE"},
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
                                    {"0e123456", "0e654321"},
                                    {"18446744073709551615", "18446744073709551614"},
                                    {"1.5", "1.5x"},
                                    {"idle", "Idle"}}) {
        CAPTURE(a, b);
        CHECK_FALSE(same_value(a, b));
        CHECK_FALSE(same_value(b, a));
    }
}

TEST_CASE("Every way to print a real agrees with every other, and none with its neighbour") {
    Random random(14);
    for (std::int32_t round = 0; round < 20'000; ++round) {
        const float value = round % 2 == 0
                                ? std::bit_cast<float>(static_cast<std::uint32_t>(random.next()))
                                : random.real(-1000, 1000);
        const float next = std::nextafter(value, 0.0F);
        if (!std::isfinite(value) || value == 0) {
            continue;
        }
        const auto likeness = [](const std::string& a, const std::string& b) {
            return judge(read_cell_text(a), read_cell_text(b)).likeness;
        };
        const auto spellings = [](float x) {
            return std::array{spelled(x), fmt::format("{:.8e}", x), fmt::format("{:.16e}", x)};
        };
        for (const std::string& a : spellings(value)) {
            CAPTURE(a);
            REQUIRE(nearest_binary32(read_cell_text(a)) == value);
            REQUIRE(read_cell_text(a).value == std::strtod(a.c_str(), nullptr));
            for (std::size_t i = 0; i < 3; ++i) {
                REQUIRE(likeness(a, spellings(value)[i]) == Likeness::same);
                REQUIRE(likeness(a, spellings(next)[i]) == Likeness::different);
            }
        }
    }
}

TEST_CASE("A column is binary64 if the traces agree on a number that no binary32 prints as") {
    const std::string wide = "0,0.30000000000000004\n";
    const Difference late = diff("tick,x\n-1,0.1\n" + wide, "tick,x\n-1,0.100000001\n" + wide);
    REQUIRE(late.columns.size() == 1);
    CHECK(late.columns[0].first.moment.tick == -1);
    CHECK(late.columns[0].binary64);
    CHECK_FALSE(diff("tick,x\n" + wide + "1,0.5\n", "tick,x\n" + wide + "1,0.50000006\n",
                     {.tolerance = {.ulps = 4}})
                    .equal());

    // The one telling number is among rows that are skipped in bulk.
    const Workspace here;
    here.write("a", long_trace("600,0.30000000000000004,600") + "1000,0.1,0\n");
    here.write("b", long_trace("600,0.30000000000000004,600") + "1000,0.100000001,0\n");
    CHECK_THAT(here.shell("cat a | ticktape diff - b").out, has("First difference at tick 1000"));
    here.run("ticktape diff a b --float32");
}

TEST_CASE("A declared precision overrides the rule, but never rounds integers") {
    CHECK(same_value("0.1", "0.10000000000000002", {.precision = Precision::binary32}));
    CHECK_FALSE(same_value("0.1", "0.100000001", {.precision = Precision::binary64}));
    CHECK_FALSE(same_value("16777216", "16777217", {.precision = Precision::binary32}));
    CHECK_FALSE(same_value("1e39", "2e39", {.precision = Precision::binary32}));
}

TEST_CASE("Tolerances accept what is near, and nothing that is no finite number") {
    const auto within = [](std::string_view a, std::string_view b, std::string_view limit) {
        return same_value(
            a, b, {.column_tolerances = {read_column_tolerance(fmt::format("x={}", limit), {})}});
    };
    CHECK(within("1.0", "1.1", "0.1"));
    CHECK_FALSE(within("1.0", "1.1000001", "0.1"));
    CHECK(within("1000", "1001", "1e-3rel"));
    CHECK_FALSE(within("1000", "1002", "1e-3rel"));
    CHECK(within("1", "1.00000024", "2ulp"));
    CHECK_FALSE(within("1", "1.00000036", "2ulp"));
    CHECK(within("1", "1.0000000000000004", "2ulp"));
    CHECK_FALSE(within("1", "1.0000000000000007", "2ulp"));
    CHECK(within("0", "-0", "1ulp"));
    CHECK(within("1e-9", "0", "1ulp,1e-6"));
    CHECK_FALSE(within("0", "-0", "0"));
    CHECK_FALSE(within("16777216", "16777218", "1ulp"));
    CHECK(within("9007199254740992", "9007199254740993", "1"));
    CHECK_FALSE(within("9007199254740992", "9007199254740993", "0.5"));
    for (const auto& [a, b] : Pairs{{"0", "nan"},
                                    {"0", ""},
                                    {"1e308", "inf"},
                                    {"inf", "nan"},
                                    {"a", "b"},
                                    {"0000000000000e12", "0000000000000e13"}}) {
        CHECK_FALSE(within(a, b, "1e308,1e9rel,1e18ulp"));
    }
    CHECK_THROWS_WITH(within("0", "0", "-1"), has("from 0 up"));
    CHECK_THROWS_WITH(within("0", "0", "0,5"), has("decimal point"));
}

TEST_CASE("diff names the first tick, its columns, both values and the errors") {
    CHECK(
        describe(diff("tick,x,y\n0,1,2\n7,1,2\n8,1,2\n", "Y;Tick;x\n2,0;0;1\n2,5;7;1\n3;8;4\n")) ==
        R"(First difference at tick 7:
  column  a  b    distance  ULPs
  y       2  2.5  0.5       2.1e+06
Around it:
    tick  y in a  in b
    0     2       2.0
  > 7     2       2.5
    8     2       3
Rows that differ: 2 of 3.
  column  first  rows  largest error  at  ULPs
  y       7      2     1              8
  x       8      1     3              8
Likely cause: A real divergence, too large for rounding, from tick 7, where y is off by 0.5.
)");
}

TEST_CASE("Rows that are equal in bytes are still checked by the rules") {
    CHECK(diff(long_trace(), long_trace()).shared_rows == 1000);
    for (const auto& [row, message] : Pairs{{"599,0.5,0", "a:602: tick 599 is repeated"},
                                            {"600,0.5", "a:602: the row has 2 cells"},
                                            {"600,1,2,3", "a:602: the row has 4 cells"},
                                            {",1,2", "a:602: the row has no 'tick'"},
                                            {"600,\"1,2\"", "a:602: the row has 2 cells"},
                                            {"3,1,2", "tick 3 follows tick 599"}}) {
        CHECK_THROWS_WITH(diff(long_trace(row), long_trace(row)), has(message));
    }
    const Difference one = diff(long_trace(), long_trace("600,0.50000006,600"));
    CHECK(one.differing_rows == 1);
    CHECK(one.columns.at(0).first_cell.gap.ulps(false) == 1);
    CHECK(one.context.front().moment.tick == 598);
    CHECK(one.context.back().moment.tick == 602);
}

TEST_CASE("A change to any one byte of a long trace is found") {
    const std::string trace = long_trace();
    for (std::size_t at = 5000; at < 5200; ++at) {
        std::string changed = trace;
        changed[at] = changed[at] == '7' ? '8' : '7';
        bool passed = false;
        try {
            passed = diff(trace, changed).equal();
        } catch (const Error&) {
            passed = false;
        }
        CAPTURE(at);
        CHECK_FALSE(passed);
    }
}

TEST_CASE("Keys may have any name, be times or several columns, and come in any order") {
    const Workspace here;
    here.write("a", "frame,id,px\n1,orc,1\n1,elf,2\n0,orc,3\n");
    here.write("b", "Title\nID\tstep\tx\norc\t0\t3\nelf\t1\t2\norc\t1\t1.5\n");
    CHECK_THAT(here.shell("ticktape diff a b --key frame,id --rename frame=step --rename px=x").out,
               has("First difference at frame 1, entity orc") && has("Ticks that differ: 1 of 2"));
    CHECK_THAT(here.refusal("ticktape diff a a --key frame"), has("a:3: frame 1 is repeated"));
    CHECK_THAT(here.refusal("ticktape diff a b"), has("--key"));
    CHECK(diff("t,x\n0.016666668,1\n0.1,2\n", "t,x\n0.0166666675,1\n1e-1,2\n",
               {.table = {.key = {"t"}}})
              .equal());
    CHECK(diff("tick,y,z\n0,1,2\n", "tick,y,z\n0,2,1\n",
               {.table = {.renames = {{"y", "z"}, {"z", "y"}}}})
              .equal());
}

TEST_CASE("Filters choose columns, and one that matches none is refused") {
    const Workspace here;
    here.write("a", "tick,pos.x,pos.y,note\n0,1,2,a\n");
    here.write("b", "tick,pos.x,pos.y,extra\n0,1,2.5,b\n");
    here.run("ticktape diff a b --columns pos.x");
    here.run("ticktape diff a b --ignore note,extra --ignore '*.y'");
    CHECK_THAT(here.run("ticktape diff a b --columns pos --abs 0.5"),
               has("1 cell off, by at most 0.5"));
    CHECK(here.shell("ticktape diff a b --columns pos --abs 0.5 --tolerance pos.y=0.1").code == 1);
    CHECK(here.shell("ticktape diff a b --columns pos.x,note").code == 1);
    for (const char* flags : {"--columns pos.q", "--ignore nope", "--tolerance 'vel.*=1'"}) {
        CHECK_THAT(here.refusal(fmt::format("ticktape diff a b {}", flags)),
                   has("no column matches"));
    }
    CHECK_THAT(here.refusal("ticktape diff a b --ignore '*'"), has("no column to compare"));
    CHECK_THAT(here.refusal("ticktape diff a b --columns tick"), has("no column to compare"));
    CHECK_THAT(here.refusal("ticktape diff a b --rename note=nope"), has("--rename"));
    CHECK_THAT(here.refusal("ticktape diff a b --abs nan"), has("--abs: the tolerance is 'nan'"));
}

TEST_CASE("Missing rows and columns differ") {
    CHECK(diff("tick,x\n0,1\n", "x,tick\n1.0,0\n").equal());
    CHECK(describe(diff("tick,x\n0,1\n1,1\n2,1\n", "tick,x\n0,1\n2,1\n")) ==
          "Only in a: 1 row, from tick 1.\n");
    CHECK_THAT(describe(diff("tick,x\n", "tick,x\n0,1\n")),
               has("Only in b: 1 row, from tick 0.\n"));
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
    CHECK_THAT(here.run("(ticktape diff --json a b || test $? = 1) | tr -d ' \\n'"),
               has(R"("equal":false)") && has(R"("first":{"tick":8,"columns":["x\""])"));
    CHECK_THAT(here.refusal("ticktape diff a missing"), has("missing: cannot open"));
}

TEST_CASE("A tolerance excuses neither a digest nor a binary64's own steps") {
    CHECK_FALSE(diff("tick,state_crc\n0,12345678\n", "tick,state_crc\n0,12345679\n",
                     {.tolerance = {.absolute = 2}})
                    .equal());
    CHECK_FALSE(same_value("100000000", "100000030",
                           {.precision = Precision::binary32, .tolerance = {.ulps = 4}}));
    CHECK_FALSE(diff("tick,x\n0,1.0\n1,0.30000000000000004\n",
                     "tick,x\n0,1.0000001\n1,0.3000000000000001\n", {.tolerance = {.ulps = 1}})
                    .equal());
}

TEST_CASE("No cause is named where the evidence is in doubt") {
    CHECK(diff("tick,x\n0,0.1\n1,0.30000000000000004\n",
               "tick,x\n0,0.100000001\n1,0.30000000000000004\n")
              .causes.empty());
    CHECK(diff("tick,pos.x,pos.y\n1,20000.5,0.25\n2,20000.5,0.25\n",
               "tick,pos.x,pos.y\n1,20000.5,0.26\n2,20000.5,1.9\n")
              .causes.empty());
}

TEST_CASE("An empty key is refused by name") {
    CHECK_THAT(Workspace().refusal(R"(printf '\ntick\n0\n' >a; ticktape diff a a --key '')"),
               has("--key"));
}

}  // namespace
}  // namespace ticktape::testing
