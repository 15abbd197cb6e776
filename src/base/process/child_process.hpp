// A shell command whose output is read, and which cannot hang or outlive its reader.
#pragma once

#include <stdexcept>
#include <vector>

#include <ticktape/error.hpp>

#include "base/io/stream.hpp"

namespace ticktape {

/// An outside program did wrong. That is a failed check, and not bad input.
class ProgramFailure : public std::runtime_error {
public:
    /// `kind` is a few words that are the same whenever the program fails in this way.
    ProgramFailure(std::string kind, const std::string& message)
        : std::runtime_error(message), kind_(std::move(kind)) {}

    static constexpr std::string_view time_out = "time-out";  ///< One kind.

    [[nodiscard]] const std::string& kind() const { return kind_; }

private:
    std::string kind_;
};

struct ChildCommand {
    std::string command;          ///< For the shell. `{input}` stands for the name of `input`.
    std::filesystem::path input;  ///< Is also its stdin. It is removed if this process is killed.
    std::vector<std::string> variables;  ///< `NAME=VALUE`. They replace all inherited `TICKTAPE_*`.
    double timeout = 0;                  ///< Seconds that it may keep its reader waiting, in all.
};

/// Its `read` gives the command's stdout. It throws ProgramFailure after the time-out, and in place
/// of the end if the command did not exit with 0.
class ChildProcess : public Source {
public:
    /// Says that the output so far has been of use. The time that its reader spends on output that
    /// is not, such as endless blank lines, counts toward the time-out.
    virtual void note_progress() = 0;

    /// A failure of that kind, with the end of the command's stderr. The command is ended first. If
    /// it has crashed meanwhile, that is the failure. Throws Error if the shell could not start it.
    [[nodiscard]] virtual ProgramFailure failure(std::string kind, const std::string& what) = 0;
};

/// Throws Error if no process can be started.
std::unique_ptr<ChildProcess> start_child(const ChildCommand& command);

}  // namespace ticktape
