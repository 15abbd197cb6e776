// The rows of one trace, in rising order of their keys.
#pragma once

#include <array>

#include "base/io/csv.hpp"
#include "table/reading.hpp"
#include "table/row_key.hpp"

namespace ticktape {

/// For each key column, the names that it may have in a header.
using KeyNames = std::vector<std::vector<std::string>>;

/// Whether a column's name says that it holds a hash or the like, and no quantity.
bool is_digest_name(std::string_view name);

/// Thrown by a trace whose keys fall.
class OutOfOrder : public Error {
    using Error::Error;
};

class KeyedRows {
public:
    /// Moves to the first row. Throws Error, as `advance` does.
    KeyedRows(InputFile file, const KeyNames& keys);

    /// Throws Error if the row is ragged, or its key is empty, repeated or out of order.
    void advance();

    /// Says that rows up to `tick` were taken from `csv()` directly.
    void skipped_to(std::int64_t tick) { key_.tick = tick; }

    [[nodiscard]] bool done() const { return done_; }
    [[nodiscard]] const RowKey& key() const { return key_; }
    [[nodiscard]] std::string_view cell(std::size_t column) const { return csv_.cells()[column]; }

    /// A number in it may have a decimal comma. Valid until this column is read again.
    [[nodiscard]] Reading reading(std::size_t column) { return read(cell(column), column); }

    /// The same for a text that was in that column.
    [[nodiscard]] Reading read(std::string_view text, std::size_t column);

    [[nodiscard]] const std::vector<std::string>& header() const { return csv_.header(); }
    [[nodiscard]] std::span<const std::size_t> key_columns() const { return key_columns_; }
    [[nodiscard]] CsvReader& csv() { return csv_; }

    /// Appends the columns that a name or glob selects, but for keys and those that are in `chosen`
    /// already. False if it matches nothing at all.
    bool select(std::string_view pattern, std::vector<std::size_t>& chosen) const;

    /// The whole trace again, in order. It has to fit in memory. Throws Error.
    static InputFile sorted(InputFile file, const KeyNames& keys);

private:
    struct AnyOrder {};

    KeyedRows(InputFile file, const KeyNames& keys, AnyOrder /*tag*/);
    bool read_row(RowKey& key);
    [[nodiscard]] Error repeated(const RowKey& key, const Location& where) const;

    CsvReader csv_;
    std::vector<std::size_t> key_columns_;
    std::vector<std::string> scratch_;  ///< For each column.
    RowKey key_;
    RowKey next_key_;
    bool done_ = false;
};

}  // namespace ticktape
