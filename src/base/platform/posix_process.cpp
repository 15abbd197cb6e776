// The command runs in a process group of its own, with a guard. The guard waits on a pipe that only
// this process holds open, and kills the group when it closes: so also if this process is killed.
//
// Input comes from a file and both outputs are polled together, so no pipe can fill up unread.

#ifndef _WIN32

#include <algorithm>
#include <array>
#include <csignal>
#include <cstddef>
#include <thread>
#include <utility>

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif
#ifdef __APPLE__
#include <crt_externs.h>
#endif
#include <unistd.h>

#include <ticktape/error.hpp>

#include "base/platform/process.hpp"

namespace ticktape {
namespace {

/// What the guard runs. Its stdin is the guard's pipe, and its argument is the scratch folder.
constexpr const char* guard_script = R"(read -r _; rm -rf -- "$1"; kill -s KILL 0)";

/// Lets this process learn how its children end, and reap what they leave behind. In a container,
/// there may be no other process that reaps orphans.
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

#ifdef __APPLE__
// macOS cannot make a pipe that closes on exec in one step. But it can start a child with no other
// descriptors than those that it is given.
constexpr short spawn_flags = POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_CLOEXEC_DEFAULT;

int make_private_pipe(int* ends) {
    return pipe(ends);
}

char* const* own_environment() {
    return *_NSGetEnviron();
}
#else
constexpr short spawn_flags = POSIX_SPAWN_SETPGROUP;

int make_private_pipe(int* ends) {
    return pipe2(ends, O_CLOEXEC);
}

char* const* own_environment() {
    return environ;
}
#endif

/// A pipe that a child inherits only if it is connected to that child.
struct Pipe {
    Pipe() {
        std::array<int, 2> ends{};
        if (make_private_pipe(ends.data()) != 0) {
            throw cannot_start(errno);
        }
        reading.reset(ends[0]);
        writing.reset(ends[1]);
    }

