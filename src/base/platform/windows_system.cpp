// Arguments, files, signals and locales on Windows.

#ifdef _WIN32

#include <algorithm>
#include <cerrno>
#include <clocale>
#include <csignal>
#include <locale>
#include <new>
#include <string_view>

#include <fcntl.h>
#include <io.h>
#include <sys/locking.h>
#include <sys/stat.h>

#define WIN32_LEAN_AND_MEAN
#ifndef NOMINMAX
#define NOMINMAX
#endif
#include <windows.h>
// This needs the types of windows.h.
#include <shellapi.h>

#include "base/platform/system.hpp"

namespace ticktape {

std::vector<std::string> arguments_in_utf8(std::span<const char* const> arguments) {
#ifdef _MSC_VER
    // Microsoft's std::filesystem takes text for UTF-8 only in such a locale.
    std::setlocale(LC_CTYPE, ".UTF-8");
#endif
    std::vector<std::string> given(arguments.begin(), arguments.end());
    if (__argv == nullptr || !std::ranges::equal(given, std::span(__argv, __argv + __argc))) {
        return given;
    }
    int count = 0;
    wchar_t** const wide = CommandLineToArgvW(GetCommandLineW(), &count);
    if (wide == nullptr) {
        throw std::bad_alloc();
    }
    std::vector<std::string> converted;
    for (const wchar_t* const argument : std::span(wide, wide + count)) {
        converted.push_back(std::filesystem::path(argument).string());
    }
    LocalFree(wide);
    return converted;
}

std::FILE* open_c_stream(const std::filesystem::path& path, const char* mode) {
    // The fopen of msvcrt.dll, which mingw links, refuses the mode `x`.
    const std::string_view letters = mode;
    const bool reads = letters.starts_with('r');
    const bool appends = letters.starts_with('a');
    // A file that an outside program inherited could not be renamed or removed while that runs.
    int flags = _O_BINARY | _O_NOINHERIT;
    if (!reads) {
        flags |= _O_WRONLY | _O_CREAT | (appends ? _O_APPEND : _O_TRUNC);
    }
    if (letters.ends_with('x')) {
        flags |= _O_EXCL;
    }
    const int descriptor = _wopen(path.c_str(), flags, _S_IREAD | _S_IWRITE);
    if (descriptor < 0) {
        return nullptr;
    }
    std::FILE* const file = _fdopen(descriptor, std::string(letters.substr(0, 2)).c_str());
    if (file == nullptr) {
        _close(descriptor);
    }
    return file;
}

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

#ifdef TICKTAPE_PATH_CONVERSION
// gcc 12 makes a path from text in the C locale, which msvcrt.dll cannot set to UTF-8. So the
// linker sends the calls of `std::codecvt<wchar_t, char, std::mbstate_t>::do_in` here.
extern "C" std::codecvt_base::result TICKTAPE_PATH_CONVERSION(
    const void* /*facet*/, std::mbstate_t& /*state*/, const char* from, const char* from_end,
    const char*& from_next, wchar_t* to, wchar_t* to_end, wchar_t*& to_next) {
    const int written = MultiByteToWideChar(CP_UTF8, 0, from, static_cast<int>(from_end - from), to,
                                            static_cast<int>(to_end - to));
    from_next = written > 0 ? from_end : from;
    to_next = to + written;
    return from_next == from_end ? std::codecvt_base::ok : std::codecvt_base::error;
}
#endif

#endif
