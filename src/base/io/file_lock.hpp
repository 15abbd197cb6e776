// Keeping other processes off a file.
#pragma once

#include <filesystem>

#include "base/io/stream.hpp"

namespace ticktape {

/// Opens the file, which is made if need be, and locks it until the handle is closed or the process
/// dies. Null if another has the lock. Throws Error.
FileHandle lock_file(const std::filesystem::path& path);

}  // namespace ticktape
