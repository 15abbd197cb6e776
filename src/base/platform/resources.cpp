#include "base/platform/resources.hpp"

#include <algorithm>
#include <fstream>
#include <string>
#include <thread>

#include "base/text.hpp"

#ifdef __linux__
#include <sched.h>
#endif

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace ticktape {
namespace {

std::uint32_t allowed_processors() {
#ifdef __linux__
    // A container or a batch system may allow fewer cores than the machine has.
    if (cpu_set_t allowed; sched_getaffinity(0, sizeof allowed, &allowed) == 0) {
        return static_cast<std::uint32_t>(CPU_COUNT(&allowed));
    }
#endif
    return std::max(1U, std::thread::hardware_concurrency());
}

/// The cores' worth of time that one control group allows. Version 2 of control groups has quota
/// and period in one file, and `max` for no quota. Version 1 has a file for each, and -1 for none.
std::optional<std::uint32_t> quota_of_group(const std::filesystem::path& group) {
    std::int64_t quota = 0;
    std::int64_t period = 0;
    if (std::ifstream both(group / "cpu.max"); both) {
        both >> quota >> period;
    } else {
        std::ifstream(group / "cpu.cfs_quota_us") >> quota;
        std::ifstream(group / "cpu.cfs_period_us") >> period;
    }
    if (quota <= 0 || period <= 0) {
        return std::nullopt;
    }
    return static_cast<std::uint32_t>(std::min<std::int64_t>((quota - 1) / period + 1, UINT32_MAX));
}

}  // namespace

std::optional<std::uint32_t> cgroup_cores(const std::filesystem::path& membership,
                                          const std::filesystem::path& root) {
    std::optional<std::uint32_t> least;
    std::ifstream groups(membership);
    for (std::string text; std::getline(groups, text);) {
        // NUMBER:CONTROLLERS:PATH, where version 2 names no controllers.
        std::string_view line = text;
        take_until(line, ':');
        const std::string_view controllers = take_until(line, ':');
        if (!controllers.empty() && std::ranges::count(split(controllers, ','), "cpu") == 0) {
            continue;
        }
        // The quotas of a group's parents apply too.
        std::filesystem::path group = root / controllers;
        for (const std::string_view name : split(line, '/')) {
            group /= name;
            if (const std::optional<std::uint32_t> cores = quota_of_group(group)) {
                least = std::min(*cores, least.value_or(*cores));
            }
        }
    }
    return least;
}

std::uint32_t available_cores() {
    static const std::optional<std::uint32_t> quota =
        cgroup_cores("/proc/self/cgroup", "/sys/fs/cgroup");
    return std::min(allowed_processors(), quota.value_or(UINT32_MAX));
}

void release_free_pages() noexcept {
#ifdef __GLIBC__
    malloc_trim(0);
#endif
}

void reset_peak_memory() {
    release_free_pages();
#ifdef __linux__
    std::ofstream("/proc/self/clear_refs") << 5;  // The code for "reset the peak".
#endif
}

std::optional<std::uint64_t> peak_memory() {
    std::ifstream status("/proc/self/status");
    for (std::string word; status >> word;) {
        if (std::uint64_t kibibytes = 0; word == "VmHWM:" && status >> kibibytes) {
            return kibibytes << 10;
        }
    }
    return std::nullopt;
}

}  // namespace ticktape
