#include "view/plot_traces.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "base/limits.hpp"
#include "base/text.hpp"
#include "table/file_table.hpp"
#include "view/reduced_trace.hpp"

namespace ticktape {
namespace {

constexpr std::size_t most_by_default = 24;

/// A pattern has to match in the first trace only.
std::vector<std::size_t> choose_columns(const KeyedRows& rows,
                                        std::span<const std::string> patterns, bool must_match) {
    const std::vector<std::string>& header = rows.header();
    std::vector<std::size_t> chosen;
    if (patterns.empty()) {
        rows.select("*", chosen);
        std::erase_if(chosen, [&](std::size_t i) { return is_digest_name(header[i]); });
        chosen.resize(std::min(chosen.size(), most_by_default));
    }
    for (const std::string& pattern : patterns) {
        if (!rows.select(pattern, chosen) && must_match) {
            const std::vector<std::string_view> names(header.begin(), header.end());
            throw Error("no column matches " + quote(pattern),
                        suggest(pattern, names, "check it against the header"));
        }
    }
    if (chosen.size() > limits::charted_columns) {
        throw Error(fmt::format("{} columns are past the limit of {} in a chart", chosen.size(),
                                limits::charted_columns),
                    "choose fewer");
    }
    return chosen;
}

std::vector<PathColumns> choose_paths(const KeyedRows& rows, const TracePlotOptions& options,
                                      std::span<const std::size_t> charted) {
    if (!options.path.empty()) {
        const std::vector<std::size_t> two = choose_columns(rows, options.path, true);
        if (two.size() != 2) {
            throw Error(fmt::format("--path names {}", count_of(two.size(), "column")),
                        "name two, as X,Y");
        }
        const std::string& y = rows.header()[two[1]];
        return {{rows.header()[two[0]] + ", " + y, two[0], two[1], to_lower(y).ends_with('z')}};
    }
    std::vector<PathColumns> paths = find_paths(rows.header());
    std::erase_if(paths, [&](const PathColumns& path) {
        const auto is_charted = [&](std::size_t column) {
            return std::count(charted.begin(), charted.end(), column) > 0;
        };
        return !options.columns.empty() && !(is_charted(path.x) && is_charted(path.y));
    });
    return paths;
}

ReducedTrace reduce_trace(InputFile file, const TracePlotOptions& options, bool is_first) {
    KeyedRows rows(std::move(file), {{options.key}});
    if (rows.done()) {
        throw Error("the trace has no rows", "check the program that wrote it");
    }
    const std::vector<std::size_t> charted = choose_columns(rows, options.columns, is_first);
    ReducedTrace sketch(rows.header(), charted, choose_paths(rows, options, charted));
    for (; !rows.done(); rows.advance()) {
        const std::optional<double> time = rows.key().position();
        if (!time) {
            throw Error(rows.csv().file().location(),
                        fmt::format("{} is no number", quote(rows.key().text())),
                        "name a column of numbers with --key");
        }
        sketch.add_row(*time, [&](std::size_t column) { return rows.reading(column); });
    }
    return sketch;
}

}  // namespace

std::string plot_traces(std::vector<InputFile> traces, const TracePlotOptions& options) {
    std::vector<ReducedTrace> sketches;
    std::vector<std::string> names;
    std::vector<std::string> labels;
    for (InputFile& trace : traces) {
        const Location name = trace.whole();
        names.push_back(name.source);
        labels.push_back(std::filesystem::path(name.source).filename().string());
        sketches.push_back(
            blame(name, [&] { return reduce_trace(std::move(trace), options, sketches.empty()); }));
    }
    const Overlay overlay{sketches, labels.front() == labels.back() ? names : labels};
    Figure figure;
    overlay.draw_paths(figure, options.scene);
    overlay.draw_columns(figure, sketches.front().charted_columns(), options.key);
    if (figure.empty()) {
        throw Error({names.front()}, "no column to draw has a number in it",
                    "choose others with --columns");
    }
    return figure.svg();
}

}  // namespace ticktape
