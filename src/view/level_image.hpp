// The pixels of a level's picture.
#pragma once

#include <cstdint>
#include <span>
#include <string>

#include <ticktape/scene/scene.hpp>

#include "base/image/image.hpp"

namespace ticktape {

struct VisitedPoint {
    math::Vec3 feet;
    std::uint32_t tick = 0;  ///< The soonest in which a route got there.
};

/// A view from above that leans a little, so that walls show. Level ground keeps its shape.
struct LevelCamera {
    math::Vec3d corner;       ///< At the top left. At its height, pixels go with x and z alone.
    double pixel = 1;         ///< Units.
    std::int64_t width = 1;   ///< Pixels.
    std::int64_t height = 1;  ///< Pixels.

    /// The way that the view looks, for each unit downward.
    static math::Vec3d sight() { return {0.1, -1, -0.2}; }

    /// Pixels from the left, and from the top.
    [[nodiscard]] Eigen::Vector2d project(const math::Vec3d& point) const {
        const math::Vec3d flat = point + sight() * (point.y() - corner.y()) - corner;
        return {flat.x() / pixel, flat.z() / pixel};
    }
};

inline constexpr Colour unvisited_colour = Colour::of(0xf3e3c3);

/// The tick that gets the last colour. A few roundabout routes must not take up the whole scale.
std::uint32_t late_tick_of(std::span<const VisitedPoint> visited);

/// The colour of a floor that was reached after `share` of the late tick.
Colour visited_colour(double share);

/// A PNG file. `scene` may be null, and then only the visited cells show. Throws Error.
std::string level_png(const Scene* scene, std::span<const VisitedPoint> visited, double cell,
                      const LevelCamera& camera);

}  // namespace ticktape
