#include "table/files/tick_rows.hpp"

#define XXH_INLINE_ALL
#include <charconv>
#include <cstring>
#include <utility>

#include <fmt/format.h>
#include <xxhash.h>

namespace ticktape {
namespace {

// A packed number has seven bits a byte, the least first. A text follows its size.
constexpr std::uint64_t more_bits = 128;

void pack_number(std::uint64_t number, std::string& bytes) {
    for (; number >= more_bits; number /= more_bits) {
        bytes += static_cast<char>(more_bits + number % more_bits);
    }
    bytes += static_cast<char>(number);
}

void pack_text(std::string_view text, std::string& bytes) {
    pack_number(text.size(), bytes);
    bytes += text;
}

std::uint64_t unpack_number(std::string_view& bytes) {
    std::uint64_t number = 0;
    for (std::uint64_t place = 1;; place *= more_bits) {
        const auto byte = static_cast<std::uint8_t>(bytes.front());
        bytes.remove_prefix(1);
        number += byte % more_bits * place;
        if (byte < more_bits) {
            return number;
        }
    }
}

std::string_view unpack_text(std::string_view& bytes) {
    const auto size = static_cast<std::size_t>(unpack_number(bytes));
    const std::string_view text = bytes.substr(0, size);
    bytes.remove_prefix(size);
    return text;
}

}  // namespace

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
    others_.clear();
    order_.clear();
    rows_.clear();
    steps_.clear();
}

void TickRows::swap(TickRows& other) noexcept {
    std::swap(moment_.tick, other.moment_.tick);
    moment_.cell.swap(other.moment_.cell);
    std::swap(key_size_, other.key_size_);
    text_.swap(other.text_);
    names_.swap(other.names_);
    cells_.swap(other.cells_);
    records_.swap(other.records_);
    others_.swap(other.others_);
    order_.swap(other.order_);
    rows_.swap(other.rows_);
    steps_.swap(other.steps_);
}

void TickRows::start(Moment moment, std::string_view key) {
    clear();
    moment_ = std::move(moment);
    key_size_ = key.size();
    add_text(key);
}

void TickRows::add_cells(std::span<const FileCell> cells, std::string_view text) {
    const std::uint32_t start = add_text(text);
    std::size_t end = text_.size();
    if (text.empty()) {
        std::size_t size = 0;
        for (const FileCell& cell : cells) {
            size += cell.text.size();
        }
        text_.resize(end + size);
    }
    cells_.resize(cells_.size() + cells.size());
    auto added = cells_.end() - std::ssize(cells);
    for (const FileCell& cell : cells) {
        const std::size_t size = cell.text.size();
        std::size_t place = end;
        if (text.empty()) {
            std::memcpy(text_.data() + end, cell.text.data(), size);
            end += size;
        } else {
            place = start + static_cast<std::size_t>(cell.text.data() - text.data());
        }
        *added++ = {cell.column, static_cast<std::uint32_t>(place),
                    static_cast<std::uint32_t>(size), cell.is_quoted};
    }
}

void TickRows::add_other(const OtherText& other, bool is_of_record) {
    others_.push_back(
        {other.line, add_text(other.text), static_cast<std::uint32_t>(other.text.size()),
         static_cast<std::uint32_t>(records_.size() - (is_of_record || records_.empty() ? 0 : 1)),
         is_of_record});
}

void TickRows::add_other_text_of(const TickRows& source) {
    for (const Other& other : source.others_) {
        add_other({source.text_at(other.start, other.size), other.line}, false);
    }
}

void TickRows::end_record(const EntityId& entity, std::string_view phase, std::uint64_t line) {
    const std::uint32_t first_cell = records_.empty() ? 0 : records_.back().end_cell;
    Record& record = records_.emplace_back();
    record.line = line;
    record.number = entity.number;
    record.name_start = static_cast<std::uint32_t>(names_.size());
    record.name_size = static_cast<std::uint32_t>(entity.name.size());
    record.phase_size = static_cast<std::uint32_t>(phase.size());
    record.first_cell = first_cell;
    record.end_cell = static_cast<std::uint32_t>(cells_.size());
    for (const std::string_view name : {entity.name, phase}) {
        for (const char c : name) {
            names_.push_back(c);
        }
    }
}

void TickRows::pack(std::string& bytes) const {
    bytes.clear();
    pack_text(key_cell(), bytes);
    pack_number(others_.size(), bytes);
    for (const Other& other : others_) {
        pack_number(other.line, bytes);
        pack_number(std::uint64_t{other.record} * 2 + (other.is_of_record ? 1 : 0), bytes);
        pack_text(text_at(other.start, other.size), bytes);
    }
    for (const Record& record : records_) {
        pack_number(record.end_cell - record.first_cell, bytes);
        for (const Cell& cell : cells_of(record)) {
            pack_number(std::uint64_t{cell.column} * 2 + (cell.is_quoted ? 1 : 0), bytes);
            pack_text(text_at(cell.start, cell.size), bytes);
        }
        pack_text(entity_of(record).name, bytes);
        pack_text(phase_of(record), bytes);
        pack_number(record.line, bytes);
    }
}

