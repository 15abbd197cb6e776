// The cores and the memory of this process. Only Linux tells all of this.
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

/// Gives the heap's free pages back to the system. Large blocks would not reuse them.
void release_free_pages() noexcept;

/// Makes `peak_memory` start again from what is resident now.
void reset_peak_memory();

/// The most bytes that have been resident; nothing if the system does not say.
std::optional<std::uint64_t> peak_memory();

}  // namespace ticktape
