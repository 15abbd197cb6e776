// The command runs in a job object, which only this process holds open. Windows kills all that is
// in it when it closes: so also if this process is killed.

#ifdef _WIN32

#include <algorithm>
#include <array>
#include <cstddef>
#include <iterator>
#include <mutex>
#include <system_error>
#include <thread>

#include <fmt/format.h>
#include <utf8.h>

#define WIN32_LEAN_AND_MEAN
#ifndef NOMINMAX
#define NOMINMAX
#endif
#include <windows.h>

#include <ticktape/error.hpp>

#include "base/platform/process.hpp"

namespace ticktape {
namespace {

struct HandleCloser {
    void operator()(HANDLE handle) const { CloseHandle(handle); }
};

using Handle = std::unique_ptr<void, HandleCloser>;

void require_started(bool has_worked) {
    if (!has_worked) {
        const auto code = static_cast<int>(GetLastError());
        throw Error({"--exec"}, "cannot start the shell: " + std::system_category().message(code),
                    "check the limits on processes and open files");
    }
}

std::wstring wide(std::string_view text) {
    std::wstring result;
    const std::string valid = utf8::replace_invalid(std::string(text));
    utf8::utf8to16(valid.begin(), valid.end(), std::back_inserter(result));
    return result;
}

std::wstring command_line_of(const ShellCommand& command) {
    std::string script;
    bool is_quoted = false;
    for (std::string_view rest = command.text; !rest.empty();) {
        const auto placeholder = std::ranges::find_if(
            command.placeholders, [&](const Placeholder& p) { return rest.starts_with(p.text); });
        if (placeholder != command.placeholders.end()) {
            script += fmt::format("{0}%{1}%{0}", is_quoted ? "" : "\"", placeholder->variable);
            rest.remove_prefix(placeholder->text.size());
            continue;
        }
        is_quoted = is_quoted != (rest.front() == '"');
        script += rest.front();
        rest.remove_prefix(1);
    }
    // With /s, the outer quotes are dropped and all others are kept.
    return wide(fmt::format(R"(cmd.exe /d /s /c "{}")", script));
}

std::filesystem::path shell_path() {
    std::array<wchar_t, MAX_PATH> folder{};
    require_started(GetSystemDirectoryW(folder.data(), MAX_PATH) != 0);
    return std::filesystem::path(folder.data()) / "cmd.exe";
}

/// The command's environment block. Each variable ends with a zero, and so does the block.
std::wstring environment_of(const ShellCommand& command) {
    std::wstring block;
    for (const std::string& variable : command.variables) {
        block += wide(variable) + L'\0';
    }
    wchar_t* const inherited = GetEnvironmentStringsW();
    for (std::wstring_view variable = inherited; !variable.empty();
         variable = variable.data() + variable.size() + 1) {
        if (!variable.starts_with(L"TICKTAPE_")) {
            block.append(variable) += L'\0';
        }
    }
    FreeEnvironmentStringsW(inherited);
    return block;
}

/// Makes a pipe, and returns its writing end for the command to inherit.
Handle make_pipe(Handle& reading) {
    constexpr DWORD capacity = 1 << 20;
    std::array<HANDLE, 2> ends{};
    require_started(CreatePipe(&ends[0], &ends[1], nullptr, capacity) != 0);
    reading.reset(ends[0]);
    SetHandleInformation(ends[1], HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
    return Handle(ends[1]);
}

Handle open_for_command(const std::filesystem::path& path) {
    SECURITY_ATTRIBUTES inherited{sizeof(SECURITY_ATTRIBUTES), nullptr, TRUE};
    const HANDLE file = CreateFileW(path.c_str(), GENERIC_READ, FILE_SHARE_READ | FILE_SHARE_DELETE,
                                    &inherited, OPEN_EXISTING, FILE_ATTRIBUTE_NORMAL, nullptr);
    require_started(file != INVALID_HANDLE_VALUE);
    return Handle(file);
}

Handle make_job() {
    Handle job(CreateJobObjectW(nullptr, nullptr));
    require_started(job != nullptr);
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
    // Dying on an unhandled exception keeps a crash from opening a dialog.
    limits.BasicLimitInformation.LimitFlags =
        JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
    require_started(SetInformationJobObject(job.get(), JobObjectExtendedLimitInformation, &limits,
                                            sizeof limits) != 0);
    return job;
}

Ending ending_of(DWORD code) {
    constexpr DWORD not_found = 9009;
    constexpr DWORD first_crash = 0x80000000;
    if (code == 0) {
        return {};
    }
    if (code >= first_crash) {
        return {fmt::format("crashed with status {:#x}", code), false, true};
    }
    return {fmt::format("exited with {}", code), code == not_found};
}

class WindowsProcess final : public Process {
public:
    explicit WindowsProcess(const ShellCommand& command) : job_(make_job()) {
        // A process inherits every handle that can be inherited, also another thread's.
        static std::mutex one_at_a_time;
        const std::scoped_lock lock(one_at_a_time);
        const Handle in = open_for_command(command.input);
        const Handle out = make_pipe(out_);
        const Handle err = make_pipe(err_);
        STARTUPINFOW streams{};
        streams.cb = sizeof streams;
        streams.dwFlags = STARTF_USESTDHANDLES;
        streams.hStdInput = in.get();
        streams.hStdOutput = out.get();
        streams.hStdError = err.get();

        // The shell starts suspended, so that it is in the job before it can start anything.
        constexpr DWORD flags =
            CREATE_SUSPENDED | CREATE_UNICODE_ENVIRONMENT | CREATE_NEW_PROCESS_GROUP;
        PROCESS_INFORMATION started{};
        require_started(CreateProcessW(shell_path().c_str(), command_line_of(command).data(),
                                       nullptr, nullptr, TRUE, flags,
                                       environment_of(command).data(), nullptr, &streams,
                                       &started) != 0);
        process_.reset(started.hProcess);
        const Handle thread(started.hThread);
        const bool is_in_job = AssignProcessToJobObject(job_.get(), process_.get()) != 0;
        if (!is_in_job) {
            TerminateProcess(process_.get(), 1);
        }
        require_started(is_in_job);
        ResumeThread(thread.get());
    }
    WindowsProcess(const WindowsProcess&) = delete;
    WindowsProcess& operator=(const WindowsProcess&) = delete;
    ~WindowsProcess() override { kill(); }

    bool read(ProcessOutput& output, std::chrono::microseconds patience) override {
        const bool has_out = take(out_, output.out);
        const bool has_err = take(err_, output.err);
        if (!has_out && !has_err && patience.count() > 0) {
            Sleep(1);  // These pipes cannot be waited for.
        }
        return has_out || has_err;
    }

    std::optional<Ending> ending() override {
        if (!ending_ && WaitForSingleObject(process_.get(), 0) == WAIT_OBJECT_0) {
            kill();
        }
        return ending_;
    }

    void kill() override {
        if (ending_) {
            return;
        }
        TerminateJobObject(job_.get(), 1);
        WaitForSingleObject(process_.get(), INFINITE);
        DWORD code = 1;
        GetExitCodeProcess(process_.get(), &code);
        ending_ = ending_of(code);
        wait_for_empty_job();
    }

private:
    static bool take(const Handle& pipe, std::string& text) {
        DWORD count = 0;
        if (PeekNamedPipe(pipe.get(), nullptr, 0, nullptr, &count, nullptr) == 0 || count == 0) {
            return false;
        }
        const std::size_t before = text.size();
        text.resize(before + count);
        ReadFile(pipe.get(), &text[before], count, &count, nullptr);
        text.resize(before + count);
        return count > 0;
    }

    /// Until the job's processes are gone, the files that they had open cannot be removed.
    void wait_for_empty_job() const {
        constexpr int most_milliseconds = 2000;
        JOBOBJECT_BASIC_ACCOUNTING_INFORMATION job{};
        for (int waited = 0; waited < most_milliseconds; ++waited) {
            QueryInformationJobObject(job_.get(), JobObjectBasicAccountingInformation, &job,
                                      sizeof job, nullptr);
            if (job.ActiveProcesses == 0) {
                return;
            }
            Sleep(1);
        }
    }

    Handle job_;
    Handle process_;
    Handle out_;
    Handle err_;
    std::optional<Ending> ending_;
};

}  // namespace

Ending run_in_foreground(const std::string& command, const std::vector<std::string>& variables) {
    for (const std::string& variable : variables) {
        _wputenv(wide(variable).c_str());
    }
    // cmd.exe drops the outermost quotes.
    const auto code = static_cast<DWORD>(_wsystem(wide('"' + command + '"').c_str()));
    return code == STATUS_CONTROL_C_EXIT ? Ending{} : ending_of(code);
}

std::unique_ptr<Process> start_process(const ShellCommand& command) {
    return std::make_unique<WindowsProcess>(command);
}

}  // namespace ticktape

#endif
