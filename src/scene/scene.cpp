// Each query looks for the piece with the least value of something: a distance, or a fraction of a
// motion. Trees of bounding boxes rule out most pieces, by a score that no value inside the bounds
// should undercut.
//
// The order in which a tree visits pieces depends on every solid in the scene, however far away, so
// it must never show in a result. Two rules see to that. Pieces are numbered in sorted order, and
// the lowest number wins a tie. And a piece ranks no better than its own score, since one whose
// value is rounded to less would win if it came early, and be ruled out if it came late.

#include <algorithm>
#include <array>
#include <cstdint>
#include <initializer_list>
#include <limits>
#include <vector>

#include <ticktape/scene/scene.hpp>

#include "scene/box_tree.hpp"
#include "scene/scene_parts.hpp"
#include "scene/shapes/shape.hpp"

namespace ticktape {
namespace {

/// Beyond any distance, fraction or height.
constexpr double beyond = std::numeric_limits<double>::max();

/// The pieces of each layer share a tree. An earlier layer wins a tie.
enum Layer : std::uint8_t { plane_layer, terrain_layer, obstacle_layer, mesh_layer, layer_count };

using Layers = std::array<bool, layer_count>;

Layers layers_of(Solids solids) {
    const bool ground = solids == Solids::ground || solids == Solids::all;
    const bool obstacles = solids == Solids::obstacles || solids == Solids::all;
    return {ground, ground, obstacles, solids != Solids::ground};
}

/// The piece that ranks first so far. It keeps that piece's answer in `result`.
template <class Result>
struct Best {
    std::optional<Result>& result;
    double rank;
    std::uint64_t number = UINT64_MAX;

    void offer(double new_rank, std::uint64_t new_number, const Result& new_result) {
        if (new_rank < rank || (new_rank == rank && new_number < number)) {
            result = new_result;
            rank = new_rank;
            number = new_number;
        }
    }
};

double value_of(const Contact& contact) {
    return contact.distance;
}

double value_of(const Hit& hit) {
    return hit.fraction;
}

/// One tree over the pieces of several shapes.
class PieceTree {
public:
    PieceTree() = default;

    /// The shapes must outlive the tree.
    PieceTree(std::initializer_list<const Shape*> shapes) {
        std::vector<Bounds> all;
        for (const Shape* shape : shapes) {
            const std::vector<Bounds> bounds = shape->bounds();
            members_.push_back({shape, static_cast<std::uint32_t>(all.size())});
            all.insert(all.end(), bounds.begin(), bounds.end());
        }
        tree_ = BoxTree(all);
    }

    [[nodiscard]] const BoxTree& tree() const { return tree_; }

    /// Offers `best` the answer of `ask(shape, piece)` for each piece that `score` does not rule
    /// out. The pieces are numbered from `first_number`.
    template <class Result, class Score, class Ask>
    void search(Best<Result>& best, std::uint64_t first_number, const Score& score,
                const Ask& ask) const {
        tree_.search(best.rank, score, [&](std::uint32_t item, double item_score) {
            auto member = members_.rbegin();
            while (member->first_item > item) {
                ++member;
            }
            if (const std::optional<Result> answer =
                    ask(*member->shape, item - member->first_item)) {
                best.offer(std::max(value_of(*answer), item_score), first_number + item, *answer);
            }
        });
    }

private:
    struct Member {
        const Shape* shape;
        std::uint32_t first_item;
    };

