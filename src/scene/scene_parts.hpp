// What ticktape itself may do with a scene, besides querying it.
#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include <ticktape/scene/scene.hpp>

namespace ticktape {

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

    /// Gives the words that tell the scene from any other, whatever the order of its shapes.
    static void digest(const Scene& scene, std::function<void(std::uint64_t)> take);
};

}  // namespace ticktape
