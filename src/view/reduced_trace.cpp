#include "view/reduced_trace.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/format.h>

#include "base/text.hpp"

namespace ticktape {
namespace {

constexpr std::size_t most_paths = 4;

/// `pos.` for `pos.x`, `pos_` for `pos_x` and `pos` for `posX`; nothing if it is no vector's part.
std::optional<std::string_view> stem_of(std::string_view column, std::string_view parts) {
    if (column.empty() || parts.find(to_lower(column.back())) == std::string_view::npos) {
        return std::nullopt;
    }
    const std::string_view stem = column.substr(0, column.size() - 1);
    const bool set_off = stem.empty() || stem.ends_with('.') || stem.ends_with('_') ||
                         stem.ends_with(' ') || column.back() != to_lower(column.back()) ||
                         to_lower(stem).ends_with("pos");
    return set_off ? std::optional(stem) : std::nullopt;
}

std::string without_separator(std::string_view stem) {
    return std::string(stem.substr(0, stem.find_last_not_of("._ ") + 1));
}

bool names_a_position(std::string_view stem) {
    const std::string name = to_lower(without_separator(stem));
    constexpr std::array endings = {"pos",    "position", "location", "origin", "eye",
                                    "player", "camera",   "cam",      "body"};
    return name.empty() || name == "p" ||
           std::any_of(endings.begin(), endings.end(),
                       [&](const char* end) { return name.ends_with(end); });
}

void add_lines(Chart& chart, const Overlay& overlay, const std::string& name, bool named,
               std::vector<Sample> (ReducedTrace::*samples_of)(std::string_view) const) {
    for (std::size_t side = 0; side < overlay.traces.size(); ++side) {
        std::vector<Sample> samples = (overlay.traces[side].*samples_of)(name);
        std::string label = named ? name : "";
        if (overlay.traces.size() > 1) {
            label += (named ? " in " : "") + overlay.labels[side];
        }
        if (!samples.empty()) {
            chart.lines.push_back({label, std::move(samples), side > 0});
        }
    }
}

}  // namespace

std::vector<PathColumns> find_paths(std::span<const std::string> columns) {
    const auto index_of = [&](const std::string& name) {
        return static_cast<std::size_t>(std::find_if(columns.begin(), columns.end(),
                                                     [&](const std::string& column) {
                                                         return equal_ignoring_case(column, name);
                                                     }) -
                                        columns.begin());
    };
    std::vector<PathColumns> paths;
    for (std::size_t x = 0; x < columns.size() && paths.size() < most_paths; ++x) {
        if (const auto stem = stem_of(columns[x], "x"); stem && names_a_position(*stem)) {
            const std::size_t z = index_of(std::string(*stem) + 'z');
            const std::size_t y = z < columns.size() ? z : index_of(std::string(*stem) + 'y');
            if (y < columns.size() && (paths.empty() || paths.front().from_above == (y == z))) {
                paths.push_back(
                    {stem->empty() ? "position" : without_separator(*stem), x, y, y == z});
            }
        }
    }
    return paths;
}

ReducedTrace::ReducedTrace(std::vector<std::string> columns, std::vector<ColumnKind> kinds,
                           std::vector<std::size_t> charted, std::vector<PathColumns> paths)
    : columns_(std::move(columns)),
      kinds_(std::move(kinds)),
      charted_(std::move(charted)),
      paths_(std::move(paths)),
      series_(charted_.size()),
      tracks_(paths_.size()) {}

std::vector<std::string> ReducedTrace::charted_columns() const {
    std::vector<std::string> names;
    for (std::size_t i = 0; i < charted_.size(); ++i) {
        if (series_[i].visible()) {
            names.push_back(columns_[charted_[i]]);
        }
    }
    return names;
}

std::vector<Sample> ReducedTrace::series(std::string_view column) const {
    for (std::size_t i = 0; i < charted_.size(); ++i) {
        if (equal_ignoring_case(columns_[charted_[i]], column)) {
            return series_[i].samples();
        }
    }
    return {};
}

std::vector<Sample> ReducedTrace::track(std::string_view path) const {
    const PathColumns* const found = find_named(paths_, path);
    return found != nullptr ? tracks_[static_cast<std::size_t>(found - paths_.data())].samples()
                            : std::vector<Sample>();
}

void Overlay::draw_paths(Figure& figure, const Shapes* scene, std::vector<Mark> marks) const {
    const std::span<const PathColumns> paths = traces.front().paths();
    if (paths.empty()) {
        return;
    }
    const bool from_above = paths.front().from_above;
    Chart chart{from_above ? "Paths from above" : "Paths",
                from_above ? "x across and z down; a dot is the start" : "a dot is the start",
                {},
                std::move(marks)};
    for (const PathColumns& path : paths) {
        add_lines(chart, *this, path.name, true, &ReducedTrace::track);
    }
    figure.add_map(chart, from_above, from_above ? scene : nullptr);
}

void Overlay::draw_columns(Figure& figure, std::span<const std::string> columns,
                           const std::string& time_name, const std::vector<Mark>& marks) const {
    while (!columns.empty()) {
        const std::optional<std::string_view> stem = stem_of(columns.front(), "xyzw");
        std::size_t count = 1;
        while (stem && count < columns.size() && stem_of(columns[count], "xyzw") == stem) {
            ++count;
        }
        Chart chart{count > 1 ? without_separator(*stem) : columns.front(), time_name, {}, marks};
        for (const std::string& column : columns.first(count)) {
            add_lines(chart, *this, column, count > 1, &ReducedTrace::series);
        }
        figure.add_time_chart(chart);
        columns = columns.subspan(count);
    }
}

}  // namespace ticktape
