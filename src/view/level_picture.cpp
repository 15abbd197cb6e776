#include "view/level_picture.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include <fmt/format.h>

#include "base/text.hpp"
#include "scene/scene_parts.hpp"
#include "view/figure.hpp"

namespace ticktape {
namespace {

using math::Vec3d;

// Pixels.
constexpr double map_left = 56;
constexpr double map_top = 56;
constexpr double map_width = 1100;
constexpr double tallest_map = 860;
constexpr double lowest_map = 300;

constexpr std::string_view failure_colour = "#e5252a";
constexpr std::string_view goal_colour = "#e6007e";

const VisitedPoint* start_of(const LevelView& view) {
    const auto first = std::ranges::min_element(view.visited, {}, &VisitedPoint::tick);
    return first != view.visited.end() ? &*first : nullptr;
}

/// It takes in the solids, the start and the marks. Visits count only where there are no solids,
/// since endless ground leads them far away.
LevelCamera camera_for(const LevelView& view) {
    const std::optional<Bounds> solids =
        view.scene != nullptr ? SceneParts::bounds(*view.scene) : std::nullopt;
    std::optional<Bounds> all = solids;
    const auto take_in = [&](const math::Vec3& point) {
        const Bounds one{point.cast<double>(), point.cast<double>()};
        all = all.value_or(one).with(one);
    };
    const VisitedPoint* const start = start_of(view);
    for (const VisitedPoint& point : view.visited) {
        if (!solids || &point == start) {
            take_in(point.feet);
        }
    }
    for (const LevelMark& mark : view.marks) {
        std::ranges::for_each(mark.positions, take_in);
    }
    const Bounds bounds = all.value_or(Bounds{{0, 0, 0}, {0, 0, 0}});
    const Vec3d middle = bounds.min / 2 + bounds.max / 2;
    const double level = start != nullptr ? start->feet.y() : middle.y();
    const double lean =
        view.scene == nullptr ? 0 : std::max(bounds.max.y() - level, level - bounds.min.y());
    const Vec3d size =
        (bounds.max - bounds.min + LevelCamera::sight().cwiseAbs() * 2 * lean).array() * 1.03 +
        3 * view.cell;
    const double pixel = std::max(size.x() / map_width, size.z() / tallest_map);
    const double height = std::max(std::ceil(size.z() / pixel), lowest_map);
    return {{middle.x() - pixel * map_width / 2, level, middle.z() - pixel * height / 2},
            pixel,
            static_cast<std::int64_t>(map_width),
            static_cast<std::int64_t>(height)};
}

class LevelDrawing {
public:
    explicit LevelDrawing(const LevelView& view) : view_(view), camera_(camera_for(view)) {}

    [[nodiscard]] std::string svg() const {
        const auto height = static_cast<double>(camera_.height);
        return fmt::format(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{0}\" height=\"{1}\" viewBox=\"0 0 "
            "{0} {1}\" "
            "font-family=\"sans-serif\" font-size=\"12\" color=\"#000\" fill=\"currentColor\">\n"
            "<rect class=\"paper\" width=\"{0}\" height=\"{1}\" fill=\"#fff\"/>\n"
            "<text x=\"{2}\" y=\"20\" font-size=\"14\" font-weight=\"bold\">{3}</text>\n{4}{5}"
            "<svg x=\"{2}\" y=\"{6}\" width=\"{7}\" height=\"{8}\">\n"
            "<image width=\"{7}\" height=\"{8}\" "
            "href=\"data:image/png;base64,{9}\"/>\n{10}</svg>\n</svg>\n",
            map_left + map_width + 20, map_top + height + 44, map_left, escape_markup(view_.title),
            legend(), rulers(), map_top, map_width, height,
            base64_of(level_png(view_.scene, view_.visited, view_.cell, camera_)), marks());
    }

private:
    [[nodiscard]] Eigen::Vector2d at(math::Vec3 point) const {
        point.y() = view_.scene != nullptr ? point.y() : static_cast<float>(camera_.corner.y());
        return camera_.project(point.cast<double>());
    }

    [[nodiscard]] std::string legend() const {
        if (view_.visited.empty()) {
            return "";
        }
        constexpr std::int32_t swatches = 16;
        const auto swatch = [](double x, double width, Colour colour) {
            return fmt::format(R"(<rect x="{}" y="32" width="{}" height="12" fill="{}"/>)", x,
                               width, html_name(colour));
        };
        const auto label = [](double x, std::string_view text) {
            return fmt::format("<text x=\"{}\" y=\"42\">{}</text>\n", x, text);
        };
        std::string svg;
        for (std::int32_t step = 0; step < swatches; ++step) {
            svg += swatch(map_left + 6 * step, 7, visited_colour(step / (swatches - 1.0)));
        }
        svg += label(map_left + 104, fmt::format("visited after 0 to {} ticks, or later",
                                                 late_tick_of(view_.visited)));
        if (view_.scene != nullptr) {
            svg +=
                swatch(map_left + 370, 24, unvisited_colour) + label(map_left + 400, "not visited");
        }
        return svg;
    }

