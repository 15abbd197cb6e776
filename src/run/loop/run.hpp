// The one loop that takes a subject from row to row.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "run/loop/skipped_ticks.hpp"
#include "run/loop/subject.hpp"
#include "table/table.hpp"

namespace ticktape {

/// A subject as a table, whose first column is the tick. A tick has one row, unless some of the
/// columns are of entities. Memory does not grow with its length. The functions throw what
/// the subject's do.
class Run final : public Table {
public:
    /// `subject` must outlive the run.
    Run(Subject& subject, const RunPlan& plan);

    /// Shows `watcher` this tick and, from now on, those that it asks for. It must outlive the run.
    void watch(Watcher& watcher);

    [[nodiscard]] const ColumnSet& columns() const override { return columns_; }
    bool next_row() override;
    [[nodiscard]] bool expects_pause() const override;

    /// In place of `next_row`, once nobody reads rows: goes on for the watchers' sake alone, so
    /// that a grid can leap. False when the run is over.
    bool pass_on();

    [[nodiscard]] std::uint64_t tick() const { return tick_; }
    [[nodiscard]] bool has_entities() const { return has_all_rows_ && subject_.has_entities(); }

private:
    bool next_tick();
    bool advance(std::uint64_t target);
    void end();

    Subject& subject_;
    RowChoice rows_;
    bool can_pass_over_rows_;
    std::uint64_t tick_;
    std::uint64_t next_row_tick_;
    std::optional<std::uint64_t> last_row_tick_;
    bool has_ended_ = false;
    bool has_all_rows_ = false;  ///< Whether a tick has all the rows that the subject has for it.
    std::size_t rows_left_ = 0;  ///< In this tick.
    std::size_t next_row_ = 0;   ///< An index among the rows of this tick.
    std::string_view entity_;    ///< Of the present row.
    std::optional<SkippedTicks> skipped_;
    ColumnSet columns_;
    std::vector<Watcher*> watchers_;
};

}  // namespace ticktape
