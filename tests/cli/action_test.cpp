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
    here.write("summary", "Of an earlier step.\n");
    CHECK(
        here.shell("export GITHUB_STEP_SUMMARY=summary CHECK_ARGUMENTS=--set=walk_speed=1;" + step)
            .code == 1);
    CHECK_THAT(here.read("summary"), has("step.\n## ticktape: 0 passed, 1 failed"));
    CHECK_THAT(here.refusal("export CHECK_ARGUMENTS='$(touch ran)';" + step), has("$(touch ran)"));
}

TEST_CASE("The GitHub action downloads an executable only for a runner that can run it") {
    const Workspace here;
    here.write("bin/curl", R"sh(#!/bin/sh
        while [ "$1" != --output ]; do shift; done
        cp "$(command -v ticktape)" "$2" && echo "$3" >downloaded)sh");
    here.run("chmod +x bin/curl");
    const auto on = [](const std::string& runner) {
        return runner + R"sh( PATH="$PWD/bin:$PATH" RUNNER_TEMP=. CHECK_RELEASE=release \
            CHECK_PROGRAM= CHECK_ARGUMENTS= CHECK_PATHS="$SOURCE/replays/fps/walk.replay.toml" \
            "$SOURCE/scripts/action-check")sh";
    };
    CHECK_THAT(here.refusal(on("RUNNER_OS=Linux RUNNER_ARCH=ARM64") + " >&2"),
               has("this runner is Linux ARM64"));
    CHECK_THAT(here.refusal(on("RUNNER_OS=macOS RUNNER_ARCH=X64") + " >&2"),
               has("this runner is macOS X64"));
    CHECK(!std::filesystem::exists(here.path("downloaded")));
    CHECK_THAT(here.run(on("RUNNER_OS=Linux RUNNER_ARCH=X64")), has("1 passed"));
    CHECK(here.read("downloaded") == "release/ticktape-linux-x86_64\n");
}

}  // namespace
}  // namespace ticktape::testing
