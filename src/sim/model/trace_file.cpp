#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <utility>
#include <vector>

#include <ticktape/math/environment.hpp>
#include <ticktape/trace/trace_file.hpp>

#include "base/io/output_file.hpp"
#include "sim/model/leaf_columns.hpp"
#include "table/column_set.hpp"
#include "table/table_writer.hpp"

namespace ticktape {

struct TraceFile::Parts {
    explicit Parts(const std::vector<Leaf>& state) : entities(state, "") {}

    EntityRows entities;
    std::uint64_t tick = 0;
    std::vector<Column> columns;
    std::unique_ptr<Sink> sink;
    std::unique_ptr<RowWriter> writer;
};

TraceFile::TraceFile(const std::filesystem::path& path, std::vector<Column> columns)
    : TraceFile(path, std::move(columns), {}) {}

TraceFile::TraceFile(const std::filesystem::path& path, std::vector<Column> columns,
                     const std::vector<Leaf>& state)
    : parts_(std::make_unique<Parts>(state)) {
    check_float_environment();
    Parts& parts = *parts_;
    parts.columns = std::move(columns);
    for (Column& column : LeafColumns(state, &parts.entities).take()) {
        if (!column.hidden) {
            parts.entities.keep_to_first_row(column);
            parts.columns.push_back(std::move(column));
        }
    }
    if (!parts.entities.empty()) {
        parts.entities.add_id_column(parts.columns);
    }
    parts.columns.insert(parts.columns.begin(), tick_column(parts.tick));
    parts.sink = open_output(path);
    parts.writer = csv_format.start_writer(parts.columns, *parts.sink, FileStart::new_file);
}

TraceFile::TraceFile(TraceFile&& other) noexcept = default;
TraceFile& TraceFile::operator=(TraceFile&& other) noexcept = default;
TraceFile::~TraceFile() = default;

void TraceFile::add_row(std::uint64_t tick) {
    parts_->tick = tick;
    const bool has_entities = std::ranges::any_of(parts_->columns, &Column::is_per_entity);
    const std::size_t rows = has_entities ? parts_->entities.gather() : 1;
    for (std::size_t row = 0; row < rows; ++row) {
        parts_->entities.show(row);
        parts_->writer->add_row();
    }
}

void TraceFile::finish() {
    parts_->writer->finish();
    parts_->sink->finish();
}

}  // namespace ticktape
