// All that a file says about one tick.
#pragma once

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
    struct Cell {
        std::uint32_t column = 0;
        std::uint32_t start = 0;
        std::uint32_t size = 0;
    };

    struct Record {
        std::uint64_t line = 0;
        std::optional<std::int64_t> number;  ///< The entity's id, if that is an integer.
        std::uint32_t name_start = 0;
        std::uint32_t name_size = 0;
        std::uint32_t first_cell = 0;
        std::uint32_t end_cell = 0;
    };

    /// Records that follow each other in `order_`.
    struct Row {
        std::uint32_t end = 0;
        std::uint32_t repeat = 0;
    };

    /// Removes the records, and keeps their memory.
    void clear();

    void swap(TickRows& other) noexcept;

    /// Starts a new tick. `key` is the cell that `moment` was read from.
    void start(Moment moment, std::string_view key);

    /// Adds a cell to the record that is ended next.
    void add_cell(std::uint32_t column, std::string_view text) {
        cells_.push_back({column, add_text(text), static_cast<std::uint32_t>(text.size())});
    }

    /// Adds cells that all lie in `text`, with one copy for all of them.
    void add_cells_within(std::string_view text, std::span<const FileCell> cells);

    void end_record(const EntityId& entity, std::uint64_t line);

    /// Adds the records of `later`.
    void append(const TickRows& later);

    /// About the memory that its content takes.
    [[nodiscard]] std::size_t bytes() const {
        return sizeof(TickRows) + text_.size() + names_.size() + cells_.size() * sizeof(Cell) +
               records_.size() * sizeof(Record);
    }

    [[nodiscard]] const Moment& moment() const { return moment_; }
    [[nodiscard]] std::string_view key_cell() const { return {text_.data(), key_size_}; }
    [[nodiscard]] bool has_records() const { return !records_.empty(); }

    // The rest is for when the rows are arranged.

    [[nodiscard]] std::size_t size() const { return rows_.size(); }
    [[nodiscard]] EntityId entity(std::size_t row) const { return entity_of(first_record(row)); }
    [[nodiscard]] std::uint32_t repeat(std::size_t row) const { return rows_[row].repeat; }
    [[nodiscard]] std::uint64_t line(std::size_t row) const { return first_record(row).line; }

    /// The row with that entity and repeat.
    [[nodiscard]] std::optional<std::size_t> find(const EntityId& entity,
                                                  std::uint32_t repeat) const;

    [[nodiscard]] std::string_view cell(std::size_t row, std::size_t column) const;

    /// Puts each cell of the row in its column's place, and empties the other places.
    void spread(std::size_t row, std::span<std::string_view> cells) const;

private:
    friend class RowArranger;

    [[nodiscard]] EntityId entity_of(const Record& record) const {
        return {std::string_view(names_.data() + record.name_start, record.name_size),
                record.number};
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

    template <class Visit>
    void visit_cells(std::size_t row, Visit visit) const;

    Moment moment_;
    std::size_t key_size_ = 0;  ///< The key's cell is the start of the text.
    std::vector<char> text_;
    std::vector<char> names_;
    std::vector<Cell> cells_;  ///< None is empty.
    std::vector<Record> records_;
    std::vector<std::uint32_t> order_;  ///< Of the records that count, by entity.
    std::vector<Row> rows_;
};

}  // namespace ticktape
