// Recordings are read as the programs that wrote them mean them.
#include <string>
#include <string_view>

#include <fmt/format.h>

#include "support/catch.hpp"
#include "support/workspace.hpp"

namespace ticktape::testing {
namespace {

std::string tape_of(const Workspace& here, std::string_view arguments) {
    return here.run(fmt::format("ticktape convert {} - --to tape | tr -s ' '", arguments));
}

TEST_CASE("A rate is found among other settings and below the header, but not in prose") {
    const Workspace here;
    for (const char* text :
         {"# seed=4 rate=30\ntick,keys\n1,w\n", "# rate=30 Hz, seed=4\ntick,keys\n1,w\n",
          "# seed=4,rate=30;x=1\ntick,keys\n1,w\n", "tick,keys\n# rate=30\n1,w\n"}) {
        here.write("a.csv", text);
        CHECK(tape_of(here, "a.csv") == "# rate=30\n1 hold w\n");
    }
    here.write("a.csv", "# a bug at fire rate=30\ntick,keys\n1,w\n");
    CHECK_THAT(here.refusal("ticktape convert a.csv a.tape"), has("a.csv:1: this comment may"));
    here.write("a.csv", "tick,keys\n1,w\n# rate=30\n2,w\n");
    CHECK_THAT(here.refusal("ticktape convert a.csv a.tape"), has("a.csv:3: the rate changes"));
}

TEST_CASE("A log that skips frames is not read as if it had them all") {
    const Workspace here;
    here.write("a.csv", "Frame,keys\n70,w\n71,w\n");
    here.write("b.csv", "frame,keys\n1,w\n50,w\n");
    CHECK(tape_of(here, "a.csv") == "1-2 hold w\n");
    CHECK_THAT(here.refusal("ticktape convert b.csv b.tape"),
               has("b.csv:3: frame 50 follows frame 1"));
}

TEST_CASE("A movie may be unpacked or zipped, and its wheel counts the other way") {
    const Workspace here;
    here.write("m/inputs", "|K77|M0:0:R:.....:-1|\n|E3:0:2|\n|E3:0:4294967295|\n");
    here.write("m/config.ini", "[General]\nframerate_num=30\nframerate_den=1\n");
    here.write("log.txt", "[Input]\n|..|\n|U.|\n");
    here.run(
        "tar -czf é.ltm -C m inputs config.ini; zip() { python3 -m zipfile -c \"$@\"; }; zip a.zip "
        "é.ltm; zip b.zip m; zip c.zip log.txt");
    for (const char* name : {"m/inputs", "a.zip", "b.zip"}) {
        CHECK(tape_of(here, name) == "# rate=30\n1 hold w\n1 wheel 1\n2 wheel -2\n3 wheel 1\n");
    }
    for (const char* name : {"c.zip", "log.txt"}) {
        CHECK_THAT(here.refusal(fmt::format("ticktape run {} --model fps", name)),
                   has("format is unknown"));
    }
}

TEST_CASE("A .rae file with several takes gives the one that is chosen") {
    const Workspace here;
    here.write("a.rae", "e 0 2 87 0 0 0\ne 2 6 7 0 0 0\ne 1 2 68 0 0 0\ne 0 2 65 0 0 0\n");
    CHECK(tape_of(here, "a.rae --take 1") == "1-3 hold w\n");
    CHECK_THAT(here.refusal("ticktape convert a.rae a.tape"),
               has("3 takes") && has("1 event of a mouse button"));
    CHECK(tape_of(here, "a.rae --take 2") == "2 hold d\n");
    CHECK_THAT(here.refusal("ticktape convert a.rae a.tape --take 4"), has("only 3 takes"));
}

TEST_CASE("Each notch of the wheel is an event in a .rae file, as raylib's playback needs") {
    const Workspace here;
    here.write("a.tape", "1-3 wheel 1\n5-8 wheel 0.25\n20 end\n");
    CHECK(here.run("ticktape convert a.tape a.rae --allow lost-input; awk '$3 == 8 && $5 { print "
                   "$2, $5 }' a.rae") == "0 1\n1 1\n2 1\n5 1\n");
}

TEST_CASE("evemu's gamepads, repeats and lost packets are read as the kernel means them") {
    const Workspace here;
    const auto events = [](std::initializer_list<const char*> packets) {
        std::string text;
        int second = 0;
        for (const char* packet : packets) {
            text += fmt::format("E: {0}.000000 {1}\nE: {0}.000000 0000 0000 0\n", second++, packet);
        }
        return text;
    };

    std::string buttons = "B: 01";
    for (int byte = 0; byte < 0x130 / 8; ++byte) {
        buttons += " 00";
    }
    const std::string header =
        buttons + " 01\nA: 00 0 255 0 0\nA: 02 0 1023 0 0\nA: 03 -32768 32767 0 0\n";
    here.write("pad", header + events({"0001 0130 1", "0003 0000 0", "0003 0002 1023",
                                       "0003 0003 -16384", "0003 0011 -1", "0001 0133 1"}));
    CHECK(tape_of(here, "pad --rate 1") ==
          "# rate=1\n1-6 hold pad_a\n2-6 axis left_x -1\n3-6 axis left_trigger 1\n4-6 axis right_x "
          "-0.5\n5-6 hold pad_up\n6 hold pad_x\n");
    here.write("sony", "I: 0003 054c 09cc 0111\n" + events({"0001 0133 1"}));
    CHECK(tape_of(here, "sony --rate 1") == "# rate=1\n1 hold pad_y\n");
    here.write("keys",
               events({"0001 0011 2", "0000 0003 0\nE: 1.000000 0002 0001 50", "0002 0001 7"}));
    CHECK(tape_of(here, "keys --rate 1 --allow cut-file") == "# rate=1\n1-3 hold w\n3 move 0 7\n");
}

TEST_CASE("Holds that overlap add up, however many there are") {
    const Workspace here;
    here.run(
        "(seq 100000 | sed 's/$/-100000 hold w/'; echo 5-7 hold a; echo 6-9 hold a; echo 11-15/2 "
        "hold a) >a.tape");
    CHECK(tape_of(here, "a.tape") ==
          "1-100000 hold w\n5-9 hold a\n11 hold a\n13 hold a\n15 hold a\n");
}

TEST_CASE("A header cell may hold a line break, and TOML may not nest without end") {
    const Workspace here;
    here.write("a.csv", "\"speed\n(m/s)\",tick\n1,0\n");
    here.write("b.csv", "tick,\"speed\n(m/s)\"\n0,2\n");
    CHECK_THAT(here.failure("ticktape diff a.csv b.csv"), has("First difference at tick 0"));
    here.run("python3 -c \"print('# a\\n' + 'a.' * 50000 + 'b=1')\" >deep.toml");
    CHECK_THAT(here.refusal("ticktape run deep.toml"),
               has("deep.toml:2: keys or lists nest past the limit of 32"));
    here.write("dots.toml",
               fmt::format("# {0}\nticks = 0\npattern = '''\nHt#{0}\n'''\n", std::string(99, '.')));
    here.run("ticktape run dots.toml");
}

}  // namespace

}  // namespace ticktape::testing
