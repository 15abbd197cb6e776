#include "table/file_table.hpp"

#include <algorithm>
#include <array>
#include <cassert>
#include <compare>
#include <limits>
#include <optional>
#include <utility>

#include <fmt/format.h>

#include "base/parse.hpp"
#include "base/text.hpp"

namespace ticktape {
namespace {

HeaderTest is_one_of(const std::vector<std::string>& names) {
    return [&names](std::string_view cell) {
        return std::ranges::any_of(
            names, [&](const std::string& name) { return equal_ignoring_case(name, cell); });
    };
}

std::unique_ptr<RowReader> start_reader(InputFile file, const std::vector<std::string>& key) {
    const TableFormat& format = table_format_of(file);
    return format.start_reader(std::move(file), is_one_of(key), key.front());
}

bool names_a_digest(std::string_view name) {
    constexpr std::array endings = {"hash", "chain", "checksum", "crc", "crc32", "digest"};
    return std::ranges::any_of(
        endings, [lower = to_lower(name)](const char* ending) { return lower.ends_with(ending); });
}

}  // namespace

FileTable::FileTable(InputFile file, const KeyNames& keys, KeyOrder order)
    : reader_(start_reader(std::move(file), keys.front())),
      order_(order),
      scratch_(header().size()) {
    for (const std::vector<std::string>& names : keys) {
        const auto found = std::ranges::find_if(header(), is_one_of(names));
        if (found == header().end()) {
            throw Error(location(), "there is no column " + quote(names.front()),
                        "name one with --key");
        }
        key_columns_.push_back(static_cast<std::size_t>(found - header().begin()));
    }
    has_row_ = read_row(key_);
    std::vector<Column> columns;
    columns.reserve(header().size());
    for (std::size_t index = 0; index < header().size(); ++index) {
        columns.push_back(column_at(index));
    }
    columns_ = ColumnSet(std::move(columns));
}

bool FileTable::next_row() {
    if (!std::exchange(started_, true)) {
        return has_row_;
    }
    has_row_ = read_row(next_key_);
    if (has_row_) {
        require_rising(next_key_);
        std::swap(key_, next_key_);
    }
    return has_row_;
}

Reading FileTable::reading(std::size_t column) {
    const Reading plain = read_cell_text(cells_[column]);
    if (plain.kind != CellKind::text) {
        return plain;
    }
    // Only in a number is a comma a decimal point.
    const Reading pointed =
        read_cell_text(reader_->with_decimal_point(plain.text, scratch_[column]));
    return pointed.kind != CellKind::text ? pointed : plain;
}

Error FileTable::repeated(const RowKey& key, const Location& where) const {
    return {where,
            fmt::format("{} {} is repeated", printable(header()[key_columns_.front()]), key.text()),
            "give each one row; `diff` can also tell rows apart by two columns, with --key "
            "tick,entity"};
}

bool FileTable::read_row(RowKey& key) {
    const std::optional<std::span<const std::string_view>> cells = reader_->next_row();
    if (!cells) {
        return false;
    }
    cells_ = *cells;
    assert(cells_.size() == scratch_.size());
    key.rest.clear();
    for (const std::size_t column : key_columns_) {
        const std::string_view text = reading(column).text;
        if (text.empty()) {
            throw Error(location(), "the row has no " + quote(header()[column]),
                        "fill it in, or remove the row");
        }
        const bool is_first = column == key_columns_.front();
        if (is_first) {
            key.tick = parse_integer(text);
        }
        if (!is_first || !key.tick) {
            key.rest.emplace_back(text);
        }
    }
    return true;
}

void FileTable::require_rising(const RowKey& next) const {
    const std::weak_ordering order = next <=> key_;
    if (std::is_gt(order) || order_ == KeyOrder::any) {
        return;
    }
    if (std::is_eq(order)) {
        throw repeated(key_, location());
    }
    throw OutOfOrder(
        location(),
        fmt::format("{0} {1} follows {0} {2}", printable(header()[key_columns_.front()]),
                    next.text(), key_.text()),
        "sort the rows; only regular files can be compared in any order");
}

Column FileTable::column_at(std::size_t index) {
    Column column{
        .name = header()[index],
        .meaning = "",
        .read =
            [this, index] {
                return value_of(reading(index)).value_or(std::numeric_limits<double>::quiet_NaN());
            },
        .hidden = false,
        .read_verbatim = [this, index] { return reading(index).text; }};
    if (names_a_digest(column.name)) {
        column.kind = ColumnKind::digest;
    } else if (has_row_ && !value_of(reading(index))) {
        column.kind = ColumnKind::text;
    }
    return column;
}

}  // namespace ticktape
