// All that a file says about one tick.
#pragma once

#include <algorithm>
#include <compare>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "table/formats/row_reader.hpp"
#include "table/row_key.hpp"

namespace ticktape {

/// What a row is of, in the order of rows: the whole tick, ids that are integers, and then others.
struct EntityId {
    std::string_view name;               ///< Empty for the whole tick.
    std::optional<std::int64_t> number;  ///< If the name is an integer.

    static EntityId of(std::string_view name);

    std::strong_ordering operator<=>(const EntityId& other) const {
        if (number && other.number) {
            return *number <=> *other.number;
        }
        if (name.empty() || other.name.empty() || (!number && !other.number)) {
            return name <=> other.name;
        }
        return number ? std::strong_ordering::less : std::strong_ordering::greater;
    }
    bool operator==(const EntityId& other) const { return name == other.name; }
};

/// A tick is filled with records, as the file has them. `RowArranger` then makes rows of those.
class TickRows {
public:
    /// The rows of one phase, by entity. A tick without phases has one step, which has no name.
    struct Step {
        std::uint32_t first = 0;
        std::uint32_t end = 0;
    };

    /// Removes the records, and keeps their memory.
    void clear();

    void swap(TickRows& other) noexcept;

    /// Starts a new tick. `key` is the cell that `moment` was read from.
    void start(Moment moment, std::string_view key);

    /// Adds a cell to the record that is ended next.
    void add_cell(const FileCell& cell) {
        cells_.push_back({cell.column, add_text(cell.text),
                          static_cast<std::uint32_t>(cell.text.size()), cell.is_quoted});
    }

    /// Adds many cells at once. If `text` is not empty, they all lie in it.
    void add_cells(std::span<const FileCell> cells, std::string_view text);

    /// Adds text to the record that is ended next, or else to the tick, after the last record.
    void add_other(const OtherText& other, bool is_of_record);

    /// Adds all the other text of `source` to the tick.
    void add_other_text_of(const TickRows& source);

    void end_record(const EntityId& entity, std::string_view phase, std::uint64_t line);

    /// The key and the records in few bytes, for `add_packed`.
    void pack(std::string& bytes) const;

    /// Adds the records that `pack` wrote. With a `moment`, it starts a new tick first.
    void add_packed(std::string_view bytes, const Moment* moment);

    /// About the memory that its content takes.
    [[nodiscard]] std::size_t bytes() const {
        return sizeof(TickRows) + text_.size() + names_.size() + cells_.size() * sizeof(Cell) +
               records_.size() * sizeof(Record) + others_.size() * sizeof(Other);
    }

    [[nodiscard]] const Moment& moment() const { return moment_; }
    [[nodiscard]] std::string_view key_cell() const { return {text_.data(), key_size_}; }
    [[nodiscard]] bool has_records() const { return !records_.empty(); }
    [[nodiscard]] std::uint64_t first_line() const { return records_.front().line; }
    [[nodiscard]] bool has_phases() const;

    /// Calls `visit(column, text)` for each cell of the records from `first` to before `end`.
    template <class Visit>
    void visit_records(std::size_t first, std::size_t end, Visit visit) const {
        for (std::size_t index = first; index < std::min(end, records_.size()); ++index) {
            for (const Cell& cell : cells_of(records_[index])) {
                visit(cell.column, text_at(cell.start, cell.size));
            }
        }
    }

    // The rest is for when the rows are arranged.

    [[nodiscard]] std::size_t size() const { return rows_.size(); }
    [[nodiscard]] std::span<const Step> steps() const { return steps_; }
    [[nodiscard]] EntityId entity(std::size_t row) const { return entity_of(first_record(row)); }
    [[nodiscard]] std::string_view phase(std::size_t row) const {
        return phase_of(first_record(row));
    }
    [[nodiscard]] std::uint32_t repeat(std::size_t row) const { return rows_[row].repeat; }
    [[nodiscard]] std::uint64_t line(std::size_t row) const { return first_record(row).line; }
    [[nodiscard]] RowKey key(std::size_t row) const;

    /// The row with the entity, phase and repeat of `key`.
    [[nodiscard]] std::optional<std::size_t> find(const RowKey& key) const;

    /// Calls `visit(column, text, is_quoted)` for each cell of the row that is not empty.
    template <class Visit>
    void visit_cells(std::size_t row, Visit visit) const {
        for (std::uint32_t place = start_of(row); place < rows_[row].end; ++place) {
            for (const Cell& cell : cells_of(records_[order_[place]])) {
                visit(cell.column, text_at(cell.start, cell.size), cell.is_quoted);
            }
        }
    }

    [[nodiscard]] FileCell cell(std::size_t row, std::size_t column) const;

