// One process of an outside program, and ticktape's side of the protocol in
// docs/reference/protocol.md.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/io/scratch_file.hpp"
#include "base/stopwatch.hpp"
#include "run/exec/greeting.hpp"
#include "run/exec/program_failure.hpp"
#include "run/exec/program_log.hpp"

namespace ticktape {

/// All that the runs of one process have in common.
struct ProgramCall {
    std::string command;
    std::vector<std::string> variables;  ///< `NAME=VALUE`.
    std::vector<LinePattern> fail_on;
    double timeout = 0;  ///< Seconds that one run may keep its reader waiting, in all.

    bool operator==(const ProgramCall&) const = default;
};

/// What one run is given.
struct Job {
    ScratchFile input{".csv"};  ///< It moves into the folder of the process that takes it.
    std::uint64_t ticks = 0;
};

enum class Lifetime : std::uint8_t { one_run, many_runs };

/// The functions may throw Error or Interrupted.
class ProgramProcess {
public:
    /// Starts the program on its first run.
    ProgramProcess(ProgramCall call, Job& job, Lifetime lifetime);

    /// Starts another run. It must be idle.
    void give(Job& job);

    /// Asks it to end, and waits for that. It must be idle.
    void stop();

    /// Waits until the run is over, or its stdout is too long to hold and so has to be the trace.
    void await_run();

    /// Hands over the stdout so far. If there is none it waits for more, unless the run is over.
    std::string take_stdout();

    /// Says that the output so far has been of use. The time that its reader spends on output that
    /// is not, such as endless blank lines, counts toward the time-out.
    void note_progress() { in_vain_.reset(); }

    /// Ends the run at once, and the process with it.
    void kill();

    [[nodiscard]] bool is_run_over() const { return is_run_over_; }

    /// Whether it waits for another run.
    [[nodiscard]] bool is_idle() const { return is_run_over_ && greeting_ && !has_ended_; }

    /// Whether it has ended with exit code 0 instead of starting on a further run.
    [[nodiscard]] bool has_declined() const;

    /// What has gone wrong in the run, whatever its trace says. Throws Error if the shell could not
    /// start the command, or if nothing went wrong but a part of the log could not be searched.
    [[nodiscard]] std::optional<ProgramFailure> failure() const;

    /// A sentence for the end of a message; empty if the run has logged nothing.
    [[nodiscard]] std::string end_of_log() const;

    [[nodiscard]] std::filesystem::path trace_path() const { return file_of_run(".trace"); }
    [[nodiscard]] const std::shared_ptr<ScratchFolder>& folder() const { return folder_; }
    [[nodiscard]] const ProgramCall& call() const { return call_; }
    [[nodiscard]] const ProgramLog& log() const { return log_; }
    [[nodiscard]] const std::optional<Greeting>& greeting() const { return greeting_; }
    [[nodiscard]] std::uint64_t runs() const { return runs_; }

private:
    [[nodiscard]] std::filesystem::path file_of_run(std::string_view extension) const;
    [[nodiscard]] bool is_stdout_only_log() const;
    void start_waiting();
    void look();
    void look_for_greeting();
    bool read(std::chrono::microseconds patience);
    void read_the_rest();

    ProgramCall call_;
    Lifetime lifetime_;
    std::shared_ptr<ScratchFolder> folder_ = std::make_shared<ScratchFolder>();
    std::unique_ptr<Process> process_;
    std::optional<Greeting> greeting_;
    std::uint64_t runs_ = 0;
    bool has_ended_ = false;
    Ending ending_;  ///< If it has ended by itself.

    // These are of the present run.
    ProgramLog log_;
    std::string stdout_;
    bool has_printed_ = false;
    bool has_dropped_stdout_ = false;
    bool is_run_over_ = false;
    bool has_timed_out_ = false;
    double waited_ = 0;
    std::optional<Stopwatch> in_vain_;  ///< Since stdout was taken, if that has been of no use yet.
};

}  // namespace ticktape
