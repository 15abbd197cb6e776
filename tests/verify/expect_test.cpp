#include <fmt/format.h>

#include "support/catch.hpp"
#include "support/workspace.hpp"

namespace ticktape::testing {
namespace {

/// The trace has rows for ticks 0 and 60 only. The jump starts in tick 3, at 12 units a second.
Outcome check_jump(std::string_view expectation, std::string_view flags = "") {
    const Workspace here;
    here.write("jump.replay.toml",
               fmt::format("model = 'fps'\ntape = '3 hold space'\nticks = 60\n\n"
                           "[[expect]]\n{}\n",
                           expectation));
    return here.shell(fmt::format("ticktape check . --every 100 {}", flags));
}

TEST_CASE("Expectations that hold need no golden") {
    for (const char* expectation :
         {"column = 'body.pos.y'\nmin = 0\nmax = 2.4",
          "column = 'body.vel.y'\ntick = 3\nequals = 12",
          "column = 'body.vel.y'\ntick = 4\nequals = 11.5\nwithin = 0.1",
          "column = 'body.grounded'\ntick = 'last'\nequals = true",
          "column = 'body.grounded'\nfrom = 3\nto = 40\nequals = 0",
          "column = 'body.pos.y'\nevery = 60\nequals = 0", "column = '*'\nfinite = true",
          "column = 'body.pos'\nmax_change = 0.25",
          "column = 'body.pos.y'\ntick = 3\nmax = 0.20000002"}) {
        const Outcome outcome = check_jump(expectation);
        CAPTURE(expectation, outcome.out, outcome.err);
        CHECK(outcome.code == 0);
    }
}

TEST_CASE("A broken expectation names tick, column, wanted and actual, also between rows") {
    const auto failure = [](std::string_view expectation) {
        const Outcome outcome = check_jump(expectation);
        CHECK(outcome.code == 1);
        return outcome.out;
    };
    CHECK_THAT(failure("column = 'body.vel.y'\nmax = 11"),
               has("jump.replay.toml:6: tick 3, body.vel.y: wanted at most 11, actual 12\n"));
    CHECK_THAT(failure("column = 'cam.fovy'\nmin = 61"),
               has("tick 0, cam.fovy: wanted at least 61"));
    CHECK_THAT(failure("column = 'body.vel.y'\ntick = 3\nequals = 11\nwithin = 0.5"),
               has("wanted 11 within 0.5, actual 12"));
    CHECK_THAT(failure("column = 'body.vel'\nmax_change = 1"),
               has("tick 3, body.vel.y: wanted a change of at most 1 from 0"));
    CHECK_THAT(failure("column = 'chain'\ntick = 5\nequals = '0123456789abcdef'"),
               has("tick 5, chain: wanted 0123456789abcdef"));
    for (const char* ticks : {"tick = 61", "from = 61", "from = 50\nto = 61"}) {
        CHECK_THAT(failure(fmt::format("column = 'cam.fovy'\nmin = 0\n{}", ticks)),
                   has("wanted the run to reach tick 61, but it ends at tick 60"));
    }
}

TEST_CASE("An expectation that could not fail is refused") {
    for (const auto& [expectation, message] :
         {std::pair{"column = 'body.pos.y'", "asks for nothing"},
          {"max = 1", "names no column"},
          {"", "the table is empty"},
          {"column = 'tick'\nmax = 1", "no column to expect"},
          {"column = 'body.pos.q'\nmax = 1", "no column matches"},
          {"column = 'body.pos.y'\nmaxx = 1", "did you mean 'max'"},
          {"column = 'body.pos.y'\nmax = nan", "finite number"},
          {"column = 'body.pos.y'\nmax = 1\nfrom = 9\nto = 2", "ends before it starts"},
          {"column = 'body.pos.y'\nmax = 1\ntick = '3-9'", "'from' and 'to'"},
          {"column = 'body.pos.y'\nmax_change = 1\ntick = 3", "nothing can change"},
          {"column = 'hash'\nmax = 1", "is no number"}}) {
        const Outcome outcome = check_jump(expectation);
        CHECK(outcome.code == 2);
        CHECK_THAT(outcome.err, has(message) && has("jump.replay.toml:"));
    }
}

TEST_CASE("A read-out is judged once it is whole, and not if the run ends before") {
    const Workspace here;
    here.run("cp \"$SOURCE/replays/wireworld/xor.replay.toml\" .; ticktape check .");
    CHECK_THAT(here.shell("ticktape check . --port b.bits=0100").out,
               has("tick 59, bits.out: wanted 0110, actual 0111"));
    CHECK_THAT(here.shell("ticktape check . --ticks 50").out,
               has("wanted the run to reach tick 59"));
}

TEST_CASE("An expectation that could not break does not pass") {
    CHECK_THAT(check_jump("column = 'body.pos.y'\nmax_change = 0\nevery = 100").out,
               has("the run to reach tick 100"));
    CHECK_THAT(
        check_jump("column = 'body.pos.y'\nmax = 1\ninvariant = 'camera_outside_solids'").err,
        has("has both an invariant and"));
    CHECK_THAT(check_jump("invariant = 'camera_outside_solids'").err, has("give a scene"));
    CHECK_THAT(check_jump("column = 'body.pos.y'\nmax = 9", "--against-preset zig").err,
               has("cannot disagree"));
}

TEST_CASE("A grid leaps from one expectation to the next") {
    const Workspace here;
    here.write("a.replay.toml",
               "pattern = 'BAC$C.C$3C!'\nticks = 1e15\nexpect = [{column = '*', tick = 'last', "
               "finite = true}]\n");
    CHECK_THAT(here.run("ticktape check ."), has("1 passed"));
}

}  // namespace
}  // namespace ticktape::testing
