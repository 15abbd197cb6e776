// The trace of one run of an outside program, from its trace file or else its stdout.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/io/stream.hpp"
#include "run/exec/program_process.hpp"

namespace ticktape {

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

    /// Ticks a second in live play, if the program has said.
    [[nodiscard]] std::optional<double> own_rate() const { return own_rate_; }

    // The outcome of the run, which is complete once the trace has been read to its end.
    [[nodiscard]] bool has_failed() const { return failure_.has_value(); }
    [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }
    [[nodiscard]] const std::string& end_of_stderr() const { return end_of_stderr_; }

private:
    void take_outcome(const ProgramProcess& process);
    void read_on();

    std::shared_ptr<ScratchFolder> folder_;
    std::filesystem::path trace_path_;
    std::unique_ptr<Source> bytes_;
    std::shared_ptr<ProgramProcess> printing_;  ///< The process, while it still prints the trace.

    std::optional<ProgramFailure> failure_;
    std::optional<double> own_rate_;
    bool has_logged_error_ = false;
    std::vector<std::string> warnings_;
    std::string end_of_log_;
    std::string end_of_stderr_;
};

}  // namespace ticktape
