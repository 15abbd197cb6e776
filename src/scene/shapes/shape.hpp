// What every kind of solid has to provide.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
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

/// How near one capsule was to one piece when it last set out. A body's queries mostly start from
/// the same few places.
struct StartingGap {
    bool is_known = false;
    Vec3d base;
    Nearest near;

    /// What `measure(from)` gives.
    template <class Measure>
    const Nearest& at(const Vec3d& from, const Measure& measure) {
        // The bits are compared, since the sign of a zero can reach a trace.
        const auto bits_of = [](const Vec3d& v) {
            return std::bit_cast<std::array<std::uint64_t, 3>>(std::array{v.x(), v.y(), v.z()});
        };
        if (!is_known || bits_of(base) != bits_of(from)) {
            is_known = true;
            base = from;
            near = measure(from);
        }
        return near;
    }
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

    /// A quick bound: the capsule is no nearer to the piece than this.
    [[nodiscard]] virtual double least_gap(std::uint32_t /*piece*/, const Capsule& capsule) const {
        return -capsule.radius;
    }

    virtual void digest(const DigestWords& words) const = 0;
    virtual void draw(Drawing& drawing) const = 0;

    [[nodiscard]] virtual std::optional<Hit> sweep(std::uint32_t piece, const SweepQuery& sweep,
                                                   StartingGap& start) const {
        const auto measure = [&](const Vec3d& base) {
            return nearest(piece, base, sweep.capsule.height);
        };
        return sweep_convex(sweep, start.at(sweep.capsule.base, measure), measure);
    }
};

// Each `make_` function puts its solids in an order that does not depend on how they were given.
// The shape refers to those solids, so they must outlive it.

std::unique_ptr<Shape> make_planes(std::vector<float>& heights);
std::unique_ptr<Shape> make_spheres(std::vector<Sphere>& spheres);
std::unique_ptr<Shape> make_boxes(std::vector<Box>& boxes);
std::unique_ptr<Shape> make_rotated_boxes(std::vector<RotatedBox>& boxes);

/// Drops the triangles that are repeated or have no area. `is_reversed` gets, for each of the
/// others, whether sorting its corners has turned it over.
std::unique_ptr<Shape> make_triangles(std::vector<Triangle>& triangles,
                                      std::vector<bool>& is_reversed);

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
