#include <fmt/format.h>

#include "base/io/output_file.hpp"
#include "support/catch.hpp"
#include "support/grids.hpp"
#include "support/text_input.hpp"
#include "support/workspace.hpp"
#include "wireworld/formats/pattern.hpp"

namespace ticktape::testing {
namespace {

using Cells = std::vector<CellEdit>;

void save(const Grid& grid, const std::filesystem::path& path) {
    const std::unique_ptr<Sink> sink = open_output(path);
    pattern_format_for(path).write(grid, {.warn = ignore_warning}, *sink);
    sink->finish();
}

TEST_CASE("RLE is read in all its spellings") {
    const Cells wanted = {{{1, 0}, Cell::head}, {{2, 0}, Cell::tail}, {{12, 3}, Cell::conductor}};
    for (const char* text : {"x = 13, y = 4, rule = WireWorld\n.AB3$12.C!\n",
                             "#C note\r\nx=1,y=1,rule=wireworld\r\nboB3$1\r\n2bC! rest",
                             "Title\nx = 0, y = 0\n.AB$\n#C note\n2$12. C\n!", ".AB3$12.C!"}) {
        CAPTURE(text);
        CHECK(cells_of(pattern(text)) == wanted);
    }
    CHECK(
        pattern("#CXRLE Pos=-70,5 Gen=9\nx = 200, y = 1, rule = WireWorld\n200C!").bounding_box() ==
        Rect{-70, 5, 200, 1});
    CHECK(pattern("#CXRLE Pos=0,0 Gen=9\nC!").generation == 9);

    const Grid torus = pattern("x = 3, y = 1, rule = WireWorld:T10,4\n3C!");
    CHECK(torus.topology() == Topology{10, 4, true});
    CHECK(torus.bounding_box() == Rect{-1, 0, 3, 1});
}

TEST_CASE("Runs of any length land on the right cells, wherever they start in a tile") {
    Random random(7);
    for (std::int32_t round = 0; round < 200; ++round) {
        const std::int64_t left = random.between(-70, 70);
        std::string text = fmt::format("#CXRLE Pos={},0\nx = 0, y = 0, rule = WireWorld\n", left);
        Cells wanted;
        Point cursor{left, 0};
        for (std::int32_t run = 0; run < 100; ++run) {
            const std::int64_t length = random.between(1, random.one_in(8) ? 140 : 10);
            const auto state = static_cast<std::size_t>(random.between(0, 3));
            text += length > 1 || random.one_in(8) ? std::to_string(length) : "";
            text += random.one_in(16) ? "\n" : "";
            text += std::string_view(".ABC")[state];
            for (const std::int64_t end = cursor.x + length; cursor.x < end; ++cursor.x) {
                if (state != 0) {
                    wanted.push_back({cursor, static_cast<Cell>(state)});
                }
            }
            if (random.one_in(30)) {
                text += '$';
                cursor = {left, cursor.y + 1};
            }
        }
        CAPTURE(text);
        REQUIRE(cells_of(pattern(text + "!")) == wanted);
    }
}

TEST_CASE("A pattern's header tells its format, whatever the lines after it look like") {
    const Workspace here;
    here.write("wire", "#C A wire\nx = 3, y = 1, rule = WireWorld\nBAC!\n1-5 hold w\n");
    CHECK(here.run("ticktape run wire --ticks 2 --columns heads") == "tick,heads\n0,1\n1,1\n2,0\n");
}

TEST_CASE("A pattern that is cut is refused, or doubted where that is not certain") {
    const auto doubts = [](std::string_view text, std::string dialect = "") {
        std::string warnings;
        read_pattern(text_file(text), {.dialect = std::move(dialect), .warn = warn_into(warnings)});
        return warnings;
    };
    CHECK_THROWS_WITH(pattern("x = 6, y = 5\nBA4C$6C$"), has("it has 2 of its 5 rows"));
    CHECK_THROWS_WITH(pattern("#MCell\n#L BA4C$\n6C$6C\n"), has("file:3: this line of cells"));
    CHECK_THAT(doubts("6 3\n~@####\n", "quinapalus"), has("--allow cut-file"));

    // With this many nodes, a last number of 1 may have been 10 or 11.
    std::string nodes = "[M2]\n#R WireWorld\n1 0 0 0 3\n";
    for (std::int32_t i = 0; i < 10; ++i) {
        nodes += fmt::format("1 0 0 0 2\n#FRAME {} {}\n", i, i + 2);
    }
    for (const std::string& text : std::initializer_list<std::string>{
             "x = 6, y = 2\nBA4C$3C", "BA4C$6C$", "#MCell\n#L BA4C$3C", "#MCell\n#L BA4C$\n#",
             "tH####\n#....#\n###", nodes + "2 1 0 0 1"}) {
        CAPTURE(text);
        CHECK_THAT(doubts(text), has("--allow cut-file"));
    }
    for (const char* whole :
         {"x = 6, y = 2\nBA4C$6C", "x = 6, y = 2\nBA4C$3C$\n", "x = 6, y = 5\nBA4C!",
          "tH####\n#....#\n###\n", "[M2]\n1 0 0 0 3\n2 0 0 0 1"}) {
        CAPTURE(whole);
        CHECK(doubts(whole).empty());
    }
}

TEST_CASE("A macrocell root is centred on the corner of cell (0, 1)") {
    const Grid grid = pattern("[M2] (x)\n#G 7\n#R WireWorld\n1 1 0 0 2\n1 3 0 0 0\n2 2 0 0 1\n");
    CHECK(cells_of(grid) ==
          Cells{{{-2, -1}, Cell::conductor}, {{0, 1}, Cell::head}, {{1, 2}, Cell::tail}});
    CHECK(grid.generation == 7);
}

TEST_CASE("MCell is read with either kind of rule, and placed as Golly places it") {
    const Grid named =
        pattern("#MCell 4.20\r\n#GOLLY WireWorld\r\n#D note\r\n#L .AB1\r\n#L 0C$C\r\n");
    CHECK(named.bounding_box() == Rect{0, 0, 13, 2});
    const Grid table = pattern(
        "#MCell\n#RULE 1,0,0,0,0,0,0,0,0,0,0,0,0,2,2,2,2,2,2,2,2,2,0,3,3,3,3,3,3,3,3,3,\n"
        "#RULE 0,3,1,1,3,3,3,3,3,3\n#BOARD 20x10\n#WRAP 1\n#L ABC\n");
    CHECK(table.topology() == Topology{20, 10, true});
    CHECK(table.bounding_box() == Rect{-1, 0, 3, 1});
    CHECK_THROWS_WITH(pattern("#MCell\n#RULE 23/3\n#L 3A\n"), has("file:2: the rule is '23/3'"));
    CHECK_THROWS_WITH(pattern("#MCell\n#L 3C\n#L D\n"), has("file:3: 'D'"));
}

TEST_CASE("Text is read in five dialects") {
    const Cells wanted = {{{0, 1}, Cell::tail}, {{1, 1}, Cell::head}, {{3, 1}, Cell::conductor}};
    for (const char* text : {"....\ntH.#\n", "\ntH .\n", "4 2\n\n~@ #\n", "4 2 by Hand\n~@x#\n",
                             "4 2\n~@ #\n", "....\r\nQE.#"}) {
        CAPTURE(text);
        CHECK(cells_of(pattern(text)) == wanted);
    }
    CHECK_THROWS_WITH(pattern("tH..\n"), has("--dialect rosetta"));
    CHECK(read_pattern(text_file("tH..\n"), {.dialect = "rosetta", .warn = {}})
              .count(Cell::conductor) == 2);
    CHECK(read_pattern(text_file("tH..\n"), {.dialect = "ticktape", .warn = {}})
              .count(Cell::conductor) == 0);
    CHECK_THROWS_WITH(pattern("4 9\n~@ #\n"), has("--dialect rezmason"));
    CHECK_THROWS_WITH(pattern("tH#\n#E#\n"),
                      has("file:1: 't' is not a cell of the quicky dialect"));
}

TEST_CASE("Text keeps its empty margins") {
    const Workspace here;
    save(pattern(".....\n.tH#.\n.....\n"), here.path("a.txt"));
    CHECK(here.read("a.txt") == ".....\n.tH#.\n.....\n");
}

TEST_CASE("Bad patterns are refused with the line or the cause") {
    CHECK_THROWS_WITH(pattern("x = 3, y = 1, rule = B3/S23\n3o!"),
                      has("file:1: the rule is 'B3/S23'"));
    CHECK_THROWS_WITH(pattern("x = 3, y = 1, rule = WireWorldMarked\n3C!"),
                      has("'WireWorldMarked'"));
    CHECK_THROWS_WITH(pattern("x = 3, y = 1\n3o!"), has("most likely Life"));
    CHECK_THROWS_WITH(pattern("x = 3, y = 1, rule = WireWorld:K4*,4\n3C!"), has("Klein bottle"));
    CHECK_THROWS_WITH(pattern("x = 3, y = 1, rule = WireWorld:T4+1,4\n3C!"), has("shifted torus"));
    CHECK_THROWS_WITH(pattern("x = 9, y = 1, rule = WireWorld:P4\n9C!"), has("do not fit"));
    CHECK_THROWS_WITH(pattern("x = 3, y = 2\n3C$\n2D!"),
                      has("file:3: 'D' is not a Wireworld state"));
    CHECK_THROWS_WITH(pattern("x = 3, y = 2\n3C$12"), has("cut after a count"));
    CHECK_THROWS_WITH(pattern("x = 5, y = 1\nBA1 2C!"), has("file:2: a blank follows a count"));
    CHECK_THROWS_WITH(pattern("#MCell\n#L 3C$\n3C\n"), has("file:3: this line of cells"));
    CHECK_THROWS_WITH(pattern("99999999999999999999999C!"), has("too far out"));
    CHECK_THROWS_WITH(pattern("999999999999999C!"), has("too large to hold"));

    CHECK_THROWS_WITH(pattern("[M2]\n#R B3/S23\n"), has("file:2: the rule is 'B3/S23'"));
    CHECK_THROWS_WITH(pattern("[M2]\n.**$\n"), has("two-state"));
    CHECK_THROWS_WITH(pattern("[M2]\n1 0 0 0 4\n"), has("a state is 4"));
    CHECK_THROWS_WITH(pattern("[M2]\n1 0 0 0 3\n2 0 0 0 2\n"), has("file:3: a node number is 2"));
    CHECK_THROWS_WITH(pattern("[M2]\n1 0 0 0 3\n3 0 0 0 1\n"), has("child of level 1"));
    CHECK_THROWS_WITH(pattern("[M2]\n1 0 0 0 3\n2 0 0"), has("cut short"));
    CHECK_THROWS_WITH(pattern("[M2]\n1 0 0 0 3\n1 3 0 0 0\n"), has("cut short"));

    std::string huge = "[M2]\n1 3 3 3 3\n";
    for (std::int32_t level = 2; level <= 60; ++level) {
        huge += fmt::format("{0} {1} {1} {1} {1}\n", level, level - 1);
    }
    CHECK_THROWS_WITH(pattern(huge), has("too large to hold"));
}

TEST_CASE("Saving and reading keeps cells, position, generation and bounds") {
    const Workspace here;
    Random random(10);
    for (std::int32_t round = 0; round < 30; ++round) {
        const std::int64_t reach =
            round % 3 == 0 ? 1'000'000'000'000 : 100;  // Golly cannot reach that far.
        Grid grid(round % 3 == 1 ? Topology{500, 401, round % 2 == 0} : Topology{});
        grid.generation = static_cast<std::uint64_t>(random.between(0, reach));
        for (std::int32_t patch = 0; patch < round % 4; ++patch) {
            scatter(grid,
                    {random.between(-reach, reach), random.between(-reach, reach),
                     random.between(1, 90), random.between(1, 90)},
                    random);
        }
        for (const char* name : {"a.rle", "a.mc", "a.RLE.gz"}) {
            CAPTURE(round, name);
            save(grid, here.path(name));
            const Grid back =
                read_pattern(InputFile(here.path(name)),
                             {.warn = reach > INT32_MAX ? ignore_warning : fail_on_warning});
            REQUIRE((cells_of(back) == cells_of(grid)));
            REQUIRE(back.generation == grid.generation);
            REQUIRE(back.topology() == grid.topology());
        }
    }
}

TEST_CASE("Every Wireworld file that comes with Golly agrees with bgolly after 1000 generations") {
    const Workspace here;
    std::int32_t files = 0;
    for (const auto& entry : std::filesystem::directory_iterator(golly_pattern(""))) {
        const std::string path = entry.path().string();
        CAPTURE(path);
        // bgolly does not open zips.
        here.run(fmt::format(
            path.ends_with(".zip")
                ? fmt::runtime("unzip -p '{0}' '*.mc' >in.mc && bgolly -m 1000 -o golly.mc in.mc")
                : fmt::runtime("bgolly -m 1000 -o golly.mc '{0}'"),
            path));
        const Grid wanted = pattern_file(here.path("golly.mc"));
        for (const char* engine : {"auto", "dense", "sparse", "leap"}) {
            CAPTURE(engine);
            here.run(fmt::format(
                "ticktape run '{}' --ticks 1000 --every 1000 --engine {} --save ours.mc", path,
                engine));
            const Grid ours = pattern_file(here.path("ours.mc"));
            CHECK((cells_of(ours) == cells_of(wanted)));
            CHECK(ours.topology() == wanted.topology());
        }
        ++files;
    }
    CHECK(files >= 13);
}

TEST_CASE("bgolly loads what ticktape saves, in the same place") {
    const Workspace here;
    Random random(11);
    for (const Topology topology : {Topology{}, Topology{90, 71, false}, Topology{90, 71, true}}) {
        Grid grid(topology);
        scatter(grid, {-45, -35, 90, 71}, random);
        grid.generation = 5;
        for (const char* name : {"a.rle", "a.mc"}) {
            CAPTURE(name, topology.width, topology.wraps);
            save(grid, here.path(name));
            // bgolly counts from the pattern's own generation.
            here.run(fmt::format(
                "bgolly -m 25 -o golly.mc {0}; ticktape run {0} --ticks 20 --save ours.rle", name));
            const Grid wanted = pattern_file(here.path("golly.mc"));
            const Grid ours = pattern_file(here.path("ours.rle"));
            CHECK((cells_of(ours) == cells_of(wanted)));
            CHECK(ours.generation == wanted.generation);
        }
    }
}

}  // namespace
}  // namespace ticktape::testing
