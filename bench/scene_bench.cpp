#include <cmath>
#include <string>

#include <fmt/format.h>

#include <ticktape/math/trig.hpp>
#include <ticktape/scene/scene.hpp>

#include "play.hpp"
#include "race.hpp"
#include "scene/formats/obj_library.hpp"
#include "scene/formats/scene_file.hpp"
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

constexpr std::int32_t few_squares = 7;     // 98 triangles.
constexpr std::int32_t many_squares = 708;  // 1,002,528.

/// Rolling ground of `squares` by `squares`, in a basin whose rim keeps the body in, as OBJ.
std::string basin(std::int32_t squares, float width) {
    constexpr float rim_height = 1000;
    std::string text;
    for (std::int32_t row = 0; row <= squares; ++row) {
        for (std::int32_t column = 0; column <= squares; ++column) {
            const float x =
                width * (static_cast<float>(column) / static_cast<float>(squares) - 0.5F);
            const float z = width * (static_cast<float>(row) / static_cast<float>(squares) - 0.5F);
            const bool is_rim = row % squares == 0 || column % squares == 0;
            const float y = is_rim ? rim_height : math::sin(x / 5) + math::sin(z / 7);
            text += fmt::format("v {:.6f} {:.6f} {:.6f}\n", x, y, z);
        }
    }
    for (std::int32_t row = 0; row < squares; ++row) {
        for (std::int32_t column = 0; column < squares; ++column) {
            const std::int32_t first = row * (squares + 1) + column + 1;
            text += fmt::format("f {0} {1} {2}\nf {0} {2} {3}\n", first, first + 1,
                                first + squares + 2, first + squares + 1);
        }
    }
    return text;
}

std::shared_ptr<const Scene> scene_of_obj(const std::string& text) {
    return read_scene(InputFile({"basin.obj"}, text_source(text))).scene;
}

/// "Ours" goes from the text of a million triangles to a scene that is ready. The peer is
/// tinyobjloader alone, which only fills arrays.
void load_a_million_triangles(benchmark::State& state) {
    const std::string text = basin(many_squares, 1000);
    const auto parse_only = [&] { tinyobj::ObjReader().ParseFromString(text, ""); };
    race(
        state, 1, [&] { scene_of_obj(text); }, parse_only);
}
BENCHMARK(load_a_million_triangles)->Unit(benchmark::kMillisecond)->Iterations(3);

/// "Ours" is a tick among a million triangles in a basin of that width, and the peer is one among a
/// hundred in a basin 100 wide.
void many_triangles_against_few(benchmark::State& state, const char* model_name, const char* preset,
                                float width) {
    constexpr std::size_t ticks = 36'000;
    const std::vector<Input> play = busy_play(ticks);
    const ModelType model = find_model(builtin_models(), model_name);
    Settings settings = find_preset(model, preset).params;
    assign(settings, "start.pos.y", "9");
    const auto playing_in = [&](const std::string& text) {
        return [&, scene = scene_of_obj(text)] {
            const std::unique_ptr<Simulation> simulation =
                model.create(settings, {1.0F / 60, {}, scene});
            simulation->start();
            for (const Input& input : play) {
                simulation->step(input, 1);
            }
        };
    };
    race(state, ticks, playing_in(basin(many_squares, width)), playing_in(basin(few_squares, 100)));
}
BENCHMARK_CAPTURE(many_triangles_against_few, fps_wide, "fps", "zig", 1000);
BENCHMARK_CAPTURE(many_triangles_against_few, fps_fine, "fps", "zig", 100);
BENCHMARK_CAPTURE(many_triangles_against_few, act_safe_wide, "act", "safe", 1000);
BENCHMARK_CAPTURE(many_triangles_against_few, act_safe_fine, "act", "safe", 100);

}  // namespace
}  // namespace ticktape::bench
