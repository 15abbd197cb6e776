#include <bit>

#include <fmt/format.h>

#include "base/random.hpp"
#include "input/clip.hpp"
#include "input/timing.hpp"
#include "support/catch.hpp"
#include "support/text_input.hpp"
#include "support/workspace.hpp"

namespace ticktape::testing {
namespace {

/// A movie's tape, with one blank between words, and after it the warnings.
std::string movie(std::string_view config, std::string_view inputs, std::string_view flags = "") {
    const Workspace here;
    here.write("config.ini", fmt::format("[General]\r\n{}\n[other]\nframerate_num=1\n", config));
    here.write("inputs", inputs);
    const Outcome outcome =
        here.shell(fmt::format("touch editor.ini; tar -czf m editor.ini inputs config.ini; echo "
                               "junk >>m; ticktape convert m t.tape {} && tr -s ' ' <t.tape",
                               flags));
    return outcome.out + outcome.err;
}

constexpr std::string_view at_20 = "framerate_num=20\nframerate_den=1";

TEST_CASE("A libTAS frame is a whole state, and one tick at the movie's rate") {
    CHECK(movie(at_20, "|\n|K77:20|M-4:2:R:1....:-1|\nnote\n|K57:ff51|\n|K|\n") ==
          "# rate=20\n2 hold space mouse_left\n2-3 hold w\n2 move -4 2\n2 wheel 1\n3 hold left\n4 "
          "end\n");
    CHECK(movie("framerate_num=60000\nframerate_den=1001", "|K|\n") ==
          "# rate=59.94005994005994\n1 end\n");
    CHECK(movie(at_20, "|E0:119:1|E0:119:0|E5:2:1|E15:0:1|\n|\n") ==
          "# rate=20\n1 hold w mouse_right pad_a\n2 end\n");
}

TEST_CASE("A movie's absolute pointer moves only between places where it has been") {
    const std::string_view frames =
        "|\n|M398:406:A:.....|\n|M400:401:A:.....|\n|M1:1:R:.....|\n|M9:9:A:.....|\n|M8:9:.....|\n";
    CHECK(movie(at_20, frames) == "# rate=20\n3 move 2 -5\n4 move 1 1\n6 move -1 0\n");
    CHECK_THAT(movie(at_20, frames, "--pointer 0,0"), has("\n2 move 398 406\n"));
}

TEST_CASE("The old movie syntax goes by the devices in config.ini") {
    CHECK(movie("framerate=30\nmouse_support=true\nnb_controllers=1",
                "||0:0:.....|0:0:0:0:0:0:...............|\n|77:61|3:4:..3..|-32768:0:0:0:32767:0:A."
                "............r|\n") ==
          "# rate=30\n2 hold a w mouse_right pad_right pad_a\n2 move 3 4\n2 axis left_trigger 1\n2 "
          "axis left_x -1\n");
    CHECK(movie("framerate=30", "||\n|20|\n") == "# rate=30\n2 hold space\n");
}

TEST_CASE("With --rate, ticks follow a movie's exact time") {
    CHECK(movie(at_20, "|K77|M2:0:R:.....|\n|K61|T10:1|\n|K73|\n", "--rate 60") ==
          "# rate=60\n1-3 hold w\n1 move 2 0\n4-9 hold a\n10-12 hold s\n");
    CHECK(movie("framerate=60", "|\n|K77|M2:0:R:.....|\n|M3:0:R:.....|\n|\n|\n|\n|\n",
                "--rate 20") == "# rate=20\n1 hold w\n1 move 5 0\n3 end\n");

    // Adding up 1001/60000 in doubles would be a tick off by now.
    TickClock clock(60000.0 / 1001);
    for (std::int32_t frame = 0; frame < 1'000'000; ++frame) {
        clock.advance({1001, 60000});
    }
    CHECK(clock.tick() == 1'000'001);
    CHECK(clock.ticks_begun() == 1'000'000);
    CHECK(as_fraction(59.94).denominator == 50);
}

TEST_CASE("What a movie loses is counted, and what is wrong with it is named") {
    CHECK_THAT(movie("framerate=20\nframe_count=9",
                     "|Ke9|C20:0:0:0:0:0:A..............|T30:1|\n|Ke9|FR|\n"),
               has("dropped 2 frames of keys that have no name") && has("dropped 1 flag") &&
                   has("announces 9 frames but has 2"));
    CHECK_THAT(movie(at_20, "|C20:0:0:0:0:0:A..............|T40:1|\n"),
               has("1 hold p2.pad_a") && has("1 dt 0.025"));
    CHECK_THAT(movie(at_20, ""), has("the movie has no frames"));
    CHECK_THAT(movie("", "|\n"), has("m(config.ini): the movie has no frame rate"));
    CHECK_THAT(movie(at_20, "|\n|Kxyz|\n"), has("m(inputs):2: cannot read the section 'xyz'"));
    CHECK_THAT(movie(at_20, "|C|\n"), has("m(inputs):1: cannot read the section 'C'"));
    CHECK_THAT(movie(at_20, "|K77"), has("may be cut short"));
}

std::string packet(std::string_view time, std::initializer_list<const char*> events) {
    std::string text;
    for (const char* event : events) {
        text += fmt::format("E: {} {}\t# note\n", time, event);
    }
    return text + fmt::format("E: {} 0000 0000 0000\n", time);
}

std::string sampled(const Workspace& here, std::string_view arguments) {
    const Outcome outcome =
        here.shell(fmt::format("ticktape convert {} t.tape && tr -s ' ' <t.tape", arguments));
    return outcome.out + outcome.err;
}

TEST_CASE("evemu events are sampled with no motion lost and no tap dropped") {
    const Workspace here;
    here.write(
        "a",
        "# EVEMU 1.3\nN: Mouse #1\n" +
            packet("1331553248.000001", {"0001 001c 0000", "0002 0000 0010"}) +
            packet("1331553248.004000", {"0002 0000 -013", "0002 0001 0008", "0001 0011 0001"}) +
            packet("1331553248.008000", {"0001 0011 0000"}) +
            packet("1331553248.020000", {"0001 0011 0001"}) +
            packet("1331553248.024000", {"0001 0011 0000"}) +
            packet("1331553248.100000", {"0002 0008 -001", "0002 000b -120", "0001 0110 0001"}) +
            packet("1331553248.100001",
                   {"0001 0110 0002", "0002 0000 1", "0002 0006 1", "0001 02ff 1"}));
    // The last packet is exactly six ticks after the first, and the one before it is not.
    CHECK_THAT(sampled(here, "a"), has("# rate=60\n1 hold w\n1 move -3 8\n3 hold w\n6-7 hold "
                                       "mouse_left\n6 wheel -1\n7 move 1 0\n") &&
                                       has("1 event of keys that have no name") &&
                                       has("1 event of the horizontal wheel"));
    CHECK_THAT(sampled(here, "a --rate 1000"), has("\n4-7 hold w\n"));

    here.write("b", "# EVEMU 1.3\nN: Mouse\nI: 0003 1e7d 2e22 0111\n");
    CHECK_THAT(sampled(here, "b"), has("b: the file has no events"));
    here.write("c", "E: 0.5 0001 0011 0001\n");
    CHECK_THAT(sampled(here, "c"), has("c:1: cannot read the event"));
}

TEST_CASE("A keyboard's and a mouse's files merge, with an offset") {
    const Workspace here;
    here.write("keys", packet("0.000001", {"0001 0011 1"}) + packet("1.000001", {"0001 0011 0"}));
    here.write("mouse", packet("0.000001", {"0002 0000 7"}));
    CHECK(sampled(here, "keys --merge mouse --offset 0.5") ==
          "# rate=60\n1-60 hold w\n31 move 7 0\n61 end\n");
    CHECK(sampled(here, "keys --merge mouse --offset=-0.5") ==
          "# rate=60\n1 move 7 0\n31-90 hold w\n91 end\n");
    CHECK_THAT(sampled(here, "keys --merge mouse"), has("pass --offset"));
    CHECK_THAT(sampled(here, "keys --merge mouse --allow guessed-input"), has("\n1 move 7 0\n"));
    here.write("a.tape", "1 hold w\n");
    CHECK_THAT(sampled(here, "a.tape --merge mouse"), has("only evemu files"));
}

TEST_CASE("Each gamepad of a .rae file gives a player keys and axes") {
    const Workspace here;
    here.write("a",
               "c 6\ne 0 12 0 7 0 0\ne 0 13 0 1 -16384 0\ne 0 12 1 7 0 0\ne 1 13 0 5 32768 0\ne 3 "
               "11 0 7 0 0\ne 3 13 1 0 9 0\n");
    CHECK(sampled(here, "a") ==
          "1-3 hold pad_a\n1-4 hold p2.pad_a\n1 axis left_y -0.5\n2 axis right_trigger 1\n"
          "4 axis p2.left_x 0.0002746582\n");
}

TEST_CASE("Keys are remapped all at once, and input that a model ignores gets a warning") {
    const Workspace here;
    here.write("a.tape", "1-9 hold up\n3 hold w\n4 hold escape\n5 axis tilt 1\n");
    CHECK(sampled(here,
                  "--remap arrows=wasd --remap w=up --remap escape=none --remap "
                  "axis.tilt=axis.left_x a.tape") == "1-9 hold w\n3 hold up\n5 axis left_x 1\n");
    here.write("b.tape", "1-9 hold up\n");
    CHECK_THAT(here.shell("ticktape run b.tape --model fps").err, has("never reads 'up'"));
    here.write("b.toml", "model = 'fps'\ninput = 'b.tape'\n[remap]\nup = 'w'\n");
    CHECK(here.shell("ticktape run b.toml").err.empty());
    CHECK(here.run("ticktape run b.toml") ==
          here.run("echo 1-9 hold w | ticktape run - --model fps"));
}

/// Random input. With `whole`, it has only what a .rae file can hold.
Clip random_clip(Random& random, bool whole) {
    const auto number = [&] {
        const auto any =
            std::bit_cast<float>(static_cast<std::uint32_t>(random.next()) & 0xbfffffffU);
        if (whole || random.one_in(2)) {
            return static_cast<float>(random.between(-2, 2));
        }
        return random.one_in(9) ? -0.0F : any;
    };
    Clip clip{{}, random.one_in(2) ? std::optional(60000.0 / 1001) : std::nullopt};
    Input input;
    for (std::int64_t takes = random.between(1, 60); takes > 0; --takes) {
        const Key key = Key::at(random.next() % Key::names.size());
        switch (random.between(0, whole ? 4 : 6)) {
            case 0: input.keys.set(key); break;
            case 1: input.clear(); break;
            case 2: (random.one_in(2) ? input.mouse_dx : input.mouse_dy) = number(); break;
            case 3: input.wheel = number(); break;
            case 4:
                input.set_axis(key.index() % 2 == 0 ? "left_x" : "right_trigger", number() / 2);
                break;
            case 5: input.set_axis("a \"b\", #c%20", number()); break;
            default:
                input.edits.push_back(
                    {{random.between(-1, 1), 7}, static_cast<Cell>(random.between(0, 3))});
        }
        clip.append(input, random.one_in(2) ? 1 : random.next() % 9 + 1);
    }
    return clip;
}

std::string written(const RecordingFormat& format, Clip clip) {
    const auto shared = std::make_shared<Clip>(std::move(clip));
    StringSink sink;
    copy_recording(*play(*shared),
                   *format.start_writer(outline_of(*play(*shared)), sink, {}, fail_on_warning));
    return sink.text;
}

Clip read_back(const std::string& text) {
    const std::unique_ptr<Recording> recording =
        open_recording(text_file(text), {.warn = fail_on_warning});
    Clip clip{{}, recording->rate()};
    Input input;
    while (const std::uint64_t ticks = recording->next(input)) {
        clip.append(input, ticks);
    }
    return clip;
}

TEST_CASE("CSV to tape and back loses nothing, and neither does .rae of what it can hold") {
    Random random(15);
    for (std::int32_t round = 0; round < 600; ++round) {
        const Clip clip = random_clip(random, round % 2 == 0);
        const std::string csv = written(input_csv_format, clip);
        CAPTURE(csv);
        REQUIRE((read_back(csv) == clip));
        REQUIRE(written(input_csv_format, read_back(written(tape_format, read_back(csv)))) == csv);
        REQUIRE((round % 2 != 0 || read_back(written(rae_format, clip)) == clip));
    }
}

TEST_CASE("Tapes are compact, and .rae files say what they lose") {
    const Workspace here;
    const std::string tape =
        "# rate=20\n1-9000 hold d w\n6-594/12 set 3 0 head\n31-60 move 0.5 0\n9999 end\n";
    here.write("a.tape", tape);
    here.run("ticktape convert - a.csv.gz <a.tape");
    CHECK(sampled(here, "a.csv.gz") == tape);
    CHECK_THAT(here.shell("ticktape convert a.tape a.rae").err,
               has("dropped 50 ticks of grid edits") && has("30 fractions of a pixel") &&
                   has("MAX_AUTOMATION_EVENTS"));
    CHECK_THAT(sampled(here, "a.rae"), has("# rate=20\n1-9000 hold d w\n") && has("\n9999 end\n"));
    CHECK_THAT(here.refusal("ticktape convert a.tape a.rle"), has("no recording format"));
}

}  // namespace
}  // namespace ticktape::testing
