// A scene from above: solids in grey, and hills the darker the higher they are.

#include <algorithm>

#include <fmt/format.h>

#include <ticktape/scene/scene.hpp>

#include "view/figure.hpp"

namespace ticktape {
namespace {

/// More would be a grey blur, and a large file.
constexpr std::size_t most_solids = 2000;

constexpr std::uint32_t patches_across = 56;
constexpr std::uint32_t patches_down = 32;

std::string draw_hills(const HeightField& field, Span x, Span z, const Ruler& across,
                       const Ruler& down) {
    const Scene hills(Shapes{{}, field, {}, {}});
    const auto [lowest, highest] = std::minmax_element(field.heights.begin(), field.heights.end());
    const double width = x.length() / patches_across;
    const double depth = z.length() / patches_down;
    std::string svg;
    for (std::uint32_t row = 0; row < patches_down && *lowest < *highest; ++row) {
        for (std::uint32_t column = 0; column < patches_across; ++column) {
            const double left = x.least + column * width;
            const double top = z.least + row * depth;
            const double height =
                hills.ground_height(left + width / 2, top + depth / 2).value_or(0);
            svg +=
                fmt::format(R"(<path d="M{:.0f} {:.0f}H{:.0f}V{:.0f}H{:.0f}" opacity="{:.2f}"/>)",
                            across.pixel(left), down.pixel(top), across.pixel(left + width),
                            down.pixel(top + depth), across.pixel(left),
                            0.45 * (height - *lowest) / (double{*highest} - *lowest));
        }
    }
    return fmt::format(
        "<g class=\"ground\" fill=\"#7a6a3a\" shape-rendering=\"crispEdges\">{}</g>\n", svg);
}

}  // namespace

std::string draw_scene(const Shapes& scene, Span x, Span z, const Ruler& across,
                       const Ruler& down) {
    std::string solids;
    std::size_t count = 0;
    const auto in_view = [&](double left, double right, double top, double bottom) {
        return left < x.most && right > x.least && top < z.most && bottom > z.least &&
               count++ < most_solids;
    };
    for (const auto& [min, max] : scene.boxes) {
        if (in_view(min.x(), max.x(), min.z(), max.z())) {
            solids += fmt::format("<path d=\"M{0:.1f} {1:.1f}H{2:.1f}V{3:.1f}H{0:.1f}z\"/>\n",
                                  across.pixel(min.x()), down.pixel(min.z()), across.pixel(max.x()),
                                  down.pixel(max.z()));
        }
    }
    for (const auto& [centre, radius] : scene.spheres) {
        if (in_view(centre.x() - radius, centre.x() + radius, centre.z() - radius,
                    centre.z() + radius)) {
            solids += fmt::format("<circle cx=\"{:.1f}\" cy=\"{:.1f}\" r=\"{:.1f}\"/>\n",
                                  across.pixel(centre.x()), down.pixel(centre.z()),
                                  across.pixel(centre.x() + radius) - across.pixel(centre.x()));
        }
    }
    return (scene.height_field ? draw_hills(*scene.height_field, x, z, across, down) : "") +
           fmt::format(
               "<g class=\"solids\" fill=\"#888\" fill-opacity=\"0.4\" stroke=\"#666\">\n{}</g>\n",
               solids);
}

}  // namespace ticktape
