// What each system does in its own way with arguments, variables, files, signals and locales.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <vector>

namespace ticktape {

/// The arguments of `main` in UTF-8, as all text and paths are here. Windows gives them in a code
/// page that lacks most letters. Arguments that a caller made up are left as they are.
std::vector<std::string> arguments_in_utf8(std::span<const char* const> arguments);

/// The value of an environment variable; empty if it is not set. On Windows, only ASCII is intact.
inline std::string environment_variable(const char* name) {
    // NOLINTNEXTLINE(concurrency-mt-unsafe): nothing changes it while other threads run.
    const char* const value = std::getenv(name);
    return value != nullptr ? value : "";
}

// What separates the folders of the PATH, and what the name of a program's file ends with.
#ifdef _WIN32
inline constexpr char path_separator = ';';
inline constexpr const char* program_extension = ".exe";
#else
inline constexpr char path_separator = ':';
inline constexpr const char* program_extension = "";
#endif

/// As fopen, for any path and the modes `rb`, `wb`, `wbx` and `ab`.
std::FILE* open_c_stream(const std::filesystem::path& path, const char* mode);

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

using SignalHandler = void (*)(int signal);

/// Calls `handler` on Ctrl-C and, where the system has them, on termination, hang-up and a closed
/// pipe. These signals also end a read that is blocked.
void handle_ending_signals(SignalHandler handler);

/// Calls `handler` after a moment; on Windows, never. A signal handler may call this.
void start_grace_timer(SignalHandler handler);

/// Removes a file in a way that is safe in a signal handler.
void remove_file_at_once(const char* path);

/// Calls `work` with this thread in a UTF-8 locale, if the system has one. That is for libraries
/// that convert names to the locale, and drop those that it cannot hold.
void with_utf8_locale(const std::function<void()>& work);

}  // namespace ticktape
