// Each pixel is a ray into the scene, so every kind of solid is drawn by the code that bodies use.
// As in a game, a triangle that faces away is not seen, which takes the ceilings off most levels.
// Any other roof over a visited floor is drawn as stripes.

#include "view/level_image.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <iterator>
#include <optional>
#include <unordered_map>
#include <vector>

#include "base/io/stream.hpp"
#include "base/platform/resources.hpp"
#include "base/random.hpp"
#include "base/threads.hpp"
#include "scene/scene_parts.hpp"

namespace ticktape {
namespace {

using math::Vec3d;

// A pixel is 0 for nothing, or else one of the shades of a paint.
constexpr std::size_t shades = 14;
constexpr std::size_t solid_paint = 0;
constexpr std::size_t unvisited_paint = 1;
constexpr std::size_t first_visited_paint = 2;
constexpr std::size_t visited_paints = 16;

constexpr double steepest_floor_y = 0.7;

/// The surfaces that one ray goes through.
constexpr std::int32_t most_layers = 8;

Colour blend(Colour from, Colour to, double share) {
    const auto part = [share](std::uint8_t a, std::uint8_t b) {
        return static_cast<std::uint8_t>(std::lround(a + (b - a) * share));
    };
    return {part(from.red, to.red), part(from.green, to.green), part(from.blue, to.blue)};
}

std::vector<Colour> level_palette() {
    std::vector<Colour> paints = {Colour::of(0xb4bcc8), unvisited_colour};
    for (std::size_t step = 0; step < visited_paints; ++step) {
        paints.push_back(visited_colour(static_cast<double>(step) / (visited_paints - 1)));
    }
    std::vector<Colour> colours = {{0, 0, 0, 0}};
    for (const Colour paint : paints) {
        for (std::size_t shade = 0; shade < shades; ++shade) {
            colours.push_back(blend(Colour::of(0x1c2333), paint,
                                    0.25 + 0.75 * static_cast<double>(shade) / (shades - 1)));
        }
    }
    return colours;
}

std::uint8_t pixel_of(std::size_t paint, double light) {
    const auto shade =
        static_cast<std::size_t>(std::lround(std::clamp(light, 0.0, 1.0) * (shades - 1)));
    return static_cast<std::uint8_t>(1 + paint * shades + shade);
}

/// The visited points, by where they are seen from above.
class Footprints {
public:
    Footprints(std::span<const VisitedPoint> points, double width)
        : width_(width), latest_(late_tick_of(points)) {
        for (const VisitedPoint& point : points) {
            std::vector<VisitedPoint>& column = columns_[key_of(point.feet.cast<double>())];
            const auto same = std::ranges::find_if(column, [&](const VisitedPoint& other) {
                return std::abs(other.feet.y() - point.feet.y()) < width_ / 2;
            });
            if (same == column.end()) {
                column.push_back(point);
            } else if (point.tick < same->tick) {
                *same = point;
            }
        }
    }

    [[nodiscard]] double width() const { return width_; }

    /// The paint of a point in the cell of `at`, at any height.
    [[nodiscard]] std::optional<std::size_t> paint_over(const Vec3d& at) const {
        const auto column = columns_.find(key_of(at));
        return column != columns_.end() ? std::optional(paint_of(column->second.front()))
                                        : std::nullopt;
    }

    /// The paint of a point that is within a cell or so of `at`, with no wall between.
    [[nodiscard]] std::optional<std::size_t> paint_near(const Vec3d& at, const Scene& scene) const {
        const Vec3d knee(0, width_ / 2, 0);
        for (const double across : {0.0, -width_, width_}) {
            for (const double along : {0.0, -width_, width_}) {
                const auto column = columns_.find(key_of(at + Vec3d(across, 0, along)));
                if (column == columns_.end()) {
                    continue;
                }
                for (const VisitedPoint& point : column->second) {
                    const Vec3d way = at - point.feet.cast<double>();
                    const bool is_near = math::length(way) < 1.5 * width_ && way.y() < width_;
                    if (is_near && !scene.ray(at - way + knee, way)) {
                        return paint_of(point);
                    }
                }
            }
        }
        return std::nullopt;
    }

private:
    [[nodiscard]] std::uint64_t key_of(const Vec3d& at) const {
        const auto bits = [&](double part) {
            return std::bit_cast<std::uint64_t>(std::floor(part / width_ + 1.0 / 64) + 0.0);
        };
        return scramble(scramble(bits(at.x())) + bits(at.z()));
    }

