#include <fmt/format.h>

#include "support/catch.hpp"
#include "support/traces.hpp"
#include "support/workspace.hpp"

namespace ticktape::testing {
namespace {

struct WithTape : Workspace {
    WithTape() {
        write("a.tape", "1-10 hold w\n");
        write("wire.rle", "x = 6, y = 1, rule = WireWorld\nBA4C!\n");
    }

    [[nodiscard]] std::string fps(std::string_view flags) const {
        return run(fmt::format("ticktape run a.tape --model fps {}", flags));
    }

    [[nodiscard]] std::string fps_refusal(std::string_view flags) const {
        return refusal(fmt::format("ticktape run a.tape --model fps {}", flags));
    }
};

TEST_CASE("Flags choose the rows, and the last tick always has one") {
    const WithTape here;
    const auto ticks = [&](std::string_view flags) {
        return here.fps(fmt::format("--columns tick {} | xargs", flags));
    };
    CHECK(ticks("--every 4") == "tick 0 4 8 10\n");
    CHECK(ticks("--every 5") == "tick 0 5 10\n");
    CHECK(ticks("--every 4 --from 3") == "tick 3 7 10\n");
    CHECK(ticks("--from 99") == "tick 10\n");
    CHECK(ticks("--ticks 0") == "tick 0\n");
    CHECK(ticks("--ticks 2") == "tick 0 1 2\n");
    CHECK(ticks("--ticks 1e3 --every 6_00") == "tick 0 600 1000\n");
}

TEST_CASE("Flags choose the columns") {
    const WithTape here;
    CHECK(here.fps("--columns 'look.*,tick,body.dir.z,look.yaw' | head -n 1") ==
          "tick,look.yaw,look.pitch,body.dir.z\n");
    CHECK(here.fps("--columns cam.up | head -n 1") == "tick,cam.up.x,cam.up.y,cam.up.z\n");
    CHECK(here.run("ticktape run wire.rle --ticks 0 --probe 'a\"b=1,0' | head -n 1") ==
          "tick,heads,tails,conductors,hash,\"probe.a\"\"b\"\n");
}

TEST_CASE("Past the end of a recording nothing is held") {
    const WithTape here;
    here.write("b.tape", "1-10 hold w\n40 end\n");
    CHECK(here.fps("--ticks 40") == here.run("ticktape run - --model fps <b.tape"));
}

TEST_CASE("The chain remembers what the hash has forgotten") {
    const WithTape here;
    here.write("b.tape", "1 set 0 0 head\n2 set 0 0 empty\n");
    here.write("c.tape", "1 set 9 0 head\n2 set 9 0 empty\n");
    const auto last = [&](std::string_view tape, std::string_view flags) {
        return here.run(
            fmt::format("ticktape run {} --model wireworld --ticks 9 {} | tail -n 1", tape, flags));
    };
    CHECK(last("b.tape", "--columns hash") == last("c.tape", "--columns hash"));
    CHECK(last("b.tape", "--columns chain") != last("c.tape", "--columns chain"));
    CHECK(last("b.tape", "--columns chain") == last("b.tape", "--columns chain --every 100"));
}

TEST_CASE("A grid edit comes before its tick's step") {
    const WithTape here;
    here.write("b.tape", "8 set 0 0 head\n9 end\n");
    const Trace trace = parse_trace(here.run("ticktape run b.tape --grid wire.rle --probe p=1,0"));
    CHECK(trace.at(7, "probe.p") == 3);
    CHECK(trace.at(8, "probe.p") == 1);
    CHECK(trace.at(9, "probe.p") == 2);
}

TEST_CASE("A replay says what flags say, and flags override it") {
    const WithTape here;
    here.write("in/a.replay.toml",
               "# A comment\r\nformat = 1\r\nmodel = \"fps\"\r\npreset = \"c\"\r\nrate = "
               "30\r\ninput = \"../a.tape\"\r\n"
               "[params]\r\nfriction = 0.7\r\nstart.grounded = true\r\n[trace]\r\nevery = "
               "3\r\ncolumns = [\"body.*\", \"hash\"]\r\n");
    const std::string flags =
        "--preset c --set friction=0.7 --set start.grounded=1 --every 3 --columns 'body.*,hash'";
    CHECK(here.run("ticktape run in/a.replay.toml") == here.fps(flags + " --rate 30"));
    CHECK(here.run("ticktape run in/a.replay.toml --rate 60 --timing fixed --set friction=0.5") ==
          here.fps(flags + " --set friction=0.5"));

    here.write("slow.tape", "# rate=30\n1-10 hold w\n");
    CHECK(here.run("ticktape run slow.tape --model fps") == here.fps("--rate 30"));
    CHECK(here.run("ticktape run slow.tape --model fps --rate 60 --timing fixed") == here.fps(""));
}

TEST_CASE("A bad replay is refused with its line") {
    const Workspace here;
    const auto refusal = [&](std::string_view rest) {
        here.write("a.replay.toml", fmt::format("model = \"fps\"\n{}\n", rest));
        return here.refusal("ticktape run a.replay.toml --ticks 1");
    };
    CHECK_THAT(refusal("prest = \"c\""),
               has("a.replay.toml:2: unknown key 'prest'; did you mean 'preset'?"));
    CHECK_THAT(refusal("[trace]\nevry = 2"), has(":3: unknown key 'evry'; did you mean 'every'?"));
    CHECK_THAT(refusal("exec = \"touch x\""), has("unknown key 'exec'"));
    CHECK_THAT(refusal("[params]\ngravty = 1"), has(":3: unknown parameter 'gravty'"));
    CHECK_THAT(refusal("[params]\ngravity = nan"), has(":3: parameter gravity is 'nan'"));
    CHECK_THAT(refusal("tape = \"\"\"\n1 hold w\n2 hold ww_\n\"\"\""),
               has(":4: unknown key 'ww_'"));
    CHECK_THAT(refusal("tape = \"1 hold ww_\""), has(":2: unknown key 'ww_'"));
    CHECK_THAT(refusal("input = \"gone.tape\""), has(":2: there is no file"));
    CHECK_THAT(refusal("input = \"a\"\ntape = \"1 end\""), has("both 'input' and 'tape'"));
    CHECK_THAT(refusal("aaa = 1\nformat = 2"), has("the replay has format 2"));
    CHECK_THAT(refusal("rate = "), has("a.replay.toml:2:"));
}

TEST_CASE("Bad usage is refused with a remedy") {
    const WithTape here;
    CHECK_THAT(here.refusal("ticktape"), has("no command given"));
    CHECK_THAT(here.refusal("ticktape rnu"), has("did you mean 'run'?"));
    CHECK_THAT(here.refusal("ticktape run"), has("ticktape run --help"));
    CHECK_THAT(here.refusal("ticktape run a.tape"), has("pass --model"));
    CHECK_THAT(here.refusal("ticktape run wire.rle"), has("pass --ticks"));
    CHECK_THAT(here.refusal("ticktape run a.tape --model fsp"),
               has("--model: unknown model 'fsp'; did you mean 'fps'?"));
    CHECK_THAT(here.refusal("echo hello | ticktape run -"), has("stdin: the format is unknown"));
    CHECK_THAT(here.refusal("ticktape run wire.rle --ticks 1 --save a.doc"),
               has("names no pattern format"));
    CHECK_THAT(here.fps_refusal("--preset rust"), has("use one of: zig, c"));
    CHECK_THAT(here.fps_refusal("--set gravity"), has("write KEY=VALUE"));
    CHECK_THAT(here.fps_refusal("--rate 0"), has("--rate: the rate is '0'"));
    CHECK_THAT(here.fps_refusal("--every 0"), has("--every"));
    CHECK_THAT(here.fps_refusal("--columns cam.fov"), has("did you mean 'cam.fovy'?"));
    CHECK_THAT(here.fps_refusal("--engine fast"), has("unknown engine"));
    CHECK_THAT(here.fps_refusal("--probe a=1,1"), has("needs a grid"));
    CHECK_THAT(here.fps_refusal("--grid wire.rle"), has("needs a grid"));
    CHECK_THAT(here.fps_refusal("--save a.rle"), has("no grid"));
    CHECK_THAT(here.fps_refusal("--bogus"), has("--bogus"));
}

TEST_CASE("No partial output replaces a good file") {
    const WithTape here;
    here.write("out.csv", "good");
    here.run(
        "(echo tick; seq 90000; echo 7) >late.csv; seq 90000 | (echo tick; cat) | gzip >cut.gz; "
        "truncate -s 99999 cut.gz");
    const std::vector<std::string> before = here.files();

    CHECK_THAT(here.refusal("ticktape run late.csv --model fps -o out.csv"), has("late.csv:90002"));
    CHECK_THAT(here.refusal("ticktape run cut.gz --model fps -o out.csv"), has("cut short"));
    CHECK_THAT(here.refusal("ulimit -f 8; ticktape run a.tape --model fps --ticks 1e4 -o out.csv"),
               has("out.csv: cannot write"));
    CHECK_THAT(here.fps_refusal("-o /dev/full"), has("No space left"));
    CHECK_THAT(here.fps_refusal(">/dev/full"), has("stdout: cannot write"));
    CHECK_THAT(here.fps_refusal("-o nowhere/out.csv"), has("cannot write"));
    CHECK_THAT(here.fps_refusal("-o ./a.tape"), has("already uses that file"));
    CHECK(here.read("out.csv") == "good");
    CHECK(here.files() == before);

    CHECK(here.fps("-o out.csv.gz; gzip -dc out.csv.gz") == here.fps(""));
}

TEST_CASE("Memory does not grow with the length of a recording") {
    if (skips_memory_limits()) {
        return;
    }
    const Workspace here;
    here.run(
        "(echo tick,keys; seq 10000000 | sed 's/$/,w/') >long.csv; seq 1000000 | sed 's/$/ move 1 "
        "0/' >long.tape");
    const std::string_view command =
        "ulimit -v 81920; ticktape run {} --model fps --from 1e9 --columns tick";
    CHECK(here.run(fmt::format(fmt::runtime(command), "long.csv")) == "tick\n10000000\n");
    CHECK(here.run(fmt::format(fmt::runtime(command), "long.tape")) == "tick\n1000000\n");
}

TEST_CASE("models lists presets, parameters, controls and columns") {
    const Workspace here;
    CHECK_THAT(here.run("ticktape models"), has("fps") && has("wireworld"));
    CHECK_THAT(here.run("ticktape models fps | tr -s ' '"),
               has("sensitivity 0.004 0.001 radians per pixel") && has("left_control crouch") &&
                   has("body.dir.x"));
    CHECK_THAT(here.run("ticktape models fps --json"), has("\"stop_speed\": 0.19999999"));
    CHECK_THAT(here.refusal("ticktape models pong"), has("unknown model"));
}

}  // namespace
}  // namespace ticktape::testing
