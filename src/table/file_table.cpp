#include "table/file_table.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "base/limits.hpp"
#include "base/parse.hpp"
#include "base/text.hpp"

namespace ticktape {
namespace {

HeaderTest is_one_of(const std::vector<std::string>& names) {
    return [&names](std::string_view cell) {
        return std::any_of(names.begin(), names.end(), [&](const std::string& name) {
            return equal_ignoring_case(name, cell);
        });
    };
}

}  // namespace

KeyedRows::KeyedRows(InputFile file, const KeyNames& keys, AnyOrder /*tag*/)
    : csv_(std::move(file), is_one_of(keys.front()), keys.front().front(),
           "start it with a line of column names, or name the column that numbers its rows with "
           "--key"),
      scratch_(header().size()) {
    for (const std::vector<std::string>& names : keys) {
        const auto found = std::find_if(header().begin(), header().end(), is_one_of(names));
        if (found == header().end()) {
            throw Error(csv_.file().location(), "there is no column " + quote(names.front()),
                        "name one with --key");
        }
        key_columns_.push_back(static_cast<std::size_t>(found - header().begin()));
    }
}

bool is_digest_name(std::string_view name) {
    constexpr std::array endings = {"hash", "chain", "checksum", "crc", "crc32", "digest"};
    return std::any_of(
        endings.begin(), endings.end(),
        [lower = to_lower(name)](const char* ending) { return lower.ends_with(ending); });
}

KeyedRows::KeyedRows(InputFile file, const KeyNames& keys)
    : KeyedRows(std::move(file), keys, AnyOrder{}) {
    done_ = !read_row(key_);
}

void KeyedRows::advance() {
    done_ = !read_row(next_key_);
    if (done_) {
        return;
    }
    const std::weak_ordering order = next_key_ <=> key_;
    if (std::is_eq(order)) {
        throw repeated(key_, csv_.file().location());
    }
    if (std::is_lt(order)) {
        throw OutOfOrder(
            csv_.file().location(),
            fmt::format("{0} {1} follows {0} {2}", printable(header()[key_columns_.front()]),
                        next_key_.text(), key_.text()),
            "sort the rows; only regular files can be compared in any order");
    }
    std::swap(key_, next_key_);
}

Reading KeyedRows::read(std::string_view text, std::size_t column) {
    const Reading plain = read_cell_text(text);
    if (plain.kind != CellKind::text) {
        return plain;
    }
    // Only in a number is a comma a decimal point.
    const Reading pointed = read_cell_text(csv_.with_decimal_point(text, scratch_[column]));
    return pointed.kind != CellKind::text ? pointed : plain;
}

InputFile KeyedRows::sorted(InputFile file, const KeyNames& keys) {
    struct Row {
        RowKey key;
        std::uint64_t line = 0;
        std::string text;
    };
    KeyedRows reader(std::move(file), keys, AnyOrder{});
    const Location name = reader.csv_.file().whole();
    const auto joined = [&reader](const auto& cells) {
        std::string line;
        for (std::size_t i = 0; i < cells.size(); ++i) {
            line.append(i > 0 ? "," : "").append(csv_cell(reader.read(cells[i], i).text));
        }
        return line + '\n';
    };
    std::vector<Row> rows;
    std::size_t bytes = 0;
    for (RowKey key; reader.read_row(key);) {
        rows.push_back({key, reader.csv_.file().location().line, joined(reader.csv_.cells())});
        bytes += sizeof(Row) + rows.back().text.size();
        if (bytes > limits::whole_file_bytes) {
            throw Error(
                name,
                fmt::format("the rows are out of order, and past the limit of {} MiB for sorting",
                            limits::whole_file_bytes / limits::mebibyte),
                "sort them by their key first");
        }
    }
    std::stable_sort(rows.begin(), rows.end(),
                     [](const Row& a, const Row& b) { return a.key < b.key; });
    std::string text = joined(reader.header());
    for (std::size_t i = 0; i < rows.size(); ++i) {
        if (i > 0 && rows[i].key == rows[i - 1].key) {
            throw reader.repeated(rows[i].key, {name.source, rows[i].line});
        }
        text += rows[i].text;
    }
    return {name, text_source(std::move(text))};
}

bool KeyedRows::read_row(RowKey& key) {
    if (!csv_.next_row()) {
        return false;
    }
    key.rest.clear();
    for (const std::size_t column : key_columns_) {
        const std::string_view text = reading(column).text;
        if (text.empty()) {
            throw Error(csv_.file().location(), "the row has no " + quote(header()[column]),
                        "fill it in, or remove the row");
        }
        const bool is_first = column == key_columns_.front();
        key.tick = is_first ? parse_integer(text) : key.tick;
        if (!is_first || !key.tick) {
            key.rest.emplace_back(text);
        }
    }
    return true;
}

bool KeyedRows::select(std::string_view pattern, std::vector<std::size_t>& chosen) const {
    bool matched = false;
    for (std::size_t i = 0; i < header().size(); ++i) {
        if (selects(pattern, header()[i])) {
            matched = true;
            if (std::ranges::count(key_columns_, i) + std::ranges::count(chosen, i) == 0) {
                chosen.push_back(i);
            }
        }
    }
    return matched;
}

Error KeyedRows::repeated(const RowKey& key, const Location& where) const {
    return {where,
            fmt::format("{} {} is repeated", printable(header()[key_columns_.front()]), key.text()),
            "give each one row; `diff` can also tell rows apart by two columns, with --key "
            "tick,entity"};
}

}  // namespace ticktape
