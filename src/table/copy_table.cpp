#include "table/copy_table.hpp"

#include <span>

namespace ticktape {
namespace {

/// False if there was no row left, and the writer is finished.
bool copy_row(Table& table, RowWriter& writer) {
    if (!table.next_row()) {
        writer.finish();
        return false;
    }
    writer.add_row();
    if (table.expects_pause()) {
        writer.flush();
    }
    return true;
}

class CsvSource final : public Source {
public:
    explicit CsvSource(Table& table)
        : table_(table),
          writer_(csv_format.start_writer(table.columns().all(), block_, FileStart::new_file)) {}

    std::size_t read(std::span<char> buffer) override {
        if (used_ == block_.text.size()) {
            block_.text.clear();
            used_ = 0;
        }
        while (block_.text.empty() && has_rows_) {
            has_rows_ = copy_row(table_, *writer_);
        }
        const std::size_t count = block_.text.copy(buffer.data(), buffer.size(), used_);
        used_ += count;
        return count;
    }

private:
    Table& table_;
    StringSink block_;
    std::size_t used_ = 0;  ///< Bytes of the block.
    std::unique_ptr<RowWriter> writer_;
    bool has_rows_ = true;
};

}  // namespace

void copy_rows(Table& table, RowWriter& writer) {
    while (copy_row(table, writer)) {
    }
}

void write_table(Table& table, const TableFormat& format, Sink& sink) {
    copy_rows(table, *format.start_writer(table.columns().all(), sink, FileStart::new_file));
}

std::unique_ptr<Source> csv_source(Table& table) {
    return std::make_unique<CsvSource>(table);
}

}  // namespace ticktape
