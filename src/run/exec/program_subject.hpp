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
#include "run/loop/subject.hpp"
#include "table/files/file_table.hpp"

namespace ticktape {

/// The program gets the input as a file and gives a trace, which is read as any engine's would be.
/// It may leave out every row that nothing needs.
class ProgramSubject final : public Subject {
public:
    /// Runs the program, and reads its first row.
    ProgramSubject(const Scenario& scenario, const RunPlan& plan, std::span<const ModelType> models,
                   const Warn& warn);

    [[nodiscard]] std::vector<Column> select(std::string_view pattern) const override;
    [[nodiscard]] bool has_entities() const override { return rows_->has_entities(); }
    [[nodiscard]] bool omits_cells() const override { return rows_->omits_cells(); }
    std::size_t count_rows() override { return rows_->tick().size(); }
    std::string_view show_row(std::size_t row) override;
    [[nodiscard]] std::string_view phase() const override { return rows_->tick().phase(row_); }

    [[nodiscard]] InputFeed& feed() override;
    std::vector<Column> trace_columns(const ColumnChoice& choice) override;
    [[nodiscard]] std::uint64_t tick() const override { return tick_; }
    bool advance(std::uint64_t target) override;
    void finish() override;
    [[nodiscard]] bool shows_start() const override { return shows_start_; }
    void require_start() override;
    [[nodiscard]] std::string end_of_stderr() const override { return run_->end_of_stderr(); }

    /// Nothing if the program has no kit.
    [[nodiscard]] const std::optional<Greeting>& greeting() const { return run_->greeting(); }

    /// The controls of the input that the kit has reported as never read.
    [[nodiscard]] std::vector<Channel> unread_controls() const;

private:
    RecordingOutline write_input();
    void start_reading();
    void make_columns();
    void report_kit_warnings();
    void doubt_what_kit_lacks(const Greeting& greeting) const;
    void doubt_other_session() const;
    [[nodiscard]] std::vector<std::size_t> key_columns() const;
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
    std::optional<InputFeed> feed_;  ///< Only once somebody has asked for it.
    std::uint64_t fed_ticks_ = 0;
    Job job_;
    std::unique_ptr<ProgramRun> run_;
    std::optional<FileTable> rows_;
    std::size_t row_ = 0;      ///< The row of the tick that is shown.
    std::string other_lines_;  ///< Since the last tick that a trace has rows for.
    ColumnSet columns_;        ///< The printed columns, and then the time.
    bool is_port_ = false;     ///< Whether the program reimplements a model.
    bool has_reported_ = false;
    bool shows_start_ = false;
    std::uint64_t tick_ = 0;
    std::uint64_t last_tick_ = 0;
};

}  // namespace ticktape
