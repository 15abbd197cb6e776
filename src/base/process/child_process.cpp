// The command runs in a process group of its own, with a guard. The guard waits on a pipe that only
// this process holds open, and kills the group when it closes: so also if this process is killed.
//
// Input comes from a file and both outputs are polled together, so no pipe can fill up unread.

#include "base/process/child_process.hpp"

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>

#ifdef _WIN32

namespace ticktape {

std::unique_ptr<ChildProcess> start_child(const ChildCommand& /*command*/) {
    throw Error(
        {"--exec"}, "outside programs are not supported on Windows",
        "write the input with `convert`, run the program, and compare its trace with `diff`");
}

}  // namespace ticktape

#else

#include <array>
#include <csignal>
#include <optional>
#include <utility>

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif
#include <unistd.h>

#include "base/interrupt.hpp"
#include "base/stopwatch.hpp"
#include "base/text.hpp"

namespace ticktape {
namespace {

/// Its stdin is the guard's pipe.
constexpr const char* guard_script = R"(read -r _; rm -f -- "$TICKTAPE_INPUT"; kill -s KILL 0)";

/// Lets this process learn how its children end, and reap what they leave behind. In a container,
/// nobody else may.
void take_charge_of_children() {
    if (struct sigaction action{};
        sigaction(SIGCHLD, nullptr, &action) == 0 && action.sa_handler == SIG_IGN) {
        static_cast<void>(std::signal(SIGCHLD, SIG_DFL));
    }
#ifdef __linux__
    prctl(PR_SET_CHILD_SUBREAPER, 1);
#endif
}

Error cannot_start(int code) {
    return {{"--exec"},
            "cannot start the shell: " + std::generic_category().message(code),
            "check the limits on processes and open files"};
}

class Descriptor {
public:
    Descriptor() = default;
    Descriptor(const Descriptor&) = delete;
    Descriptor& operator=(const Descriptor&) = delete;
    ~Descriptor() { reset(); }

    [[nodiscard]] int get() const { return number_; }

    void reset(int number = -1) {
        if (const int old = std::exchange(number_, number); old >= 0) {
            close(old);
        }
    }

private:
    int number_ = -1;
};

/// No other child inherits it.
struct Pipe {
    Pipe() {
        std::array<int, 2> ends{};
        if (pipe2(ends.data(), O_CLOEXEC) != 0) {
            throw cannot_start(errno);
        }
        reading.reset(ends[0]);
        writing.reset(ends[1]);
    }

    Descriptor reading;
    Descriptor writing;
};

/// Puts a reference to the variable, and never the name itself, whichever quotes `{input}` is in.
std::string with_input_variable(std::string_view command) {
    constexpr std::string_view placeholder = "{input}";
    std::string script;
    for (char open_quote = 0; !command.empty();) {
        if (command.starts_with(placeholder)) {
            switch (open_quote) {
                case '"': script += "${TICKTAPE_INPUT}"; break;
                case '\'': script += R"('"$TICKTAPE_INPUT"')"; break;
                default: script += R"("$TICKTAPE_INPUT")";
            }
            command.remove_prefix(placeholder.size());
            continue;
        }
        const char c = command.front();
        if (c == open_quote || (open_quote == 0 && (c == '"' || c == '\''))) {
            open_quote = open_quote == 0 ? c : '\0';
        }
        const std::string_view piece = command.substr(0, c == '\\' && open_quote != '\'' ? 2 : 1);
        script += piece;
        command.remove_prefix(piece.size());
    }
    return script;
}

std::vector<char*> pointers_to(std::vector<std::string>& strings) {
    std::vector<char*> pointers(strings.size() + 1);
    std::transform(strings.begin(), strings.end(), pointers.begin(),
                   [](std::string& text) { return text.data(); });
    return pointers;
}

/// A shell that is about to be started.
class ShellLaunch {
public:
    ShellLaunch() {
        posix_spawn_file_actions_init(&actions_);
        posix_spawnattr_init(&attributes_);
    }
    ShellLaunch(const ShellLaunch&) = delete;
    ShellLaunch& operator=(const ShellLaunch&) = delete;
    ~ShellLaunch() {
        posix_spawnattr_destroy(&attributes_);
        posix_spawn_file_actions_destroy(&actions_);
    }

