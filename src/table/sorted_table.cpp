#include "table/sorted_table.hpp"

#include <algorithm>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include <ticktape/error.hpp>

#include "base/limits.hpp"

namespace ticktape {
namespace {

struct TextRow {
    RowKey key;
    std::uint64_t line = 0;
    std::string text;
};

template <class Cell>
std::string csv_line(std::size_t columns, Cell cell) {
    std::string line;
    for (std::size_t column = 0; column < columns; ++column) {
        line.append(csv_cell(cell(column))) += ',';
    }
    line.back() = '\n';
    return line;
}

}  // namespace

InputFile sorted_table(InputFile file, const KeyNames& keys) {
    const Location name = file.whole();
    FileTable table(std::move(file), keys, KeyOrder::any);
    const std::size_t columns = table.columns().size();
    std::vector<TextRow> rows;
    std::size_t bytes = 0;
    while (table.next_row()) {
        rows.push_back(
            {table.key(), table.location().line,
             csv_line(columns, [&](std::size_t column) { return table.reading(column).text; })});
        bytes += sizeof(TextRow) + rows.back().text.size();
        if (bytes > limits::whole_file_bytes) {
            throw Error(
                name,
                fmt::format("the rows are out of order, and past the limit of {} MiB for sorting",
                            limits::whole_file_bytes / limits::mebibyte),
                "sort them by their key first");
        }
    }
    std::ranges::stable_sort(rows, {}, &TextRow::key);
    std::string text =
        csv_line(columns, [&](std::size_t column) { return table.header()[column]; });
    for (std::size_t i = 0; i < rows.size(); ++i) {
        if (i > 0 && rows[i].key == rows[i - 1].key) {
            throw table.repeated(rows[i].key, {name.source, rows[i].line});
        }
        text += rows[i].text;
    }
    return {name, text_source(std::move(text))};
}

}  // namespace ticktape
