#include "view/figure.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/text.hpp"
#include "table/reading.hpp"

namespace ticktape {
namespace {

// Pixels.
constexpr double page_width = 960;
constexpr double plot_left = 90;
constexpr double plot_right = 930;
constexpr double text_line = 18;
constexpr double character_width = 7;

/// From Okabe and Ito's and Paul Tol's colours, which people with any colour vision can tell apart.
/// Those that look like the first two come last, since the first two may stand for old and new.
constexpr std::array line_colours = {"#0072b2", "#e69f00", "#009e73", "#cc79a7",
                                     "#999933", "#aa4499", "#777777", "#56b4e9"};
constexpr std::string_view alarm_colour = "#d00000";

/// Attributes that make `currentColor` the line's colour.
std::string colour_of(const Line& line) {
    const std::size_t index = line.colour.value_or(0) % line_colours.size();
    return line.colour ? fmt::format(R"(data-colour="{}" color="{}")", index, line_colours[index])
                       : "";
}

std::string stroke_of(const Line& line) {
    const std::string_view dashes = line.dashed ? R"( stroke-dasharray="5 5")" : "";
    return fmt::format(
        R"({} fill="none" stroke="currentColor" stroke-width="{}" stroke-linejoin="round" stroke-linecap="round"{})",
        colour_of(line), line.is_only_dots ? "5" : "1.5",
        line.is_only_dots ? R"( stroke-dasharray="0 12")" : dashes);
}

/// Long names tend to differ at their ends, so it is the middle that is left out.
std::string shortened(std::string_view text) {
    constexpr std::size_t start_length = 30;
    constexpr std::size_t end_length = 50;
    std::vector<std::string_view> characters;
    while (!text.empty()) {
        characters.push_back(take_character(text));
    }
    if (characters.size() > start_length + end_length) {
        characters[start_length] = "...";
        characters.erase(characters.begin() + start_length + 1,
                         characters.end() - (end_length - 1));
    }
    return without_controls(fmt::format("{}", fmt::join(characters, "")));
}

std::string text_at(double x, double y, std::string_view text, std::string_view attributes = "") {
    return fmt::format("<text x=\"{:.1f}\" y=\"{:.1f}\" {}>{}</text>\n", x, y, attributes,
                       escape_markup(shortened(text)));
}

std::string segment(Sample from, Sample to, std::string_view attributes) {
    return fmt::format("<path d=\"M{:.1f} {:.1f}L{:.1f} {:.1f}\" {}/>\n", from.x, from.y, to.x,
                       to.y, attributes);
}

/// Beside a mark, on the side that has more room.
std::string mark_label(Sample at, std::string_view label) {
    const bool on_left = at.x > (plot_left + plot_right) / 2;
    return text_at(
        at.x + (on_left ? -10 : 10), at.y, label,
        fmt::format(
            R"(class="halo" fill="{}" stroke="#fff" stroke-width="3" paint-order="stroke" text-anchor="{}")",
            alarm_colour, on_left ? "end" : "start"));
}

std::array<Span, 2> spans_of(const Chart& chart, ValueScale scale) {
    std::array<Span, 2> spans;
    const auto include = [&](const std::vector<Sample>& samples) {
        for (const Sample& sample : samples) {
            spans[0].include(sample.x);
            if (scale == ValueScale::linear || sample.y > 0) {
                spans[1].include(sample.y);
            }
        }
    };
    std::ranges::for_each(chart.lines, include, &Line::samples);
    std::ranges::for_each(chart.faint_lines, include);
    return spans;
}

std::string path_of(const std::vector<Sample>& samples, const Ruler& x, const Ruler& y,
                    int decimals) {
    std::string path;
    std::string last_point;
    for (const Sample& sample : samples) {
        const std::string point =
            sample.finite()
                ? fmt::format("{0:.{2}f} {1:.{2}f}", x.pixel(sample.x), y.pixel(sample.y), decimals)
                : "";
        // "h0" gives a lone point a dot.
        if (!point.empty() && point != last_point) {
            path += last_point.empty() ? "M" + point + "h0" : "L" + point;
        }
        last_point = point;
    }
    return path;
}

/// A logarithm to five digits. Unlike the C library's, it is the same on every platform.
double rough_log10(double value) {
    int exponent = 0;
    const double fraction = std::frexp(value, &exponent);
    const double z = (fraction - 1) / (fraction + 1);
    const double natural = 2 * z * (1 + z * z * (1.0 / 3 + z * z * (1.0 / 5 + z * z / 7)));
    return exponent * 0.3010299956639812 + natural * 0.4342944819032518;
}

std::int32_t decade_of(double value) {
    return static_cast<std::int32_t>(std::floor(rough_log10(value)));
}

/// The least of 1, 2 and 5 times a power of ten that is at least `least`.
double round_step(double least) {
    const double power = power_of_ten(decade_of(least));
    for (const double factor : {1, 2, 5}) {
        if (least <= factor * power) {
            return factor * power;
        }
    }
    return 10 * power;
}

}  // namespace

void Figure::add_time_chart(const Chart& chart, ValueScale scale) {
    const Span rows = start_chart(chart, 170);
    const auto [times, values] = spans_of(chart, scale);
    const Ruler x = Ruler::linear(times.padded(0), plot_left, plot_right);
    const Ruler y = scale == ValueScale::linear
                        ? Ruler::linear(values.padded(0.05), rows.most, rows.least)
                        : Ruler::logarithmic(values, rows.most, rows.least);
    draw_frame(chart, x, y, rows);
    double label_row = rows.least;
    std::string labels;
    for (const Mark& mark : chart.marks) {
        const double across = x.pixel(mark.at.x);
        if (mark.from) {
            const double left = std::max(x.pixel(*mark.from), plot_left);
            body_ += fmt::format(
                "<rect x=\"{:.1f}\" y=\"{}\" width=\"{:.1f}\" height=\"{}\" fill=\"{}\" "
                "opacity=\"0.12\"/>\n",
                left, rows.least, std::max(across - left, 0.0), rows.length(), alarm_colour);
        }
        body_ += segment(
            {across, rows.least}, {across, rows.most},
            fmt::format(R"(class="mark" stroke="{}" stroke-dasharray="2 3")", alarm_colour));
        labels += mark_label({across, label_row += text_line}, mark.label);
    }
    draw_lines(chart, x, y);
    std::string gaps;
    for (const Line& line : chart.lines) {
        for (const Sample& sample : line.samples) {
            gaps += sample.finite() || std::isnan(sample.x)
                        ? ""
                        : fmt::format("M{:.0f} {:.0f}v8", x.pixel(sample.x), rows.least);
        }
    }
    if (!gaps.empty()) {
        body_ += fmt::format("<path class=\"gap\" d=\"{}\" stroke=\"{}\" stroke-width=\"2\"/>\n",
                             gaps, alarm_colour);
    }
    body_ += labels;
}

void Figure::add_map(const Chart& chart, bool y_down, const Scene* scene) {
    const Span rows = start_chart(chart, 480);
    auto [across, along] = spans_of(chart, ValueScale::linear);
    const double per_pixel = std::max(across.padded(0.15).length() / (plot_right - plot_left),
                                      along.padded(0.15).length() / rows.length());
    const auto around = [per_pixel](const Span& span, double pixels) {
        const double middle = span.padded(0).middle();
        return Span{middle - per_pixel * pixels / 2, middle + per_pixel * pixels / 2};
    };
    across = around(across, plot_right - plot_left);
    along = around(along, rows.length());
    const Ruler x = Ruler::linear(across, plot_left, plot_right);
    const Ruler y = y_down ? Ruler::linear(along, rows.least, rows.most)
                           : Ruler::linear(along, rows.most, rows.least);
    if (scene != nullptr) {
        // An inner svg element clips what is in it.
        body_ += fmt::format(
            "<svg x=\"{0}\" y=\"{1}\" width=\"{2}\" height=\"{3}\" viewBox=\"{0} {1} {2} "
            "{3}\">\n{4}</svg>\n",
            plot_left, rows.least, plot_right - plot_left, rows.length(),
            draw_scene(*scene, across, along, x, y));
    }
    draw_frame(chart, x, y, rows);
    draw_lines(chart, x, y);
    const auto circle = [&](Sample at, double radius, std::string_view attributes) {
        body_ += fmt::format("<circle cx=\"{:.1f}\" cy=\"{:.1f}\" r=\"{}\" {}/>\n", x.pixel(at.x),
                             y.pixel(at.y), radius, attributes);
    };
    for (const Line& line : chart.lines) {
        if (line.samples.front().finite()) {
            circle(line.samples.front(), 4, colour_of(line) + R"( fill="currentColor")");
        }
    }
    for (const Mark& mark : chart.marks) {
        circle(
            mark.at, 7,
            fmt::format(R"(class="mark" fill="none" stroke="{}" stroke-width="2")", alarm_colour));
        body_ += mark_label({x.pixel(mark.at.x), y.pixel(mark.at.y) - 8}, mark.label);
    }
}

std::string Figure::svg() const {
    return fmt::format(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{0}\" height=\"{1}\" viewBox=\"0 0 {0} "
        "{1}\" "
        "font-family=\"sans-serif\" font-size=\"12\" color=\"#000\" fill=\"currentColor\">\n"
        "<rect class=\"paper\" width=\"{0}\" height=\"{1}\" fill=\"#fff\"/>\n{2}</svg>\n",
        page_width, height_, body_);
}

Span Figure::start_chart(const Chart& chart, double height) {
    height_ += 24;
    body_ += text_at(plot_left, height_, chart.title, R"(font-size="14" font-weight="bold")");
    if (!chart.note.empty()) {
        body_ += text_at(plot_right, height_, chart.note, R"(text-anchor="end" opacity="0.7")");
    }
    double across = plot_right;
    for (const Line& line : chart.lines) {
        if (line.name.empty()) {
            continue;
        }
        const double width =
            44 + character_width * static_cast<double>(shortened(line.name).size());
        if (across + width > plot_right) {
            across = plot_left;
            height_ += text_line;
        }
        body_ += segment({across, height_ - 4}, {across + 24, height_ - 4}, stroke_of(line));
        body_ += text_at(across + 30, height_, line.name);
        across += width;
    }
    const Span rows{height_ + 10, height_ + 10 + height};
    height_ = rows.most + 2 * text_line + 4;
    return rows;
}

void Figure::draw_frame(const Chart& chart, const Ruler& x, const Ruler& y, Span rows) {
    constexpr std::string_view rule = R"(stroke="currentColor" stroke-opacity="0.1")";
    for (const auto& [pixel, text] : x.labels()) {
        body_ += segment({pixel, rows.least}, {pixel, rows.most}, rule);
        body_ += text_at(pixel, rows.most + 16, text, R"(text-anchor="middle")");
    }
    for (const auto& [pixel, text] : y.labels()) {
        body_ += segment({plot_left, pixel}, {plot_right, pixel}, rule);
        body_ += text_at(plot_left - 6, pixel + 4, text, R"(text-anchor="end")");
    }
    body_ += fmt::format(
        "<rect x=\"{}\" y=\"{}\" width=\"{}\" height=\"{}\" fill=\"none\" stroke=\"#888\"/>\n",
        plot_left, rows.least, plot_right - plot_left, rows.length());
    body_ += text_at((plot_left + plot_right) / 2, rows.most + 32, chart.x_name,
                     R"(text-anchor="middle" opacity="0.7")");
}

void Figure::draw_lines(const Chart& chart, const Ruler& x, const Ruler& y) {
    if (!chart.faint_lines.empty()) {
        constexpr std::size_t crowd = 50;  // So many lie on each other, and add up.
        body_ += fmt::format(
            R"(<g class="others" fill="none" stroke="currentColor" stroke-opacity="{}" stroke-linecap="round">)",
            chart.faint_lines.size() < crowd ? "0.2" : "0.07");
        for (const std::vector<Sample>& samples : chart.faint_lines) {
            body_ += fmt::format("<path d=\"{}\"/>\n", path_of(samples, x, y, 0));
        }
        body_ += "</g>\n";
    }
    // The first entity matters most, so it lies on top.
    std::vector<const Line*> lines;
    lines.reserve(chart.lines.size());
    for (const Line& line : chart.lines) {
        lines.push_back(&line);
    }
    if (!chart.faint_lines.empty()) {
        std::ranges::stable_sort(lines, std::greater(), &Line::colour);
    }
    for (const Line* line : lines) {
        if (!line->is_only_dots) {
            body_ += fmt::format("<path class=\"line\" d=\"{}\" {}/>\n",
                                 path_of(line->samples, x, y, 1), stroke_of(*line));
        }
        constexpr std::size_t most_dots = 60;
        const bool has_dots =
            line->is_only_dots || (line->has_dots && line->samples.size() <= most_dots);
        std::string dots;
        for (const Sample& sample : line->samples) {
            dots += has_dots ? path_of({sample}, x, y, 1) : "";
        }
        if (has_dots) {
            body_ += fmt::format(
                "<path class=\"dots\" d=\"{}\" {} stroke=\"currentColor\" stroke-width=\"6\" "
                "stroke-linecap=\"round\"/>\n",
                dots, colour_of(*line));
        }
    }
}

void Span::include(double value) {
    if (std::isfinite(value)) {
        // The length has to be finite too.
        value = std::clamp(value, -1e300, 1e300);
        least = std::min(least, value);
        most = std::max(most, value);
    }
}

Span Span::padded(double share) const {
    if (least > most) {
        return {0, 1};
    }
    const double size = std::max(std::abs(least), std::abs(most));
    const double margin =
        length() > std::max(size * 1e-12, 1e-290) ? length() * share : std::max(size / 100, 1.0);
    return {least - margin, most + margin};
}

Ruler Ruler::linear(Span values, double from, double to) {
    return {values, from, to, false};
}

Ruler Ruler::logarithmic(Span values, double from, double to) {
    const Span decades = values.least > values.most
                             ? Span{-1, 1}
                             : Span{decade_of(values.least) - 1.0, decade_of(values.most) + 1.0};
    return {decades, from, to, true};
}

double Ruler::pixel(double value) const {
    if (!is_logarithmic_) {
        return place(value);
    }
    return place(value > 0 ? rough_log10(value) : span_.least);
}

double Ruler::place(double along) const {
    return from_ +
           (to_ - from_) * std::clamp((along - span_.least) / span_.length(), -100.0, 100.0);
}

std::vector<RulerLabel> Ruler::labels() const {
    const double pixels_apart = to_ > from_ ? 80 : 30;  // Labels side by side need more room.
    const double step = std::max(round_step(span_.length() * pixels_apart / std::abs(to_ - from_)),
                                 is_logarithmic_ ? 1.0 : 0.0);
    std::vector<RulerLabel> labels;
    if (is_logarithmic_) {
        labels.push_back({from_, "0"});
    }
    const double first = std::ceil((span_.least + (is_logarithmic_ ? step / 2 : 0)) / step);
    for (std::int32_t i = 0; i < 30 && (first + i) * step <= span_.most; ++i) {
        const double value = (first + i) * step + 0.0;
        labels.push_back({place(value), is_logarithmic_ ? fmt::format("1e{}", value)
                                                        : fmt::format("{:.9g}", value)});
    }
    return labels;
}

}  // namespace ticktape