    std::vector<Member> members_;
    BoxTree tree_;
};

/// Scores bounds by a distance from the capsule that nothing inside them can undercut.
auto distance_score(const Capsule& capsule) {
    const Vec3d top = capsule.base + Vec3d(0, capsule.height, 0);
    const double allowance = capsule.radius + touching_gap(capsule.base, {0, 0, 0});
    return [=](const Bounds& bounds) {
        const Vec3d gaps = (bounds.min - top).cwiseMax(capsule.base - bounds.max);
        if (gaps.maxCoeff() <= 0) {
            // The way out of a slanted piece can be longer than the way out of its bounds.
            return -beyond;
        }
        return math::length(gaps.cwiseMax(0.0)) - allowance;
    };
}

/// Scores bounds by a fraction of the motion before which the capsule cannot reach them.
class EntryScore {
public:
    EntryScore(const Capsule& capsule, const Vec3d& motion)
        : margin_(capsule.radius + 4 * touching_gap(capsule.base, motion)),
          axis_{capsule.base, capsule.base + Vec3d(0, capsule.height, 0)},
          path_{axis_.min + motion.cwiseMin(0.0), axis_.max + motion.cwiseMax(0.0)},
          low_(axis_.min.array() - margin_),
          high_(axis_.max.array() + margin_),
          rate_(motion.cwiseInverse().cwiseMin(huge_rate).cwiseMax(-huge_rate)),
          motion_(motion) {}

    double operator()(const Bounds& bounds) const {
        // When the box around the capsule gets there.
        const Vec3d a = (bounds.min - high_).cwiseProduct(rate_);
        const Vec3d b = (bounds.max - low_).cwiseProduct(rate_);
        const double entry = std::max(0.0, a.cwiseMin(b).maxCoeff());
        if (entry > std::min(1.0, a.cwiseMax(b).minCoeff())) {
            return beyond;
        }
        // Many small triangles fit in the corners of that box, where the capsule is not.
        const double reach = margin_ * margin_;
        const double square = squared_gap(axis_, bounds);
        if (square <= reach) {
            return entry;
        }
        if (squared_gap(path_, bounds) > reach) {
            return beyond;
        }
        return std::max(entry, (std::sqrt(square) - margin_) / math::length(motion_));
    }

private:
    /// Stands in for an infinite rate, whose product with 0 would be NaN.
    static constexpr double huge_rate = 1e200;

    static double squared_gap(const Bounds& a, const Bounds& b) {
        const Vec3d gaps = (a.min - b.max).cwiseMax(b.min - a.max).cwiseMax(0.0);
        return math::dot(gaps, gaps);
    }

    double margin_;
    Bounds axis_;
    Bounds path_;  ///< The bounds of the axis over the whole motion.
    Vec3d low_;
    Vec3d high_;
    Vec3d rate_;
    Vec3d motion_;
};

}  // namespace

class Scene::Index {
public:
    explicit Index(Shapes shapes) : shapes_(std::move(shapes)) {
        // This stops compiling when `Shapes` gets a member that has no `Shape`.
        auto& [planes, height_field, boxes, spheres, rotated_boxes, triangles] = shapes_;
        // The order in which they are added is that of the digest.
        trees_[plane_layer] = PieceTree{add(make_planes(planes))};
        const Shape* const upright = add(make_boxes(boxes));
        const Shape* const round = add(make_spheres(spheres));
        if (height_field) {
            trees_[terrain_layer] = PieceTree{add(make_terrain(*height_field))};
        }
        trees_[obstacle_layer] = PieceTree{upright, round, add(make_rotated_boxes(rotated_boxes))};
        trees_[mesh_layer] = PieceTree{add(make_triangles(triangles))};
    }

    [[nodiscard]] const Shapes& shapes() const { return shapes_; }
    [[nodiscard]] std::span<const std::unique_ptr<Shape>> kinds() const { return kinds_; }

    [[nodiscard]] std::optional<Contact> nearest(const Capsule& capsule, double reach,
                                                 Layers layers) const {
        std::optional<Contact> contact;
        Best<Contact> best{contact, reach};
        // Triangles have no inside. From below, the way out of the height field is straight up.
        if (const double depth = layers[terrain_layer] ? depth_in_terrain(capsule.base) : -beyond;
            depth >= 0) {
            best.offer(-depth - capsule.radius, 0, {-depth - capsule.radius, {0, 1, 0}});
            layers[terrain_layer] = false;
        }
        search(layers, best, distance_score(capsule), [&](const Shape& shape, std::uint32_t piece) {
            const Nearest near = shape.nearest(piece, capsule.base, capsule.height);
            return std::optional(Contact{near.distance - capsule.radius, near.normal});
        });
        return contact;
    }

