// A shell command whose output is read, and which cannot outlive its owner.
#pragma once

#include <chrono>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ticktape {

/// A name in braces, which stands in a command for the value of a variable.
struct Placeholder {
    std::string_view text;
    std::string_view variable;
};

struct ShellCommand {
    std::string text;  ///< A command for `/bin/sh`, or for `cmd.exe` on Windows.
    /// A placeholder becomes a reference to its variable, whose value may have any characters.
    std::vector<Placeholder> placeholders;
    std::vector<std::string> variables;  ///< `NAME=VALUE`. They replace all inherited `TICKTAPE_*`.
    std::filesystem::path input;         ///< The file for the command's stdin.
    /// A folder to remove if ticktape is killed; not on Windows.
    std::filesystem::path scratch;
};

/// How a process ended.
struct Ending {
    std::string trouble;          ///< Such as "exited with 3"; empty for exit code 0.
    bool may_be_missing = false;  ///< Whether the code is the shell's for a missing command.
    bool is_crash = false;        ///< Whether the system ended it, and not the program itself.
};

struct ProcessOutput {
    std::string out;
    std::string err;
};

/// The command and all that it has started are killed when this object or ticktape itself ends.
class Process {
public:
    virtual ~Process() = default;

    /// Appends some of what the command has printed, and waits up to `patience` if there is none.
    /// False if there was none.
    virtual bool read(ProcessOutput& output, std::chrono::microseconds patience) = 0;

    /// How the command ended; nothing while it runs. Once it has ended, what it left running is
    /// killed, and its output can still be read.
    [[nodiscard]] virtual std::optional<Ending> ending() = 0;

    virtual void kill() = 0;
};

/// Throws Error if no process can be started.
std::unique_ptr<Process> start_process(const ShellCommand& command);

/// Runs a command with ticktape's own terminal and environment, to which it adds `variables` for
/// good, and waits for it. Ctrl-C goes only to the command, and is no trouble. No other thread may
/// be running.
Ending run_in_foreground(const std::string& command, const std::vector<std::string>& variables);

}  // namespace ticktape
