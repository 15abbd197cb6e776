// An outside program as a subject.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include <ticktape/error.hpp>

#include "run/exec/program_process.hpp"
#include "run/loop/printed_subject.hpp"

namespace ticktape {

/// The program gets the input as a file and gives a trace, which is read as any engine's would be.
/// It may leave out every row that nothing needs.
class ProgramSubject final : public PrintedSubject {
public:
    /// Runs the program, and reads its first row.
    ProgramSubject(const Scenario& scenario, const RunPlan& plan, std::span<const ModelType> models,
                   const Warn& warn);

    std::vector<Column> trace_columns(const ColumnChoice& choice) override;
    bool advance(std::uint64_t target) override;
    void finish() override;
    void require_start() override;
    [[nodiscard]] std::string end_of_stderr() const override { return run_->end_of_stderr(); }

    /// Nothing if the program has no kit.
    [[nodiscard]] const std::optional<Greeting>& greeting() const { return run_->greeting(); }

    /// The controls of the input that the kit has reported as never read.
    [[nodiscard]] std::vector<Channel> unread_controls() const;

private:
    RecordingOutline write_input();
    void start_reading();
    [[nodiscard]] bool has_printed_row() const;
    [[nodiscard]] InputFeed open_feed() const override;
    void report_kit_warnings();
    void doubt_what_kit_lacks(const Greeting& greeting) const;
    void doubt_other_session() const;
    [[nodiscard]] std::vector<Column> as_printed(const ColumnPicker& picker,
                                                 std::string_view list) const;
    bool read_tick();
    [[nodiscard]] bool keeps_other_lines() const;
    [[nodiscard]] ProgramFailure bad_output(const Error& error);
    [[nodiscard]] ProgramFailure wrong_tick(std::uint64_t due);

    const Scenario& scenario_;
    RunPlan plan_;
    Warn warn_;
    bool plays_own_input_;  ///< Whether the input is the scenario's, and not a search's.
    Clip piped_;            ///< The input, if it cannot be read again.
    RecordingOutline input_;
    Job job_;
    std::unique_ptr<ProgramRun> run_;
    std::string other_lines_;  ///< Since the last tick that a trace has rows for.
    bool is_port_ = false;     ///< Whether the program reimplements a model.
    bool has_reported_ = false;
    std::uint64_t last_tick_ = 0;
};

}  // namespace ticktape
