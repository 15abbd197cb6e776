#include "base/io/file_lock.hpp"

#include <ticktape/error.hpp>

#include "base/platform/files.hpp"

namespace ticktape {

FileHandle lock_file(const std::filesystem::path& path) {
    FileHandle file = open_file(path, "ab");
    if (!file) {
        throw Error({path.string()}, "cannot write: " + last_system_error(),
                    "check the path and its permissions");
    }
    return is_locked_by_another(file.get()) ? nullptr : std::move(file);
}

}  // namespace ticktape
