#include "support/catch.hpp"
#include "support/workspace.hpp"

namespace ticktape::testing {
namespace {

TEST_CASE("The GitHub action's step checks replays, and leaves a report of a failure") {
    const Workspace here;
    here.write("my replays/a.replay.toml", "model = 'fps'\ntape = '1-9 hold w'\n");
    here.run("ticktape check --update 'my replays'");
    const std::string step = R"sh( mkdir -p temp; RUNNER_TEMP=temp CHECK_PATHS='my replays' \
        CHECK_PROGRAM="$(command -v ticktape)" "$SOURCE/scripts/action-check")sh";
    CHECK_THAT(here.run("export CHECK_ARGUMENTS=;" + step), has("1 passed"));
    CHECK_THAT(here.failure("export CHECK_ARGUMENTS='--set\nwalk_speed=1\n';" + step),
               has("1 failed"));
    CHECK_THAT(here.read("temp/ticktape-report/report.html"), has("class=\"player\""));
    CHECK_THAT(here.refusal("export CHECK_ARGUMENTS='$(touch ran)';" + step), has("$(touch ran)"));
}

}  // namespace
}  // namespace ticktape::testing