    [[nodiscard]] std::optional<Hit> sweep(const Capsule& capsule, const Vec3d& motion,
                                           Layers layers, bool is_ray) const {
        if (is_ray && depth_in_terrain(capsule.base) >= 0) {
            layers[terrain_layer] = false;
        }
        std::optional<Hit> hit;
        Best<Hit> best{hit, 1};
        search(layers, best, EntryScore(capsule, motion),
               [&](const Shape& shape, std::uint32_t piece) {
                   const bool starts_inside =
                       is_ray && shape.nearest(piece, capsule.base, 0).distance <= 0;
                   return starts_inside ? std::nullopt : shape.sweep(piece, capsule, motion);
               });
        return hit;
    }

    [[nodiscard]] std::optional<double> ground_height(double x, double z) const {
        const std::optional<double> plane =
            shapes_.planes.empty() ? std::nullopt : std::optional<double>(shapes_.planes.back());
        if (!shapes_.height_field) {
            return plane;
        }
        return std::max(plane.value_or(-beyond), terrain_height(*shapes_.height_field, x, z));
    }

    [[nodiscard]] double bottom() const {
        constexpr double infinity = std::numeric_limits<double>::infinity();
        if (ground_height(0, 0)) {
            return -infinity;
        }
        double lowest = infinity;
        for (const PieceTree& pieces : trees_) {
            if (!pieces.tree().empty()) {
                lowest = std::min(lowest, pieces.tree().bounds().min.y());
            }
        }
        return lowest;
    }

private:
    const Shape* add(std::unique_ptr<Shape> kind) {
        return kinds_.emplace_back(std::move(kind)).get();
    }

    [[nodiscard]] double depth_in_terrain(const Vec3d& point) const {
        if (!shapes_.height_field) {
            return -beyond;
        }
        return terrain_height(*shapes_.height_field, point.x(), point.z()) - point.y();
    }

    /// Searches the trees of the layers. Every piece's number is above 0, and rises with its layer.
    template <class Result, class Score, class Ask>
    void search(const Layers& layers, Best<Result>& best, const Score& score,
                const Ask& ask) const {
        for (std::size_t layer = 0; layer < layer_count; ++layer) {
            if (layers[layer] && !trees_[layer].tree().empty()) {
                trees_[layer].search(best, std::uint64_t{layer + 1} << 32, score, ask);
            }
        }
    }

    Shapes shapes_;
    std::vector<std::unique_ptr<Shape>> kinds_;
    std::array<PieceTree, layer_count> trees_;
};

Scene::Scene() : Scene(Shapes{}) {}

Scene::Scene(Shapes shapes) : index_(std::make_shared<Index>(std::move(shapes))) {}

std::optional<Contact> Scene::nearest(const Capsule& capsule, double reach, Solids solids) const {
    return index_->nearest(capsule, reach, layers_of(solids));
}

std::optional<Hit> Scene::sweep(const Capsule& capsule, const Vec3d& motion, Solids solids) const {
    return index_->sweep(capsule, motion, layers_of(solids), false);
}

std::optional<Hit> Scene::ray(const Vec3d& origin, const Vec3d& motion, Solids solids) const {
    return index_->sweep({origin}, motion, layers_of(solids), true);
}

const Shapes& Scene::shapes() const {
    return index_->shapes();
}

std::optional<double> Scene::ground_height(double x, double z) const {
    return index_->ground_height(x, z);
}

double Scene::bottom() const {
    return index_->bottom();
}

void SceneParts::draw(const Scene& scene, Drawing& drawing) {
    for (const std::unique_ptr<Shape>& kind : scene.index_->kinds()) {
        kind->draw(drawing);
    }
}

void SceneParts::digest(const Scene& scene, std::function<void(std::uint64_t)> take) {
    const DigestWords words(std::move(take));
    // The other kinds count themselves, and add nothing to a scene that lacks them.
    const Shapes& shapes = scene.shapes();
    for (const std::size_t count :
         {shapes.planes.size(), shapes.boxes.size(), shapes.spheres.size()}) {
        words.add_count(count);
    }
    for (const std::unique_ptr<Shape>& kind : scene.index_->kinds()) {
        kind->digest(words);
    }
}

}  // namespace ticktape
