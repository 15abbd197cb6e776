// Arguments, files, signals and locales on Linux and macOS.

#ifndef _WIN32

#include <cerrno>
#include <clocale>
#include <csignal>
#include <memory>
#include <type_traits>

#include <langinfo.h>
#include <sys/file.h>
#include <sys/time.h>
#include <unistd.h>
#ifdef __APPLE__
#include <xlocale.h>
#endif

#include "base/platform/system.hpp"

namespace ticktape {

std::vector<std::string> arguments_in_utf8(std::span<const char* const> arguments) {
    return {arguments.begin(), arguments.end()};
}

std::FILE* open_c_stream(const std::filesystem::path& path, const char* mode) {
    return std::fopen(path.c_str(), mode);
}

bool is_terminal(std::FILE* file) {
    return isatty(fileno(file)) != 0;
}

void use_binary_mode(std::FILE* /*file*/) {}

bool may_write(const std::filesystem::path& path) {
    return access(path.c_str(), W_OK) == 0;
}

bool sync_to_disk(std::FILE* file) {
    return fsync(fileno(file)) == 0;
}

bool is_locked_by_another(std::FILE* file) {
    return flock(fileno(file), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
}

void handle_ending_signals(SignalHandler handler) {
    for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGPIPE}) {
        // Unlike std::signal, this lets a signal end a blocked read. What nohup ignores stays
        // ignored.
        struct sigaction action {};
        sigaction(signal, nullptr, &action);
        if (action.sa_handler != SIG_IGN || signal == SIGPIPE) {
            action = {};
            action.sa_handler = handler;
            sigaction(signal, &action, nullptr);
        }
    }
    // A file that outgrows `ulimit -f` is then an error like a full disk.
    static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));
}

void start_grace_timer(SignalHandler handler) {
    constexpr suseconds_t microseconds_of_grace = 600'000;
    static_cast<void>(std::signal(SIGALRM, handler));
    const itimerval once{{0, 0}, {0, microseconds_of_grace}};
    setitimer(ITIMER_REAL, &once, nullptr);
}

void remove_file_at_once(const char* path) {
    unlink(path);
}

void with_utf8_locale(const std::function<void()>& work) {
#ifdef __APPLE__
    constexpr const char* name = "UTF-8";
#else
    constexpr const char* name = "C.UTF-8";
#endif
    const auto restore = [before = uselocale(nullptr)](locale_t locale) {
        uselocale(before);
        freelocale(locale);
    };
    const std::unique_ptr<std::remove_pointer_t<locale_t>, decltype(restore)> locale(
        newlocale(LC_CTYPE_MASK, name, nullptr), restore);
    uselocale(locale.get());
    work();
}

}  // namespace ticktape

#ifdef TICKTAPE_STATIC
// The single executable may run where there is no UTF-8 locale to load. libarchive would then drop
// every name that is not ASCII. So the linker sends its question for the character set here.
extern "C" {

const char* __real_nl_langinfo(nl_item item);

const char* __wrap_nl_langinfo(nl_item item) {
    return item == CODESET ? "UTF-8" : __real_nl_langinfo(item);
}
}
#endif

#endif