    void connect(int stream, const Descriptor& end) {
        posix_spawn_file_actions_adddup2(&actions_, end.get(), stream);
    }
    void open(int stream, const char* path, int mode) {
        posix_spawn_file_actions_addopen(&actions_, stream, path, mode, 0);
    }

    /// In the process group `group`, or in a new one if that is 0. Throws Error.
    pid_t start(std::string script, std::vector<std::string>& variables, pid_t group) {
        posix_spawnattr_setflags(&attributes_, POSIX_SPAWN_SETPGROUP);
        posix_spawnattr_setpgroup(&attributes_, group);
        std::vector<std::string> arguments = {"/bin/sh", "-c", std::move(script)};
        pid_t process = 0;
        if (const int error =
                posix_spawn(&process, "/bin/sh", &actions_, &attributes_,
                            pointers_to(arguments).data(), pointers_to(variables).data());
            error != 0) {
            throw cannot_start(error);
        }
        return process;
    }

private:
    posix_spawn_file_actions_t actions_{};
    posix_spawnattr_t attributes_{};
};

/// A process group, with the guard as its leader.
class GuardedGroup {
public:
    explicit GuardedGroup(std::vector<std::string>& variables) {
        take_charge_of_children();
        ShellLaunch guard;
        guard.connect(STDIN_FILENO, pipe_.reading);
        guard.open(STDOUT_FILENO, "/dev/null", O_WRONLY);
        guard.open(STDERR_FILENO, "/dev/null", O_WRONLY);
        leader_ = guard.start(guard_script, variables, 0);
        pipe_.reading.reset();
    }
    GuardedGroup(const GuardedGroup&) = delete;
    GuardedGroup& operator=(const GuardedGroup&) = delete;
    ~GuardedGroup() {
        kill_all();
        while (waitpid(-leader_, nullptr, 0) > 0 || errno == EINTR) {
        }
    }

    /// It names the group for as long as this lasts, since the guard is reaped only then.
    [[nodiscard]] pid_t id() const { return leader_; }
    void kill_all() const { kill(-leader_, SIGKILL); }

private:
    Pipe pipe_;
    pid_t leader_ = 0;
};

std::vector<std::string> environment_of(const ChildCommand& command) {
    std::vector<std::string> variables = command.variables;
    variables.push_back("TICKTAPE_INPUT=" + command.input.string());
    for (char* const* variable = environ; *variable != nullptr; ++variable) {
        if (!std::string_view(*variable).starts_with("TICKTAPE_")) {
            variables.emplace_back(*variable);
        }
    }
    return variables;
}

class PosixChild final : public ChildProcess {
public:
    explicit PosixChild(const ChildCommand& command)
        : variables_(environment_of(command)), group_(variables_), timeout_(command.timeout) {
        ShellLaunch shell;
        shell.connect(STDOUT_FILENO, out_.writing);
        shell.connect(STDERR_FILENO, err_.writing);
        shell.open(STDIN_FILENO, command.input.c_str(), O_RDONLY);
        process_ = shell.start(with_input_variable(command.command), variables_, group_.id());
        out_.writing.reset();
        err_.writing.reset();
    }
    PosixChild(const PosixChild&) = delete;
    PosixChild& operator=(const PosixChild&) = delete;
    ~PosixChild() override { stop(); }

    std::size_t read(std::span<char> buffer) override {
        if (in_vain_) {
            waited_ += in_vain_->seconds();
        }
        const Stopwatch stopwatch;
        std::size_t count = 0;
        while (count == 0 && (out_.reading.get() >= 0 || !status_)) {
            stop_if_interrupted();
            if (waited_ + stopwatch.seconds() > timeout_) {
                throw failure(std::string(ProgramFailure::time_out),
                              fmt::format("timed out after {} s; --timeout allows more", timeout_));
            }
            count = poll_once(buffer);
        }
        waited_ += stopwatch.seconds();
        in_vain_.emplace();
        has_printed_ = has_printed_ || count > 0;
        if (count == 0 && status_ != 0) {
            throw failure("", "");
        }
        return count;
    }

