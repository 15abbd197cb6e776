#include "view/plot_traces.hpp"

#include <algorithm>
#include <filesystem>
#include <optional>
#include <vector>

#include <fmt/format.h>

#include <ticktape/error.hpp>

#include "base/limits.hpp"
#include "base/text.hpp"
#include "view/overlay.hpp"
#include "view/row_time.hpp"

namespace ticktape {
namespace {

constexpr std::size_t most_by_default = 24;

/// A table, and the column that is its time.
struct TimedTable {
    Table& table;
    std::size_t time;
    bool is_first;  ///< A pattern has to match in the first only.

    [[nodiscard]] std::vector<std::size_t> select(std::span<const std::string> patterns,
                                                  bool must_match) const {
        ColumnPicker picker(table.columns(), {&time, 1});
        for (const std::string& pattern : patterns) {
            if (!picker.pick(pattern) && must_match) {
                throw no_such_column(pattern, table.columns(), "check it against the header");
            }
        }
        return picker.indexes();
    }
};

std::vector<std::size_t> choose_charted(const TimedTable& timed,
                                        std::span<const std::string> patterns) {
    std::vector<std::size_t> chosen = timed.select(patterns, timed.is_first);
    if (patterns.empty()) {
        const ColumnSet& columns = timed.table.columns();
        for (std::size_t i = 0; i < columns.size() && chosen.size() < most_by_default; ++i) {
            if (i != timed.time && i != timed.table.key_column() && columns[i].name != tick_name &&
                columns[i].kind != ColumnKind::digest && !columns[i].names_entity) {
                chosen.push_back(i);
            }
        }
    }
    if (chosen.size() > limits::charted_columns) {
        throw Error(fmt::format("{} columns are past the limit of {} in a chart", chosen.size(),
                                limits::charted_columns),
                    "choose fewer");
    }
    return chosen;
}

std::vector<PathColumns> choose_paths(const TimedTable& timed, std::span<const std::string> names,
                                      const TracePlotOptions& options,
                                      std::span<const std::size_t> charted) {
    if (!options.path.empty()) {
        const std::vector<std::size_t> two = timed.select(options.path, true);
        if (two.size() != 2) {
            throw Error(fmt::format("--path names {}", count_of(two.size(), "column")),
                        "name two, as X,Y");
        }
        const std::string& y = names[two[1]];
        return {{names[two[0]] + ", " + y, two[0], two[1], to_lower(y).ends_with('z')}};
    }
    const auto is_charted = [&](std::size_t column) {
        return std::ranges::count(charted, column) > 0;
    };
    std::vector<PathColumns> paths = find_paths(names);
    if (!options.columns.empty()) {
        std::erase_if(paths, [&](const PathColumns& path) {
            return !is_charted(path.x) || !is_charted(path.y);
        });
    }
    return paths;
}

ReducedTrace reduce_trace(Table& table, const TracePlotOptions& options, bool is_first) {
    const std::optional<std::size_t> time =
        options.key.empty() ? table.key_column() : table.columns().find(options.key);
    if (!time) {
        throw Error("there is no column " + quote(options.key), "name one with --key");
    }
    if (!table.next_row()) {
        throw no_rows(table);
    }
    std::vector<std::string> names;
    std::vector<ColumnKind> kinds;
    for (const Column& column : table.columns().all()) {
        names.push_back(column.name);
        kinds.push_back(column.kind);
    }
    const TimedTable timed{table, *time, is_first};
    const std::vector<std::size_t> charted = choose_charted(timed, options.columns);
    ReducedTrace reduced({names, kinds, charted, choose_paths(timed, names, options, charted),
                          table.has_entities(), options.featured});
    const ReducedTrace::ReadCell read = [&table](std::size_t column) {
        return table.reading(column);
    };
    do {
        reduced.add_row(time_of_row(table, *time), table.entity(), read);
    } while (table.next_row());
    return reduced;
}

}  // namespace

std::string plot_traces(std::span<Table* const> traces, const TracePlotOptions& options) {
    std::vector<ReducedTrace> reduced;
    std::vector<std::string> names;
    std::vector<std::string> labels;
    for (Table* trace : traces) {
        const Location name{trace->location().source};
        names.push_back(name.source);
        labels.push_back(std::filesystem::path(name.source).filename().string());
        reduced.push_back(
            blame(name, [&] { return reduce_trace(*trace, options, reduced.empty()); }));
    }
    const Overlay overlay{reduced, labels.front() == labels.back() ? names : labels};
    Figure figure;
    overlay.draw_paths(figure, options.scene);
    const Table& first = *traces.front();
    overlay.draw_columns(
        figure, reduced.front().charted_columns(),
        options.key.empty() ? first.columns()[first.key_column()].name : options.key);
    if (figure.empty()) {
        throw Error({names.front()}, "no column to draw has a number in it",
                    "choose others with --columns");
    }
    return figure.svg();
}

}  // namespace ticktape
