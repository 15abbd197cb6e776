#include <algorithm>
#include <cmath>
#include <map>

#include <fmt/format.h>

#include "base/text.hpp"
#include "support/catch.hpp"
#include "support/workspace.hpp"
#include "view/reduced_line.hpp"

namespace ticktape::testing {
namespace {

std::string query(const Workspace& here, std::string_view file, std::string_view path) {
    const std::string answer = here.run(fmt::format("xmllint --xpath '{}' {}", path, file));
    return answer.substr(0, answer.find_last_not_of('\n') + 1);
}

TEST_CASE(
    "A reduced line of a million samples is small, and keeps a spike and a gap of one sample") {
    const std::map<std::int32_t, double> odd_ones = {{5, NAN}, {123'457, 9}, {700'001, -9}};
    ReducedLine line;
    for (std::int32_t i = 0; i < 1'000'000; ++i) {
        line.add({static_cast<double>(i), odd_ones.contains(i) ? odd_ones.at(i) : i % 7 * 0.1});
    }
    const std::vector<Sample> samples = line.samples();
    const auto count = [&](auto test) {
        return std::count_if(samples.begin(), samples.end(), test);
    };
    CHECK(samples.size() < 5000);
    CHECK(count([](Sample s) { return s.x == 123'457 && s.y == 9; }) == 1);
    CHECK(count([](Sample s) { return s.x == 700'001 && s.y == -9; }) == 1);
    CHECK(count([](Sample s) { return s.x == 5 && !s.finite(); }) == 1);
    CHECK(std::is_sorted(samples.begin(), samples.end(),
                         [](Sample a, Sample b) { return a.x < b.x; }));
    CHECK(samples.back().x == 999'999);
}

TEST_CASE("Markup keeps good text, and replaces what XML cannot hold") {
    CHECK(escape_markup("<a href='x'>&\"é😀") == "&lt;a href=&#39;x&#39;&gt;&amp;&quot;é😀");
    for (const char* bad : {"\x01", "\xff", "\xc3", "\x80"}) {
        CHECK(escape_markup(bad) == "\xef\xbf\xbd");
    }
    CHECK(escape_markup("\xed\xa0\x80").find('\xed') == std::string::npos);
}

TEST_CASE("plot draws chosen columns, paths over the scene, and two traces together") {
    const Workspace here;
    here.run(
        "cp -r \"$SOURCE/replays\" .; ticktape plot replays/fps/towers.replay.toml -o run.svg");
    CHECK(query(here, "run.svg", "count(//*[@class=\"solids\"]/*) > 0") == "true");
    CHECK(query(here, "run.svg", "count(//*[text()=\"cam.fovy\"])") == "1");

    here.write("a.csv", "tick,x,y,<script>&,state\n0,0,0,1,idle\n1,1,2,nan,run\n2,2,0,3,run\n");
    here.write("<b>.csv", "tick;X;Y\n0;0;0\n2;2,5;1\n");
    here.run(
        "ticktape plot a.csv '<b>.csv' -o both.svg; ticktape plot - --columns x -o - <a.csv "
        ">one.svg");
    // The path, x and y of each, and the column that only the first has. The second skips a tick.
    CHECK(query(here, "both.svg", "count(//*[@class=\"line\"])") == "4");
    CHECK(query(here, "both.svg", "count(//*[@class=\"dots\"])") == "3");
    CHECK(query(here, "both.svg", "count(//*[@class=\"gap\"])") == "1");
    CHECK(query(here, "both.svg", "count(//*[text()=\"<script>&\" or text()=\"<b>.csv\"])") == "3");
    CHECK(query(here, "one.svg", "count(//*[@class=\"line\"])") == "1");
    CHECK_THAT(here.refusal("ticktape plot a.csv --columns q -o c.svg"), has("no column matches"));
    CHECK_THAT(here.refusal("ticktape plot a.csv --columns state -o c.svg"), has("has a number"));
}

TEST_CASE("A report of many failures stays under 2 MB, and names each") {
    const Workspace here;
    here.run(
        "awk 'BEGIN { for (i = 1; i < 9000; i++) print i, \"move\", i * 7 % 23 - 11, 0 \"\\n\" i, "
        "\"hold w\" }' >a.tape");
    for (std::int32_t i = 0; i < 20; ++i) {
        here.write(fmt::format("r{}.replay.toml", i), "model = 'fps'\ninput = 'a.tape'\n");
    }
    here.run("ticktape check --update .");
    CHECK(here.shell("ticktape check . --set friction=0.8 --report r.html").code == 1);
    const std::string page = here.read("r.html");
    CHECK(page.size() < 2'000'000);
    CHECK_THAT(page, has("0 passed, 20 failed") && has("<h2>r9.replay.toml</h2>") &&
                         has("First difference: tick 2"));
}

}  // namespace
}  // namespace ticktape::testing
