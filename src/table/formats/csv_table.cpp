// Tables as CSV. It is read as engines and spreadsheets write it, and written with commas and LF.

#include <algorithm>
#include <cassert>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "table/formats/separated_rows.hpp"
#include "table/spelling_cache.hpp"
#include "table/table_format.hpp"

namespace ticktape {
namespace {

HeaderTest key_test(const TableOptions& options) {
    return [&options](std::string_view cell) { return options.is_key(cell); };
}

bool has_csv_header(std::span<const std::string_view> lines, const TableOptions& options) {
    return options.has_header && std::ranges::any_of(lines, [&](std::string_view line) {
               return !line.starts_with('{') && CsvReader::is_header(line, key_test(options));
           });
}

std::unique_ptr<RowReader> start_csv_reader(InputFile file, const TableOptions& options) {
    const Error no_header = no_rows_found(file.whole(), options);
    return read_separated_rows(CsvReader(std::move(file), key_test(options), no_header), options);
}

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
                end_cell(spellings_.spell(room_for(spelling_room), column.read()));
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
    SpellingCache spellings_;
    std::string buffer_;
    std::size_t size_ = 0;  ///< Of the text at the start of the buffer.
};

}  // namespace

const TableFormat csv_format{
    ".csv", has_csv_header, start_csv_reader,
    [](std::span<const Column> columns, Sink& sink, FileStart start) -> std::unique_ptr<RowWriter> {
        return std::make_unique<CsvRowWriter>(columns, sink, start);
    }};

}  // namespace ticktape
