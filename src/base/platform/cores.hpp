// How many threads are worth starting.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

namespace ticktape {

/// The number of processors that this process may use; at least 1.
std::uint32_t available_cores();

/// The cores' worth of time that Linux's control groups allow, rounded up; nothing if there is no
/// quota. `membership` is a file like /proc/self/cgroup, and `root` a folder like /sys/fs/cgroup.
std::optional<std::uint32_t> cgroup_cores(const std::filesystem::path& membership,
                                          const std::filesystem::path& root);

}  // namespace ticktape
