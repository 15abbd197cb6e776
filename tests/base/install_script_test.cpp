#include "support/catch.hpp"
#include "support/workspace.hpp"

namespace ticktape::testing {
namespace {

TEST_CASE("The scripts wait for apt's locks, and give up at once on any other error") {
    const Workspace here;
    // Each call of this apt-get fails with the next line of `errors`, until there are none.
    here.write("bin/apt-get", R"sh(#!/bin/sh
echo "$2" >>calls
! sed -n "$(grep -c . calls)p" errors | grep . >&2
)sh");
    here.write("bin/dpkg-query", "#!/bin/sh\nexit 1\n");
    here.write("bin/sleep", "#!/bin/sh\n");
    here.write("bin/sudo", "#!/bin/sh\nexec \"$@\"\n");
    const std::string install = R"(chmod +x bin/*; rm -f calls; unset TICKTAPE_NO_INSTALL
        PATH=$PWD/bin:$PATH sh -euc '. "$0"; install_packages bare' "$SOURCE/scripts/common.sh")";

    here.write("errors",
               "E: Could not get lock /var/lib/apt/lists/lock. It is held by process 7\n\n"
               "E: Could not get lock /var/lib/dpkg/lock-frontend. It is held by process 7\n"
               "dpkg: error: dpkg database lock was locked by another process with pid 7\n");
    CHECK_THAT(here.warnings(install), has("Waiting for another installation"));
    CHECK(here.read("calls") == "update\nupdate\ninstall\ninstall\ninstall\n");

    here.write("errors", "\nE: Unable to locate package git\n");
    CHECK_THAT(here.refusal(install), has("Unable to locate package git"));
    CHECK(here.read("calls") == "update\ninstall\n");
}

}  // namespace
}  // namespace ticktape::testing
