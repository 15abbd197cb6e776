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
    std::string text;  ///< For `/bin/sh`, or for `cmd.exe` on Windows.
    /// The shell gets a reference to the variable, so its value may have any characters.
    std::vector<Placeholder> placeholders;
    std::vector<std::string> variables;  ///< `NAME=VALUE`. They replace all inherited `TICKTAPE_*`.
    std::filesystem::path input;         ///< Its stdin.
    std::filesystem::path
        scratch;  ///< A folder to remove if this process is killed; not on Windows.
};

/// How a process ended.
struct Ending {
    std::string trouble;          ///< Such as "exited with 3"; empty for exit code 0.
    bool may_be_missing = false;  ///< Whether the shell ends so when it cannot start a command.
};

struct ProcessOutput {
    std::string out;
    std::string err;
};

/// The command and all that it has started are killed when this goes, or when the program does.
class Process {
public:
    virtual ~Process() = default;

    /// Appends some of what the command has printed, and waits up to `patience` if there is none.
    /// False if there was none.
    virtual bool read(ProcessOutput& output, std::chrono::microseconds patience) = 0;

    /// Nothing while it runs. What it has left running is killed, and its output stays to be read.
    [[nodiscard]] virtual std::optional<Ending> ending() = 0;

    virtual void kill() = 0;
};

/// Throws Error if no process can be started.
std::unique_ptr<Process> start_process(const ShellCommand& command);

}  // namespace ticktape
