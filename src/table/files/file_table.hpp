// A table that is read from a file.

#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include <ticktape/error.hpp>

#include "table/files/tick_reader.hpp"
#include "table/reading.hpp"
#include "table/table.hpp"

namespace ticktape {

/// Whether a file is read through first, to learn all its columns and its order. A pipe is copied
/// for that.
enum class Survey : std::uint8_t { if_needed, always };

/// A column is taken for text if its first cell is a word. One that has vectors is hidden, unless
/// the options keep those; then their parts are.
class FileTable final : public Table {
public:
    /// Reads the first row ahead, and the columns show it already. Throws Error as `next_row` does.
    explicit FileTable(TraceSource source, const TableOptions& options = {},
                       Survey survey = Survey::if_needed);

    [[nodiscard]] const ColumnSet& columns() const override { return columns_; }

    /// Throws Error if the row is malformed, or its key is empty, repeated or out of order.
    bool next_row() override;

    /// A cell of the present row, with the digits that it is written with.
    [[nodiscard]] Reading reading(std::size_t column) const { return read_cell_text(cell(column)); }

    /// The line of the present row, for messages.
    [[nodiscard]] Location location() const;

    /// The column of the tick or time.
    [[nodiscard]] std::size_t key_column() const { return key_column_; }

    /// The column of the phases, if there are any.
    [[nodiscard]] std::optional<std::size_t> phase_column() const { return phase_column_; }

    /// Phases count too: either gives a tick several rows, which can be told apart.
    [[nodiscard]] bool has_entities() const { return has_entities_; }

    /// The entity of the present row; empty if the row is of the whole tick.
    [[nodiscard]] std::string_view entity() const;

    /// The column whose vectors `column` has a part of.
    [[nodiscard]] std::optional<std::size_t> whole_of(std::size_t column) const {
        return wholes_[column];
    }

    /// Whether a row leaves out the cells that it has nothing for.
    [[nodiscard]] bool omits_cells() const { return reader_->names_cells(); }

    // These two are of the whole file if it was surveyed, and otherwise empty.
    [[nodiscard]] const std::vector<Warning>& warnings() const { return warnings_; }
    [[nodiscard]] const OtherTextLog& other_text() const { return other_text_; }

    // In place of `next_row`, for those who go through a tick's rows more than once.

    /// Moves to the first row of the next tick, or of the first; false when there is none.
    bool next_tick();
    [[nodiscard]] const TickRows& tick() const { return tick_; }
    void show_row(std::size_t row);

private:
    /// What a column's cells have shown.
    struct SeenCells {
        std::optional<ColumnKind> kind;  ///< Of the first cell.
        bool is_per_entity = false;      ///< Whether a row of an entity or a phase has had a cell.
        bool has_strings = false;
    };

    void take_survey(const TableOptions& options);
    void note_cells();
    void make_columns();
    [[nodiscard]] std::string_view cell(std::size_t column) const;

    TraceSource source_;
    std::optional<TickReader> reader_;
    TickRows tick_;
    std::size_t row_ = 0;
    SpreadRow cells_;
    bool has_tick_ = false;
    bool started_ = false;  ///< Whether the first tick has been moved to.

    std::vector<SeenCells> seen_;  ///< For each column.
    ColumnSet columns_;
    std::size_t key_column_ = 0;
    bool has_entities_ = false;
    bool keeps_vectors_ = false;
    std::vector<std::optional<std::size_t>> wholes_;
    std::optional<std::size_t> phase_column_;
    std::vector<Warning> warnings_;
    OtherTextLog other_text_{""};
};

}  // namespace ticktape
