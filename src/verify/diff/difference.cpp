#include "verify/diff/difference.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/text.hpp"
#include "table/column_set.hpp"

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

std::string shown_entity(const std::string& entity) {
    return entity.empty() ? "(none)" : printable(entity);
}

std::string tick_and_phase(const RowKey& key) {
    return key.moment.text() + (key.phase.empty() ? "" : ", " + key.step_name());
}

std::string more_columns(std::size_t count, std::size_t most_listed) {
    return count > most_listed
               ? fmt::format("  and {}\n", count_of(count - most_listed, "more column"))
               : "";
}

/// Such as "only A has entity 9".
std::string lone_row(const Difference& difference, const FirstDifference& first_difference) {
    const std::string& entity = first_difference.key.entity;
    const std::string& label = difference.labels[*first_difference.only_in];
    if (first_difference.absence != Absence::of_row) {
        return fmt::format(
            "only {} has the phase {}{}", label, first_difference.key.step_name(),
            first_difference.absence == Absence::out_of_turn ? " at this point" : "");
    }
    const bool is_repeat = first_difference.key.repeat > 0 && first_difference.key.phase.empty();
    const std::string row =
        is_repeat ? fmt::format("row {}", first_difference.key.repeat + 1) : "a row";
    std::string what = entity.empty() ? row : "entity " + printable(entity);
    if (!entity.empty() && is_repeat) {
        what = fmt::format("{} of {}", row, what);
    }
    return fmt::format("only {} has {}", label, what);
}

/// The place of a row that only one trace has, without what `lone_row` says.
std::string place_of_lone_row(const Difference& difference, const FirstDifference& first) {
    return first.absence == Absence::of_row ? difference.when(first.key)
                                            : difference.when(first.key.moment);
}

std::string describe_context(const Difference& difference) {
    if (difference.context.size() < 2 || difference.context_columns.empty()) {
        return "";
    }
    AlignedText table;
    std::vector<std::string> cells = {"  " + difference.key_name};
    for (const std::string& column : difference.context_columns) {
        cells.insert(cells.end(), {fmt::format("{} in {}", printable(column), difference.labels[0]),
                                   "in " + difference.labels[1]});
    }
    table.add(cells);
    const RowKey& first = difference.first_differences.front().key;
    for (const ContextRow& row : difference.context) {
        cells = {(row.moment == first.moment ? "> " : "  ") + row.moment.text()};
        for (const Both<std::string>& values : row.values) {
            for (std::size_t side = 0; side < 2; ++side) {
                cells.push_back(row.present[side] ? shown(values[side]) : "(no row)");
            }
        }
        table.add(cells);
    }
    std::string whose = first.entity.empty() ? "" : ", for entity " + printable(first.entity);
    whose += first.phase.empty() ? "" : ", in phase " + first.step_name();
    return fmt::format("Around it{}:\n{}", whose, table.text());
}

/// The entities that differ first, and how far the difference has spread by the end.
std::string describe_entities(const Difference& difference, std::size_t most_listed) {
    const std::span<const FirstDifference> first_differences = difference.first_differences;
    if (!difference.has_entities || first_differences.size() < 2) {
        return "";
    }
    AlignedText table;
    table.add({"entity", "first", "error", "in"});
    const std::size_t listed = std::min(first_differences.size(), most_listed);
    for (const FirstDifference& first_difference : first_differences.first(listed)) {
        const bool has_error = !first_difference.only_in && first_difference.severity >= 0;
        const RowKey& key = first_difference.key;
        table.add({shown_entity(key.entity), tick_and_phase(key),
                   has_error ? shown_distance(first_difference.severity) : "",
                   first_difference.only_in ? difference.labels[*first_difference.only_in] + " only"
                                            : printable(first_difference.column)});
    }
    const std::string_view at_least = difference.has_more_first_differences ? "at least " : "";
    const auto entities =
        std::ranges::count_if(first_differences, [](const FirstDifference& first_difference) {
            return !first_difference.key.entity.empty();
        });
    std::string text =
        fmt::format("Entities that differ: {}{}.\n{}", at_least, entities, table.text());
    if (listed < first_differences.size()) {
        const Moment& next = first_differences[listed].key.moment;
        const Moment& last = first_differences.back().key.moment;
        text += fmt::format("  and {}{} more, {}\n", at_least, first_differences.size() - listed,
                            next == last
                                ? "at " + difference.when(next)
                                : fmt::format("from {} to {}", difference.when(next), last.text()));
    }
    return text;
}