    [[nodiscard]] std::size_t paint_of(const VisitedPoint& point) const {
        return first_visited_paint + std::uint64_t{std::min(point.tick, latest_)} * visited_paints /
                                         (std::uint64_t{latest_} + 1);
    }

    double width_;
    std::uint32_t latest_;
    std::unordered_map<std::uint64_t, std::vector<VisitedPoint>> columns_;
};

/// The scene without the triangles that face away from the view.
Scene facing_view(const Scene& scene) {
    Shapes shapes = scene.shapes();
    shapes.triangles.clear();
    for (std::size_t index = 0; index < scene.shapes().triangles.size(); ++index) {
        // Walls stay, since one that is seen from behind would leave no line at all.
        if (SceneParts::front_of(scene, index).y() > -0.1) {
            shapes.triangles.push_back(scene.shapes().triangles[index]);
        }
    }
    return Scene(std::move(shapes));
}

class Painter {
public:
    Painter(const Scene& scene, const Footprints& footprints, const LevelCamera& camera)
        : whole_(scene), facing_(facing_view(scene)), footprints_(footprints), camera_(camera) {
        const double ground =
            scene.ground_height(camera.corner.x(), camera.corner.z()).value_or(camera.corner.y());
        const Bounds flat{Vec3d::Constant(ground), Vec3d::Constant(ground)};
        const Bounds bounds = flat.with(SceneParts::bounds(scene).value_or(flat));
        bottom_ = bounds.min.y();
        depth_ = std::max(bounds.max.y() - bottom_, camera.pixel);
    }

    /// `flat` is the pixel's point at the height of the camera's corner.
    [[nodiscard]] std::uint8_t paint(const Vec3d& flat, bool is_stripe) const {
        const Vec3d way = LevelCamera::sight() * (3 * depth_);
        const Vec3d from = flat + LevelCamera::sight() * (flat.y() - bottom_ - 2 * depth_);
        std::optional<Hit> hit = facing_.ray(from, way);
        if (!hit) {
            hit = whole_.ray(from, way);  // A floor may have been made facing down.
        }
        for (std::int32_t layer = 0; hit && !is_stripe && layer < most_layers && is_roof(*hit);
             ++layer) {
            const std::optional<Hit> below = facing_.ray(just_past(*hit), way);
            if (!below) {
                break;
            }
            hit = below;
        }
        if (!hit) {
            return 0;
        }
        const bool is_floor = hit->normal.y() >= steepest_floor_y;
        const std::size_t paint =
            hit->normal.y() > 0.1
                ? footprints_.paint_near(hit->base, whole_)
                      .value_or(is_floor && has_room(*hit) ? unvisited_paint : solid_paint)
                : solid_paint;
        return pixel_of(paint, light_at(*hit));
    }

private:
    [[nodiscard]] Vec3d just_past(const Hit& hit) const {
        return hit.base + LevelCamera::sight() * (camera_.pixel / 100);
    }

    /// Whether a flat surface is wide enough to be a floor, and not just the top of a wall.
    [[nodiscard]] bool has_room(const Hit& hit) const {
        constexpr std::int32_t steps = 9;
        constexpr double step = 0.17;
        const auto is_wide = [&](const Vec3d& way) {
            const auto goes_on = [&](std::int32_t count) {
                const Vec3d rise(0, std::abs(count) * step, 0);
                return facing_.ray(hit.base + way * (count * step) + rise, -2 * rise).has_value();
            };
            std::int32_t ahead = goes_on(steps) ? steps : 0;
            while (ahead < steps && goes_on(ahead + 1)) {
                ++ahead;
            }
            return ahead == steps || goes_on(ahead - steps);
        };
        // The diagonals are longer, since those of a place where walls meet are.
        return is_wide({1, 0, 0}) && is_wide({0, 0, 1}) && is_wide({1.2, 0, 1.2}) &&
               is_wide({1.2, 0, -1.2});
    }

