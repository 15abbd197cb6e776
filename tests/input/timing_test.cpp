#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "input/adaptors.hpp"
#include "input/clip.hpp"
#include "support/catch.hpp"
#include "support/workspace.hpp"

namespace ticktape::testing {
namespace {

struct Totals {
    double motion = 0;
    double seconds = 0;
    std::uint64_t presses = 0;
};

Totals totals_of(Recording& recording, double rate) {
    Totals totals;
    bool was_held = false;
    Input input;
    while (const std::uint64_t ticks = recording.next(input)) {
        totals.motion += double{input.mouse_dx} * static_cast<double>(ticks);
        totals.seconds += double{input.dt.value_or(step_of(rate))} * static_cast<double>(ticks);
        totals.presses += !std::exchange(was_held, input.action("jump")) && was_held ? 1U : 0U;
    }
    return totals;
}

TEST_CASE("Resampling loses no motion and no tap, at any rate") {
    Random random(5);
    Clip clip;
    for (std::int32_t row = 0; row < 2000; ++row) {
        Input input;
        input.mouse_dx = static_cast<float>(random.between(-9, 20));
        input.set_action("jump", random.one_in(30));
        input.dt = random.one_in(50) ? 0 : random.real(0.004F, 0.03F);
        clip.append(input, 1);
    }
    const Totals recorded = totals_of(*play(clip), usual_rate);
    for (const double rate : {20.0, 59.94, 144.0, 1000.0}) {
        for (const std::optional<double> jitter : {std::optional<double>(), {0.5}}) {
            CAPTURE(rate, jitter.has_value());
            const Totals sampled = totals_of(
                *resampled(play(clip), {.rate = rate, .jitter = jitter}, {}, ignore_warning), rate);
            constexpr double rounding = 1e-3;
            CHECK(std::abs(sampled.motion - recorded.motion) < rounding);
            CHECK(std::abs(sampled.seconds - recorded.seconds) < 3 / rate);
            CHECK(sampled.presses == recorded.presses);
        }
    }
}

TEST_CASE("A tape in seconds suits any rate, and one in ticks is resampled") {
    const Workspace here;
    here.write("s.tape", "0s-0.5s hold w\n");
    CHECK_THAT(here.run("ticktape convert s.tape - --to tape --rate 144 2>&1 | tr -s ' '"),
               has("1-72 hold w") && !has("warning"));
    here.write("a.toml", "rate = 30\ntape = '1-30 hold w'\n");
    const std::string convert = "ticktape convert a.toml - --to tape --rate 90";
    CHECK_THAT(here.run(convert), has("1-90 "));
    CHECK_THAT(here.run(convert + " --timing fixed"), has("1-30 "));
}

TEST_CASE("Frame times add up to the time") {
    const Workspace here;
    here.write("dt.csv", "tick,keys,dt\n1,w,0.25\n2,w,0\n3,w,0.5\n");
    const std::string times = "tick,time\n0,0\n1,0.25\n2,0.25\n3,0.75\n";
    for (const char* subject : {"--model fps", "--model act", "--model editor",
                                "--exec 'echo tick,x; seq -f %g,0 0 3'"}) {
        CAPTURE(subject);
        const std::string run = fmt::format("ticktape run dt.csv {} --columns time", subject);
        CHECK(here.run(run) == times);
        CHECK_THAT(here.run(run + " --rate 4 --timing fixed"), has("\n2,0.5\n"));
    }
    // The body moves at 10 units a second from the second tick on.
    CHECK_THAT(here.run("ticktape run dt.csv --model act --set move_speed=10 --timing recorded "
                        "--columns body.pos.z"),
               has("\n2,0\n3,-5\n"));
    CHECK_THAT(here.refusal("$ODD run dt.csv --model queue --timing recorded"), has("takes_dt"));
}

TEST_CASE("No glob selects the time, and a model's own column of that name wins") {
    const Workspace here;
    here.write("a.tape", "1 end\n");
    CHECK_THAT(here.run("ticktape run a.tape --model fps --columns '*'"), !has("time"));
    CHECK(here.run("$ODD run a.tape --model stopclock --columns time") == "tick,time\n0,0\n1,7\n");
}

TEST_CASE("Jitter is seeded, and stays within its share") {
    const Workspace here;
    here.write("a.tape", "1-600 hold w\n");
    const std::string convert = "ticktape convert a.tape - --to csv --jitter 0.2";
    CHECK(here.run(convert) == here.run(convert + " --jitter-seed 1"));
    CHECK(here.run(convert) != here.run(convert + " --jitter-seed 2"));
    CHECK(here.run(convert + R"( | awk -F, '$2 == "w" { t = $NF * 60; sum += t;
        far += t < 0.8 || t > 1.2; wide += t < 0.85 } END { print far, (wide > 9), (sum - 600)^2 < 2 }')") ==
          "0 1 1\n");
    CHECK_THAT(here.refusal(convert + " --timing recorded"), has("jitter resamples"));
}

TEST_CASE("An uneven run is resumed with its time") {
    const Workspace here;
    here.write("a.tape", "1-2 dt 0.25\n4 end\n");
    here.run(
        "ticktape run a.tape --model fps --rate 2 --timing recorded --snapshot s "
        "--snapshot-at 2");
    CHECK(here.run("ticktape run s --ticks 3 --columns time") == "tick,time\n2,0.5\n3,1\n");
    CHECK_THAT(here.refusal("ticktape run a.tape --model fps --rate 2 --resume s"),
               has("other input"));
    CHECK(
        here.run("ticktape run $SOURCE/tests/frozen/uneven.3.snapshot --ticks 3 --columns time") ==
        "tick,time\n2,0.5\n3,1\n");
}

TEST_CASE("fuzz and shrink keep the one hitch that a bug needs, and make no other") {
    const Workspace here;
    here.write("a.tape", "1-200 dt 0.015625\n150 dt 0.25\n1-200 hold w\n");
    const std::string flags = "--model fps --expect 'column=body.pos.z max_change=2' -o b.toml";
    here.run("ticktape shrink a.tape --timing recorded " + flags);
    CHECK_THAT(here.read("b.toml"), has("timing = \"recorded\""));
    const std::string lengths =
        "ticktape convert b.toml - --to csv | awk -F, '/^[0-9]/ { print $NF }' | grep -v 0.015625";
    CHECK(here.run(lengths) == "0.25\n");
    CHECK_THAT(here.failure("ticktape check b.toml"), has("body.pos.z"));

    here.run("sed -i /hold/d a.tape");
    CHECK_THAT(here.failure("ticktape fuzz a.tape --timing recorded " + flags), has("Shrunk"));
    CHECK(here.run(lengths) == "0.25\n");
    CHECK_THAT(here.run("ticktape fuzz --runs 50 --jitter 0.3 " + flags), has("No failure"));
    CHECK_THAT(here.refusal("ticktape fuzz --timing recorded " + flags), has("no recorded frame"));
}

}  // namespace
}  // namespace ticktape::testing
