// The few things that every picture of a scene is made of.
#pragma once

#include <span>

#include <ticktape/scene/scene.hpp>

namespace ticktape {

class Drawing {
public:
    virtual ~Drawing() = default;

    virtual void plane(float height) = 0;
    virtual void hills(const HeightField& field) = 0;
    virtual void box(const Box& box) = 0;
    virtual void sphere(const Sphere& sphere) = 0;
    virtual void triangles(std::span<const Triangle> triangles) = 0;
};

}  // namespace ticktape