    Descriptor reading;
    Descriptor writing;
};

/// A reference to the variable that is one word, whichever quotes it is in.
std::string reference_to(std::string_view variable, char open_quote) {
    switch (open_quote) {
        case '"': return fmt::format("${{{}}}", variable);
        case '\'': return fmt::format(R"('"${}"')", variable);
        default: return fmt::format(R"("${}")", variable);
    }
}

std::string script_of(const ShellCommand& command) {
    std::string script;
    char open_quote = 0;
    for (std::string_view rest = command.text; !rest.empty();) {
        const auto placeholder = std::ranges::find_if(
            command.placeholders, [&](const Placeholder& p) { return rest.starts_with(p.text); });
        if (placeholder != command.placeholders.end()) {
            script += reference_to(placeholder->variable, open_quote);
            rest.remove_prefix(placeholder->text.size());
            continue;
        }
        const char c = rest.front();
        if (c == open_quote || (open_quote == 0 && (c == '"' || c == '\''))) {
            open_quote = open_quote == 0 ? c : '\0';
        }
        const std::string_view piece = rest.substr(0, c == '\\' && open_quote != '\'' ? 2 : 1);
        script += piece;
        rest.remove_prefix(piece.size());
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

    /// Starts the shell in the process group `group`, or in a new one if `group` is 0. The first
    /// of `arguments` is the script. Throws Error.
    pid_t start(std::vector<std::string> arguments, std::vector<std::string>& variables,
                pid_t group) {
        posix_spawnattr_setflags(&attributes_, spawn_flags);
        posix_spawnattr_setpgroup(&attributes_, group);
        arguments.insert(arguments.begin(), {"/bin/sh", "-c"});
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
    GuardedGroup(std::vector<std::string>& variables, const std::filesystem::path& scratch) {
        take_charge_of_children();
        ShellLaunch guard;
        guard.connect(STDIN_FILENO, pipe_.reading);
        guard.open(STDOUT_FILENO, "/dev/null", O_WRONLY);
        guard.open(STDERR_FILENO, "/dev/null", O_WRONLY);
        leader_ = guard.start({guard_script, "guard", scratch.string()}, variables, 0);
        pipe_.reading.reset();
    }
    GuardedGroup(const GuardedGroup&) = delete;
    GuardedGroup& operator=(const GuardedGroup&) = delete;
    ~GuardedGroup() {
        kill_all();
        while (waitpid(-leader_, nullptr, 0) > 0 || errno == EINTR) {
        }
    }

    /// The group's id. No other process can get it, since only the destructor reaps the guard.
    [[nodiscard]] pid_t id() const { return leader_; }
    void kill_all() const { kill(-leader_, SIGKILL); }

private:
    Pipe pipe_;
    pid_t leader_ = 0;
};

std::vector<std::string> environment_of(const ShellCommand& command) {
    std::vector<std::string> variables = command.variables;
    for (char* const* variable = own_environment(); *variable != nullptr; ++variable) {
        if (!std::string_view(*variable).starts_with("TICKTAPE_")) {
            variables.emplace_back(*variable);
        }
    }
    return variables;
}

Ending ending_of(int status) {
    constexpr int not_executable = 126;
    constexpr int not_found = 127;
    constexpr int no_signal = 128;  // The shell reports a signal as this and its number.
    const int code = WIFSIGNALED(status) ? no_signal + WTERMSIG(status) : WEXITSTATUS(status);
    if (code == 0) {
        return {};
    }
    if (code > no_signal && code - no_signal < NSIG) {
        return {fmt::format("crashed with signal {}", code - no_signal), false, true};
    }
    return {fmt::format("exited with {}", code), code == not_executable || code == not_found};
}

class PosixProcess final : public Process {
public:
    explicit PosixProcess(const ShellCommand& command)
        : variables_(environment_of(command)), group_(variables_, command.scratch) {
        ShellLaunch shell;
        shell.connect(STDOUT_FILENO, out_.writing);
        shell.connect(STDERR_FILENO, err_.writing);
        shell.open(STDIN_FILENO, command.input.c_str(), O_RDONLY);
        process_ = shell.start({script_of(command)}, variables_, group_.id());
        out_.writing.reset();
        err_.writing.reset();
    }
    PosixProcess(const PosixProcess&) = delete;
    PosixProcess& operator=(const PosixProcess&) = delete;
    ~PosixProcess() override { kill(); }

    bool read(ProcessOutput& output, std::chrono::microseconds patience) override {
        using std::chrono::milliseconds;
        std::array<pollfd, 2> watched = {
            {{out_.reading.get(), POLLIN, 0}, {err_.reading.get(), POLLIN, 0}}};
        // With both pipes closed, the end is probably near, and nothing would cut the wait short.
        if (watched[0].fd < 0 && watched[1].fd < 0) {
            constexpr std::chrono::microseconds wait_for_end(200);
            patience = std::min(patience, wait_for_end);
        }
        const milliseconds whole = std::chrono::floor<milliseconds>(patience);
        if (poll(watched.data(), watched.size(), static_cast<int>(whole.count())) <= 0) {
            std::this_thread::sleep_for(patience - whole);
            return false;
        }
        const bool has_out = watched[0].revents != 0 && take(out_.reading, output.out);
        const bool has_err = watched[1].revents != 0 && take(err_.reading, output.err);
        return has_out || has_err;
    }

    std::optional<Ending> ending() override {
        if (!ending_ && has_ended()) {
            kill();
        }
        return ending_;
    }

    void kill() override {
        if (ending_) {
            return;
        }
        group_.kill_all();
        ::kill(process_, SIGKILL);  // The shell may have left the group.
        int status = -1;
        while (waitpid(process_, &status, 0) < 0 && errno == EINTR) {
        }
        ending_ = ending_of(status);
    }

private:
    bool take(Descriptor& pipe, std::string& text) {
        const ssize_t count = ::read(pipe.get(), block_.data(), block_.size());
        if (count == 0 || (count < 0 && errno != EINTR)) {
            pipe.reset();
        }
        text.append(block_.data(), static_cast<std::size_t>(std::max<ssize_t>(count, 0)));
        return count > 0;
    }

    /// Whether the shell has ended. This leaves it for `kill` to reap.
    [[nodiscard]] bool has_ended() const {
        siginfo_t info{};
        return waitid(P_PID, static_cast<id_t>(process_), &info, WEXITED | WNOHANG | WNOWAIT) !=
                   0 ||
               info.si_pid != 0;
    }

    std::vector<std::string> variables_;
    GuardedGroup group_;
    Pipe out_;
    Pipe err_;
    pid_t process_ = 0;
    std::optional<Ending> ending_;
    std::array<char, 1 << 16> block_{};
};

}  // namespace

// NOLINTBEGIN(concurrency-mt-unsafe,cert-env33-c,bugprone-command-processor): as the header says.
Ending run_in_foreground(const std::string& command, const std::vector<std::string>& variables) {
    for (const std::string& variable : variables) {
        const std::size_t equals = variable.find('=');
        setenv(variable.substr(0, equals).c_str(), variable.substr(equals + 1).c_str(), 1);
    }
    const int status = std::system(command.c_str());
    if (status == -1) {
        throw cannot_start(errno);
    }
    const Ending ending = ending_of(status);
    return ending.trouble == ending_of(SIGINT).trouble ? Ending{} : ending;
}
// NOLINTEND(concurrency-mt-unsafe,cert-env33-c,bugprone-command-processor)

std::unique_ptr<Process> start_process(const ShellCommand& command) {
    return std::make_unique<PosixProcess>(command);
}

}  // namespace ticktape

#endif
