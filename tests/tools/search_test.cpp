#include <chrono>

#include <fmt/format.h>

#include "run/scenario/scenario_builder.hpp"
#include "support/catch.hpp"
#include "support/crowd.hpp"
#include "support/text_input.hpp"
#include "support/workspace.hpp"
#include "tools/search/fuzz.hpp"
#include "tools/synctest/synctest.hpp"

namespace ticktape::testing {
namespace {

enum class Flaw : std::uint8_t { none, in_static, in_object, clock };

/// Counts the ticks in which w is held, and is wrong on purpose in where it keeps the count.
template <Flaw flaw>
class Counter {
public:
    static constexpr ModelInfo info{"counter", ""};

    struct Params {
        static constexpr auto fields() { return std::tuple{}; }
    };

    struct State {
        std::int64_t ticks = 0;
        std::int64_t count = 0;

        static constexpr auto fields() {
            return std::tuple{field("ticks", &State::ticks), field("count", &State::count)};
        }
    };

    Counter(const Params& /*params*/, const Context& /*context*/) {}

    void step(State& state, const Input& input) {
        static std::int64_t shared = 0;
        ++state.ticks;
        if (!input.held("w")) {
            return;
        }
        switch (flaw) {
            case Flaw::none: ++state.count; break;
            case Flaw::in_static: state.count = ++shared; break;
            case Flaw::in_object: state.count = ++own_; break;
            case Flaw::clock:
                state.count = std::chrono::steady_clock::now().time_since_epoch().count();
                break;
        }
    }

private:
    std::int64_t own_ = 0;
};

template <class Model>
SyncResult sync_of(std::string_view tape) {
    const ModelType model = describe<Model>();
    ScenarioBuilder builder;
    builder.add_file("a.tape", text_file(tape));
    return synctest(builder.build(), {&model, 1}, 4, {fail_on_warning});
}

TEST_CASE("synctest catches state in a static, in the model object, and from a clock") {
    const auto report = [](const SyncResult& result) { return describe(result); };
    CHECK(report(sync_of<Counter<Flaw::none>>("5-9 hold w")) ==
          "In sync: 9 ticks, 30 rollbacks.\n");
    CHECK_THAT(report(sync_of<Counter<Flaw::in_static>>("5-9 hold w")),
               has("at tick 5: count was 1, and is 2"));
    CHECK_THAT(report(sync_of<Counter<Flaw::in_object>>("5-9 hold w")),
               has("at tick 6: count was 2, and is 1"));
    CHECK_THAT(report(sync_of<Counter<Flaw::clock>>("5-9 hold w")), has("at tick 5: count was"));
    CHECK_FALSE(sync_of<Crowd>("1-9 hold space\n4-20/3 hold x").desync);
}

TEST_CASE("Every built-in model passes synctest") {
    CHECK(std::stoi(Workspace().run("for replay in \"$SOURCE\"/replays/*/*.replay.toml; do "
                                    "ticktape synctest \"$replay\" --depth 3; done >out; "
                                    "grep -c 'In sync' out")) >= 20);
}

TEST_CASE("Fuzzed input has holds, taps, turns, flicks, sweeps and rests, and a seed fixes it") {
    InputGenerator generator;
    generator.learn("w mouse wheel axis.left_x");
    Random random(17);
    const Clip clip = generator.improvise(20'000, random);
    const auto any = [&](auto test) {
        return std::any_of(clip.takes.begin(), clip.takes.end(), test);
    };
    CHECK(clip.length() == 20'000);
    CHECK(any([](const Take& take) { return take.input.idle() && take.ticks > 30; }));
    CHECK(any([](const Take& take) { return take.input.held("w") && take.ticks > 20; }));
    CHECK(any([](const Take& take) { return std::abs(take.input.mouse_dx) > 60; }));
    CHECK(any([](const Take& take) { return take.input.mouse_dx == 2 && take.ticks > 3; }));
    CHECK(any([](const Take& take) { return take.input.axis("left_x") == -1; }));
    CHECK(any([](const Take& take) { return take.input.wheel != 0; }));
    Random again(17);
    CHECK((generator.improvise(20'000, again) == clip));
    const Clip varied = generator.vary(clip, random);
    CHECK((varied != clip));
    CHECK(varied.length() == clip.length());
}

TEST_CASE("fuzz finds act's camera inside a wall, and not in a million ticks of its safe preset") {
    const Workspace here;
    here.write("scenes/wall.txt", "box -9 -9 -9  9 9 -3\n");
    here.write("suite/.keep", "");
    const std::string fuzz =
        "ticktape fuzz --model act --scene scenes/wall.txt --set offset=0,1,-2.5 --expect "
        "invariant=camera_outside_solids";
    CHECK(here.shell(fuzz + " -o suite/found.replay.toml").code == 1);
    CHECK_THAT(here.shell("ticktape check suite").out,
               has("invariant.camera_outside_solids: wanted 1, actual 0"));
    here.run("ticktape check suite --preset safe");
    CHECK_THAT(here.run("ticktape fuzz --model act --preset safe --scene "
                        "\"$SOURCE/replays/scenes/yard.scene.txt\" --runs 1700"),
               has("No failure in 1700 runs of up to "));
}

TEST_CASE("fuzz finds rpg's flip at the pole, the same on any number of threads") {
    const Workspace here;
    const std::string fuzz =
        "ticktape fuzz --model rpg --expect 'column=view.m00,view.m20 max_change=1.5' --ticks 40 "
        "--seed 5";
    const Outcome found = here.shell(fuzz + " -j 1");
    CHECK(found.code == 1);
    CHECK_THAT(found.out, has("hold mouse_right") && has("move 0 "));
    for (const char* jobs : {" -j 2", " -j 7"}) {
        const Outcome again = here.shell(fuzz + jobs);
        CHECK(again.out + again.err == found.out + found.err);
    }
    // Just before or after the flip, the eye is within 10 degrees of straight above or below.
    here.write("found.toml", found.out);
    CHECK(here.run("ticktape run found.toml --columns view.m11 | tail -2 | "
                   "awk -F, '$2 < 0.18 && $2 > -0.18 { near = 1 } END { print near }'") == "1\n");
    here.run(fuzz + " --preset safe");
}

TEST_CASE("A reimplementation with an unsigned byte shrinks to one key held for one tick") {
    const Workspace here;
    const std::string program = "--exec '\"$SOURCE/examples/python/fps.py\"";
    const std::string fuzz =
        "export SOURCE; ticktape fuzz --model fps --columns body.pos,body.vel --abs 0.01 --ticks "
        "200 --runs 6 " +
        program;
    CHECK(here.shell(fuzz + " --unsigned-char' -o a.replay.toml").code == 1);
    const std::string tape = here.run("ticktape convert a.replay.toml - --to tape | tr -s ' '");
    CHECK((tape == "1 hold s\n" || tape == "1 hold a\n"));
    CHECK(here.shell("export SOURCE; ticktape check . " + program + " --unsigned-char'").code == 1);
    here.run("export SOURCE; ticktape check . " + program + "'; " + fuzz + "'");
    CHECK_THAT(here.refusal("export SOURCE; ticktape fuzz --model fps " + program + "'"),
               has("prints no column 'cam.pos.x'"));
}

TEST_CASE("Two sets of parameters that disagree give a replay that keeps failing") {
    const Workspace here;
    CHECK(here.shell("ticktape fuzz --model fps --against-set crouch_speed=1 -o a.replay.toml")
              .code == 1);
    CHECK_THAT(here.read("a.replay.toml"),
               has("left_control") && has("[against.params]\ncrouch_speed = 1\n"));
    CHECK_THAT(here.shell("ticktape check .").out, has("disagrees with its [against]"));
    CHECK_THAT(here.refusal("ticktape check . --set crouch_speed=1"),
               has("a.replay.toml:9: both sides have the same parameters"));
    here.run("ticktape fuzz --model fps --against-set body.max_slope=10 --seconds 0.2");
}

TEST_CASE("shrink keeps the way in which a replay fails, and all its settings") {
    const Workspace here;
    here.run(
        "awk 'BEGIN { for (i = 1; i <= 3000; i++) print i, \"move\", i * 7 % 23 - 11, i % 3 - 1 "
        "\"\\n\" i, \"hold w\"; "
        "print \"2900 hold space\" }' >long.tape");
    here.write(
        "long.toml",
        "model = 'fps'\nrate = 50\ninput = 'long.tape'\nparams.start.pos = [1, 0, 2]\n"
        "[[expect]]\ncolumn = 'body.vel.y'\nmin = -1\n[[expect]]\ncolumn = 'look.yaw'\nmax = 1\n");
    // 12 - 32 * 21 / 50 is the first speed below -1.
    CHECK_THAT(
        here.run("ticktape shrink long.toml -o small.replay.toml; tr -s ' ' <small.replay.toml"),
        has("# tick 22, body.vel.y: wanted at least -1, actual -1.44") &&
            has("rate = 50\ntape = \"\"\"\n1 hold space\n22 end\n\"\"\"\n") &&
            has("[params]\n\"start.pos\" = [1, 0, 2]\n") &&
            has("[[expect]]\ncolumn = \"look.yaw\"\nmax = 1\n"));
    CHECK_THAT(here.shell("ticktape check .").out, has("tick 22, body.vel.y"));
}

TEST_CASE("shrink works on a program that crashes, and says if a replay fails never or sometimes") {
    const Workspace here;
    here.write("a.tape", "1-50 hold w\n20-30 hold e\n25 hold q\n");
    const std::string trace = "echo tick,x; seq -f %g,0 0 $TICKTAPE_TICKS; ";
    CHECK_THAT(here.run(fmt::format(
                   "ticktape shrink a.tape --exec '{}! grep -q \"e q\"' | tr -s ' '", trace)),
               has("\n1 hold e q\n\"\"\"") && has("exited with 1"));
    CHECK_THAT(here.refusal(fmt::format("ticktape shrink a.tape --exec '{}'", trace)),
               has("does not fail"));
    for (const char* coin :
         {"mkdir odd || rmdir odd; [ -e odd ]", "mkdir even || rmdir even; [ ! -e even ]"}) {
        CHECK_THAT(here.refusal(fmt::format("ticktape shrink a.tape --exec '{}{}'", trace, coin)),
                   has("only sometimes"));
    }
}

TEST_CASE("A shrunk circuit keeps its ports and its deadline") {
    const Workspace here;
    here.run(R"(cp "$SOURCE"/replays/wireworld/xor.* .
        ticktape shrink xor.replay.toml --port b.start=3 --port a.number=12 -o late.replay.toml
        ticktape check late.replay.toml --port b.start=1)");
    CHECK_THAT(here.shell("ticktape check late.replay.toml").out, has("wanted 0110, actual"));

    here.write(
        "slow.toml",
        "pattern = 'BA9C!'\nprobes.out = [10, 0]\nuntil = 'out'\nticks = 5\ntape = '5 end'\n");
    here.run("ticktape shrink slow.toml -o small.replay.toml");
    CHECK_THAT(here.shell("ticktape check small.replay.toml").out,
               has("stop on out, but it ends at tick 5"));
}

TEST_CASE("A reimplementation is fuzzed in the columns that a replay leaves to its chain") {
    const Workspace here;
    const std::string fuzz =
        "cp \"$SOURCE\"/replays/fps/walk.* .; ticktape fuzz walk.replay.toml --ticks 30 --runs 10 "
        "--exec 'ticktape run {input} --model fps --set gravity=5'";
    CHECK(here.shell(fuzz).code == 1);
    CHECK_THAT(here.refusal(fuzz + " -o walk.toml"), has("walk.trace.csv, which is another's"));
}

TEST_CASE("Runs that are too short for an expectation are no finding") {
    CHECK_THAT(Workspace().refusal(
                   "ticktape fuzz --model fps --expect 'column=body.pos.y tick=1000 max=1'"),
               has("pass a larger --ticks"));
}

}  // namespace
}  // namespace ticktape::testing
