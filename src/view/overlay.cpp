#include "view/overlay.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

namespace ticktape {
namespace {

using LinesOf = std::vector<EntityLine> (ReducedTrace::*)(std::string_view) const;

/// Gathers the lines of one chart. An entity has one colour in both traces.
class ChartLines {
public:
    ChartLines(Chart& chart, const Overlay& overlay) : chart_(chart), overlay_(overlay) {}

    /// `label` is what tells `name` from the chart's other columns or paths, if there are any.
    void add(LinesOf lines_of, const std::string& name, const std::string& label) {
        for (std::size_t side = 0; side < overlay_.traces.size(); ++side) {
            for (EntityLine& line : (overlay_.traces[side].*lines_of)(name)) {
                if (line.is_featured) {
                    add_featured(std::move(line), label, side);
                } else if (side == 0) {
                    chart_.faint_lines.push_back(std::move(line.samples));
                }
            }
        }
    }

private:
    void add_featured(EntityLine line, std::string label, std::size_t side) {
        if (!line.entity.empty()) {
            label = label.empty() ? std::string(line.entity)
                                  : fmt::format("{} of {}", label, line.entity);
        }
        const std::string owner =
            line.entity.empty() ? fmt::format("{}{}", side, label) : " " + label;
        const auto colour =
            static_cast<std::size_t>(std::ranges::find(owners_, owner) - owners_.begin());
        if (colour == owners_.size()) {
            owners_.push_back(owner);
        }
        if (overlay_.traces.size() > 1) {
            label += (label.empty() ? "" : " in ") + overlay_.labels[side];
        }
        chart_.lines.push_back({std::move(label), std::move(line.samples), side > 0, colour});
    }

    Chart& chart_;
    const Overlay& overlay_;
    std::vector<std::string> owners_;  ///< Of the colours.
};

void note_faint_lines(Chart& chart, const ReducedTrace& trace) {
    if (!chart.faint_lines.empty()) {
        chart.note = trace.leaves_entities_out()
                         ? fmt::format("grey: {} of the other entities", chart.faint_lines.size())
                         : "grey: the other entities";
    }
}

}  // namespace

void Overlay::draw_paths(Figure& figure, const Scene* scene, std::vector<Mark> marks) const {
    const ChartPlan& plan = traces.front().plan();
    if (plan.paths.empty()) {
        return;
    }
    const bool from_above = plan.paths.front().from_above;
    Chart chart{from_above ? "Paths from above" : "Paths",
                from_above ? "x across and z down; a dot is the start" : "a dot is the start",
                {},
                std::move(marks)};
    ChartLines lines(chart, *this);
    const bool needs_names = !plan.has_entities || plan.paths.size() > 1;
    for (const PathColumns& path : plan.paths) {
        lines.add(&ReducedTrace::tracks, path.name, needs_names ? path.name : "");
    }
    note_faint_lines(chart, traces.front());
    figure.add_map(chart, from_above, from_above ? scene : nullptr);
}

void Overlay::draw_columns(Figure& figure, std::span<const std::string> columns,
                           const std::string& time_name, const std::vector<Mark>& marks) const {
    const bool joins_vectors = !traces.front().plan().has_entities;
    while (!columns.empty()) {
        const std::optional<std::string_view> stem = stem_of(columns.front(), "xyzw");
        std::size_t count = 1;
        while (joins_vectors && stem && count < columns.size() &&
               stem_of(columns[count], "xyzw") == stem) {
            ++count;
        }
        Chart chart{count > 1 ? without_separator(*stem) : columns.front(), time_name, {}, marks};
        ChartLines lines(chart, *this);
        for (const std::string& column : columns.first(count)) {
            lines.add(&ReducedTrace::series, column, count > 1 ? column : "");
        }
        note_faint_lines(chart, traces.front());
        figure.add_time_chart(chart);
        columns = columns.subspan(count);
    }
}

}  // namespace ticktape
