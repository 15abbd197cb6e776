// Searches that go by places: `fuzz` in a level, and `reach`.

#include <algorithm>
#include <cmath>
#include <string>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "run/scenario/scenario_builder.hpp"
#include "support/catch.hpp"
#include "support/workspace.hpp"
#include "tools/search/fuzz_scenario.hpp"

namespace ticktape::testing {
namespace {

/// Eight corridors side by side, each 20 units long, which join at alternate ends. At 6 units a
/// second, the end of the last is more than 20 seconds from the origin.
std::string winding_walls() {
    std::string scene =
        "box -2 0 -20 23 9 -19\nbox -2 0 1 23 9 2\nbox -2 0 -19 -1.5 9 1\n"
        "box 22.5 0 -19 23 9 1\n";
    for (std::int32_t wall = 0; wall < 7; ++wall) {
        const double x = 1.4 + 3 * wall;
        scene += fmt::format("box {} 0 {} {} 9 {}\n", x, wall % 2 == 0 ? -16 : -19, x + 0.2,
                             wall % 2 == 0 ? 1 : -2);
    }
    return scene;
}

/// The last corridor ends in a pit, from x = 19.5 and z = -2.
std::string winding_to_pit() {
    return winding_walls() + "box -2 -1 -20 19.5 0 2\nbox 19.5 -1 -20 23 0 -2\n";
}

constexpr std::string_view walker = " --model fps --set walk_speed=6 --effort 0.05 ";

nlohmann::json report_of(const Workspace& here, std::string_view command, int code) {
    const Outcome outcome = here.shell(fmt::format("ticktape {} --json", command));
    INFO(outcome.err);
    REQUIRE(outcome.code == code);
    return nlohmann::json::parse(outcome.out);
}

/// A game on a line, which has a key at x = -400 and a door at x = 400.
constexpr std::string_view key_and_door = R"(
BEGIN { FS = ","; print "tick,x,has_key,is_out\n0,0,0,0" }
/^#/ { next }
!has_header++ { next }
{
    x += ($0 ~ /right/) - ($0 ~ /left/)
    if (x < -400) { x = -400; has_key = 1 }
    if (x > 400 && !has_key) x = 400
    print $1 "," x "," has_key + 0 "," (x > 400)
})";

TEST_CASE("fuzz finds a pit that is further away than a run is long, with any number of threads") {
    const Workspace here;
    here.write("level.txt", winding_to_pit());
    const std::string fuzz = fmt::format("ticktape fuzz{}--scene level.txt", walker);
    const Outcome found = here.shell(fuzz + " -j 1");
    CHECK(found.code == 1);
    CHECK_THAT(found.out, has("invariant.body_in_level: wanted 1, actual 0"));
    const Outcome again = here.shell(fuzz + " -j 5");
    CHECK(again.out + again.err == found.out + found.err);

    here.write("pit.replay.toml", found.out);
    CHECK_THAT(here.failure("ticktape check pit.replay.toml"), has("invariant.body_in_level"));
    here.run("echo 'box 19.5 -1 -2 23 0 2' >>level.txt; ticktape check pit.replay.toml");
}

TEST_CASE("fuzz says whether it was still finding new places") {
    const Workspace here;
    here.write("level.txt", winding_walls() + "plane 0\n");
    const std::string fuzz = fmt::format("fuzz{}--scene level.txt", walker);
    CHECK_THAT(here.run("ticktape " + fuzz + " --runs 30"), has("was still finding new ones"));
    // The body's centre can be in 24 by 20 cells, less those inside walls.
    const nlohmann::json whole = report_of(here, fuzz + " --runs 1500", 0);
    CHECK(whole["late_places"] == 0);
    CHECK(whole["places"] > 400);
    CHECK(whole["places"] <= 25 * 20);
    // z is between -19 and 1.
    CHECK(report_of(here, fuzz + " --runs 300 --places 'body.pos.z / 10'", 0)["places"] == 3);
    CHECK_THAT(here.refusal("ticktape " + fuzz + " --places body.pos.w"), has("body.pos.w"));
}

TEST_CASE("In an open level, the falls off its edge are one finding, and a hole is another") {
    const Workspace here;
    // A floor of 40 by 40 with a hole of 2 by 2 around (9, 9), and a crate to jump into it from.
    here.write("level.txt",
               "box -20 -1 -20 20 0 8\nbox -20 -1 10 20 0 20\nbox -20 -1 8 8 0 10\n"
               "box 10 -1 8 20 0 10\nbox 5 0 8 7 2 10\n");
    const nlohmann::json report = report_of(
        here, fmt::format("fuzz{}--scene level.txt --runs 1500 --report page.html", walker), 1);
    REQUIRE(report["findings"].size() == 2);
    std::int32_t at_hole = 0;
    std::int32_t at_edge = 0;
    for (const nlohmann::json& finding : report["findings"]) {
        const double x = finding["position"][0];
        const double z = finding["position"][2];
        at_hole += std::hypot(x - 9, z - 9) < 3 ? 1 : 0;
        at_edge += std::max(std::abs(x), std::abs(z)) > 18 ? 1 : 0;
        here.write("one.replay.toml", finding["replay"].get<std::string>());
        CHECK_THAT(here.failure("ticktape check one.replay.toml"), has("body_in_level"));
    }
    CHECK(at_hole == 1);
    CHECK(at_edge == 1);
    CHECK_THAT(here.read("page.html"), has("2 distinct failures") && has("data:image/png") &&
                                           has("<a href=\"#r2\">") && has("id=\"r2\""));
}

TEST_CASE("reach writes a short route, which fails once the way is shut") {
    const Workspace here;
    here.write("level.txt", winding_walls() + "plane 0\n");
    const std::string goal = " --goal 'body.pos.x > 20 and body.pos.z > -1' ";
    here.run("ticktape reach --model fps --set walk_speed=6 --scene level.txt" + goal +
             "-o route.replay.toml");
    here.run("ticktape check route.replay.toml");
    // Walking down the middle of the corridors takes 1600 ticks.
    CHECK(std::stoi(here.run("ticktape run route.replay.toml --columns tick | tail -1")) < 1600);
    CHECK_THAT(here.warnings("ticktape reach route.replay.toml --effort 0" + goal),
               has("Run 1 of seed 1 gets there"));

    here.run("echo 'box 10.4 0 -19 10.6 9 1' >>level.txt");
    CHECK_THAT(here.failure("ticktape check route.replay.toml"), has("body.pos.x > 20"));
    CHECK_THAT(here.failure("ticktape reach route.replay.toml --runs 300" + goal),
               has("No way found") && has("places"));
}

TEST_CASE("A body that has fallen out of the level does not reach what is above it") {
    const Workspace here;
    // The wall cannot be passed, but there is no floor behind the start.
    here.write("level.txt",
               "box -3 -1 -30 3 0 2\nbox -3 0 -30 3 99 -9\n"
               "box -4 0 -30 -3 99 50\nbox 3 0 -30 4 99 50\n");
    const std::string reach = fmt::format("ticktape reach{}--scene level.txt --runs 300", walker);
    CHECK_THAT(here.failure(reach + " --goal 'body.pos.z < -12'"), has("No way found"));
    CHECK_THAT(here.failure(reach + " --goal 'body.pos.z < -12 and body.pos.y < 3'"),
               has("No way found"));
    CHECK_THAT(here.failure(reach + " --goal 'body.pos.Z < -12 and body.pos.y < 3'"),
               has("No way found"));
    here.run(reach + " --goal 'body.pos.z < -12 and not body.grounded'");
    here.run(reach + " --goal 'body.pos.y < -5'");
    CHECK_THAT(here.refusal(reach + " --goal 'body.pos.z < 1' -o out.replay.toml"),
               has("already true at the start"));
    CHECK_THAT(here.failure(reach + " --goal 'body.pos.y < -5' --always 'body.pos.y > -1'"),
               has("cut short"));

    // Nor does it while a far cellar is still deeper than the body.
    here.write("level.txt", here.read("level.txt") + "box 500 -900 500 501 -899 501\n");
    CHECK_THAT(here.failure(reach + " --goal 'body.pos.z < -12'"), has("No way found"));
}

TEST_CASE("reach fetches a key in an outside program, and cuts the loops out of its route") {
    const Workspace here;
    here.write("game.awk", key_and_door);
    const std::string game = " --exec 'awk -f game.awk' ";
    here.run("ticktape reach" + game +
             "--controls 'left right' --goal is_out --places 'x / 20, has_key' --effort 0.5 "
             "-o route.replay.toml");
    here.run("ticktape check route.replay.toml" + game);
    // It takes 401 ticks to the key, and 801 from there.
    const int ticks = std::stoi(here.run("ticktape run route.replay.toml" + game + "| tail -1"));
    CHECK(ticks >= 1202);
    CHECK(ticks < 1500);
}

TEST_CASE("A search of a program is not fooled by crashes, other entities or unread keys") {
    const Workspace here;
    // The keys move the player by 1. The game crashes beyond 6, and a bird flies off by itself.
    here.write("game.awk", R"(BEGIN { print "tick,entity,x,y"; print "0,bird,0,3\n0,player,0,0" }
/^[0-9]/ {
    x += /right/ - /left/
    if (x * x > 36 && crashes) exit 3
    if (x * x > 36) x = x > 0 ? 6 : -6
    print ++t ",bird," t ",3\n" t ",player," x ",0"
})");
    const std::string keys = " --controls 'left right' --runs 100 --effort 0 -o out.replay.toml";
    const std::string reach = "ticktape reach --exec 'awk -f game.awk'" + keys;
    CHECK_THAT(here.refusal(reach + " --goal 'x > 20'"), has("it is 'bird' that gets there"));
    CHECK_THAT(here.failure(reach + " --goal 'x > 20 and entity == \"player\"'"),
               has("No way found"));
    here.run("ticktape reach --exec 'awk -v crashes=1 -f game.awk' --goal 'x < -3'" + keys);
    CHECK_THAT(here.refusal("ticktape reach --exec false --goal 'x < -3'" + keys),
               has("every run failed"));
    CHECK_THAT(here.refusal("ticktape fuzz --exec 'awk -f game.awk' --controls 'a d' --runs 9 "
                            "--always 'x > -3'"),
               has("never left the first place"));
}

TEST_CASE("reach gives no answer for a folder, or for a body that walls do not stop") {
    const Workspace here;
    here.write("wall.txt", "plane 0\nbox 3 0 -900 4 99 900\n");
    const std::string reach = "ticktape reach --scene wall.txt --goal 'body.pos.x > 5' --runs 50 ";
    CHECK_THAT(here.refusal(reach + "--model act -o out.replay.toml"), has("through walls"));
    CHECK_THAT(here.failure(reach + "--model act --set body.collide=true"), has("No way found"));
    CHECK_THAT(here.refusal(reach + "."), has("one start"));
}

TEST_CASE("A search that stays in a small part of the level says so") {
    const Workspace here;
    here.write("cell.txt",
               "box -50 -1 -50 50 0 50\nbox -6 0 -6 6 9 -5\nbox -6 0 5 6 9 6\n"
               "box -6 0 -6 -5 9 6\nbox 5 0 -6 6 9 6\n");
    CHECK_THAT(here.run("ticktape fuzz --model fps --scene cell.txt --runs 50"),
               has("of a level that is 100 by 100"));
}

TEST_CASE("Every run starts with the ticks that are kept") {
    const Workspace here;
    here.write("lead.tape", "1-200 hold w\n");
    const std::string fuzz = "ticktape fuzz lead.tape --model fps --ticks 260 --runs 50 ";
    const std::string rule = "--always 'tick != 200 or body.pos.z < -50' ";
    here.run(fuzz + rule + "--keep 200");
    CHECK(here.shell(fuzz + rule).code == 1);
    CHECK_THAT(here.failure(fuzz + "--keep 200 --always 'body.pos.y < 1'"),
               has("1-200        hold w"));
    CHECK_THAT(here.refusal("ticktape fuzz lead.tape --model fps --keep 201"),
               has("the recording has only 200 ticks"));
}

TEST_CASE(
    "A start in the void or in a wall is told the nearest floor, and puts a search in doubt") {
    const Workspace here;
    // A hollow pillar of 5 by 5 around the origin, whose triangles face outward.
    here.write("pillar.obj",
               "v -2.5 0 -2.5\nv -2.5 0 2.5\nv 2.5 0 2.5\nv 2.5 0 -2.5\n"
               "v -2.5 6 -2.5\nv -2.5 6 2.5\nv 2.5 6 2.5\nv 2.5 6 -2.5\n"
               "f 5 6 7 8\nf 1 2 6 5\nf 2 3 7 6\nf 3 4 8 7\nf 4 1 5 8\n");
    const std::string fuzz =
        "ticktape fuzz --model fps --scene level.txt --runs 5 --always 'body.pos.y < 99' ";
    for (const char* scale : {"1", "1 1 -1"}) {
        here.write("level.txt",
                   fmt::format("box -30 -1 -30 30 0 30\nmesh pillar.obj scale {}\n", scale));
        for (const char* start : {"0,0,0", "40,0,0"}) {
            const std::string doubt = here.refusal(fuzz + "--set start.pos=" + start);
            CHECK_THAT(doubt, has(*start == '0' ? "shut in" : "nothing below it") &&
                                  has("--allow odd-start"));
            const std::size_t first = doubt.find("start.pos=");
            here.run(fuzz + "--set " + doubt.substr(first, doubt.find(". ", first) - first));
        }
    }
    here.run(fuzz + "--allow odd-start");
    here.write("wall.txt", "plane 0\nbox -0.9 0 -50 0.3 9 50\n");
    CHECK_THAT(here.refusal("ticktape fuzz --model fps --scene wall.txt --runs 5"),
               has("starts inside a wall"));
    CHECK_THAT(here.warnings("echo '1 hold w' | ticktape run - --model fps --scene level.txt"),
               has("warning: stdin: the body starts shut in"));
    // By itself, the same mesh is a room.
    here.write("level.txt", "plane 0\nmesh pillar.obj\n");
    here.run(fuzz);
}

TEST_CASE("plot draws a level by itself") {
    const Workspace here;
    here.write("a<b>.txt", winding_to_pit());
    here.run("ticktape plot 'a<b>.txt' -o level.svg; ticktape plot 'a<b>.txt' -o level.html");
    for (const char* name : {"level.svg", "level.html"}) {
        CHECK_THAT(here.read(name), has("a&lt;b&gt;.txt") && has("data:image/png") && !has("<b>"));
    }
}

/// Walks along x while w is held. It keeps its age outside its state, and `bad` shows when the two
/// disagree, as they do after a saved state.
class Forgetful {
public:
    static constexpr ModelInfo info{"forgetful", ""};

