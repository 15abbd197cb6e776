// What ticktape itself may do with a scene, besides querying it.
#pragma once

#include <cstdint>
#include <functional>

#include "scene/drawing.hpp"

namespace ticktape {

class SceneParts {
public:
    static void draw(const Scene& scene, Drawing& drawing);

    /// Gives the words that tell the scene from any other, whatever the order of its shapes.
    static void digest(const Scene& scene, std::function<void(std::uint64_t)> take);
};

}  // namespace ticktape
