// Charts, one below the other, as SVG.
#pragma once

#include <limits>
#include <span>
#include <string>
#include <vector>

#include "view/reduced_line.hpp"

namespace ticktape {

struct Span {
    double least = std::numeric_limits<double>::infinity();
    double most = -std::numeric_limits<double>::infinity();

    /// Ignores what is not finite.
    void include(double value);

    /// With `share` of its length added at each end. Never empty or a single point.
    [[nodiscard]] Span padded(double share) const;

    [[nodiscard]] double length() const { return most - least; }
    [[nodiscard]] double middle() const { return least / 2 + most / 2; }
};

struct RulerLabel {
    double pixel;
    std::string text;
};

class Ruler {
public:
    /// `values.least` is drawn at pixel `from`.
    static Ruler linear(Span values, double from, double to);

    /// For positive `values`. 0 gets a place of its own below them.
    static Ruler logarithmic(Span values, double from, double to);

    /// Far outside, it is clamped.
    [[nodiscard]] double pixel(double value) const;

    /// At round values.
    [[nodiscard]] std::vector<RulerLabel> labels() const;

private:
    Ruler(Span span, double from, double to, bool is_logarithmic)
        : span_(span), from_(from), to_(to), is_logarithmic_(is_logarithmic) {}

    [[nodiscard]] double place(double along) const;

    Span span_;  ///< Of the values, or of their logarithms.
    double from_;
    double to_;
    bool is_logarithmic_;
};

class Scene;

struct Line {
    std::string name;
    std::vector<Sample> samples;
    bool dashed = false;                    ///< For the ghost of two traces.
    std::optional<std::size_t> colour = 0;  ///< An index among the colours, or else that of text.
    bool has_dots = false;                  ///< Whether its samples are marked, if they are few.
    bool is_only_dots = false;              ///< Whether nothing is known between its samples.
};

/// A place to point out: a moment on a time chart, or a point on a map.
struct Mark {
    std::string label;
    Sample at;
    std::optional<double> from{};  ///< On a time chart: where a span starts that ends at `at`.
};

struct Chart {
    std::string title;
    std::string x_name;
    std::vector<Line> lines;
    std::vector<Mark> marks{};
    std::vector<std::vector<Sample>> faint_lines{};  ///< Grey, and under the other lines.
    std::string note{};                              ///< Stands opposite the title.
};

enum class ValueScale : std::uint8_t { linear, logarithmic };

/// A page can give the figure its own colours, through `color`, `data-colour`, and the classes
/// `paper` and `halo`. All text is escaped. A gap in a line is shown by a red bar at the top of a
/// time chart.
class Figure {
public:
    void add_time_chart(const Chart& chart, ValueScale scale = ValueScale::linear);

    /// Both axes have one scale. If `y_down`, y runs down the page, as z does when seen from above.
    /// `scene` may be null.
    void add_map(const Chart& chart, bool y_down, const Scene* scene);

    [[nodiscard]] bool empty() const { return body_.empty(); }

    /// One `svg` element, to be a file or to stand in a page.
    [[nodiscard]] std::string svg() const;

private:
    /// Draws the title and the legend, and returns the pixels of the plot area's top and bottom.
    Span start_chart(const Chart& chart, double height);
    void draw_frame(const Chart& chart, const Ruler& x, const Ruler& y, Span rows);
    void draw_lines(const Chart& chart, const Ruler& x, const Ruler& y);

    std::string body_;
    double height_ = 0;  ///< Pixels.
};

/// The scene from above, as SVG elements. `x` and `z` are the world's spans that are in view.
std::string draw_scene(const Scene& scene, Span x, Span z, const Ruler& across, const Ruler& down);

}  // namespace ticktape
