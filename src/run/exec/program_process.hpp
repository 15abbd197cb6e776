// One process of an outside program and its runs: ticktape's side of docs/reference/protocol.md.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "base/io/input_file.hpp"
#include "base/io/scratch_file.hpp"
#include "base/io/stream.hpp"
#include "base/stopwatch.hpp"
#include "run/exec/greeting.hpp"
#include "run/exec/program_failure.hpp"
#include "run/exec/program_input.hpp"
#include "run/exec/program_log.hpp"

namespace ticktape {

/// All that the runs of one process have in common.
struct ProgramCall {
    std::string command;
    std::vector<std::string> variables;  ///< `NAME=VALUE`.
    ErrorLines error_lines;
    double timeout = 0;  ///< Seconds that one run may keep its reader waiting, in all.
    bool is_other_build = false;

    /// What messages call the program, and the flag that names it.
    [[nodiscard]] std::string_view name() const {
        return is_other_build ? "The other build" : "The program";
    }
    [[nodiscard]] Location flag() const { return {is_other_build ? "--against-exec" : "--exec"}; }

    bool operator==(const ProgramCall&) const = default;
};

/// What one run is given.
struct Job {
    ScratchFile input{".csv"};  ///< The file moves to the process that takes the job.
    std::uint64_t ticks = 0;
    ProgramParameters parameters;
};

enum class Lifetime : std::uint8_t { one_run, many_runs };

/// A running program, which is given jobs. Its functions may throw Error or Interrupted.
class ProgramProcess {
public:
    /// Starts the program on its first run.
    ProgramProcess(ProgramCall call, Job& job, Lifetime lifetime);

    /// Starts another run. The process must be idle.
    void give(Job& job);

    /// Asks the process to end, and waits until it has. It must be idle.
    void stop();

    /// Waits until the run is over, or its stdout is too long to hold and so has to be the trace.
    void await_run();

    /// Hands over the stdout so far. If there is none it waits for more, unless the run is over.
    std::string take_stdout();

    /// Says that the output so far has given a row. The time that the reader spends on output
    /// without rows, such as endless blank lines, counts toward the time-out.
    void note_progress() { in_vain_.reset(); }

    /// Ends the run at once, and the process with it.
    void kill();

    [[nodiscard]] bool is_run_over() const { return is_run_over_; }

    /// Whether the process waits for another run.
    [[nodiscard]] bool is_idle() const { return is_run_over_ && greeting_ && !has_ended_; }

    /// Whether the process has ended with exit code 0 instead of starting on a further run.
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

    /// The parameters of the latest run, and whether any earlier run had others.
    [[nodiscard]] const ProgramParameters& parameters() const { return parameters_; }
    [[nodiscard]] bool has_had_other_parameters() const { return has_had_other_parameters_; }

    /// The tick in which the game has said that its run is over, if it has.
    [[nodiscard]] std::optional<std::uint64_t> final_tick() const;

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
    ProgramParameters parameters_;
    bool has_had_other_parameters_ = false;
    bool has_ended_ = false;
    Ending ending_;  ///< How the process ended, if it did so by itself.

    // The state of the present run.
    ProgramLog log_;
    std::string stdout_;
    bool has_printed_ = false;
    bool has_dropped_stdout_ = false;
    bool is_run_over_ = false;
    bool has_timed_out_ = false;
    double waited_ = 0;                 ///< Seconds that count toward the time-out.
    std::optional<Stopwatch> in_vain_;  ///< Runs from `take_stdout` until the next row.
};

/// Whether a kit's warning says that the game has not read a parameter.
bool is_unread_parameter(std::string_view warning);

/// The trace of one run, from the program's trace file or else its stdout. If the run has failed,
/// `read` throws ProgramFailure in place of the end. The functions may throw Error or Interrupted.
class ProgramRun final : public Source {
public:
    /// Waits for the run that `process` has been given. If the process is idle afterwards, it
    /// may be given another run while this one is read.
    explicit ProgramRun(std::shared_ptr<ProgramProcess> process);
    ProgramRun(const ProgramRun&) = delete;
    ProgramRun& operator=(const ProgramRun&) = delete;
    ~ProgramRun() override;

    std::size_t read(std::span<char> buffer) override;

    /// Says that the output so far has given a row, so the time to read it is not the program's.
    void note_progress();

    /// A failure of `kind` that reads "The program `what`.", with the end of the log. If the run
    /// has failed already, such as by a crash, this returns that failure instead.
    [[nodiscard]] ProgramFailure failure(std::string kind, const std::string& what);

    /// The file that a kit writes the trace to. It is there for as long as this object is.
    [[nodiscard]] const std::filesystem::path& trace_path() const { return trace_path_; }

    /// The whole lines among the trace's first bytes, even if the run has failed.
    [[nodiscard]] std::string start_of_trace() const;

    /// Nothing if the program has no kit.
    [[nodiscard]] const std::optional<Greeting>& greeting() const { return greeting_; }

    /// Whether the program has ended the run. At the latest it has once its trace has been read.
    [[nodiscard]] bool is_over() const { return !printing_; }

    // The outcome of the run, which is complete once it is over.
    [[nodiscard]] bool has_failed() const { return failure_.has_value(); }
    [[nodiscard]] std::optional<std::uint64_t> final_tick() const { return final_tick_; }
    [[nodiscard]] const std::set<std::string>& warnings() const { return warnings_; }
    [[nodiscard]] const std::string& end_of_stderr() const { return end_of_stderr_; }

private:
    void take_outcome(const ProgramProcess& process);
    void read_on();

    std::shared_ptr<ScratchFolder> folder_;
    std::filesystem::path trace_path_;
    std::string_view name_;
    std::string start_of_stdout_;
    std::unique_ptr<Source> bytes_;
    std::shared_ptr<ProgramProcess> printing_;  ///< The process, while it still prints the trace.

    std::optional<ProgramFailure> failure_;
    std::optional<Greeting> greeting_;
    bool has_logged_error_ = false;
    std::optional<std::uint64_t> final_tick_;
    std::set<std::string> warnings_;
    std::string end_of_log_;
    std::string end_of_stderr_;
};

}  // namespace ticktape
