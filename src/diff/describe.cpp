#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/table.hpp"
#include "base/text.hpp"
#include "diff/diff.hpp"

namespace ticktape {
namespace {

/// More would not fit on one screen.
constexpr std::size_t most_listed = 12;

std::string describe_first_tick(const Difference& difference) {
    const std::span<const CellDifference> cells = difference.first_cells;
    Table table;
    table.add({"column", difference.names[0], difference.names[1]});
    for (const CellDifference& cell : cells.first(std::min(cells.size(), most_listed))) {
        const auto shown = [](const std::string& value) {
            return value.empty() ? "(empty)" : printable(value);
        };
        table.add({printable(cell.column), shown(cell.values[0]), shown(cell.values[1])});
    }
    std::string text =
        fmt::format("First difference at tick {}:\n{}", difference.first_tick, table.text());
    if (cells.size() > most_listed) {
        text += fmt::format("  and {}\n", count_of(cells.size() - most_listed, "more column"));
    }
    return text + fmt::format("Rows that differ: {} of {}.\n", difference.differing_rows,
                              difference.shared_rows);
}

std::string describe_surplus(const std::string& name, const Surplus& surplus) {
    std::string text;
    if (!surplus.columns.empty()) {
        std::vector<std::string> listed;
        for (const std::string& column : surplus.columns) {
            if (listed.size() <= most_listed) {
                listed.push_back(listed.size() < most_listed ? quote(column) : "...");
            }
        }
        text += fmt::format("Only in {}: {}, {}.\n", name,
                            count_of(surplus.columns.size(), "column"), fmt::join(listed, ", "));
    }
    if (surplus.rows > 0) {
        text += fmt::format("Only in {}: {}, from tick {}.\n", name, count_of(surplus.rows, "row"),
                            surplus.first_tick);
    }
    return text;
}

}  // namespace

std::string describe(const Difference& difference) {
    if (difference.equal()) {
        return fmt::format("Same: {} and {}.\n", count_of(difference.shared_rows, "row"),
                           count_of(difference.shared_columns + 1, "column"));
    }
    return (difference.differing_rows > 0 ? describe_first_tick(difference) : "") +
           describe_surplus(difference.names[0], difference.only_in[0]) +
           describe_surplus(difference.names[1], difference.only_in[1]);
}

}  // namespace ticktape
