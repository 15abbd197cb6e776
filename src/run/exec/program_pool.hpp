// Processes that stay alive for many runs, and the watch on state that leaks between runs.
#pragma once

#include <atomic>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>

#include "base/error.hpp"
#include "run/exec/program_process.hpp"

namespace ticktape {

/// A program that does not greet gets a process for each run. One that does is given its first run
/// again from time to time, and has to trace it as before. Many threads may use the pool at once.
class ProgramPool {
public:
    /// Runs `job` in an idle process or a new one. Throws Error, also if state has leaked.
    std::unique_ptr<ProgramRun> run(const ProgramCall& call, Job& job);

    /// Looks for leaks a last time, and asks the processes to end; the destructor would kill them.
    /// Throws Error, and ProgramFailure if a process ends badly.
    void finish(const Warn& warn);

    /// Whether any run has not been the first of its process.
    [[nodiscard]] bool has_reused() const { return has_reused_; }

    /// The greeting of an idle process; nothing if no process is idle.
    [[nodiscard]] std::optional<Greeting> greeting() const;

private:
    /// A process that has greeted, and has a copy of its first run's files.
    struct Server {
        std::shared_ptr<ProgramProcess> process;
        std::uint64_t first_ticks = 0;
        ProgramParameters first_parameters;
        std::uint64_t next_probe = 0;  ///< The count of runs after which the first is played again.
    };

    std::unique_ptr<ProgramRun> start(const ProgramCall& call, Job& job);
    std::optional<Server> take(const std::function<bool(const ProgramProcess&)>& suits);
    [[nodiscard]] bool can_change_parameters(const ProgramProcess& process) const;
    void keep(Server server);
    void probe(const Server& server);
    void retire(const Server& server);

    mutable std::mutex mutex_;
    std::deque<Server> idle_;  ///< The process that has waited longest is first.
    std::atomic<bool> has_reused_ = false;
    std::atomic<bool> may_reuse_ = true;
    std::atomic<bool> may_change_parameters_ = true;
    std::atomic<bool> is_unsteady_ = false;  ///< Whether even fresh runs differ.
};

/// The error for a run that differs between a used process and a fresh one. `evidence` says how.
Error state_leaks(const Location& where, std::string_view evidence);

}  // namespace ticktape
