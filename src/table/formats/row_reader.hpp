// The rows of a file or a table as named cells of text, before keys and entities mean anything.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/io/csv.hpp"
#include "base/warning.hpp"
#include "table/table.hpp"

namespace ticktape {

struct FileCell {
    std::uint32_t column = 0;  ///< An index into the reader's header.
    std::string_view text;
};

struct FileRow {
    std::span<const FileCell> cells;  ///< A cell that is left out is empty.

    /// If not empty, the row is an entity within the last row that had no id, and has no key.
    std::string_view id{};

    /// If not empty, all the cells lie in this text, so that one copy keeps them all.
    std::string_view text{};
};

/// All of the functions may throw Error.
class RowReader {
public:
    virtual ~RowReader() = default;

    /// The names of the columns so far.
    [[nodiscard]] virtual const std::vector<std::string>& header() const = 0;

    /// Whether each row names its own cells, so that the header grows and cells come and go.
    [[nodiscard]] virtual bool names_cells() const { return false; }

    /// Valid until the reader is used again; nothing at the end.
    virtual std::optional<FileRow> next_row() = 0;

    /// The name of the trace, and the line of the last row.
    [[nodiscard]] virtual const Location& location() const = 0;

    /// Whether the file stops without a line end after the last row.
    [[nodiscard]] virtual bool line_is_unfinished() const { return false; }

    /// About the first skipped line that might have been meant as a row.
    [[nodiscard]] virtual std::optional<Warning> doubt() const { return std::nullopt; }

    /// Null unless the rows are those of a CSV file or a loose table.
    [[nodiscard]] virtual CsvReader* csv() { return nullptr; }
};

std::unique_ptr<RowReader> rows_of_csv(CsvReader csv);

/// The cells that the table's CSV would have. `table` must outlive the reader.
std::unique_ptr<RowReader> rows_of_table(Table& table, const Location& name);

/// The column names of a file that does not list them at its top.
class GrowingHeader {
public:
    [[nodiscard]] const std::vector<std::string>& names() const { return names_; }

    [[nodiscard]] std::optional<std::uint32_t> find(std::string_view name) const;

    /// The column of that name, which is added if it is new. Throws Error past the limit.
    std::uint32_t column_of(std::string_view name);

private:
    std::vector<std::string> names_;
    std::map<std::string, std::uint32_t, std::less<>> columns_;
};

}  // namespace ticktape
