// What the C++ library cannot do with a file.
#pragma once

#include <cstdio>
#include <filesystem>

namespace ticktape {

bool is_terminal(std::FILE* file);

/// Keeps Windows from changing line ends.
void use_binary_mode(std::FILE* file);

/// Whether this process has the permission to write to `path`.
bool may_write(const std::filesystem::path& path);

/// Waits until the file is on the disk. False, with errno set, on failure.
bool sync_to_disk(std::FILE* file);

/// Locks the file until it is closed, unless another process has the lock. On a file system that
/// has no locks the result is false, so that the work can go on.
bool is_locked_by_another(std::FILE* file);

}  // namespace ticktape
