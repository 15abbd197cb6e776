// An outside program as a subject.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include <ticktape/error.hpp>

#include "base/io/scratch_file.hpp"
#include "base/process/child_process.hpp"
#include "run/loop/subject.hpp"
#include "table/files/file_table.hpp"

namespace ticktape {

/// It gets the input as a file and prints a trace, which is read as any engine's would be. It may
/// leave out every row that nothing needs.
class ProgramSubject final : public Subject {
public:
    /// Starts the program, and waits for its first row.
    ProgramSubject(const Scenario& scenario, const RunPlan& plan, std::span<const ModelType> models,
                   Warn warn);

    [[nodiscard]] std::vector<Column> select(std::string_view pattern) const override;
    [[nodiscard]] bool has_entities() const override { return rows_->has_entities(); }
    [[nodiscard]] bool omits_cells() const override { return rows_->omits_cells(); }
    std::size_t count_rows() override { return rows_->tick().size(); }
    std::string_view show_row(std::size_t row) override;

    std::vector<Column> trace_columns(const ColumnChoice& choice) override;
    [[nodiscard]] std::uint64_t tick() const override { return tick_; }
    bool advance(std::uint64_t target) override;
    void finish() override;
    [[nodiscard]] bool shows_start() const override { return shows_start_; }
    void require_start() override;
    [[nodiscard]] bool can_pass_over_rows() const override { return false; }

private:
    RecordingOutline write_input(const Scenario& scenario, const RunPlan& plan);
    [[nodiscard]] std::vector<std::size_t> key_columns() const;
    [[nodiscard]] std::vector<Column> as_printed(const ColumnPicker& picker,
                                                 std::string_view list) const;
    bool read_tick();
    [[nodiscard]] ProgramFailure bad_output(const Error& error);
    [[nodiscard]] ProgramFailure wrong_tick(std::uint64_t due);

    Warn warn_;
    ScratchFile input_{".csv"};
    std::unique_ptr<ChildProcess> child_;
    std::optional<FileTable> rows_;
    bool shows_start_ = false;
    std::uint64_t tick_ = 0;
    std::uint64_t last_tick_ = 0;
};

}  // namespace ticktape
