// What ticktape itself may do with a scene, besides querying it.
#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include <ticktape/scene/scene.hpp>

#include "scene/box_tree.hpp"

namespace ticktape {

class Vicinity;

/// The few things that every picture of a scene is made of.
class Drawing {
public:
    virtual ~Drawing() = default;

    virtual void plane(float height) = 0;
    virtual void hills(const HeightField& field) = 0;
    virtual void box(const Box& box) = 0;
    virtual void sphere(const Sphere& sphere) = 0;
    virtual void triangles(std::span<const Triangle> triangles) = 0;
};

class SceneParts {
public:
    static void draw(const Scene& scene, Drawing& drawing);

    /// The bounds of the obstacles and the height field's lattice. Nothing if there are neither.
    static std::optional<Bounds> bounds(const Scene& scene);

    /// The normal of one of `shapes().triangles`, on the side from which its corners ran
    /// anticlockwise when it was given. No query depends on that side.
    static math::Vec3d front_of(const Scene& scene, std::size_t triangle);

    /// Whether a ray has hit the back of a triangle, and the front of none.
    static bool is_from_behind(const Scene& scene, const Hit& hit);

    /// Gives `vicinity` the pieces that reach into `region`. False if it has no room for them.
    static bool gather(const Scene& scene, const Bounds& region, Vicinity& vicinity);

    /// Gives the words that tell the scene from any other, whatever the order of its shapes.
    static void digest(const Scene& scene, std::function<void(std::uint64_t)> take);
};

}  // namespace ticktape