/// The earliest columns, and of the rest the one that is furthest off.
std::vector<ColumnDifference> columns_to_list(const Difference& difference,
                                              std::size_t most_listed) {
    std::vector<ColumnDifference> listed = difference.columns;
    if (listed.size() > most_listed) {
        const auto size = [](const ColumnDifference& column) {
            return std::isfinite(column.largest.distance) ? column.largest.distance : 0;
        };
        listed[most_listed - 1] =
            *std::ranges::max_element(std::span(listed).subspan(most_listed - 1), {}, size);
        listed.resize(most_listed);
    }
    return listed;
}

std::string describe_columns(const Difference& difference, std::size_t most_listed) {
    if (difference.columns.empty()) {
        return "";
    }
    AlignedText table;
    table.add({"column", "first", "rows", "largest error", "at", "ULPs"});
    for (const ColumnDifference& column : columns_to_list(difference, most_listed)) {
        const RowKey& at = column.largest_at;
        const std::string place =
            tick_and_phase(at) + (at.entity.empty() ? "" : ", entity " + printable(at.entity));
        table.add({printable(column.name), tick_and_phase(column.first),
                   std::to_string(column.rows), shown_distance(column.largest.distance),
                   std::isfinite(column.largest.distance) ? place : "",
                   shown_ulps(column.largest.ulps(column.binary64), column.binary64)});
    }
    const std::string heading =
        difference.has_entities ? fmt::format("Ticks that differ: {} of {}",
                                              difference.differing_ticks, difference.shared_ticks)
                                : fmt::format("Rows that differ: {} of {}",
                                              difference.differing_rows, difference.shared_rows);
    return fmt::format("{}.\n{}{}", heading, table.text(),
                       more_columns(difference.columns.size(), most_listed));
}

std::string describe_lone_columns(const Difference& difference, std::size_t side,
                                  std::size_t most_listed) {
    const std::vector<std::string>& columns = difference.only_in[side].columns;
    if (columns.empty()) {
        return "";
    }
    std::vector<std::string> listed;
    for (const std::string& column : columns) {
        if (listed.size() <= most_listed) {
            listed.push_back(listed.size() < most_listed ? quote(column) : "...");
        }
    }
    return fmt::format("Only in {}: {}, {}.\n", difference.labels[side],
                       count_of(columns.size(), "column"), fmt::join(listed, ", "));
}

/// Whether a trace has ticks of its own before the earliest difference, so that those should be
/// said first.
bool leads(const Difference& difference, std::size_t side) {
    const Surplus& surplus = difference.only_in[side];
    return surplus.rows > 0 &&
           (difference.first_differences.empty() ||
            surplus.first.moment < difference.first_differences.front().key.moment);
}

std::string describe_lone_rows(const Difference& difference, std::size_t side) {
    const Surplus& surplus = difference.only_in[side];
    if (surplus.rows == 0) {
        return "";
    }
    return fmt::format("Only in {}: {}, from {}.{}\n", difference.labels[side],
                       count_of(surplus.rows, "row"), difference.when(surplus.first.moment),
                       surplus.is_early
                           ? " The other starts later; `diff --overlap` compares what both have."
                           : "");
}

std::string describe_equality(const Difference& difference) {
    const std::string length = difference.has_entities
                                   ? count_of(difference.shared_ticks, "tick") +
                                         (difference.has_phases ? " with phases" : " with entities")
                                   : count_of(difference.shared_rows, "row");
    const std::string size =
        fmt::format("{} and {}", length, count_of(difference.shared_columns, "column"));
    if (!difference.reservation.empty()) {
        return fmt::format("In doubt: {} agree, but {}.\n", size, difference.reservation);
    }
    return difference.tolerated_cells == 0
               ? fmt::format("Same: {}.\n", size)
               : fmt::format("Within tolerance: {}; {} off, by at most {}.\n", size,
                             count_of(difference.tolerated_cells, "cell"),
                             roughly(difference.largest_tolerated));
}

std::string summarise_first(const Difference& difference) {
    const FirstDifference& first = difference.first_differences.front();
    const std::string when = difference.when(first.key);
    if (first.only_in) {
        return fmt::format("{} at {}", lone_row(difference, first),
                           place_of_lone_row(difference, first));
    }
    const std::string& column =
        difference.has_entities ? first.column : difference.columns.front().name;
    if (column == skipped_hash_name) {
        return fmt::format("{} before {} differ",
                           column_of_entity("the skipped ticks", first.key.entity),
                           difference.when(first.key.moment));
    }
    return fmt::format("{} differs {} {}", column_of_entity(column, first.key.entity),
                       difference.skipped_from ? "by" : "from", when);
}

}  // namespace

