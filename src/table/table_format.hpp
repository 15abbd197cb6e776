// The file formats of tables. A new one is a file in `formats`, and a line in `table_format.cpp`.

#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <ticktape/table/column.hpp>

#include "base/io/input_file.hpp"
#include "table/table_options.hpp"

namespace ticktape {

struct FileCell {
    std::uint32_t column = 0;  ///< In the reader's header.
    std::string_view text;
};

struct FileRow {
    std::span<const FileCell> cells;  ///< Those that are left out are empty.

    /// If not empty, the row is an entity within the last row that had none, and has no key.
    std::string_view id{};

    /// If not empty, all the cells lie in it, so that one copy keeps them all.
    std::string_view text{};
};

/// The cells of a file, row by row, as text. All of the functions may throw Error.
class RowReader {
public:
    virtual ~RowReader() = default;

    /// The names so far. In a format whose rows name their own cells, each row may add some.
    [[nodiscard]] virtual const std::vector<std::string>& header() const = 0;

    /// Valid until the reader or its file is used again; nothing at the end.
    virtual std::optional<FileRow> next_row() = 0;

    [[nodiscard]] virtual InputFile& file() = 0;

    /// What separates the cells, if the format has such a thing.
    [[nodiscard]] virtual std::optional<char> separator() const { return std::nullopt; }

    /// About what was passed over so far and might have been meant as a row; empty if nothing was.
    [[nodiscard]] virtual std::string doubt() const { return {}; }

    // With the next three, whole lines can be taken from `file()` without being parsed.

    /// The line of the last row, for as long as that row is valid. Empty if lines cannot be taken.
    [[nodiscard]] virtual std::string_view line() const { return {}; }

    /// Forgets the rows that are left in that line.
    virtual void drop_line() {}

    /// The key of an unread line; empty unless that is plainly a row. Valid until the next call.
    virtual std::string_view key_of(std::string_view /*line*/) { return {}; }
};

/// Writes the rows that its columns show. All of the functions throw Error.
class RowWriter {
public:
    virtual ~RowWriter() = default;

    /// Reads each column.
    virtual void add_row() = 0;

    /// Hands the sink all the rows so far.
    virtual void flush() = 0;

    /// Does not finish the sink.
    virtual void finish() = 0;
};

/// Whether a file is new, or has its header and some rows already.
enum class FileStart : std::uint8_t { new_file, continued };

struct TableFormat {
    std::string_view extension;

    /// Whether a file that starts with these trimmed lines is in this format. Null for a format
    /// that is only written.
    bool (*recognises)(std::span<const std::string_view> lines, const TableOptions& options);

    /// `options` must outlive the reader. Throws Error.
    std::unique_ptr<RowReader> (*start_reader)(InputFile file, const TableOptions& options);

    /// The first of `columns` is the key. They and `sink` must outlive the writer. Null for a
    /// format that is only read. Throws Error.
    std::unique_ptr<RowWriter> (*start_writer)(std::span<const Column> columns, Sink& sink,
                                               FileStart start);

    /// A waveform shows every tick and cannot be continued.
    bool is_waveform = false;

    /// Whether each row names its own cells, so that columns come and go.
    bool names_cells = false;
};

extern const TableFormat csv_format;
extern const TableFormat loose_table_format;
extern const TableFormat json_lines_format;
extern const TableFormat key_value_format;
extern const TableFormat vcd_format;

/// The format that the content of `file` shows, or null.
const TableFormat* find_table_format(InputFile& file, const TableOptions& options);

/// The same, or else the format whose reader can best say what is wrong with the file.
const TableFormat& table_format_of(InputFile& file, const TableOptions& options);

/// The Error for a file in which no format finds rows.
Error no_rows_found(const Location& file, const TableOptions& options);

/// The format to write that the extension of `path` names, and otherwise CSV.
const TableFormat& table_format_for(const std::filesystem::path& path);

}  // namespace ticktape
