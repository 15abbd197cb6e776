#include "table/files/tick_rows.hpp"

#include <algorithm>
#include <cassert>
#include <charconv>
#include <utility>

namespace ticktape {

EntityId EntityId::of(std::string_view name) {
    std::int64_t number = 0;
    const char* const end = name.data() + name.size();
    const auto [stop, error] = std::from_chars(name.data(), end, number);
    const bool is_padded = name != "0" && (name.starts_with('0') || name.starts_with("-0"));
    const bool is_integer = error == std::errc{} && stop == end && !is_padded;
    return {name, is_integer ? std::optional(number) : std::nullopt};
}

void TickRows::clear() {
    key_size_ = 0;
    text_.clear();
    names_.clear();
    cells_.clear();
    records_.clear();
    order_.clear();
    rows_.clear();
}

void TickRows::swap(TickRows& other) noexcept {
    std::swap(moment_.tick, other.moment_.tick);
    moment_.cell.swap(other.moment_.cell);
    std::swap(key_size_, other.key_size_);
    text_.swap(other.text_);
    names_.swap(other.names_);
    cells_.swap(other.cells_);
    records_.swap(other.records_);
    order_.swap(other.order_);
    rows_.swap(other.rows_);
}

void TickRows::start(Moment moment, std::string_view key) {
    clear();
    moment_ = std::move(moment);
    key_size_ = key.size();
    add_text(key);
}

void TickRows::add_cells_within(std::string_view text, std::span<const FileCell> cells) {
    const std::uint32_t start = add_text(text);
    cells_.resize(cells_.size() + cells.size());
    auto added = cells_.end() - std::ssize(cells);
    for (const FileCell& cell : cells) {
        *added++ = {cell.column, start + static_cast<std::uint32_t>(cell.text.data() - text.data()),
                    static_cast<std::uint32_t>(cell.text.size())};
    }
}

void TickRows::end_record(const EntityId& entity, std::uint64_t line) {
    records_.push_back({line, entity.number, static_cast<std::uint32_t>(names_.size()),
                        static_cast<std::uint32_t>(entity.name.size()),
                        records_.empty() ? 0 : records_.back().end_cell,
                        static_cast<std::uint32_t>(cells_.size())});
    names_.insert(names_.end(), entity.name.begin(), entity.name.end());
}

void TickRows::append(const TickRows& later) {
    const std::uint32_t offset = add_text({later.text_.data(), later.text_.size()});
    for (const Record& record : later.records_) {
        for (const Cell& cell : later.cells_of(record)) {
            cells_.push_back({cell.column, offset + cell.start, cell.size});
        }
        end_record(later.entity_of(record), record.line);
    }
}

std::optional<std::size_t> TickRows::find(const EntityId& entity, std::uint32_t repeat) const {
    const auto found = std::ranges::partition_point(
        rows_, [&](const Row& row) { return entity_of(records_[order_[row.end - 1]]) < entity; });
    const std::size_t row = static_cast<std::size_t>(found - rows_.begin()) + repeat;
    return row < size() && this->entity(row) == entity ? std::optional(row) : std::nullopt;
}

template <class Visit>
void TickRows::visit_cells(std::size_t row, Visit visit) const {
    for (std::uint32_t place = start_of(row); place < rows_[row].end; ++place) {
        const Record& record = records_[order_[place]];
        for (const Cell& cell : cells_of(record)) {
            visit(cell.column, std::string_view(text_.data() + cell.start, cell.size));
        }
    }
}

std::string_view TickRows::cell(std::size_t row, std::size_t column) const {
    std::string_view found;
    visit_cells(row, [&](std::size_t own, std::string_view text) {
        if (own == column) {
            found = text;
        }
    });
    return found;
}

void TickRows::spread(std::size_t row, std::span<std::string_view> cells) const {
    std::ranges::fill(cells, std::string_view());
    visit_cells(row, [cells](std::size_t column, std::string_view text) {
        assert(column < cells.size());
        cells[column] = text;
    });
}

}  // namespace ticktape
