#include "table/table_writer.hpp"

#include <algorithm>
#include <cassert>
#include <string>
#include <utility>

#include "base/io/csv.hpp"
#include "base/io/output_file.hpp"
#include "base/spell.hpp"

namespace ticktape {
namespace {

class CsvRowWriter final : public RowWriter {
public:
    CsvRowWriter(std::span<const Column> columns, Sink& sink, FileStart start)
        : columns_(columns), sink_(sink) {
        assert(!columns.empty());
        if (start == FileStart::new_file) {
            for (const Column& column : columns) {
                add_text(column.name);
            }
            end_line();
        }
    }

    void add_row() override {
        for (const Column& column : columns_) {
            if (column.read_verbatim) {
                add_text(column.read_verbatim());
            } else {
                end_cell(spell(room_for(spelling_room), column.read()));
            }
        }
        end_line();
        if (size_ >= block_bytes) {
            flush();
        }
    }

    void flush() override { sink_.write({buffer_.data(), std::exchange(size_, 0)}); }

    void finish() override { flush(); }

private:
    static constexpr std::size_t block_bytes = std::size_t{1} << 16;

    /// Where a cell of that many bytes and its comma can go.
    char* room_for(std::size_t bytes) {
        if (size_ + bytes >= buffer_.size()) {
            buffer_.resize(2 * (size_ + bytes + 1));
        }
        return buffer_.data() + size_;
    }

    void add_text(std::string_view text) {
        const std::string cell = csv_cell(text);
        end_cell(std::copy(cell.begin(), cell.end(), room_for(cell.size())));
    }

    void end_cell(char* end) {
        size_ = static_cast<std::size_t>(end + 1 - buffer_.data());
        *end = ',';
    }

    /// The line end takes the place of the last comma.
    void end_line() { buffer_[size_ - 1] = '\n'; }

    std::span<const Column> columns_;
    Sink& sink_;
    std::string buffer_;
    std::size_t size_ = 0;  ///< Of the text at the start of the buffer.
};

}  // namespace

const TableFormat csv_format{
    ".csv",
    [](std::span<const Column> columns, Sink& sink, FileStart start) -> std::unique_ptr<RowWriter> {
        return std::make_unique<CsvRowWriter>(columns, sink, start);
    }};

const TableFormat& table_format_for(const std::filesystem::path& path) {
    return format_extension(path) == vcd_format.extension ? vcd_format : csv_format;
}

void copy_rows(Table& table, RowWriter& writer) {
    while (table.next_row()) {
        writer.add_row();
        if (table.expects_pause()) {
            writer.flush();
        }
    }
    writer.finish();
}

void write_table(Table& table, const TableFormat& format, Sink& sink) {
    copy_rows(table, *format.start_writer(table.columns().all(), sink, FileStart::new_file));
}

void write_scratch_csv(Table& table, const ScratchFile& file) {
    const std::unique_ptr<Sink> sink = open_log(file.path(), 0);
    write_table(table, csv_format, *sink);
    sink->finish();
}

}  // namespace ticktape
