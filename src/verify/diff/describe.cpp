#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/aligned_text.hpp"
#include "base/text.hpp"
#include "verify/diff/difference.hpp"

namespace ticktape {
namespace {

std::string shown(const std::string& value) {
    return value.empty() ? "(empty)" : printable(value);
}

std::string shown_distance(double distance) {
    return std::isfinite(distance) ? roughly(distance) : "";
}

std::string shown_ulps(std::optional<std::uint64_t> ulps, bool binary64) {
    if (!ulps) {
        return "";
    }
    return (*ulps < 1'000'000 ? std::to_string(*ulps) : roughly(static_cast<double>(*ulps))) +
           (binary64 ? " (binary64)" : "");
}

std::string more_columns(std::size_t count, std::size_t most_listed) {
    return count > most_listed
               ? fmt::format("  and {}\n", count_of(count - most_listed, "more column"))
               : "";
}

std::string describe_context(const Difference& difference) {
    const RowKey& first = difference.columns.front().first;
    const auto is_first = [&](const ContextRow& row) { return row.key == first; };
    if (difference.context.size() < 2 ||
        std::none_of(difference.context.begin(), difference.context.end(), is_first)) {
        return "";
    }
    AlignedText table;
    std::vector<std::string> cells = {"  " + difference.key_name};
    for (const std::string& column : difference.context_columns) {
        cells.insert(cells.end(), {fmt::format("{} in {}", printable(column), difference.labels[0]),
                                   "in " + difference.labels[1]});
    }
    table.add(cells);
    for (const ContextRow& row : difference.context) {
        cells = {(is_first(row) ? "> " : "  ") + row.key.text()};
        for (const Both<std::string>& values : row.values) {
            cells.insert(cells.end(), {shown(values[0]), shown(values[1])});
        }
        table.add(cells);
    }
    return "Around it:\n" + table.text();
}

std::string describe_columns(const Difference& difference, std::size_t most_listed) {
    // The earliest, and of the rest the one that is furthest off.
    std::vector<ColumnDifference> listed = difference.columns;
    if (listed.size() > most_listed) {
        const auto size = [](const ColumnDifference& column) {
            return std::isfinite(column.largest_distance) ? column.largest_distance : 0;
        };
        listed[most_listed - 1] = *std::max_element(
            listed.begin() + static_cast<std::ptrdiff_t>(most_listed - 1), listed.end(),
            [&](const auto& a, const auto& b) { return size(a) < size(b); });
        listed.resize(most_listed);
    }
    AlignedText table;
    table.add({"column", "first", "rows", "largest error", "at", "ULPs"});
    for (const ColumnDifference& column : listed) {
        table.add({printable(column.name), column.first.text(), std::to_string(column.rows),
                   shown_distance(column.largest_distance),
                   std::isfinite(column.largest_distance) ? column.largest_at.text() : "",
                   shown_ulps(column.largest_ulps, column.binary64)});
    }
    return fmt::format("Rows that differ: {} of {}.\n{}{}", difference.differing_rows,
                       difference.shared_rows, table.text(),
                       more_columns(difference.columns.size(), most_listed));
}

std::string describe_surplus(const Difference& difference, std::size_t side,
                             std::size_t most_listed) {
    const Surplus& surplus = difference.only_in[side];
    std::string text;
    if (!surplus.columns.empty()) {
        std::vector<std::string> listed;
        for (const std::string& column : surplus.columns) {
            if (listed.size() <= most_listed) {
                listed.push_back(listed.size() < most_listed ? quote(column) : "...");
            }
        }
        text += fmt::format("Only in {}: {}, {}.\n", difference.labels[side],
                            count_of(surplus.columns.size(), "column"), fmt::join(listed, ", "));
    }
    if (surplus.rows > 0) {
        text +=
            fmt::format("Only in {}: {}, from {} {}.\n", difference.labels[side],
                        count_of(surplus.rows, "row"), difference.key_name, surplus.first.text());
    }
    return text;
}

}  // namespace

std::string describe(const Difference& difference, std::size_t most_listed) {
    if (difference.equal()) {
        const std::string size = fmt::format("{} and {}", count_of(difference.shared_rows, "row"),
                                             count_of(difference.shared_columns, "column"));
        return difference.tolerated_cells == 0
                   ? fmt::format("Same: {}.\n", size)
                   : fmt::format("Within tolerance: {}; {} off, by at most {}.\n", size,
                                 count_of(difference.tolerated_cells, "cell"),
                                 roughly(difference.largest_tolerated));
    }
    std::string text;
    for (std::size_t side = 0; side < 2 && difference.labels != difference.names; ++side) {
        text += fmt::format("{}: {}\n", difference.labels[side],
                            without_controls(difference.names[side]));
    }
    if (!difference.columns.empty()) {
        text += describe_first_row(difference, most_listed) + describe_context(difference) +
                describe_columns(difference, most_listed);
    }
    text +=
        describe_surplus(difference, 0, most_listed) + describe_surplus(difference, 1, most_listed);
    for (const Cause& cause : difference.causes) {
        text += fmt::format("Likely cause: {}\n", cause.text);
    }
    return text;
}

std::string describe_first_row(const Difference& difference, std::size_t most_listed) {
    const std::span<const ColumnDifference> columns = difference.first_columns();
    AlignedText table;
    table.add({"column", difference.labels[0], difference.labels[1], "distance", "ULPs"});
    for (const ColumnDifference& column : columns.first(std::min(columns.size(), most_listed))) {
        table.add({printable(column.name), shown(column.first_values[0]),
                   shown(column.first_values[1]), shown_distance(column.first_distance),
                   shown_ulps(column.first_ulps, column.binary64)});
    }
    return fmt::format("First difference at {} {}:\n{}{}", difference.key_name,
                       columns.front().first.text(), table.text(),
                       more_columns(columns.size(), most_listed));
}

std::string summarise(const Difference& difference) {
    std::vector<std::string> parts;
    const ColumnDifference* worst = nullptr;
    for (const ColumnDifference& column : difference.columns) {
        if (std::isfinite(column.largest_distance) &&
            (worst == nullptr || column.largest_distance > worst->largest_distance)) {
            worst = &column;
        }
    }
    if (!difference.columns.empty()) {
        const ColumnDifference& first = difference.columns.front();
        parts.push_back(fmt::format("{} differs from {} {}", printable(first.name),
                                    difference.key_name, first.first.text()));
    }
    if (worst != nullptr) {
        parts.push_back(fmt::format("the largest error is {}, in {}",
                                    roughly(worst->largest_distance), printable(worst->name)));
    }
    for (std::size_t side = 0; side < 2; ++side) {
        const Surplus& surplus = difference.only_in[side];
        if (surplus.rows > 0) {
            parts.push_back(fmt::format("only {} has {} from {} {}", difference.labels[side],
                                        count_of(surplus.rows, "row"), difference.key_name,
                                        surplus.first.text()));
        }
        if (!surplus.columns.empty()) {
            parts.push_back(fmt::format("only {} has {}", difference.labels[side],
                                        count_of(surplus.columns.size(), "column")));
        }
    }
    return fmt::format("{}", fmt::join(parts, "; "));
}

std::string roughly(double number) {
    return fmt::format("{:.3g}", number);
}

}  // namespace ticktape
