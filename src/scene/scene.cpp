// A scene keeps its solids as convex pieces in trees. ranking.hpp says how a query chooses one.

#include <algorithm>
#include <array>
#include <cstdint>
#include <initializer_list>
#include <limits>
#include <vector>

#include <ticktape/scene/scene.hpp>

#include "scene/box_tree.hpp"
#include "scene/ranking.hpp"
#include "scene/scene_parts.hpp"
#include "scene/shapes/shape.hpp"
#include "scene/vicinity.hpp"

namespace ticktape {
namespace {

/// The pieces of each layer share a tree. An earlier layer wins a tie.
enum Layer : std::uint8_t { plane_layer, terrain_layer, obstacle_layer, mesh_layer, layer_count };

using Layers = std::array<bool, layer_count>;

Layers layers_of(Solids solids) {
    const bool ground = solids == Solids::ground || solids == Solids::all;
    const bool obstacles = solids == Solids::obstacles || solids == Solids::all;
    return {ground, ground, obstacles, solids != Solids::ground};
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
            const Member& member = member_of(item);
            if (const std::optional<Result> answer = ask(*member.shape, item - member.first_item)) {
                best.offer(std::max(value_of(*answer), item_score), first_number + item, *answer);
            }
        });
    }

    /// Gives `vicinity` the pieces that reach into `region`. False if it has no room for them.
    bool gather(const Bounds& region, std::uint64_t first_number, Vicinity& vicinity) const {
        return tree_.for_each_within(region, [&](std::uint32_t item, const Bounds& bounds) {
            const Member& member = member_of(item);
            return vicinity.add(
                {bounds, member.shape, item - member.first_item, first_number + item});
        });
    }

private:
    struct Member {
        const Shape* shape;
        std::uint32_t first_item;
    };

    [[nodiscard]] const Member& member_of(std::uint32_t item) const {
        auto member = members_.rbegin();
        while (member->first_item > item) {
            ++member;
        }
        return *member;
    }

    std::vector<Member> members_;
    BoxTree tree_;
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
        trees_[mesh_layer] = PieceTree{add(make_triangles(triangles, is_reversed_))};
    }

    [[nodiscard]] const Shapes& shapes() const { return shapes_; }
    [[nodiscard]] const BoxTree& triangle_tree() const { return trees_[mesh_layer].tree(); }
    [[nodiscard]] bool is_reversed(std::size_t triangle) const { return is_reversed_[triangle]; }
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
                   StartingGap unknown;
                   return starts_inside ? std::nullopt
                                        : shape.sweep(piece, {capsule, motion, best.rank}, unknown);
               });
        return hit;
    }

    bool gather(const Bounds& region, Vicinity& vicinity) const {
        for (std::size_t layer = 0; layer < layer_count; ++layer) {
            if (!trees_[layer].gather(region, first_number_of(layer), vicinity)) {
                return false;
            }
        }
        return true;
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

    [[nodiscard]] std::optional<Bounds> bounds() const {
        std::optional<Bounds> all;
        if (const std::optional<HeightField>& field = shapes_.height_field) {
            const auto [lowest, highest] = std::ranges::minmax(field->heights);
            const std::size_t rows = field->heights.size() / field->columns;
            const Vec3d first(field->x, lowest, field->z);
            all = Bounds{
                first,
                first + Vec3d(double{field->spacing} * (field->columns - 1), highest - lowest,
                              double{field->spacing} * static_cast<double>(rows - 1))};
        }
        for (const Layer layer : {obstacle_layer, mesh_layer}) {
            if (const BoxTree& tree = trees_[layer].tree(); !tree.empty()) {
                all = all.value_or(tree.bounds()).with(tree.bounds());
            }
        }
        return all;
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

    /// Every piece's number is above 0, and rises with its layer.
    static std::uint64_t first_number_of(std::size_t layer) {
        return std::uint64_t{layer + 1} << 32;
    }

    template <class Result, class Score, class Ask>
    void search(const Layers& layers, Best<Result>& best, const Score& score,
                const Ask& ask) const {
        for (std::size_t layer = 0; layer < layer_count; ++layer) {
            if (layers[layer] && !trees_[layer].tree().empty()) {
                trees_[layer].search(best, first_number_of(layer), score, ask);
            }
        }
    }

    Shapes shapes_;
    std::vector<bool> is_reversed_;  ///< For each triangle.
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

std::optional<Bounds> SceneParts::bounds(const Scene& scene) {
    return scene.index_->bounds();
}

Vec3d SceneParts::front_of(const Scene& scene, std::size_t triangle) {
    const auto& [a, b, c] = scene.shapes().triangles[triangle].corners;
    const Vec3d normal =
        math::normalized(math::cross((b - a).cast<double>(), (c - a).cast<double>()));
    return scene.index_->is_reversed(triangle) ? -normal : normal;
}

bool SceneParts::is_from_behind(const Scene& scene, const Hit& hit) {
    constexpr double parallel = 0.999;
    const Vec3d margin = Vec3d::Constant(1e-3);
    bool has_back = false;
    const bool has_no_front = scene.index_->triangle_tree().for_each_within(
        {hit.base - margin, hit.base + margin}, [&](std::uint32_t triangle, const Bounds&) {
            const double facing = math::dot(front_of(scene, triangle), hit.normal);
            has_back = has_back || facing < -parallel;
            return facing < parallel;
        });
    return has_back && has_no_front;
}

bool SceneParts::gather(const Scene& scene, const Bounds& region, Vicinity& vicinity) {
    return scene.index_->gather(region, vicinity);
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
