#include <fmt/format.h>

#include "base/random.hpp"
#include "input/formats/key_codes.hpp"
#include "input/recording.hpp"
#include "support/catch.hpp"
#include "support/text_input.hpp"
#include "support/workspace.hpp"

namespace ticktape::testing {
namespace {

std::vector<Input> ticks_of(InputFile file,
                            const RecordingOptions& options = {.warn = fail_on_warning}) {
    const std::unique_ptr<Recording> recording = open_recording(std::move(file), options);
    std::vector<Input> ticks;
    Input input;
    while (const std::uint64_t count = recording->next(input)) {
        ticks.insert(ticks.end(), count, input);
    }
    return ticks;
}

std::vector<Input> ticks_of(std::string_view text) {
    return ticks_of(text_file(text));
}

std::string warnings_of(std::string_view text) {
    std::string warnings;
    ticks_of(text_file(text), {.warn = warn_into(warnings)});
    return warnings;
}

std::optional<double> rate_of(std::string_view text) {
    return open_recording(text_file(text), {})->rate();
}

TEST_CASE("Per-tick CSV gives each column its meaning") {
    const auto ticks = ticks_of(
        "wheel,Keys,tick,buttons,mouse_dy,axis.left_x\n-1,W pad_a,1,left,2.5,0.5\n,,2,,,0\n");
    REQUIRE(ticks.size() == 2);
    Input wanted;
    wanted.keys.set("w");
    wanted.keys.set("pad_a");
    wanted.keys.set("mouse_left");
    wanted.mouse_dy = 2.5F;
    wanted.wheel = -1;
    wanted.axes = {{"left_x", 0.5F}};
    CHECK(ticks[0] == wanted);
    CHECK(ticks[1].idle());

    CHECK(ticks_of("tick;mouse_dx\n1;1,5\n")[0].mouse_dx == 1.5F);
    CHECK(ticks_of("keys\nw\n\nw\n").size() == 3);
    CHECK(rate_of("# rate=20\ntick\n1\n") == 20);
    CHECK(rate_of("# Rate = 59,94;;\ntick;keys\n1;w\n") == 59.94);
    CHECK(rate_of("# rate=60000/1001\n5 end\n") == 60000.0 / 1001);
    CHECK_THAT(warnings_of("tick,keys,health\n1,w,9\n"), has("the column 'health' is not played"));
    CHECK(warnings_of("tick,wheel\n1,1").empty());
    CHECK_THAT(warnings_of("tick,wheel\n1,12\n2,1"), has("file:3: the row has no line end"));
}

TEST_CASE("Bad per-tick CSV is refused with its line") {
    CHECK_THROWS_WITH(ticks_of("tick,keys\n1,spcae\n"),
                      has("file:2: unknown key 'spcae'; did you mean 'space'?"));
    CHECK_THROWS_WITH(ticks_of("tick,keys\n1,ctrl\n"), has("did you mean 'left_control'?"));
    CHECK_THROWS_WITH(ticks_of("tick,buttons\n1,w\n"), has("unknown mouse button"));
    CHECK_THROWS_WITH(ticks_of("tick\n1\n3\n"), has("file:3: tick 3 follows tick 1"));
    CHECK_THROWS_WITH(ticks_of("tick\n1\n1\n"), has("tick 1 follows tick 1"));
    CHECK_THROWS_WITH(ticks_of("tick\n"), has("no rows"));
    CHECK_THROWS_WITH(ticks_of("tick\n0\n"), has("--first-frame 0"));
    CHECK_THROWS_WITH(ticks_of("tick,wheel\n1,nan\n"), has("file:2: wheel is 'nan'"));
    CHECK_THROWS_WITH(ticks_of("tick,wheel\n1,"), has("cut in mid-row"));
    CHECK_THROWS_WITH(ticks_of("tick,mouse_x\n1,1\n"), has("did you mean 'mouse_dx'?"));
    CHECK_THROWS_WITH(ticks_of("tick,body.pos.x\n1,1\n"), has("not a trace"));
    CHECK_THROWS_WITH(ticks_of("# rate=0\ntick\n1\n"), has("file:1: the rate is '0'"));
}

TEST_CASE("A tape says what the CSV says") {
    CHECK(
        ticks_of("# title\n1-3 hold w D\n2 HOLD mouse_right # remark\n3-4 move 4 -1\n4 move 1 0\n"
                 "2 - 5/3 wheel -1\n1-2 axis left_x 0.5\n6 end\n") ==
        ticks_of(
            "tick,keys,buttons,mouse_dx,mouse_dy,wheel,axis.left_x\n1,w d,,0,0,0,0.5\n"
            "2,w d,right,0,0,-1,0.5\n3,w d,,4,-1,0,0\n4,,,5,-1,0,0\n5,,,0,0,-1,0\n6,,,0,0,0,0\n"));
    const auto ticks = ticks_of("2 set 3 -4 head\n1-2 set 3 -4 0\n");
    CHECK(ticks.at(1).edits ==
          std::vector<CellEdit>{{{3, -4}, Cell::head}, {{3, -4}, Cell::empty}});
}

TEST_CASE("A tape's lines may come in any order, from a file or a pipe") {
    const Workspace here;
    Random random(5);
    for (std::int32_t round = 0; round < 200; ++round) {
        std::string text;
        std::vector<Input> wanted;
        for (std::int64_t lines = random.between(1, 12); lines > 0; --lines) {
            const std::int64_t first = random.between(1, 40);
            const std::int64_t last = first + random.between(0, 30);
            const std::int64_t period = random.one_in(2) ? 1 : random.between(2, 9);
            text += fmt::format("{}-{}/{} move {} 0\n", first, last, period, lines);
            wanted.resize(std::max(wanted.size(), static_cast<std::size_t>(last)));
            for (std::int64_t tick = first; tick <= last; tick += period) {
                wanted[static_cast<std::size_t>(tick - 1)].mouse_dx += static_cast<float>(lines);
            }
        }
        CAPTURE(text);
        here.write("a.tape", text);
        REQUIRE(ticks_of(InputFile(here.path("a.tape"))) == wanted);
        REQUIRE(ticks_of(text) == wanted);
    }
}

TEST_CASE("A bad tape is refused with its line") {
    const auto tape = [](std::string_view line) {
        return ticks_of(fmt::format("9 hold w\n{}\n", line));
    };
    CHECK_THROWS_WITH(tape("5-2 hold w"), has("file:2: the ticks '5-2' are out of order"));
    CHECK_THROWS_WITH(tape("0 hold w"), has("the tick is '0'"));
    CHECK_THROWS_WITH(tape("1-5/0 hold w"), has("the period is '0'"));
    CHECK_THROWS_WITH(tape("1 hodl w"), has("did you mean 'hold'?"));
    CHECK_THROWS_WITH(tape("1 move 4"), has("write 'move DX DY'"));
    CHECK_THROWS_WITH(tape("1 move nan 0"), has("dx is 'nan'"));
    CHECK_THROWS_WITH(tape("1 set 0 0 haed"), has("did you mean 'head'?"));
    CHECK_THROWS_WITH(tape("hold w"), has("does not start with a tick"));
    CHECK_THROWS_WITH(tape("5 end"), has("file:2: the tape ends at tick 5 but names tick 9"));
    CHECK_THROWS_WITH(tape("1 wheel 3e38\n1 wheel 3e38"),
                      has("file:3: the motion adds up to infinity"));
}

TEST_CASE("A .rae file gives back what the recorded program saw") {
    for (const std::string name : {"mixed", "strafe", "raylib50", "raylib55"}) {
        CAPTURE(name);
        const bool centred = name.starts_with("raylib");
        const auto wanted = ticks_of(InputFile(reference("rae/" + name + ".input.csv.gz")));
        auto ticks =
            ticks_of(InputFile(reference("rae/" + name + ".rae.gz")),
                     {.pointer = centred ? Point{400, 225} : Point{}, .warn = fail_on_warning});
        // The format has no end mark, so those files lose their idle last frames.
        ticks.resize(centred ? std::max(ticks.size(), wanted.size()) : ticks.size());
        CHECK(ticks == wanted);
    }
}

TEST_CASE("In a .rae file the wheel and the keys persist, and the pointer is absolute") {
    const std::string_view text =
        "e 2 2 87 0 0 0\ne 2 7 5 6 0 0\ne 3 8 -3 2 0 0\ne 5 7 4 6 0 0\ne 5 8 0 0 0 0\n";
    CHECK(ticks_of(text) == ticks_of("3-6 hold w\n3 move 5 6\n4-5 wheel -3\n6 move -1 0\n"));
    CHECK(ticks_of(text_file(text), {.first_frame = 4, .warn = fail_on_warning}) ==
          ticks_of("1-2 hold w\n1 wheel -3\n2 move -1 0\n"));
}

TEST_CASE("Key codes are raylib's") {
    const std::vector<std::pair<std::int64_t, std::string_view>> known = {
        {32, "space"},   {48, "0"},       {57, "9"},
        {65, "a"},       {90, "z"},       {93, "right_bracket"},
        {256, "escape"}, {262, "right"},  {265, "up"},
        {269, "end"},    {284, "pause"},  {301, "f12"},
        {329, "kp_9"},   {334, "kp_add"}, {341, "left_control"},
        {348, "kb_menu"}};
    for (const auto& [code, key] : known) {
        CHECK(raylib_key(code) == Key::find(key));
    }
    CHECK_FALSE(raylib_key(302));
    CHECK(raylib_button(2) == Key("mouse_middle"));
}

TEST_CASE("A suspect .rae file gets a warning and a bad one is refused") {
    std::string full = "c 16384\n";
    for (std::int32_t frame = 0; frame < 16384; ++frame) {
        full += fmt::format("e {} 2 87 0 0 0\n", frame);
    }
    CHECK_THAT(warnings_of(full), has("cap of 16384 events"));
    CHECK_THAT(warnings_of("c 2\ne 0 2 87 0 0 0\n"), has("announces 2 events but has 1"));
    CHECK_THAT(warnings_of("e 0 2 302 0 0 0\n"), has("dropped 1 event"));
    CHECK_THAT(warnings_of("e 180 2 87 0 0 0\n"), has("--first-frame 180"));

    CHECK_THROWS_WITH(ticks_of("e 0 2 512 0 0 0\n"), has("file:1: key code 512 is out of range"));
    CHECK_THROWS_WITH(ticks_of("e 0 6 -1 0 0 0\n"), has("button -1 is out of range"));
    CHECK_THAT(warnings_of("e 5 2 87 0 0 0\ne 4 2 87 0 0 0\n"),
               has("file:2: the frames start again"));
    CHECK_THROWS_WITH(ticks_of("e 0 2 87 0 0 0\ne 1 2 8"), has("file:2: the event is cut short"));
    CHECK_THROWS_WITH(ticks_of("c 2\ne 0 2 87 0 0 0 // Ev"), has("cut in mid-line"));
    CHECK_THROWS_WITH(ticks_of("c 0\n"), has("no events"));
}

}  // namespace
}  // namespace ticktape::testing
