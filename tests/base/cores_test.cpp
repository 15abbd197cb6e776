#include <optional>
#include <string_view>

#include "base/platform/resources.hpp"
#include "support/catch.hpp"
#include "support/workspace.hpp"

namespace ticktape::testing {
namespace {

TEST_CASE("The tightest quota of a control group and those above it limits the cores") {
    const Workspace here;
    const auto cores_of = [&](std::string_view membership) {
        here.write("membership", membership);
        return cgroup_cores(here.path("membership"), here.path("root"));
    };
    here.write("root/cpu.max", "max 100000\n");
    here.write("root/job/cpu.max", "250000 100000\n");
    here.write("root/job/step/cpu.max", "800000 100000\n");
    here.write("root/cpu,cpuacct/cpu.cfs_quota_us", "50000\n");
    here.write("root/cpu,cpuacct/cpu.cfs_period_us", "100000\n");
    CHECK(cores_of("0::/\n") == std::nullopt);
    CHECK(cores_of("0::/job/step\n") == 3U);
    CHECK(cores_of("5:memory:/job\n4:cpu,cpuacct:/unseen/from/here\n") == 1U);
}

}  // namespace

}  // namespace ticktape::testing
