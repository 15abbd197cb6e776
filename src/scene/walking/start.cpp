// What is wrong with where a body starts, and where it could start instead.

#include <algorithm>
#include <cmath>
#include <vector>

#include <fmt/format.h>

#include <ticktape/scene/walker.hpp>

#include "scene/scene_parts.hpp"
#include "scene/walking/walking.hpp"

namespace ticktape {
namespace {

using math::Vec3d;

/// In radii: a body that can walk so far in some direction is not shut in.
constexpr double walking_room = 5;

bool has_room_to_walk(const Scene& scene, Capsule capsule) {
    capsule.base.y() += capsule.radius;  // Over a step, or up a slope.
    capsule.height = std::max(0.0, capsule.height - capsule.radius);
    for (const double x : {0.0, 1.0, -1.0}) {
        for (const double z : {1.0, -1.0, 0.0}) {
            const Vec3d way = math::normalized(Vec3d(x, 0, z)) * (walking_room * capsule.radius);
            if (way != Vec3d::Zero() && !scene.sweep(capsule, way)) {
                return true;
            }
        }
    }
    return false;
}

/// A mesh has no inside, but one sees the backs of its triangles from there. So does one in a room
/// that was made of a plain cube, which is why the space has to be a small part of the level.
bool is_inside_mesh(const Scene& scene, const Capsule& capsule) {
    constexpr double largest_share = 1.0 / 16;
    const std::optional<Bounds> level = SceneParts::bounds(scene);
    if (!level || scene.shapes().triangles.empty()) {
        return false;
    }
    const Vec3d size = level->max - level->min;
    std::vector<double> distances;
    std::int32_t fronts = 0;
    for (const Vec3d& way :
         {Vec3d(1, 0, 0), Vec3d(-1, 0, 0), Vec3d(0, 0, 1), Vec3d(0, 0, -1), Vec3d(0, 1, 0)}) {
        const std::optional<Hit> hit = scene.ray(capsule.base, way * size.maxCoeff());
        // One front may be that of another solid, which reaches in.
        if (!hit || (!SceneParts::is_from_behind(scene, *hit) && ++fronts > 1)) {
            return false;
        }
        distances.push_back(hit->fraction * size.maxCoeff());
    }
    const double area = (distances[0] + distances[1]) * (distances[2] + distances[3]);
    return area < largest_share * size.x() * size.z();
}

bool is_shut_in(const Scene& scene, const Capsule& capsule) {
    return !has_room_to_walk(scene, capsule) || is_inside_mesh(scene, capsule);
}

/// Points that may be on a floor: around `feet`, and on top of each solid.
std::vector<Vec3d> possible_floors(const Scene& scene, const Vec3d& feet, double radius) {
    constexpr std::int32_t reach = 8;
    std::vector<Vec3d> points;
    for (std::int32_t x = -reach; x <= reach; ++x) {
        for (std::int32_t z = -reach; z <= reach; ++z) {
            Vec3d& point = points.emplace_back(feet + Vec3d(x, 0, z) * 2 * radius);
            point.y() =
                std::max(point.y(), scene.ground_height(point.x(), point.z()).value_or(point.y()));
        }
    }
    const Shapes& shapes = scene.shapes();
    const auto add_top = [&](const Box& box) {
        const Vec3d inset = ((box.max - box.min).cast<double>() / 2).cwiseMin(2 * radius);
        points.push_back(
            clamp_to_box(feet, box.min.cast<double>() + inset, box.max.cast<double>() - inset));
        points.back().y() = box.max.y();
    };
    std::ranges::for_each(shapes.boxes, add_top);
    for (const RotatedBox& rotated : shapes.rotated_boxes) {
        add_top(rotated.box);
    }
    for (std::size_t index = 0; index < shapes.triangles.size(); ++index) {
        const auto& [a, b, c] = shapes.triangles[index].corners;
        if (SceneParts::front_of(scene, index).y() > 0) {
            points.emplace_back((a.cast<double>() + b.cast<double>() + c.cast<double>()) / 3);
        }
    }
    return points;
}

}  // namespace

std::string Walker::where_to_start(const Body& body) const {
    constexpr std::size_t most_tries = 5000;
    Capsule capsule = body.capsule();
    const Vec3d to_base(0, capsule.radius, 0);
    const Vec3d feet = capsule.base - to_base;
    std::vector<Vec3d> points = possible_floors(scene_, feet, capsule.radius);
    std::ranges::stable_sort(points, {},
                             [&](const Vec3d& point) { return math::length(point - feet); });
    points.resize(std::min(points.size(), most_tries));
    for (const Vec3d& point : points) {
        // The numbers are rounded first, so that what is tried is what the user will type.
        capsule.base = Vec3d((point * 10).array().round() / 10) + 2 * to_base;
        const std::optional<Hit> floor = scene_.sweep(capsule, -3 * to_base);
        if (floor && floor->normal.y() >= least_floor_normal_ && !scene_.overlaps(capsule) &&
            !is_shut_in(scene_, {floor->base, capsule.radius, capsule.height})) {
            const double y = floor->base.y() - capsule.radius + body.anchor_height;
            return fmt::format("the nearest floor is at start.pos={:.9g},{:.9g},{:.9g}",
                               capsule.base.x() + 0.0, std::ceil(y * 100 - 1e-3) / 100 + 0.0,
                               capsule.base.z() + 0.0);
        }
    }
    return "move it with the parameter start.pos";
}

std::string Walker::fault_of_start(const Body& given) const {
    Body body = given;
    place(body);
    const Vec3d pushed = (body.position - given.position).cast<double>();
    if (math::length(walking::level(pushed)) > body.radius) {
        return "the body starts inside a wall, and is pushed out; " + where_to_start(given);
    }
    const Capsule capsule = body.capsule();
    const double depth = capsule.base.y() - scene_.bottom();
    const bool has_floor =
        body.grounded || std::isinf(depth) || scene_.sweep(capsule, {0, -std::max(depth, 0.0), 0});
    if (has_floor && !is_shut_in(scene_, capsule)) {
        return "";
    }
    return fmt::format("the body starts {}; {}",
                       has_floor ? "shut in, as if inside a wall" : "with nothing below it",
                       where_to_start(body));
}

}  // namespace ticktape
