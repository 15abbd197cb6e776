// What the C++ library cannot do with a file.
#pragma once

#include <cstdio>
#include <filesystem>

namespace ticktape {

bool is_terminal(std::FILE* file);

/// Keeps Windows from changing line ends.
void use_binary_mode(std::FILE* file);

/// Whether this process has the permission.
bool may_write(const std::filesystem::path& path);

/// False, with errno set, on failure.
bool sync_to_disk(std::FILE* file);

/// Takes the lock, until the file is closed, unless another process has it. A file system that has
/// no locks must not stop the work, so there it is false.
bool is_locked_by_another(std::FILE* file);

}  // namespace ticktape
