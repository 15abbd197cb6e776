#include "base/io/file_lock.hpp"

#include <cerrno>

#ifdef _WIN32
#include <io.h>
#include <sys/locking.h>
#else
#include <sys/file.h>
#endif

#include <ticktape/error.hpp>

namespace ticktape {
namespace {

/// A file system that has no locks must not stop the work.
bool is_locked_by_another(std::FILE* file) {
#ifdef _WIN32
    // A lock there also bars writing, so it goes on a byte that no file reaches.
    _lseeki64(_fileno(file), 1LL << 62, SEEK_SET);
    return _locking(_fileno(file), _LK_NBLCK, 1) != 0 && errno == EACCES;
#else
    return flock(fileno(file), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
#endif
}

}  // namespace

FileHandle lock_file(const std::filesystem::path& path) {
    FileHandle file = open_file(path, "ab");
    if (!file) {
        throw Error({path.string()}, "cannot write: " + last_system_error(),
                    "check the path and its permissions");
    }
    return is_locked_by_another(file.get()) ? nullptr : std::move(file);
}

}  // namespace ticktape
