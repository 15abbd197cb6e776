#include <map>

#include <fmt/format.h>

#include "circuit/goal.hpp"
#include "support/catch.hpp"
#include "support/grids.hpp"
#include "support/traces.hpp"
#include "support/workspace.hpp"

namespace ticktape::testing {
namespace {

/// A pulse fed to (0, 0) in tick t is a head at (5, 0) in tick t + 4.
constexpr std::string_view wire_replay = "pattern = \"6C!\"\nclock = 6\nprobes.out = [5, 0]\n";

std::string last_cell(const std::string& trace) {
    const std::size_t start = trace.rfind(',') + 1;
    return trace.substr(start, trace.size() - start - 1);
}

TEST_CASE("A port is fed bits or a number, and a read-out gets them back") {
    const Workspace here;
    here.write("wire.toml", fmt::format("{}ports.in = {{ at = [0, 0], bits = \"1101\" }}\n"
                                        "readouts.out = {{ start = 5, width = 4 }}\n",
                                        wire_replay));
    const auto result = [&](std::string_view flags) {
        return last_cell(here.run(fmt::format("ticktape run wire.toml --every 1e6 {}", flags)));
    };
    CHECK(result("--columns bits") == "1101");
    CHECK(result("--columns number") == "11");
    CHECK(result("--columns number --readout out.order=msb") == "13");
    CHECK(result("--columns bits --port in.number=6") == "0110");
    CHECK(result("--columns bits --port in.number=1 --port in.width=4 --port in.order=msb") ==
          "0001");
    CHECK(result("--columns bits --port in.start=7") == "0110");
    CHECK(result("--columns bits --port in.period=12") == "1010");
    CHECK(result("--columns bits --readout out.window=1") == "1101");
    CHECK(result("--columns bits --readout out.window=1 --port in.start=2") == "0000");
    CHECK(result("--columns number --port in.number=0xfedcba9876543210 --readout out.width=64") ==
          "18364758544493064720");
    CHECK(here.run("ticktape run wire.toml --columns port | grep ',1' | paste -s") ==
          "1,1\t7,1\t19,1\n");
}

TEST_CASE("A group of probes reads as a number, at a moment or period by period") {
    const Workspace here;
    here.write(
        "bus.toml",
        "pattern = \"3C2$3C!\"\nclock = 4\nports.a = { at = [0, 0], bits = \"10\" }\n"
        "ports.b = { at = [0, 2], bits = \"11\" }\nprobes.d.0 = [2, 0]\nprobes.d.1 = [2, 2]\n"
        "readouts.now.probes = \"d\"\nreadouts.all = { probes = [\"d.1\", \"d.0\"], width = 4 }\n");
    const Trace trace = parse_trace(here.run("ticktape run bus.toml --columns number"));
    CHECK(trace.at(2, "number.now") == 3);
    CHECK(trace.at(3, "number.now") == 0);
    CHECK(trace.at(6, "number.now") == 2);
    CHECK(trace.at(8, "number.all") == 0b0111);
}

TEST_CASE("Ports add to a tape, and leave long gaps to be leapt") {
    const Workspace here;
    here.write("wire.toml",
               fmt::format("{}tape = \"2e15 set 0 0 head\"\n"
                           "ports.in = {{ at = [0, 0], bits = \"11\", period = 1e15 }}\n"
                           "readouts.out = {{ start = 5, width = 2, period = 1e15, window = 1 }}\n",
                           wire_replay));
    CHECK_THAT(here.run("ticktape run wire.toml --every 1e18 --columns tails,bits"),
               has("\n2000000000000000,1,11\n"));
}

TEST_CASE("The serial adder adds") {
    const Workspace here;
    Random random(12);
    for (std::int32_t round = 0; round < 20; ++round) {
        const std::uint64_t a = random.next() >> 1;
        const std::uint64_t b = round == 0 ? (1ULL << 63) - a : random.next() >> 1;
        CHECK(last_cell(here.run(fmt::format(
                  "ticktape run \"$SOURCE/replays/wireworld/adder.replay.toml\" --every 1e6 "
                  "--port a.number={} --port b.number={} --readout sum.width=64",
                  a, b))) == std::to_string(a + b));
    }
}

TEST_CASE("The prime computer writes the primes to its display") {
    CHECK(Workspace().run(
              "ticktape run \"$SOURCE/examples/primes.toml\" --grid \"$GOLLY/primes.mc\" "
              "--ticks 1.1e6 | grep ,1, | cut -d, -f3 | paste -sd' '") == "5 7 11 13 17\n");
}

TEST_CASE("A harness that makes no sense is refused") {
    const Workspace here;
    here.write("wire.toml", wire_replay);
    for (const auto& [flags, message] : std::map<std::string, std::string>{
             {"--port a.bits=1", "has no position"},
             {"--port a=0,0 --port a.bits=102", "write 0s and 1s"},
             {"--port a=0,0 --port a.bits=1 --port a.number=1", "both 'bits' and 'number'"},
             {"--port a=0,0 --port a.number=9 --port a.width=3", "width from 4"},
             {"--port a=0,0 --port a.bits=11 --port a.period=9e18", "after tick 2^63"},
             {"--port a.numbr=1", "did you mean 'number'"},
             {"--readout ot.width=1", "did you mean 'out'"},
             {"--readout out.width=65", "at most 64"},
             {"--readout out.window=7", "longer than the period"},
             {"--until oot", "did you mean 'out'"}}) {
        CHECK_THAT(here.refusal("ticktape run wire.toml " + flags), has(message));
    }
    CHECK_THAT(here.refusal("echo 6C! | ticktape run - --port a=0,0 --port a.bits=11"),
               has("'clock'"));
    CHECK_THAT(here.shell("ticktape run wire.toml --readout out.width=2 --ticks 7").err,
               has("lasts until tick 12"));
}

TEST_CASE("A probe or port on an empty cell gets a warning that names the nearest wire") {
    const Workspace here;
    here.write("wire.rle", "6C!");
    CHECK_THAT(here.shell("ticktape run wire.rle --ticks 1 --probe p=4,2 --port q=-3,0").err,
               has("probe 'p' at (4, 2) is on an empty cell; the nearest wire is at (4, 0)") &&
                   has("port 'q' at (-3, 0) is on an empty cell; the nearest wire is at (0, 0)"));
    here.write("draw.tape", "3 set 9 9 conductor\n");
    CHECK(here.shell("ticktape run draw.tape --grid wire.rle --probe p=9,9").err.empty());
    CHECK_THAT(here.shell("ticktape run draw.tape --grid wire.rle --probe p=9,8").err,
               has("the nearest wire is at (9, 9)"));
}

TEST_CASE("A run stops when a probe first fires, and fails if it never does") {
    const Workspace here;
    here.write("wire.rle", "BA4C.C!");
    const Outcome fired =
        here.shell("ticktape run wire.rle --probe end=5,0 --until end --every 100");
    CHECK(fired.code == 0);
    CHECK(parse_trace(fired.out).at(1, "tick") == 4);
    CHECK_THAT(fired.err, has("probe 'end' fires at tick 4"));
    CHECK(here.shell("ticktape run wire.rle --probe end=5,0 --until end --ticks 3").code == 1);
    const Outcome never = here.shell("ticktape run wire.rle --probe end=7,0 --until end");
    CHECK(never.code == 1);
    CHECK_THAT(never.err, has("never fires"));
}

TEST_CASE("Cycles have their published starts and periods") {
    const Workspace here;
    const auto report = [&](std::string_view arguments) {
        return here.shell(fmt::format("ticktape run --until cycle --every 1e9 {}", arguments));
    };
    CHECK_THAT(report("\"$GOLLY/NickGardner.mcl\"").err, has("period 15 from generation 1660\n"));
    CHECK_THAT(report("\"$GOLLY/unary-multiplier.mcl\"").out,
               has("\n194459,") && has(",194139,320\n"));
    CHECK(report("\"$GOLLY/NickGardner.mcl\" --ticks 1675").code == 0);
    CHECK(report("\"$GOLLY/NickGardner.mcl\" --ticks 1674").code == 1);

    here.write("ring.rle", "#CXRLE Pos=0,0 Gen=100\n.BA$C2.C$.2C!");
    CHECK_THAT(report("ring.rle").err, has("period 6 from generation 100\n"));
    // The head lights the last cell in tick 10. That is a tail in tick 11, and then all is quiet.
    here.write("late.tape", "10 set 8 8 head\n10 set 9 8 conductor\n500 end\n");
    CHECK_THAT(report("late.tape --grid ring.rle").err, has("period 6 from generation 112\n"));
}

TEST_CASE("find_cycle agrees with remembering every state") {
    Random random(13);
    const std::unique_ptr<Engine> plain = make_engine({.name = "plain"});
    for (std::int32_t round = 0; round < 60; ++round) {
        Grid start(round % 2 == 0 ? Topology{} : Topology{9, 9, true});
        scatter(start, {-4, -4, 9, 9}, random);
        std::vector<std::vector<CellEdit>> seen;
        Grid grid = start;
        for (; std::find(seen.begin(), seen.end(), cells_of(grid)) == seen.end();
             plain->advance(grid, 1)) {
            seen.push_back(cells_of(grid));
        }
        const auto lead_in = static_cast<std::uint64_t>(
            std::find(seen.begin(), seen.end(), cells_of(grid)) - seen.begin());
        const Cycle wanted{lead_in, seen.size() - lead_in};
        REQUIRE((find_cycle(start, UINT64_MAX, {}) == wanted));
        REQUIRE((find_cycle(start, seen.size(), {}) == wanted));
        REQUIRE(!find_cycle(start, seen.size() - 1, {}));
    }
}

TEST_CASE("GTKWave's tools read a waveform, with every pulse in it") {
    const Workspace here;
    here.write("wire.toml", fmt::format("{}probes.\"a $end b\" = [1, 0]\ntrace.every = 100\n"
                                        "ports.in = {{ at = [0, 0], bits = \"101\" }}\n"
                                        "readouts.out = {{ start = 5, width = 3 }}\n",
                                        wire_replay));
    const std::string dump =
        here.run("ticktape run wire.toml -o w.vcd && vcd2fst w.vcd w.fst >&2 && fst2vcd w.fst");
    CHECK_THAT(dump,
               has("wire 1 ! port.in") && has("wire 1 \" probe.out") && has("probe.a__end_b"));
    CHECK_THAT(here.run("fst2vcd w.fst | awk '/^#[0-9]/ {t = $0} $0 == \"1\\\"\" {print t}'"),
               has("#5\n#17\n"));
    CHECK_THAT(dump, has("b101 $"));
    CHECK_THAT(here.run("ticktape run \"$SOURCE/replays/fps/walk.replay.toml\" -o f.vcd && "
                        "vcd2fst f.vcd f.fst >&2 && fst2vcd f.fst"),
               has("real 64") && has("body.pos.z") && has("r60 "));
}

}  // namespace
}  // namespace ticktape::testing
