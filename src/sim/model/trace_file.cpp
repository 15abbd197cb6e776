#include <cstdint>
#include <filesystem>
#include <memory>
#include <utility>
#include <vector>

#include <ticktape/math/environment.hpp>
#include <ticktape/trace/trace_file.hpp>

#include "base/io/output_file.hpp"
#include "table/column_set.hpp"
#include "table/table_format.hpp"

namespace ticktape {

struct TraceFile::Parts {
    std::uint64_t tick = 0;
    std::vector<Column> columns;
    std::unique_ptr<Sink> sink;
    std::unique_ptr<RowWriter> writer;
};

TraceFile::TraceFile(const std::filesystem::path& path, std::vector<Column> columns)
    : parts_(std::make_unique<Parts>()) {
    check_float_environment();
    Parts& parts = *parts_;
    parts.columns = std::move(columns);
    parts.columns.insert(parts.columns.begin(), tick_column(parts.tick));
    parts.sink = open_output(path);
    parts.writer = csv_format.start_writer(parts.columns, *parts.sink, FileStart::new_file);
}

TraceFile::TraceFile(TraceFile&& other) noexcept = default;
TraceFile& TraceFile::operator=(TraceFile&& other) noexcept = default;
TraceFile::~TraceFile() = default;

void TraceFile::add_row(std::uint64_t tick) {
    parts_->tick = tick;
    parts_->writer->add_row();
}

void TraceFile::finish() {
    parts_->writer->finish();
    parts_->sink->finish();
}

}  // namespace ticktape
