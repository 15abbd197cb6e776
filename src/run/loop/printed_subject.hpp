// Subjects whose rows are text: what an outside program prints, and a trace that is stored.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "run/loop/subject.hpp"
#include "table/files/file_table.hpp"
#include "verify/expression/measures.hpp"

namespace ticktape {

/// Shows the rows of `rows_` as a subject's columns, beside the input that led to them.
class PrintedSubject : public Subject {
public:
    [[nodiscard]] std::vector<Column> select(std::string_view pattern) const override;
    [[nodiscard]] bool has_entities() const final { return rows_->has_entities(); }
    [[nodiscard]] bool omits_cells() const final { return rows_->omits_cells(); }
    std::size_t count_rows() final { return rows_->tick().size(); }
    std::string_view show_row(std::size_t row) final;
    [[nodiscard]] std::string_view phase() const final { return rows_->tick().phase(row_); }

    [[nodiscard]] InputFeed& feed() final;
    [[nodiscard]] std::uint64_t tick() const final { return tick_; }
    [[nodiscard]] bool shows_start() const final { return shows_start_; }

protected:
    /// Call it once `rows_` is open.
    void make_columns();

    /// The columns of the tick and of the entity's name.
    [[nodiscard]] std::vector<std::size_t> key_columns() const;

    [[nodiscard]] bool has_feed() const { return feed_.has_value(); }

    std::optional<FileTable> rows_;
    std::size_t row_ = 0;  ///< The row of the tick that is shown.
    ColumnSet columns_;    ///< The printed columns, and then the time.
    bool shows_start_ = false;
    std::uint64_t tick_ = 0;

private:
    [[nodiscard]] virtual InputFeed open_feed() const = 0;

    std::optional<InputFeed> feed_;  ///< Only once somebody has asked for it.
    std::uint64_t fed_ticks_ = 0;
};

/// A trace of some earlier run of a scenario.
struct StoredTrace {
    std::filesystem::path path;
    TableOptions table;

    /// Columns that the run is known to have and the trace not, such as one part of a vector.
    std::span<const std::string> lacking;

    bool has_same_input = false;  ///< Whether the scenario's input is known to be the run's.
};

/// What the scenario's measures come to in the trace. A measure is left out if the trace skips
/// ticks, or if it needs a column or input that is not there. It runs nothing.
std::vector<Measure> measure_trace(const StoredTrace& trace, const Scenario& scenario);

}  // namespace ticktape