    void note_progress() override { in_vain_.reset(); }

    ProgramFailure failure(std::string kind, const std::string& what) override {
        const bool ended_itself = status_ || has_ended();
        stop();
        for (std::int32_t i = 0; i < 100 && err_.reading.get() >= 0; ++i) {
            out_.reading.reset();
            poll_once({});
        }
        std::string message = what;
        if (ended_itself && status_ != 0) {
            // The shell reports a signal as 128 and its number.
            const int code =
                WIFSIGNALED(*status_) ? 128 + WTERMSIG(*status_) : WEXITSTATUS(*status_);
            if ((code == 126 || code == 127) && !has_printed_) {
                throw Error({"--exec"}, "the command cannot be started",
                            "check its path, and that it may be executed." + end_of_stderr());
            }
            kind = message = code > 128 && code - 128 < NSIG
                                 ? fmt::format("crashed with signal {}", code - 128)
                                 : fmt::format("exited with {}", code);
        }
        return {kind, fmt::format("The program {}.{}", message, end_of_stderr())};
    }

private:
    /// Waits a moment for either output, and returns how much of stdout came.
    std::size_t poll_once(std::span<char> buffer) {
        std::array<pollfd, 2> watched = {
            {{out_.reading.get(), POLLIN, 0}, {err_.reading.get(), POLLIN, 0}}};
        const bool all_closed = watched[0].fd < 0 && watched[1].fd < 0;
        const int ready = poll(watched.data(), watched.size(), all_closed ? 1 : 10);
        if (watched[1].revents != 0) {
            std::array<char, 4096> block{};
            errors_.append(block.data(), take(err_.reading, block));
            errors_.erase(0, errors_.size() - std::min(errors_.size(), block.size()));
        }
        if (watched[0].revents != 0) {
            return take(out_.reading, buffer);
        }
        // What the command has left running must not keep the pipes open.
        if (status_ && ready == 0) {
            out_.reading.reset();
            err_.reading.reset();
        } else if (!status_ && has_ended()) {
            stop();
        }
        return 0;
    }

    static std::size_t take(Descriptor& pipe, std::span<char> buffer) {
        const ssize_t count = ::read(pipe.get(), buffer.data(), buffer.size());
        if (count == 0 || (count < 0 && errno != EINTR)) {
            pipe.reset();
        }
        return static_cast<std::size_t>(std::max<ssize_t>(count, 0));
    }

    /// It leaves the process unreaped, for `stop`.
    [[nodiscard]] bool has_ended() const {
        siginfo_t info{};
        return waitid(P_PID, static_cast<id_t>(process_), &info, WEXITED | WNOHANG | WNOWAIT) !=
                   0 ||
               info.si_pid != 0;
    }

    void stop() {
        if (!status_) {
            group_.kill_all();
            kill(process_, SIGKILL);  // It may have left the group.
            int status = -1;
            while (waitpid(process_, &status, 0) < 0 && errno == EINTR) {
            }
            status_ = status;
        }
    }

    [[nodiscard]] std::string end_of_stderr() const {
        constexpr std::size_t most_lines = 12;
        const std::vector<std::string_view> lines = split(trim(errors_), '\n');
        std::string text;
        for (const std::string_view line :
             std::span(lines).last(std::min(lines.size(), most_lines))) {
            text += fmt::format("\n  | {}", without_controls(line.substr(0, 300)));
        }
        return trim(errors_).empty() ? "" : " Its stderr ends:" + text;
    }

    std::vector<std::string> variables_;
    GuardedGroup group_;
    Pipe out_;
    Pipe err_;
    pid_t process_ = 0;
    std::optional<int> status_;
    double timeout_;
    bool has_printed_ = false;
    double waited_ = 0;
    std::optional<Stopwatch> in_vain_;  ///< Since the last read, if that has been of no use yet.
    std::string errors_;
};

}  // namespace

std::unique_ptr<ChildProcess> start_child(const ChildCommand& command) {
    return std::make_unique<PosixChild>(command);
}

}  // namespace ticktape

#endif
