// Files, signals and locales on Windows.

#ifdef _WIN32

#include <cerrno>
#include <csignal>

#include <fcntl.h>
#include <io.h>
#include <sys/locking.h>

#include "base/platform/system.hpp"

namespace ticktape {

bool is_terminal(std::FILE* file) {
    return _isatty(_fileno(file)) != 0;
}

void use_binary_mode(std::FILE* file) {
    _setmode(_fileno(file), _O_BINARY);
}

bool may_write(const std::filesystem::path& path) {
    constexpr int write_permission = 2;
    return _waccess(path.c_str(), write_permission) == 0;
}

bool sync_to_disk(std::FILE* file) {
    return _commit(_fileno(file)) == 0;
}

bool is_locked_by_another(std::FILE* file) {
    // A lock also bars writing, so it goes on a byte that no file reaches.
    _lseeki64(_fileno(file), 1LL << 62, SEEK_SET);
    return _locking(_fileno(file), _LK_NBLCK, 1) != 0 && errno == EACCES;
}

void handle_ending_signals(SignalHandler handler) {
    std::signal(SIGINT, handler);
}

void start_grace_timer(SignalHandler /*handler*/) {}

void remove_file_at_once(const char* path) {
    _unlink(path);
}

void with_utf8_locale(const std::function<void()>& work) {
    work();
}

}  // namespace ticktape

#endif