void TickRows::add_packed(std::string_view bytes, const Moment* moment) {
    if (const std::string_view key = unpack_text(bytes); moment != nullptr) {
        start(*moment, key);
    }
    for (std::uint64_t count = unpack_number(bytes); count > 0; --count) {
        const std::uint64_t line = unpack_number(bytes);
        const std::uint64_t place = unpack_number(bytes);
        const std::string_view text = unpack_text(bytes);
        others_.push_back({line, add_text(text), static_cast<std::uint32_t>(text.size()),
                           static_cast<std::uint32_t>(records_.size() + place / 2),
                           place % 2 == 1});
    }
    while (!bytes.empty()) {
        for (std::uint64_t count = unpack_number(bytes); count > 0; --count) {
            const std::uint64_t column = unpack_number(bytes);
            add_cell({static_cast<std::uint32_t>(column / 2), column % 2 == 1, unpack_text(bytes)});
        }
        const EntityId entity = EntityId::of(unpack_text(bytes));
        const std::string_view phase = unpack_text(bytes);
        end_record(entity, phase, unpack_number(bytes));
    }
}

bool TickRows::has_phases() const {
    return std::ranges::any_of(records_,
                               [](const Record& record) { return record.phase_size > 0; });
}

RowKey TickRows::key(std::size_t row) const {
    return {moment_, std::string(entity(row).name), repeat(row), std::string(phase(row))};
}

std::optional<std::size_t> TickRows::find(const RowKey& key) const {
    const EntityId wanted = EntityId::of(key.entity);
    for (std::size_t row = 0; row < size(); ++row) {
        if (repeat(row) == key.repeat && entity(row) == wanted && phase(row) == key.phase) {
            return row;
        }
    }
    return std::nullopt;
}

FileCell TickRows::cell(std::size_t row, std::size_t column) const {
    FileCell found;
    visit_cells(row, [&](std::uint32_t own, std::string_view text, bool is_quoted) {
        if (own == column) {
            found = {own, is_quoted, text};
        }
    });
    return found;
}

bool TickRows::has_same_other_text(const TickRows& other) const {
    return std::ranges::equal(others_, other.others_, [&](const Other& a, const Other& b) {
        return text_at(a.start, a.size) == other.text_at(b.start, b.size) &&
               a.is_of_record == b.is_of_record &&
               (!a.is_of_record ||
                (a.record == b.record &&
                 entity_of(records_[a.record]) == other.entity_of(other.records_[b.record])));
    });
}

std::vector<OtherLine> TickRows::other_lines() const {
    // A record that only holds others is in no row, and stands for the whole tick.
    std::vector<std::optional<std::size_t>> rows(records_.size());
    for (std::size_t row = 0; row < size(); ++row) {
        for (std::uint32_t place = start_of(row); place < rows_[row].end; ++place) {
            rows[order_[place]] = row;
        }
    }
    std::vector<Other> sorted = others_;
    std::ranges::stable_sort(sorted, {}, [&](const Other& other) {
        return other.is_of_record ? rows[other.record].value_or(0) : size();
    });
    std::vector<OtherLine> lines;
    lines.reserve(sorted.size());
    for (const Other& other : sorted) {
        std::string text;
        if (other.is_of_record && rows[other.record]) {
            const RowKey row = key(*rows[other.record]);
            text = row.repeat > 0 && row.phase.empty()
                       ? fmt::format("{} #{}", row.entity, row.repeat + 1)
                       : row.track();
        }
        text.append(text.empty() ? "" : ": ").append(text_at(other.start, other.size));
        lines.push_back({std::move(text), other.line});
    }
    return lines;
}

std::string other_lines_cell(const TickRows& tick) {
    std::string all;
    for (const OtherLine& line : tick.other_lines()) {
        all.append(all.empty() ? "" : " | ").append(line.text);
    }
    return join_other_lines({}, all);
}

/// Goldens store the result, so it must never change.
std::string join_other_lines(std::string cell, std::string_view more) {
    constexpr std::size_t longest = 500;
    constexpr std::size_t longest_start = 400;
    cell.append(cell.empty() || more.empty() ? "" : " | ").append(more);
    if (cell.size() <= longest) {
        return cell;
    }
    const std::size_t blank = cell.rfind(' ', longest_start);
    return fmt::format("{}...{:016x}", cell.substr(0, blank == std::string::npos ? 0 : blank + 1),
                       XXH3_64bits(cell.data(), cell.size()));
}

}  // namespace ticktape
