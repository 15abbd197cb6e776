// What every kind of solid has to provide.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include <ticktape/scene/scene.hpp>

#include "base/value.hpp"
#include "scene/box_tree.hpp"
#include "scene/scene_parts.hpp"
#include "scene/shapes/convex.hpp"

namespace ticktape {

/// Takes the words that a digest is made of. Snapshots store the digest, so no shape may change its
/// words.
class DigestWords {
public:
    explicit DigestWords(std::function<void(std::uint64_t)> take) : take_(std::move(take)) {}

    void add_count(std::uint64_t count) const { take_(count); }
    void add_numbers(std::span<const float> numbers) const {
        for (const float number : numbers) {
            take_(canonical_bits(number));
        }
    }

private:
    std::function<void(std::uint64_t)> take_;
};

/// All of a scene's solids of one kind, as numbered convex pieces.
class Shape {
public:
    virtual ~Shape() = default;

    /// The bounds of each piece.
    [[nodiscard]] virtual std::vector<Bounds> bounds() const = 0;

    /// The point of a piece that is nearest to the line from `base` up to `height` above it.
    [[nodiscard]] virtual Nearest nearest(std::uint32_t piece, const Vec3d& base,
                                          double height) const = 0;

    virtual void digest(const DigestWords& words) const = 0;
    virtual void draw(Drawing& drawing) const = 0;

    [[nodiscard]] virtual std::optional<Hit> sweep(std::uint32_t piece, const Capsule& capsule,
                                                   const Vec3d& motion) const {
        return sweep_convex(capsule, motion, [&](const Vec3d& base) {
            return nearest(piece, base, capsule.height);
        });
    }
};

// Each `make_` function puts its solids in an order that does not depend on how they were given.
// The shape refers to those solids, so they must outlive it.

std::unique_ptr<Shape> make_planes(std::vector<float>& heights);
std::unique_ptr<Shape> make_spheres(std::vector<Sphere>& spheres);
std::unique_ptr<Shape> make_boxes(std::vector<Box>& boxes);
std::unique_ptr<Shape> make_rotated_boxes(std::vector<RotatedBox>& boxes);

/// Drops the triangles that are repeated or have no area.
std::unique_ptr<Shape> make_triangles(std::vector<Triangle>& triangles);

/// Throws Error if the field has no whole row or no spacing.
std::unique_ptr<Shape> make_terrain(const HeightField& field);

/// The height of the field's surface at (x, z).
double terrain_height(const HeightField& field, double x, double z);

/// Sorts `items` by the array that `numbers_of` gives for each.
template <class Item, class NumbersOf>
void sort_by_numbers(std::vector<Item>& items, NumbersOf numbers_of) {
    std::sort(items.begin(), items.end(),
              [&](const Item& a, const Item& b) { return numbers_of(a) < numbers_of(b); });
}

/// Adding zero turns -0 into 0, so that equal shapes have equal bits.
inline math::Vec3 without_minus_zero(const math::Vec3& v) {
    return v.array() + 0.0F;
}

}  // namespace ticktape
