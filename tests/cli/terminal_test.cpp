#include <array>

#include "support/catch.hpp"
#include "support/workspace.hpp"

namespace ticktape::testing {
namespace {

/// Runs that would go on for years.
const std::array<std::string, 2> endless = {
    "ticktape run \"$GOLLY/primes.mc\" --ticks 1e17 --every 1e17",
    "ticktape run \"$SOURCE/replays/fps/walk.replay.toml\" --ticks 1e17 --every 1e17"};

TEST_CASE("Ctrl-C ends a run without leaving a file or a partial row") {
    const Workspace here;
    const std::string interrupted = "timeout --foreground --preserve-status -s INT -k 60 1 ";
    for (const std::string& run : endless) {
        here.write("out.csv", "good");
        CHECK(here.shell(interrupted + run + " -o out.csv").code == 130);
        CHECK(here.read("out.csv") == "good");
        CHECK(here.files() == std::vector<std::string>{"out.csv"});

        const Outcome rows = here.shell(interrupted + run + " --every 1");
        CHECK(rows.code == 130);
        CHECK(rows.out.ends_with('\n'));
    }
}

TEST_CASE("A closed pipe ends a run quietly") {
    const Workspace here;
    const Outcome outcome =
        here.shell(endless[0] + " --allow unused-flag --every 1 --save last.rle | head -n 1");
    CHECK(outcome.out == "tick,heads,tails,conductors,hash\n");
    CHECK(outcome.err == "");
    CHECK(here.files().empty());
}

TEST_CASE("A progress bar appears on a terminal, and only there") {
    const Workspace here;
    here.write("run", "timeout --foreground 3 " + endless[0] + " -o /dev/null || true\n");
    const std::string screen = here.run("export GOLLY TERM=xterm; script -qec 'sh run' /dev/null");
    CHECK_THAT(screen, has("%  tick "));
    CHECK(screen.ends_with("\r\x1b[K"));
    CHECK(here.shell("export GOLLY; sh run").err == "");
}

}  // namespace
}  // namespace ticktape::testing
