#include <ticktape/math/environment.hpp>
#include <ticktape/trace/trace_file.hpp>

#include "base/io/output_file.hpp"
#include "base/text.hpp"
#include "table/formats/csv_table.hpp"

namespace ticktape {

struct TraceFile::Parts {
    std::vector<Column> columns;
    std::vector<Value> values;
    TraceWriter writer;
    std::unique_ptr<Sink> sink;
};

TraceFile::TraceFile(const std::filesystem::path& path, std::vector<Column> columns) {
    check_float_environment();
    TraceWriter writer(names_of(columns));
    parts_ = std::make_unique<Parts>(
        Parts{std::move(columns), {}, std::move(writer), open_output(path)});
}

TraceFile::TraceFile(TraceFile&& other) noexcept = default;
TraceFile& TraceFile::operator=(TraceFile&& other) noexcept = default;
TraceFile::~TraceFile() = default;

void TraceFile::add_row(std::uint64_t tick) {
    auto& [columns, values, writer, sink] = *parts_;
    values.clear();
    for (const Column& column : columns) {
        values.push_back(column.read());
    }
    writer.add_row(tick, values);
    if (writer.is_full()) {
        writer.drain(*sink);
    }
}

void TraceFile::finish() {
    parts_->writer.drain(*parts_->sink);
    parts_->sink->finish();
}

}  // namespace ticktape
