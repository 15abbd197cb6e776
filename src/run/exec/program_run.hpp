// The trace of one run of an outside program, from its trace file or else its stdout.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/io/stream.hpp"
#include "run/exec/program_process.hpp"

namespace ticktape {

/// If the run has failed, `read` throws ProgramFailure in place of the end. The functions may throw
/// Error or Interrupted.
class ProgramRun final : public Source {
public:
    /// Waits for the run that `process` has been given. If that is idle then, it is free for
    /// others.
    explicit ProgramRun(std::shared_ptr<ProgramProcess> process);
    ProgramRun(const ProgramRun&) = delete;
    ProgramRun& operator=(const ProgramRun&) = delete;
    ~ProgramRun() override;

    std::size_t read(std::span<char> buffer) override;

    /// As `ProgramProcess::note_progress`.
    void note_progress();

    /// A failure of that kind, with the end of the log. If the program has crashed, that is the
    /// failure instead.
    [[nodiscard]] ProgramFailure failure(std::string kind, const std::string& what);

    /// Ticks a second in live play, if the program has said.
    [[nodiscard]] std::optional<double> own_rate() const { return own_rate_; }

    // These are whole once the trace has been read to its end.
    [[nodiscard]] bool has_failed() const { return failure_.has_value(); }
    [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }
    [[nodiscard]] const std::string& end_of_stderr() const { return end_of_stderr_; }

private:
    void take_outcome(const ProgramProcess& process);
    void read_on();

    std::shared_ptr<ScratchFolder> folder_;
    std::filesystem::path trace_path_;
    std::unique_ptr<Source> bytes_;
    std::shared_ptr<ProgramProcess> printing_;  ///< Null unless it has more of the trace to print.

    std::optional<ProgramFailure> failure_;
    std::optional<double> own_rate_;
    bool has_logged_error_ = false;
    std::vector<std::string> warnings_;
    std::string end_of_log_;
    std::string end_of_stderr_;
};

}  // namespace ticktape
