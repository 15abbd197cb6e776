#include "view/stage/stage_meshes.hpp"

#include <algorithm>
#include <functional>

#include "scene/scene_parts.hpp"
#include "scene/tessellation.hpp"

namespace ticktape {
namespace {

using math::Vec3d;

constexpr int fine_rings = 12;
constexpr int coarse_rings = 2;

/// Spheres are coarse once the level has this many triangles.
constexpr std::size_t most_fine_triangles = 200'000;

class LevelMesh final : public Drawing {
public:
    void plane(float height) override { plane_ = height; }
    void hills(const HeightField& field) override { hills_ = &field; }

    void box(const Box& box) override {
        Transform transform;
        transform.origin = (box.min.cast<double>() + box.max.cast<double>()) / 2;
        triangles(triangles_of_box(box.max.cast<double>() - transform.origin, transform));
    }

    void sphere(const Sphere& sphere) override {
        const int rings = triangles_.size() < most_fine_triangles ? fine_rings : coarse_rings;
        triangles(triangles_of_capsule({sphere.centre.cast<double>(), sphere.radius}, rings));
    }

    void triangles(std::span<const Triangle> triangles) override {
        triangles_.insert(triangles_.end(), triangles.begin(), triangles.end());
    }

    /// `reach` is of what else is to be seen, in the scene's own space.
    std::vector<Triangle> finish(Box reach) {
        for (const Triangle& triangle : triangles_) {
            for (const math::Vec3& corner : triangle.corners) {
                reach = {reach.min.cwiseMin(corner), reach.max.cwiseMax(corner)};
            }
        }
        constexpr float least_margin = 20;
        constexpr float farthest = std::numeric_limits<float>::max() / 4;
        reach = {reach.min.cwiseMax(-farthest), reach.max.cwiseMin(farthest)};
        const math::Vec3 size = reach.max - reach.min;
        const float margin = least_margin + std::max(size.x(), size.z()) / 2;
        reach = {reach.min.array() - margin, reach.max.array() + margin};
        if (plane_) {
            add_ground({0, 0, 1, 1, {*plane_}}, reach);
        }
        if (hills_ != nullptr) {
            add_ground(*hills_, reach);
        }
        return std::move(triangles_);
    }

private:
    /// The lattice, with one more row and column on each side.
    void add_ground(const HeightField& field, const Box& reach) {
        const std::int64_t columns = field.columns;
        const std::int64_t rows = std::ssize(field.heights) / columns;
        const auto place = [&](std::int64_t index, std::int64_t count, float first,
                               Eigen::Index axis) {
            const float own = first + field.spacing * static_cast<float>(std::clamp<std::int64_t>(
                                                          index, 0, count - 1));
            if (index < 0) {
                return std::min(own, reach.min[axis]);
            }
            return index < count ? own : std::max(own, reach.max[axis]);
        };
        const auto point = [&](std::int64_t column, std::int64_t row) {
            const std::int64_t index = std::clamp<std::int64_t>(row, 0, rows - 1) * columns +
                                       std::clamp<std::int64_t>(column, 0, columns - 1);
            return math::Vec3(place(column, columns, field.x, 0),
                              field.heights[static_cast<std::size_t>(index)],
                              place(row, rows, field.z, 2));
        };
        for (std::int64_t row = -1; row < rows; ++row) {
            for (std::int64_t column = -1; column < columns; ++column) {
                const math::Vec3 first = point(column, row);
                const math::Vec3 last = point(column + 1, row + 1);
                triangles_.push_back({{first, point(column, row + 1), last}});
                triangles_.push_back({{first, last, point(column + 1, row)}});
            }
        }
    }

    std::optional<float> plane_;
    const HeightField* hills_ = nullptr;
    std::vector<Triangle> triangles_;
};

/// Some of the places that the run comes to, and those of its marks.
std::vector<Vec3d> places_visited(const Frames& frames, const Stage& stage) {
    constexpr std::size_t most_places = 64;
    std::vector<Vec3d> places;
    for (std::size_t i = 0; i < frames.frames.size(); ++i) {
        const Frame& frame = frames.frames[i];
        const bool is_marked = std::ranges::count(frames.marks, frame.key, &FrameMark::key) > 0;
        if (!is_marked && i % (frames.frames.size() / most_places + 1) != 0) {
            continue;
        }
        for (const FrameRow& row : frame.rows) {
            if (const std::optional<Vec3d> place =
                    stage.vector(row, stage.actors.front().position)) {
                places.push_back(*place);
                break;
            }
        }
    }
    return places;
}

}  // namespace

std::vector<Triangle> level_triangles(const Scene& scene, const Stage& stage) {
    LevelMesh mesh;
    SceneParts::draw(scene, mesh);
    const math::Vec3 a = stage.axes.turned_back(stage.least).cast<float>();
    const math::Vec3 b = stage.axes.turned_back(stage.most).cast<float>();
    std::vector<Triangle> triangles = mesh.finish({a.cwiseMin(b), a.cwiseMax(b)});
    for (Triangle& triangle : triangles) {
        for (math::Vec3& corner : triangle.corners) {
            corner = stage.axes.direction(corner.cast<double>()).cast<float>();
        }
    }
    std::erase_if(triangles, [](const Triangle& triangle) {
        const auto& [first, second, third] = triangle.corners;
        return !(first.allFinite() && second.allFinite() && third.allFinite());
    });
    return triangles;
}

void keep_most_visible(std::vector<Triangle>& triangles, std::size_t most, const Frames& frames,
                       const Stage& stage) {
    if (triangles.size() <= most) {
        return;
    }
    const std::vector<Vec3d> places = places_visited(frames, stage);
    std::vector<std::pair<double, std::size_t>> ranked;
    ranked.reserve(triangles.size());
    for (const Triangle& triangle : triangles) {
        const Vec3d a = triangle.corners[0].cast<double>();
        const Vec3d b = triangle.corners[1].cast<double>();
        const Vec3d c = triangle.corners[2].cast<double>();
        const Vec3d middle = (a + b + c) / 3;
        double nearest = std::numeric_limits<double>::max();
        for (const Vec3d& place : places) {
            nearest = std::min(nearest, math::dot(middle - place, middle - place));
        }
        ranked.emplace_back(math::length(math::cross(b - a, c - a)) / (1 + nearest), ranked.size());
    }
    std::ranges::nth_element(ranked, ranked.begin() + static_cast<std::ptrdiff_t>(most),
                             std::greater());
    ranked.resize(most);
    // Neighbours compress better.
    std::ranges::sort(ranked, {}, &std::pair<double, std::size_t>::second);
    for (std::size_t i = 0; i < most; ++i) {
        triangles[i] = triangles[ranked[i].second];
    }
    triangles.resize(most);
}

std::vector<Triangle> body_triangles(const Appearance& appearance) {
    constexpr int rings = 8;
    const double radius = appearance.body_radius;
    return triangles_of_capsule({{0, radius - appearance.anchor_height, 0},
                                 radius,
                                 std::max(0.0, appearance.body_height - 2 * radius)},
                                rings);
}

}  // namespace ticktape
