// Each query looks for the piece with the least value of something: a distance, or a fraction of a
// motion. Trees of bounding boxes rule out most pieces. Pieces are numbered in sorted order and the
// lowest number wins a tie, so neither the order in the file nor the shape of a tree shows.

#include <algorithm>

#include <ticktape/scene/scene.hpp>

#include "scene/box_tree.hpp"
#include "scene/convex.hpp"
#include "scene/terrain.hpp"

namespace ticktape {
namespace {

/// Beyond any distance, fraction or height.
constexpr double beyond = std::numeric_limits<double>::max();

/// Adding zero turns -0 into 0, so that equal shapes have equal bits.
void put_in_order(Shapes& shapes) {
    for (float& height : shapes.planes) {
        height += 0.0F;
    }
    for (Box& box : shapes.boxes) {
        box = {box.min.array() + 0.0F, box.max.array() + 0.0F};
    }
    for (Sphere& sphere : shapes.spheres) {
        sphere = {sphere.centre.array() + 0.0F, sphere.radius + 0.0F};
    }
    const auto sort_by = [](auto& items, auto key) {
        std::sort(items.begin(), items.end(),
                  [&](const auto& a, const auto& b) { return key(a) < key(b); });
    };
    sort_by(shapes.planes, [](float height) { return height; });
    sort_by(shapes.boxes, [](const Box& b) {
        return std::array{b.min.x(), b.min.y(), b.min.z(), b.max.x(), b.max.y(), b.max.z()};
    });
    sort_by(shapes.spheres, [](const Sphere& s) {
        return std::array{s.centre.x(), s.centre.y(), s.centre.z(), s.radius};
    });
}

/// The best result so far.
template <class Result>
struct Best {
    double value;
    std::uint64_t piece = UINT64_MAX;
    std::optional<Result> result = std::nullopt;

    void offer(double new_value, std::uint64_t new_piece, const Result& new_result) {
        if (new_value < value || (new_value == value && new_piece < piece)) {
            *this = {new_value, new_piece, new_result};
        }
    }
};

/// Scores bounds by a distance from the capsule that nothing inside them can undercut.
auto distance_score(const Capsule& capsule) {
    const Vec3d top = capsule.base + Vec3d(0, capsule.height, 0);
    const double allowance = capsule.radius + touching_gap(capsule.base, {0, 0, 0});
    return [=](const Bounds& bounds) {
        const Vec3d gaps = (bounds.min - top).cwiseMax(capsule.base - bounds.max);
        const double widest = gaps.maxCoeff();
        return (widest > 0 ? math::length<double>(gaps.cwiseMax(0.0)) : widest) - allowance;
    };
}

/// Scores bounds by the fraction of the motion at which the capsule's own box reaches them.
auto entry_score(const Capsule& capsule, const Vec3d& motion) {
    const double margin = capsule.radius + 4 * touching_gap(capsule.base, motion);
    const Vec3d low = capsule.base.array() - margin;
    const Vec3d high = (capsule.base + Vec3d(0, capsule.height, 0)).array() + margin;
    // A huge rate in place of an infinite one keeps 0 times it from being NaN.
    const Vec3d rate = motion.cwiseInverse().cwiseMin(1e200).cwiseMax(-1e200);
    return [=](const Bounds& bounds) {
        const Vec3d a = (bounds.min - high).cwiseProduct(rate);
        const Vec3d b = (bounds.max - low).cwiseProduct(rate);
        const double entry = std::max(0.0, a.cwiseMin(b).maxCoeff());
        return entry <= a.cwiseMax(b).minCoeff() ? entry : beyond;
    };
}

}  // namespace

class Scene::Index {
public:
    explicit Index(Shapes shapes) : shapes_(std::move(shapes)) {
        put_in_order(shapes_);
        std::vector<Bounds> bounds;
        bounds.reserve(shapes_.boxes.size() + shapes_.spheres.size());
        for (const Box& box : shapes_.boxes) {
            bounds.push_back({box.min.cast<double>(), box.max.cast<double>()});
        }
        for (const Sphere& sphere : shapes_.spheres) {
            const Eigen::Array3d centre = sphere.centre.cast<double>();
            bounds.push_back({centre - double{sphere.radius}, centre + double{sphere.radius}});
        }
        obstacle_tree_ = BoxTree(bounds);
        if (shapes_.height_field) {
            terrain_tree_ = BoxTree(terrain_.emplace(*shapes_.height_field).bounds());
        }
    }

    [[nodiscard]] const Shapes& shapes() const { return shapes_; }