std::string Difference::when(const Moment& moment) const {
    return fmt::format("{} {}", key_name, moment.text());
}

std::string Difference::when(const RowKey& key) const {
    return when(key.moment) + (key.phase.empty() ? "" : ", phase " + key.step_name());
}

std::string Difference::where(const RowKey& key) const {
    std::string text = when(key);
    if (!key.entity.empty()) {
        text += ", entity " + printable(key.entity);
    }
    return key.repeat > 0 && key.phase.empty()
               ? fmt::format("{}, in its row {}", text, key.repeat + 1)
               : text;
}

std::string describe(const Difference& difference, std::size_t most_listed) {
    if (difference.equal()) {
        return describe_equality(difference);
    }
    std::string text;
    for (std::size_t side = 0; side < 2 && difference.labels != difference.names; ++side) {
        text += fmt::format("{}: {}\n", difference.labels[side],
                            without_controls(difference.names[side]));
    }
    if (difference.is_reservation_earlier) {
        text += fmt::format("Before any cell does, {}.\n", difference.reservation);
    }
    std::string later_rows;
    for (std::size_t side = 0; side < 2; ++side) {
        (leads(difference, side) ? text : later_rows) += describe_lone_rows(difference, side);
    }
    if (!difference.first_differences.empty()) {
        text += describe_first_row(difference, most_listed) + describe_context(difference) +
                describe_entities(difference, most_listed) +
                describe_columns(difference, most_listed);
    }
    return text + describe_lone_columns(difference, 0, most_listed) +
           describe_lone_columns(difference, 1, most_listed) + later_rows +
           describe_causes(difference);
}

std::string describe_causes(const Difference& difference) {
    std::string text;
    for (const Cause& cause : difference.causes) {
        text += fmt::format("Likely cause: {}\n", cause.text);
    }
    return text;
}

std::string describe_first_row(const Difference& difference, std::size_t most_listed) {
    const FirstDifference& first = difference.first_differences.front();
    const std::string heading = difference.skipped_from
                                    ? fmt::format("First difference in ticks {} to {}, seen at",
                                                  *difference.skipped_from, first.key.moment.text())
                                    : "First difference at";
    if (first.only_in) {
        return fmt::format("{} {}: {}.\n", heading, place_of_lone_row(difference, first),
                           lone_row(difference, first));
    }
    const std::span<const CellDifference> cells = difference.first_cells;
    AlignedText table;
    table.add({"column", difference.labels[0], difference.labels[1], "distance", "ULPs"});
    for (const CellDifference& cell : cells.first(std::min(cells.size(), most_listed))) {
        table.add({printable(cell.column), shown(cell.values[0]), shown(cell.values[1]),
                   shown_distance(cell.gap.distance),
                   shown_ulps(cell.gap.ulps(cell.binary64), cell.binary64)});
    }
    return fmt::format("{} {}:\n{}{}", heading, difference.where(first.key), table.text(),
                       more_columns(cells.size(), most_listed));
}

std::string summarise(const Difference& difference) {
    std::vector<std::string> parts;
    if (!difference.first_differences.empty()) {
        parts.push_back(summarise_first(difference));
    }
    const ColumnDifference* worst = nullptr;
    for (const ColumnDifference& column : difference.columns) {
        if (std::isfinite(column.largest.distance) &&
            (worst == nullptr || column.largest.distance > worst->largest.distance)) {
            worst = &column;
        }
    }
    if (worst != nullptr) {
        parts.push_back(fmt::format("the largest error is {}, in {}",
                                    roughly(worst->largest.distance),
                                    column_of_entity(worst->name, worst->largest_at.entity)));
    }
    for (std::size_t side = 0; side < 2; ++side) {
        const Surplus& surplus = difference.only_in[side];
        if (surplus.ticks > 0) {
            parts.push_back(fmt::format("only {} has {} from {}", difference.labels[side],
                                        count_of(surplus.rows, "row"),
                                        difference.when(surplus.first.moment)));
        }
        if (!surplus.columns.empty()) {
            parts.push_back(fmt::format("only {} has {}", difference.labels[side],
                                        count_of(surplus.columns.size(), "column")));
        }
    }
    return fmt::format("{}", fmt::join(parts, "; "));
}

std::string column_of_entity(std::string_view column, std::string_view entity) {
    return entity.empty() ? printable(column)
                          : fmt::format("{} of entity {}", printable(column), printable(entity));
}

std::string roughly(double number) {
    return fmt::format("{:.3g}", number);
}

}  // namespace ticktape
