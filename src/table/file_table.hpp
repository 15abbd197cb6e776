// A table that is read from a file.

#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <ticktape/error.hpp>

#include "table/table.hpp"
#include "table/table_format.hpp"

namespace ticktape {

/// For each key column, the names that it may have in a header.
using KeyNames = std::vector<std::vector<std::string>>;

/// Thrown by a table whose keys fall.
class OutOfOrder : public Error {
    using Error::Error;
};

/// Whether the keys have to rise, as a `Table`'s do. Only a file that is being sorted is let off.
enum class KeyOrder : std::uint8_t { rising, any };

/// A file does not declare its columns' kinds, so this is the one place that infers them: a digest
/// from a name such as `state_hash` or `crc`, and text from a word in the first row.
class FileTable final : public Table {
public:
    /// Reads the first row ahead, and the columns show it already. Throws Error as `next_row` does.
    explicit FileTable(InputFile file, const KeyNames& keys = {{std::string(tick_name)}},
                       KeyOrder order = KeyOrder::rising);

    [[nodiscard]] const ColumnSet& columns() const override { return columns_; }

    /// Throws Error if the row is ragged, or its key is empty, repeated or out of order.
    bool next_row() override;

    /// A number may have had a decimal comma.
    [[nodiscard]] Reading reading(std::size_t column) override;

    [[nodiscard]] Location location() const override { return reader_->file().location(); }

    /// False if the file has no rows, or `next_row` has come to their end.
    [[nodiscard]] bool has_row() const { return has_row_; }
    [[nodiscard]] const RowKey& key() const { return key_; }
    [[nodiscard]] std::span<const std::size_t> key_columns() const { return key_columns_; }
    [[nodiscard]] std::string_view cell(std::size_t column) const { return cells_[column]; }
    [[nodiscard]] const std::vector<std::string>& header() const { return reader_->header(); }
    [[nodiscard]] RowReader& reader() { return *reader_; }

    /// Says that the rows up to `tick` were taken from the reader's file directly.
    void skipped_to(std::int64_t tick) { key_.tick = tick; }

    /// The Error for a second row with that key.
    [[nodiscard]] Error repeated(const RowKey& key, const Location& where) const;

private:
    bool read_row(RowKey& key);
    void require_rising(const RowKey& next) const;
    Column column_at(std::size_t index);

    std::unique_ptr<RowReader> reader_;
    KeyOrder order_;
    std::vector<std::size_t> key_columns_;
    ColumnSet columns_;
    std::span<const std::string_view> cells_;
    std::vector<std::string> scratch_;  ///< For each column.
    RowKey key_;
    RowKey next_key_;  ///< Kept for its storage.
    bool has_row_ = false;
    bool started_ = false;  ///< Whether `next_row` has been called.
};

}  // namespace ticktape
