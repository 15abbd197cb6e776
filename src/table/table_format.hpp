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

#include "base/io/csv.hpp"

namespace ticktape {

/// The cells of a file, row by row, as text. All of the functions may throw Error.
class RowReader {
public:
    virtual ~RowReader() = default;

    [[nodiscard]] virtual const std::vector<std::string>& header() const = 0;

    /// One cell for each name in the header, valid until the next call; nothing at the end.
    virtual std::optional<std::span<const std::string_view>> next_row() = 0;

    /// `cell` with a decimal comma turned into a point, if the file can have those. The result may
    /// refer to `scratch`.
    virtual std::string_view with_decimal_point(std::string_view cell,
                                                std::string& scratch) const = 0;

    /// What separates the cells, if each row is one line of them. Whole lines may then be taken
    /// from `file()` between rows.
    [[nodiscard]] virtual std::optional<char> separator() const = 0;

    [[nodiscard]] virtual InputFile& file() = 0;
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

    /// Whether the content of `file` is in this format. Null for a format that is only written.
    bool (*recognises)(InputFile& file);

    /// `is_key` knows the names of the key column, of which `key` is one. Throws Error.
    std::unique_ptr<RowReader> (*start_reader)(InputFile file, const HeaderTest& is_key,
                                               std::string_view key);

    /// The first of `columns` is the key. They and `sink` must outlive the writer. Null for a
    /// format that is only read. Throws Error.
    std::unique_ptr<RowWriter> (*start_writer)(std::span<const Column> columns, Sink& sink,
                                               FileStart start);

    /// A waveform shows every tick and cannot be continued.
    bool is_waveform = false;
};

extern const TableFormat csv_format;
extern const TableFormat vcd_format;

/// The format that the content of `file` shows.
const TableFormat& table_format_of(InputFile& file);

/// The format to write that the extension of `path` names, and otherwise CSV.
const TableFormat& table_format_for(const std::filesystem::path& path);

}  // namespace ticktape