    [[nodiscard]] bool has_other_text() const { return !others_.empty(); }

    /// Whether the two have the same text at the same rows, in the same order. If not, their
    /// `other_lines` may still be equal.
    [[nodiscard]] bool has_same_other_text(const TickRows& other) const;

    /// The text of each row after the row's name, in the order of the rows, and then the lines
    /// between rows.
    [[nodiscard]] std::vector<OtherLine> other_lines() const;

private:
    friend class RowArranger;

    struct Cell {
        std::uint32_t column = 0;
        std::uint32_t start = 0;
        std::uint32_t size = 0;
        bool is_quoted = false;
    };

    struct Record {
        std::uint64_t line = 0;
        std::optional<std::int64_t> number;  ///< The entity's id, if that is an integer.
        std::uint32_t name_start = 0;        ///< The phase follows the entity's name.
        std::uint32_t name_size = 0;
        std::uint32_t phase_size = 0;
        std::uint32_t first_cell = 0;
        std::uint32_t end_cell = 0;
        std::uint32_t step = 0;  ///< Rises with each step, not always by 1.
    };

    struct Other {
        std::uint64_t line = 0;
        std::uint32_t start = 0;
        std::uint32_t size = 0;
        std::uint32_t record = 0;  ///< The record that has the text, or that comes before it.
        bool is_of_record = false;
    };

    /// Records that follow each other in `order_`.
    struct Row {
        std::uint32_t end = 0;
        std::uint32_t repeat = 0;
    };

    [[nodiscard]] EntityId entity_of(const Record& record) const {
        return {{names_.data() + record.name_start, record.name_size}, record.number};
    }
    [[nodiscard]] std::string_view phase_of(const Record& record) const {
        return {names_.data() + record.name_start + record.name_size, record.phase_size};
    }
    [[nodiscard]] std::string_view text_at(std::uint32_t start, std::uint32_t size) const {
        return {text_.data() + start, size};
    }

    [[nodiscard]] std::uint32_t start_of(std::size_t row) const {
        return row > 0 ? rows_[row - 1].end : 0;
    }
    [[nodiscard]] const Record& first_record(std::size_t row) const {
        return records_[order_[start_of(row)]];
    }

    [[nodiscard]] std::span<const Cell> cells_of(const Record& record) const {
        return std::span(cells_).subspan(record.first_cell, record.end_cell - record.first_cell);
    }

    /// Returns where the added text starts.
    std::uint32_t add_text(std::string_view text) {
        text_.insert(text_.end(), text.begin(), text.end());
        return static_cast<std::uint32_t>(text_.size() - text.size());
    }

    Moment moment_;
    std::size_t key_size_ = 0;  ///< The key's cell is the start of the text.
    std::vector<char> text_;
    std::vector<char> names_;
    std::vector<Cell> cells_;  ///< None is empty.
    std::vector<Record> records_;
    std::vector<Other> others_;
    std::vector<std::uint32_t> order_;  ///< Of the records that count, by step and entity.
    std::vector<Row> rows_;
    std::vector<Step> steps_;
};

/// The other text of a tick as the one cell that a table has for it.
std::string other_lines_cell(const TickRows& tick);

/// `cell` and then `more`. A long result keeps its start, and a hash of all of it.
std::string join_other_lines(std::string cell, std::string_view more);

/// The cells of one row, each in its column's place. A log may have many columns and few cells in
/// a row, so showing one costs only as much as it has cells.
class SpreadRow {
public:
    /// Up to so many columns, it is quicker to go through them all than to list a row's own.
    static constexpr std::size_t narrow_columns = 64;

    /// Call it when the trace has gained columns. The row then has to be shown again.
    void resize(std::size_t columns) {
        if (columns > cells_.size()) {
            clear();
            cells_.resize(columns);
        }
    }

    void clear() {
        if (cells_.size() <= narrow_columns) {
            std::ranges::fill(cells_, std::string_view());
        }
        for (const std::uint32_t column : filled_) {
            cells_[column] = {};
        }
        filled_.clear();
    }

    void show(const TickRows& tick, std::size_t row) {
        clear();
        const bool is_wide = cells_.size() > narrow_columns;
        tick.visit_cells(row, [&](std::uint32_t column, std::string_view text, bool /*is_quoted*/) {
            cells_[column] = text;
            if (is_wide) {
                filled_.push_back(column);
            }
        });
    }

    [[nodiscard]] std::string_view operator[](std::size_t column) const { return cells_[column]; }

private:
    std::vector<std::string_view> cells_;
    std::vector<std::uint32_t> filled_;  ///< Only if the row is wide.
};

}  // namespace ticktape
