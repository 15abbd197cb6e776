// A scene from above: solids in grey, and hills the darker the higher they are.

#include <algorithm>
#include <array>
#include <cmath>
#include <set>
#include <utility>

#include <fmt/format.h>

#include <ticktape/scene/scene.hpp>

#include "scene/scene_parts.hpp"
#include "view/figure.hpp"

namespace ticktape {
namespace {

/// More would be a grey blur, and a large file.
constexpr std::size_t most_solids = 2000;
constexpr std::size_t most_triangles = 5000;

/// A triangle whose normal has less y than this is drawn as a wall.
constexpr double least_floor_y = 0.5;

/// The opacity of the highest ground. With more, a path over it is hard to see.
constexpr double peak_opacity = 0.45;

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
                            peak_opacity * (height - *lowest) / (double{*highest} - *lowest));
        }
    }
    return fmt::format(
        "<g class=\"ground\" fill=\"#7a6a3a\" shape-rendering=\"crispEdges\">{}</g>\n", svg);
}

/// A triangle seen from above, in whole pixels.
struct Outline {
    double size;  ///< Of the triangle itself, in square units.
    bool is_wall;
    std::array<std::pair<std::int64_t, std::int64_t>, 3> corners;

    /// Floors all run one way round, so that those that overlap are filled once.
    [[nodiscard]] std::string path() const {
        auto [a, b, c] = corners;
        if (is_wall) {
            return fmt::format("M{} {}L{} {} {} {}", a.first, a.second, b.first, b.second, c.first,
                               c.second);
        }
        if ((b.first - a.first) * (c.second - a.second) <
            (b.second - a.second) * (c.first - a.first)) {
            std::swap(b, c);
        }
        return fmt::format("M{} {} {} {} {} {}z", a.first, a.second, b.first, b.second, c.first,
                           c.second);
    }
};

class SceneMap final : public Drawing {
public:
    SceneMap(Span x, Span z, const Ruler& across, const Ruler& down)
        : x_(x), z_(z), across_(across), down_(down) {}

    void plane(float /*height*/) override {}

    void hills(const HeightField& field) override {
        ground_ = draw_hills(field, x_, z_, across_, down_);
    }

    void box(const Box& box) override {
        if (is_in_view(box) && solid_count_++ < most_solids) {
            solids_ += fmt::format("<path d=\"M{0:.1f} {1:.1f}H{2:.1f}V{3:.1f}H{0:.1f}z\"/>\n",
                                   across_.pixel(box.min.x()), down_.pixel(box.min.z()),
                                   across_.pixel(box.max.x()), down_.pixel(box.max.z()));
        }
    }

    void sphere(const Sphere& sphere) override {
        const auto& [centre, radius] = sphere;
        if (is_in_view({centre.array() - radius, centre.array() + radius}) &&
            solid_count_++ < most_solids) {
            solids_ += fmt::format("<circle cx=\"{:.1f}\" cy=\"{:.1f}\" r=\"{:.1f}\"/>\n",
                                   across_.pixel(centre.x()), down_.pixel(centre.z()),
                                   across_.pixel(centre.x() + radius) - across_.pixel(centre.x()));
        }
    }

    void triangles(std::span<const Triangle> triangles) override {
        for (const Triangle& triangle : triangles) {
            const auto& [a, b, c] = triangle.corners;
            if (!is_in_view({a.cwiseMin(b).cwiseMin(c), a.cwiseMax(b).cwiseMax(c)})) {
                continue;
            }
            const math::Vec3d normal = math::cross(b.cast<double>() - a.cast<double>(),
                                                   c.cast<double>() - a.cast<double>());
            const double size = math::length(normal);
            Outline outline{
                size, std::abs(normal.y()) < least_floor_y * size, {pixel(a), pixel(b), pixel(c)}};
            std::ranges::sort(outline.corners);
            outlines_.push_back(outline);
        }
    }

    [[nodiscard]] std::string svg() {
        return fmt::format(
            "{}{}<g class=\"solids\" fill=\"#888\" fill-opacity=\"0.4\" stroke=\"#666\">\n{}</g>\n",
            ground_, outlines_.empty() ? "" : mesh(), solids_);
    }

private:
    [[nodiscard]] bool is_in_view(const Box& box) const {
        return box.min.x() < x_.most && box.max.x() > x_.least && box.min.z() < z_.most &&
               box.max.z() > z_.least;
    }

    [[nodiscard]] std::pair<std::int64_t, std::int64_t> pixel(const math::Vec3& point) const {
        return {std::llround(across_.pixel(point.x())), std::llround(down_.pixel(point.z()))};
    }

    /// The largest triangles: floors as one pale area, and walls as lines.
    std::string mesh() {
        std::ranges::stable_sort(outlines_, std::greater(), &Outline::size);
        std::set<std::string> drawn;
        std::string floors;
        std::string walls;
        for (const Outline& outline : outlines_) {
            if (drawn.size() == most_triangles) {
                break;
            }
            if (const auto [path, is_new] = drawn.insert(outline.path()); is_new) {
                (outline.is_wall ? walls : floors) += *path;
            }
        }
        return fmt::format(
            "<g class=\"mesh\"><path d=\"{}\" fill=\"#888\" opacity=\"0.15\"/>\n"
            "<path d=\"{}\" fill=\"none\" stroke=\"#888\" stroke-linejoin=\"round\"/></g>\n",
            floors, walls);
    }

    Span x_;
    Span z_;
    const Ruler& across_;
    const Ruler& down_;
    std::string ground_;
    std::string solids_;
    std::size_t solid_count_ = 0;
    std::vector<Outline> outlines_;
};

}  // namespace

std::string draw_scene(const Scene& scene, Span x, Span z, const Ruler& across, const Ruler& down) {
    SceneMap map(x, z, across, down);
    SceneParts::draw(scene, map);
    return map.svg();
}

}  // namespace ticktape
