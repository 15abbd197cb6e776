// Writing a table out. A new format is a `TableFormat`, and a line in `table_format_for`.

#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string_view>

#include "base/io/scratch_file.hpp"
#include "base/io/stream.hpp"
#include "table/table.hpp"

namespace ticktape {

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

    /// The first of `columns` is the key. They and `sink` must outlive the writer. Throws Error.
    std::unique_ptr<RowWriter> (*start_writer)(std::span<const Column> columns, Sink& sink,
                                               FileStart start);

    /// A waveform shows every tick and cannot be continued.
    bool is_waveform = false;
};

/// With commas and LF.
extern const TableFormat csv_format;
extern const TableFormat vcd_format;

/// The format that the extension of `path` names, and otherwise CSV.
const TableFormat& table_format_for(const std::filesystem::path& path);

/// Gives `writer`, which was started with the table's columns, the rows that are left, and
/// finishes it. Throws Error.
void copy_rows(Table& table, RowWriter& writer);

/// Does not finish `sink`. Throws Error.
void write_table(Table& table, const TableFormat& format, Sink& sink);

/// Keeps the table aside, to be compared later. Throws Error.
void write_scratch_csv(Table& table, const ScratchFile& file);

}  // namespace ticktape
