// Patterns are read as Golly and libpng's own tools read them.
#include <utility>

#include <fmt/format.h>

#include "support/catch.hpp"
#include "support/workspace.hpp"

namespace ticktape::testing {
namespace {

TEST_CASE("Every spelling of the rule that bgolly loads means what it does there") {
    const Workspace here;
    for (const auto& [name, text] : std::to_array<std::pair<const char*, const char*>>({
             {"a.rle", "#r WireWorld:T6,3\nx = 6, y = 1\nBA4C!\n"},
             {"a.rle", "#r WireWorld:T6,3\nx = 6, y = 1, rule = WireWorld\nBA4C!\n"},
             {"a.rle", "x = 6, y = 1, rule = WireWorld,\nBA4C!\n"},
             {"a.rle", "x = 6, y = 1, rule = WireWorld:T6,\nBA4C!\n"},
             {"a.rle", "x = 6, y = 1, rule = WireWorld:T,8\nBA4C!\n"},
             {"a.rle", "x = 6, y = 1, rule = WireWorld and more\nBA4C!\n"},
             {"a.mcl", "#MCell 4.20\n#RULE WireWorld\n#L BA9C\n"},
             {"a.mc",
              "[M2]\n#R WireWorld\n#FRAMES 2 0 2^0\n1 2 1 0 0\n1 3 3 0 0\n2 1 2 0 0\n#FRAME 0 3\n1 "
              "3 2 0 0\n1 1 3 0 0\n2 4 5 0 0\n#FRAME 1 6\n"},
         })) {
        CAPTURE(text);
        here.write(name, text);
        here.run(fmt::format(
            "bgolly -i 1 -m 7 -o golly.rle {0}; ticktape run {0} --ticks 7 --save ours.rle", name));
        CHECK(here.run("tail -n +2 ours.rle") == here.read("golly.rle"));
    }
    here.write("b.rle", "#r /2/3\nx = 2, y = 2\n2A$2B!");
    CHECK_THAT(here.refusal("ticktape run b.rle --ticks 0"), has("b.rle:1: the rule is '/2/3'"));
    here.write("b.mc", "[M2]\n#R WireWorld\n#FRAMES 2 0 2^0\n1 2 1 0 0\n#FRAME 0 1\n");
    CHECK_THAT(here.refusal("ticktape run b.mc --ticks 0"), has("cut short"));
    here.write("c.rle", "#CXRLE Pos=5000000000,0\nx = 4, y = 1, rule = WireWorld\nBA2C!");
    CHECK(here.warnings("ticktape run c.rle --ticks 0").empty());
    CHECK_THAT(here.warnings("ticktape convert c.rle d.rle"), has("Golly wraps"));
}

TEST_CASE("A PNG's samples are taken as they are, whatever its depth, gamma or interlacing") {
    const Workspace here;
    here.run(
        "ticktape run \"$SOURCE/replays/wireworld/noise.replay.toml\" --save a.png --palette "
        "golly; ticktape convert a.png wanted.txt --palette golly");
    for (const char* writer : {"pnmtopng -gamma 1.8", "pnmtopng -force -gamma 1",
                               "pamdepth 65535 | pamtopng -interlace", "pnmtopng -interlace"}) {
        CAPTURE(writer);
        CHECK(here.run(fmt::format(
                  "pngtopnm a.png | {} >b.png; ticktape convert b.png - --to txt --palette golly",
                  writer)) == here.read("wanted.txt"));
    }
}

TEST_CASE("A zip's pattern may have any name, and a text any alphabet") {
    const Workspace here;
    here.write("zähler.rle", "BA4C!");
    here.write("a.txt", " 123\n1  ·1\n");
    here.write("b.txt", "·○●█x█\n");
    CHECK(here.run("python3 -m zipfile -c a.zip z*.rle; ticktape convert a.zip - --to txt") ==
          "tH####\n");
    CHECK(here.run("ticktape convert a.txt - --to txt --alphabet 321") == ".#tH.\n#...#\n");
    CHECK(here.run("ticktape convert - - --to txt --alphabet ●○█ <b.txt") == ".tH#.#\n");
    CHECK_THAT(here.warnings("ticktape convert z*.rle c.txt --alphabet 'Ht#'"),
               has("does nothing"));
    CHECK_THAT(here.refusal("ticktape convert a.txt b.rle --alphabet 331"), has("three different"));
    CHECK_THAT(here.refusal("ticktape convert a.txt b.rle --alphabet xyz"),
               has("none of the characters"));
}

}  // namespace

}  // namespace ticktape::testing