    [[nodiscard]] std::optional<Contact> nearest(const Capsule& capsule, double reach,
                                                 Solids solids) const {
        // Triangles have no inside. From below, the way out of the height field is straight up.
        const double depth = solids != Solids::obstacles ? depth_in_terrain(capsule.base) : -beyond;
        Best<Contact> best{reach};
        if (depth >= 0) {
            best.offer(-depth - capsule.radius, 0, {-depth - capsule.radius, {0, 1, 0}});
        }
        const Selection selection{solids, shapes_.planes.size(), depth < 0};
        search(selection, capsule.height, best.value, distance_score(capsule),
               [&](std::uint64_t piece, auto measure) {
                   const Nearest near = measure(capsule.base);
                   best.offer(near.distance - capsule.radius, piece,
                              {near.distance - capsule.radius, near.normal});
               });
        return best.result;
    }

    [[nodiscard]] std::optional<Hit> sweep(const Capsule& capsule, const Vec3d& motion,
                                           Solids solids, bool is_ray) const {
        Selection selection{solids, shapes_.planes.size(), true};
        if (is_ray) {
            const auto above =
                std::lower_bound(shapes_.planes.begin(), shapes_.planes.end(), capsule.base.y());
            selection.planes = static_cast<std::size_t>(above - shapes_.planes.begin());
            selection.terrain = depth_in_terrain(capsule.base) < 0;
        }
        Best<Hit> best{1};
        search(selection, capsule.height, best.value, entry_score(capsule, motion),
               [&](std::uint64_t piece, auto measure) {
                   if (is_ray && measure(capsule.base).distance <= 0) {
                       return;
                   }
                   if (const std::optional<Hit> hit = sweep_convex(capsule, motion, measure)) {
                       best.offer(hit->fraction, piece, *hit);
                   }
               });
        return best.result;
    }

    [[nodiscard]] std::optional<double> ground_height(double x, double z) const {
        const std::optional<double> plane =
            shapes_.planes.empty() ? std::nullopt : std::optional<double>(shapes_.planes.back());
        return terrain_ ? std::max(plane.value_or(-beyond), terrain_->height(x, z)) : plane;
    }

private:
    struct Selection {
        Solids solids;
        std::size_t planes;  ///< How many, from the lowest. Only the highest of them can matter.
        bool terrain;
    };

    [[nodiscard]] double depth_in_terrain(const Vec3d& point) const {
        return terrain_ ? terrain_->height(point.x(), point.z()) - point.y() : -beyond;
    }

    /// Calls `visit(piece, measure)` for each selected piece that `score` does not rule out.
    template <class Score, class Visit>
    void search(const Selection& selection, double height, const double& limit, const Score& score,
                Visit visit) const {
        if (selection.solids != Solids::obstacles && selection.planes > 0) {
            visit(0, [&](const Vec3d& base) {
                return nearest_on_plane(shapes_.planes[selection.planes - 1], base);
            });
        }
        if (selection.solids != Solids::obstacles && selection.terrain && terrain_) {
            terrain_tree_.search(limit, score, [&](std::uint32_t item) {
                visit(1 + std::uint64_t{item},
                      [&](const Vec3d& base) { return terrain_->nearest(item, base); });
            });
        }
        if (selection.solids != Solids::ground) {
            obstacle_tree_.search(limit, score, [&](std::uint32_t item) {
                visit((std::uint64_t{1} << 32) + item, [&](const Vec3d& base) {
                    return item < shapes_.boxes.size()
                               ? nearest_on_box(shapes_.boxes[item], base, height)
                               : nearest_on_sphere(shapes_.spheres[item - shapes_.boxes.size()],
                                                   base, height);
                });
            });
        }
    }

    Shapes shapes_;
    std::optional<Terrain> terrain_;
    BoxTree obstacle_tree_;
    BoxTree terrain_tree_;
};

Scene::Scene() : Scene(Shapes{}) {}

Scene::Scene(Shapes shapes) : index_(std::make_shared<Index>(std::move(shapes))) {}

std::optional<Contact> Scene::nearest(const Capsule& capsule, double reach, Solids solids) const {
    return index_->nearest(capsule, reach, solids);
}

std::optional<Hit> Scene::sweep(const Capsule& capsule, const Vec3d& motion, Solids solids) const {
    return index_->sweep(capsule, motion, solids, false);
}

std::optional<Hit> Scene::ray(const Vec3d& origin, const Vec3d& motion, Solids solids) const {
    return index_->sweep({origin}, motion, solids, true);
}

const Shapes& Scene::shapes() const {
    return index_->shapes();
}

std::optional<double> Scene::ground_height(double x, double z) const {
    return index_->ground_height(x, z);
}

}  // namespace ticktape
