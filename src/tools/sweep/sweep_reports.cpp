#include "tools/sweep/sweep_reports.hpp"

#include <algorithm>
#include <iterator>
#include <map>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/io/csv.hpp"
#include "base/parse.hpp"
#include "base/spell.hpp"
#include "base/text.hpp"
#include "base/value.hpp"
#include "view/figure.hpp"

namespace ticktape {
namespace {

using Cells = std::vector<std::string>;

Cells heading_of_sweep(const Sweep& sweep) {
    Cells heading;
    for (const Varied& varied : sweep.variations.varied()) {
        heading.push_back(varied.name);
    }
    heading.insert(heading.end(), sweep.measures.begin(), sweep.measures.end());
    return heading;
}

Cells values_of_combination(const Sweep& sweep, std::uint64_t combination) {
    const std::vector<std::size_t> places = sweep.variations.places_of(combination);
    Cells cells;
    for (std::size_t i = 0; i < places.size(); ++i) {
        cells.push_back(sweep.variations.varied()[i].values[places[i]]);
    }
    return cells;
}

std::string csv_line(Cells cells) {
    std::ranges::transform(cells, cells.begin(), csv_cell);
    return fmt::format("{}\n", fmt::join(cells, ","));
}

bool has_only_numbers(const Varied& varied) {
    return varied.values.size() > 1 &&
           std::ranges::all_of(varied.values, [](const std::string& value) {
               return parse_finite<double>(value).has_value();
           });
}

Chart chart_of_measure(const Sweep& sweep, std::size_t measure, std::size_t across) {
    constexpr std::size_t most_coloured = 8;
    constexpr std::size_t most_lines = 200;
    const std::span<const Varied> varied = sweep.variations.varied();
    std::map<std::vector<std::size_t>, std::vector<Sample>> lines;
    for (std::uint64_t row = 0; row < sweep.rows.size(); ++row) {
        std::vector<std::size_t> others = sweep.variations.places_of(row);
        const double x =
            *parse_finite<double>(varied[across].values[std::exchange(others[across], 0)]);
        lines[others].push_back({x, to_double(sweep.rows[row].measures[measure])});
    }

    Chart chart{sweep.measures[measure], varied[across].name, {}};
    const std::size_t stride = (lines.size() + most_lines - 1) / most_lines;
    const std::size_t coloured_stride = (lines.size() + most_coloured - 1) / most_coloured;
    std::size_t index = 0;
    for (auto& [others, samples] : lines) {
        std::ranges::stable_sort(samples, {}, &Sample::x);
        ReducedLine reduced;
        for (const Sample& sample : samples) {
            reduced.add(sample);
        }
        Cells label;
        for (std::size_t i = 0; i < others.size(); ++i) {
            if (i != across) {
                label.push_back(varied[i].name + '=' + varied[i].values[others[i]]);
            }
        }
        if (index % coloured_stride == 0) {
            chart.lines.push_back({.name = fmt::format("{}", fmt::join(label, " ")),
                                   .samples = reduced.samples(),
                                   .colour = chart.lines.size(),
                                   .has_dots = true});
        } else if (index % stride == 0) {
            chart.faint_lines.push_back(reduced.samples());
        }
        ++index;
    }
    if (stride > 1) {
        chart.note = fmt::format("one line in {} is drawn", stride);
    }
    return chart;
}

}  // namespace

std::string sweep_table(const Sweep& sweep) {
    AlignedText table;
    Cells heading = heading_of_sweep(sweep);
    std::ranges::transform(heading, heading.begin(), printable);
    heading.emplace_back(sweep.is_judged ? "expectations" : "");
    table.add(std::move(heading));
    for (std::uint64_t index = 0; index < sweep.rows.size(); ++index) {
        const SweepRow& row = sweep.rows[index];
        Cells cells = values_of_combination(sweep, index);
        std::ranges::transform(cells, cells.begin(), printable);
        for (const Value& value : row.measures) {
            cells.push_back(is_number(value) ? fmt::format("{:.6g}", to_double(value)) : "none");
        }
        if (sweep.is_judged) {
            cells.push_back(row.failure.empty() ? "held" : "FAILED: " + row.failure);
        }
        table.add(std::move(cells));
    }
    return table.text();
}

std::string sweep_csv(const Sweep& sweep) {
    Cells heading = heading_of_sweep(sweep);
    if (sweep.is_judged) {
        heading.emplace_back("held");
    }
    std::string text = csv_line(std::move(heading));
    for (std::uint64_t index = 0; index < sweep.rows.size(); ++index) {
        Cells cells = values_of_combination(sweep, index);
        std::ranges::transform(sweep.rows[index].measures, std::back_inserter(cells), spelled);
        if (sweep.is_judged) {
            cells.emplace_back(sweep.rows[index].failure.empty() ? "1" : "0");
        }
        text += csv_line(std::move(cells));
    }
    return text;
}

std::string sweep_svg(const Sweep& sweep) {
    const std::span<const Varied> varied = sweep.variations.varied();
    const auto across = std::ranges::find_if(varied, has_only_numbers);
    if (across == varied.end() || sweep.measures.empty()) {
        throw Error("a chart needs a measure, and numbers to draw it against",
                    "pass --measure, and --vary with two or more numbers");
    }
    Figure figure;
    for (std::size_t measure = 0; measure < sweep.measures.size(); ++measure) {
        figure.add_time_chart(
            chart_of_measure(sweep, measure, static_cast<std::size_t>(across - varied.begin())));
    }
    return figure.svg();
}

}  // namespace ticktape
