#include "table/formats/csv_table.hpp"

#include "base/io/csv.hpp"
#include "base/spell.hpp"

namespace ticktape {

TraceWriter::TraceWriter(std::span<const std::string_view> columns) : buffer_("tick") {
    for (const std::string_view name : columns) {
        buffer_ += ',' + csv_cell(name);
    }
    buffer_ += '\n';
    size_ = buffer_.size();
}

void TraceWriter::add_row(std::uint64_t tick, std::span<const Value> values) {
    const std::size_t most = size_ + (values.size() + 1) * (spelling_room + 1);
    if (buffer_.size() < most) {
        buffer_.resize(2 * most);
    }
    char* end = spell(buffer_.data() + size_, tick);
    for (const Value& value : values) {
        *end++ = ',';
        end = spell(end, value);
    }
    *end++ = '\n';
    size_ = static_cast<std::size_t>(end - buffer_.data());
}

}  // namespace ticktape
