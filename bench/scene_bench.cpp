#include <cmath>

#include <ticktape/scene/scene.hpp>

#include "play.hpp"
#include "race.hpp"
#include "sim/model/settings.hpp"

namespace ticktape::bench {
namespace {

/// A floor with one shape for every 100 square units, in a square around the origin.
std::shared_ptr<const Scene> level_with(std::int32_t count) {
    Random random(2);
    Shapes shapes;
    shapes.planes = {0};
    const float reach = 5 * std::sqrt(static_cast<float>(count));
    for (std::int32_t i = 1; i < count; ++i) {
        const math::Vec3 corner{random.real(-reach, reach), 0, random.real(-reach, reach)};
        const math::Vec3 size{random.real(1, 5), random.real(1, 5), random.real(1, 5)};
        if (i % 3 == 0) {
            shapes.spheres.push_back({corner, size.x() / 2});
        } else {
            shapes.boxes.push_back({corner, corner + size});
        }
    }
    return std::make_shared<Scene>(shapes);
}

/// "Ours" is a tick among 10,000 shapes and the peer is one among 10. The small level is soon left
/// behind, which makes it as cheap as it can be.
void many_shapes_against_few(benchmark::State& state, const char* model_name, const char* preset) {
    constexpr std::size_t ticks = 36'000;
    const std::vector<Input> play = busy_play(ticks);
    const ModelType model = find_model(builtin_models(), model_name);
    Settings settings = find_preset(model, preset).params;
    if (std::string_view(preset) != "original") {
        assign(settings, "start.pos.y", "9");  // A colliding body drops in from above the shapes.
    }
    const auto playing_among = [&](std::int32_t shapes) {
        return [&, scene = level_with(shapes)] {
            const std::unique_ptr<Simulation> simulation =
                model.create(settings, {1.0F / 60, {}, scene});
            simulation->start();
            for (const Input& input : play) {
                simulation->step(input, 1);
            }
        };
    };
    race(state, ticks, playing_among(10'000), playing_among(10));
}
BENCHMARK_CAPTURE(many_shapes_against_few, fps, "fps", "zig");
BENCHMARK_CAPTURE(many_shapes_against_few, act, "act", "original");
BENCHMARK_CAPTURE(many_shapes_against_few, act_safe, "act", "safe");

}  // namespace
}  // namespace ticktape::bench