    struct Params {
        static constexpr auto fields() { return std::tuple{}; }
    };

    struct State {
        float x = 0;
        float y = 0;
        float age = 0;
        bool bad = false;

        static constexpr auto fields() {
            return std::tuple{field("x", &State::x), field("y", &State::y),
                              field("age", &State::age), field("bad", &State::bad)};
        }
    };

    Forgetful(const Params& /*params*/, const Context& /*context*/) {}

    void step(State& state, const Input& input) {
        state.x += input.held("w") ? 1.0F : 0.0F;
        state.age += 1;
        own_age_ += 1;
        state.bad = state.age != own_age_;
    }

private:
    float own_age_ = 0;
};

TEST_CASE("A failure that only a saved state causes is no finding") {
    const ModelType model = describe<Forgetful>();
    std::vector<Warning> warnings;
    const std::vector<Override> flags = {{&option_for_flag("model"), "forgetful"},
                                         {&option_for_flag("always"), "not bad"}};
    SearchRequest search;
    search.overrides = flags;
    search.models = {&model, 1};
    search.warn = Warn::into(warnings);
    FuzzRequest request;
    request.runs = 60;
    request.controls = {"w"};
    const FuzzReport report = fuzz_scenario(search, request);
    CHECK_FALSE(report.replay);
    CHECK(report.ticks > 600);
    REQUIRE(warnings.size() == 1);
    CHECK_THAT(warnings.front().message, has("a run from a saved state went another way"));
}

}  // namespace
}  // namespace ticktape::testing