    [[nodiscard]] std::string rulers() const {
        const double bottom = map_top + static_cast<double>(camera_.height);
        const Vec3d& corner = camera_.corner;
        const Span across{corner.x(), corner.x() + map_width * camera_.pixel};
        const Span down{corner.z(), corner.z() + (bottom - map_top) * camera_.pixel};
        const Ruler z = view_.is_z_negated
                            ? Ruler::linear({-down.most, -down.least}, bottom, map_top)
                            : Ruler::linear(down, map_top, bottom);
        std::string svg = fmt::format(
            "<rect x=\"{}\" y=\"{}\" width=\"{}\" height=\"{}\" fill=\"none\" stroke=\"#888\"/>\n"
            "<text x=\"{}\" y=\"{}\" text-anchor=\"middle\" opacity=\"0.7\">{} across, {} "
            "along</text>\n",
            map_left, map_top, map_width, camera_.height, map_left + map_width / 2, bottom + 34,
            escape_markup(view_.axis_names[0]), escape_markup(view_.axis_names[1]));
        for (const auto& [pixel, text] :
             Ruler::linear(across, map_left, map_left + map_width).labels()) {
            svg += fmt::format("<text x=\"{:.1f}\" y=\"{}\" text-anchor=\"middle\">{}</text>\n",
                               pixel, bottom + 16, text);
        }
        for (const auto& [pixel, text] : z.labels()) {
            svg += fmt::format("<text x=\"{}\" y=\"{:.1f}\" text-anchor=\"end\">{}</text>\n",
                               map_left - 6, pixel + 4, text);
        }
        return svg;
    }

    /// Each point starts with `command`: L for a line, and M for dots.
    [[nodiscard]] std::string path_of(std::span<const math::Vec3> points, char command) const {
        constexpr std::size_t most_points = 1500;
        std::string path;
        for (std::size_t i = 0; i < points.size(); i += points.size() / most_points + 1) {
            const Eigen::Vector2d pixel = at(points[i]);
            path += fmt::format("{}{:.0f} {:.0f}{}", i == 0 ? 'M' : command, pixel.x(), pixel.y(),
                                command == 'M' ? "h0" : "");
        }
        return path;
    }

    [[nodiscard]] std::string pin(const math::Vec3& point, std::string_view colour,
                                  std::string_view label) const {
        const Eigen::Vector2d pixel = at(point);
        return fmt::format(
            "<g transform=\"translate({:.0f} {:.0f})\"><path d=\"M0 0L-8-13A11 11 0 1 1 8-13z\" "
            "fill=\"{}\" stroke=\"#fff\" "
            "stroke-width=\"2\"/><text y=\"-16\" text-anchor=\"middle\" fill=\"#fff\" "
            "font-weight=\"bold\">{}</text></g>",
            pixel.x(), pixel.y(), colour, label);
    }

    [[nodiscard]] std::string marks() const {
        constexpr std::size_t many_dots = 100;
        std::string lines;
        std::string pins;
        if (const VisitedPoint* const start = start_of(view_)) {
            pins = pin(start->feet, "#1f2328", "S") + '\n';
        }
        for (const LevelMark& mark : view_.marks) {
            const std::string_view colour = mark.is_goal ? goal_colour : failure_colour;
            lines += fmt::format(
                "<path class=\"route\" d=\"{0}\" stroke=\"#fff\" stroke-width=\"4\" "
                "opacity=\"0.7\"/>"
                "<path d=\"{0}\" stroke=\"{1}\" stroke-width=\"1.5\"/>\n<path d=\"{2}\" "
                "stroke=\"{1}\" stroke-width=\"{3}\"/>\n",
                path_of(mark.route, 'L'), colour, path_of(mark.positions, 'M'),
                mark.positions.size() > many_dots ? 2.5 : 5);
            pins += fmt::format("<a href=\"#r{}\">{}</a>\n", mark.number,
                                pin(mark.positions.front(), colour,
                                    mark.is_goal ? "G" : std::to_string(mark.number)));
        }
        return "<g fill=\"none\" stroke-linecap=\"round\" stroke-linejoin=\"round\">\n" + lines +
               "</g>\n" + pins;
    }

    const LevelView& view_;
    LevelCamera camera_;
};

}  // namespace

std::string level_picture(const LevelView& view) {
    return LevelDrawing(view).svg();
}

}  // namespace ticktape