    /// Whether an unvisited surface has a visited floor straight below it.
    [[nodiscard]] bool is_roof(const Hit& hit) const {
        if (hit.normal.y() < 0.1 || !footprints_.paint_over(hit.base) ||
            footprints_.paint_near(hit.base, whole_)) {
            return false;
        }
        const std::optional<Hit> floor = facing_.ray(just_past(hit), {0, -2 * depth_, 0});
        return floor && footprints_.paint_near(floor->base, whole_);
    }

    /// From 0 to 1: sunlight, with shadows, and a little more for what is higher.
    [[nodiscard]] double light_at(const Hit& hit) const {
        const Vec3d to_sun = math::normalized(Vec3d(-0.22, 1, -0.14));
        const Vec3d lifted = hit.base + hit.normal * (camera_.pixel / 100);
        const bool is_lit = !facing_.ray(lifted, to_sun * (2 * depth_));
        const double facing_sun =
            0.5 + math::dot(hit.normal, math::normalized(Vec3d(-0.6, 0.75, 0.2))) / 2;
        return 0.8 * facing_sun + (is_lit ? 0.12 : -0.08) +
               0.24 * (hit.base.y() - bottom_) / depth_;
    }

    const Scene& whole_;
    Scene facing_;
    const Footprints& footprints_;
    const LevelCamera& camera_;
    double bottom_ = 0;
    double depth_ = 1;  ///< From the bottom of the scene to its top.
};

}  // namespace

std::uint32_t late_tick_of(std::span<const VisitedPoint> visited) {
    std::vector<std::uint32_t> ticks;
    std::ranges::transform(visited, std::back_inserter(ticks), &VisitedPoint::tick);
    std::ranges::sort(ticks);
    return ticks.empty() ? 0 : ticks[ticks.size() * 3 / 4];
}

Colour visited_colour(double share) {
    constexpr std::array stops = {Colour::of(0x8be36b), Colour::of(0x27c7b2), Colour::of(0x3a8ff0),
                                  Colour::of(0x8f6bf0)};
    const double along = share * (stops.size() - 1);
    const std::size_t stop = std::min(static_cast<std::size_t>(along), stops.size() - 2);
    return blend(stops[stop], stops[stop + 1], along - static_cast<double>(stop));
}

std::string level_png(const Scene* scene, std::span<const VisitedPoint> visited, double cell,
                      const LevelCamera& camera) {
    constexpr std::int64_t stripe_period = 7;
    const Footprints footprints(visited, std::max(cell, camera.pixel));
    std::optional<Painter> painter;
    if (scene != nullptr) {
        painter.emplace(*scene, footprints, camera);
    }
    IndexedImage image(camera.width, camera.height);
    const auto paint_row = [&](std::uint64_t row) -> Delivery {
        const auto y = static_cast<std::int64_t>(row);
        for (std::int64_t x = 0; x < camera.width; ++x) {
            const Vec3d flat =
                camera.corner +
                Vec3d(static_cast<double>(x) + 0.5, 0, static_cast<double>(y) + 0.5) * camera.pixel;
            if (painter) {
                image.at({x, y}) = painter->paint(flat, (x + y) % stripe_period == 0);
            } else if (const std::optional<std::size_t> paint = footprints.paint_over(flat)) {
                image.at({x, y}) = pixel_of(*paint, 1);
            }
        }
        return [] { return true; };
    };
    run_in_order(static_cast<std::uint64_t>(camera.height), available_cores(), paint_row);
    StringSink png;
    write_png(image, level_palette(), png);
    return std::move(png.text);
}

}  // namespace ticktape
