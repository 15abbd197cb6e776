// A body that players would accept: banks, gullies, corners, stairs and meshes.

#include <algorithm>
#include <vector>

#include <ticktape/math/trig.hpp>

#include "models/act.hpp"
#include "models/fps.hpp"
#include "support/catch.hpp"
#include "support/scenes.hpp"

namespace ticktape::testing {
namespace {

using math::Vec3;
using math::Vec3d;
using models::act::Act;
using models::fps::Fps;

struct Pace {
    Vec3 feet;
    bool grounded;
};

using Path = std::vector<Pace>;

/// One model's body, which holds w and so heads for -z, turned `yaw` radians to the left.
struct Walkabout {
    bool is_act = false;
    float speed = 20;
    float step_height = 0;
    Vec3 start{0, 0, 0};
    float yaw = 0;

    [[nodiscard]] Path through(const Shapes& shapes, std::int32_t ticks) const {
        const Context context{1.0F / 60, {}, std::make_shared<Scene>(shapes)};
        if (is_act) {
            Act::Params params = Act::presets().back().params;
            params.move_speed = speed;
            params.start_yaw = yaw / math::degree;
            params.head = {0, 0, 0};
            return follow<Act>(params, Vec3(0, 1, 0), context, ticks);
        }
        Fps::Params params;
        params.walk_speed = speed;
        params.max_acceleration *= std::max(1.0F, speed / 20);
        params.start_yaw = yaw;
        return follow<Fps>(params, Vec3(0, 0, 0), context, ticks);
    }

    template <class Model>
    [[nodiscard]] Path follow(typename Model::Params params, const Vec3& anchor,
                              const Context& context, std::int32_t ticks) const {
        params.step_height = step_height;
        params.start_position = start + anchor;
        const Model model(params, context);
        typename Model::State state;
        model.start(state);
        Input input;
        input.keys.set("w", true);
        Path path;
        for (std::int32_t tick = 0; tick < ticks; ++tick) {
            model.step(state, input);
            path.push_back({state.position - anchor, state.grounded});
        }
        return path;
    }
};

std::vector<Walkabout> all_walkers(float step_height) {
    return {{false, 20, step_height},
            {false, 2, step_height},
            {false, 60, step_height},
            {true, 3, step_height},
            {true, 12, step_height}};
}

bool stays_grounded(std::span<const Pace> path) {
    return std::ranges::all_of(path, &Pace::grounded);
}

float highest(const Path& path) {
    return std::ranges::max(path, {}, [](const Pace& pace) { return pace.feet.y(); }).feet.y();
}

/// How much longer the last `ticks` of a path are than the straight line between their ends.
float wandering(const Path& path, std::size_t ticks) {
    const std::span<const Pace> end = std::span(path).last(ticks);
    float length = 0;
    for (std::size_t i = 1; i < end.size(); ++i) {
        length += (end[i].feet - end[i - 1].feet).norm();
    }
    return length - 2 * (end.back().feet - end.front().feet).norm();
}

/// A level floor, and from z = -1 on a flight of steps that ends in a landing.
Shapes flight(float rise, float run, std::int32_t steps, bool as_mesh) {
    constexpr float far = 900;
    Shapes shapes;
    for (std::int32_t step = 0; step <= steps; ++step) {
        const auto n = static_cast<float>(step);
        const float front = step == 0 ? far : -1 - run * (n - 1);
        const float back = step == steps ? -far : -1 - run * n;
        const Box box{{-far, -20, back}, {far, rise * n, front}};
        if (as_mesh) {
            add_box_mesh(shapes, box);
        } else {
            shapes.boxes.push_back(box);
        }
    }
    return shapes;
}

TEST_CASE("A body keeps its footing where a floor meets a bank or a wall") {
    for (const float floor_rise : {0.0F, 0.3F, -0.3F}) {
        for (const float bank_rise : {1.2F, 3.0F, 1000.0F}) {
            Shapes mesh;
            add_flat(mesh, {-900, 0, -2}, {1800, 0, 0}, Vec3(0, -floor_rise, 1) * 8);
            add_flat(mesh, {-900, 0, -2}, {1800, 0, 0}, Vec3(0, 1, -1 / bank_rise) * 8);
            const Shapes field{
                {}, HeightField{0, -10, 8, 1, {8 * bank_rise, 0, -8 * floor_rise}}, {}, {}};
            for (const Shapes& shapes : {mesh, field}) {
                for (Walkabout walker : all_walkers(0)) {
                    for (const float yaw : {0.0F, 0.3F, 1.2F}) {
                        CAPTURE(floor_rise, bank_rise, shapes.triangles.size(), walker.is_act,
                                walker.speed, yaw);
                        walker.yaw = yaw;
                        walker.start.y() = -2 * floor_rise;
                        const Path path = walker.through(shapes, 300);
                        REQUIRE(stays_grounded(path));
                        REQUIRE(std::abs(path.back().feet.y()) < 0.3F);
                    }
                }
            }
        }
    }
}

TEST_CASE("A body stands in a V, and walks along it uphill and downhill") {
    for (const float rise : {0.0F, 0.4F, -0.4F}) {
        Shapes gully;
        for (const float side : {-1.0F, 1.0F}) {
            add_flat(gully, {0, -10 * rise, 10}, Vec3(0, rise, -1) * 500, {side * 5, 9, 0});
        }
        for (Walkabout walker : all_walkers(0)) {
            for (const float yaw : {0.0F, 0.2F}) {
                CAPTURE(rise, walker.is_act, walker.speed, yaw);
                walker.start = {0, 0.3F, 0};
                walker.yaw = yaw;
                const Path path = walker.through(gully, 300);
                CHECK(stays_grounded(path));
                CHECK(path[239].feet.z() - path.back().feet.z() > walker.speed * 0.7F);
            }
        }
    }
}

TEST_CASE("A body that has sunk into a slot walks out of it") {
    for (Walkabout walker : all_walkers(0)) {
        CAPTURE(walker.is_act, walker.speed);
        const float half = walker.is_act ? 0.47F : 0.38F;
        const Shapes slot{
            {}, {}, {{{-9, -9, -900}, {9, 0, -half}}, {{-9, -9, half}, {9, 0, 9}}}, {}};
        walker.start.y() = walker.is_act ? -0.329F : -0.275F;
        const Pace end = walker.through(slot, 200).back();
        CHECK(end.feet.z() < -3);
        CHECK(end.feet.y() == 0);
    }
}

TEST_CASE("A body comes to rest in a corner of any width") {
    for (const float slant : {0.05F, 0.2F, 0.5F, 1.0F, 3.0F}) {
        Shapes corner{{0}, {}, {}, {}};
        for (const float side : {-1.0F, 1.0F}) {
            add_flat(corner, {0.3F, -1, -4}, Vec3(side, 0, slant) * 50, {0, 9, 0});
        }
        for (const Walkabout& walker : all_walkers(0)) {
            CAPTURE(slant, walker.is_act, walker.speed);
            const Path path = walker.through(corner, 3000);
            CHECK((path.back().feet - path[2999 - 1].feet).norm() < 1e-6F);
            CHECK(std::abs(path.back().feet.x() - 0.3F) < 1e-3F);
        }
    }
}

TEST_CASE("A body takes stairs up and down, without a hop") {
    for (const auto& [rise, run] :
         {std::pair{0.15F, 0.3F}, {0.2F, 0.25F}, {0.3F, 0.6F}, {0.55F, 1.0F}}) {
        for (const float way : {1.0F, -1.0F}) {
            for (const bool as_mesh : {false, true}) {
                const Shapes stairs = flight(way * rise, run, 6, as_mesh);
                for (Walkabout walker : all_walkers(std::max(rise, 0.3F))) {
                    for (const float yaw : {0.0F, 0.9F}) {
                        CAPTURE(rise, way, as_mesh, walker.is_act, walker.speed, yaw);
                        walker.yaw = yaw;
                        const Path path = walker.through(stairs, 600);
                        REQUIRE(stays_grounded(path));
                        REQUIRE(std::abs(path.back().feet.y() - way * rise * 6) < 1e-5F);
                        REQUIRE(std::ranges::is_sorted(path, [&](const Pace& a, const Pace& b) {
                            return way * a.feet.y() < way * b.feet.y() - 1e-5F;
                        }));
                    }
                }
            }
        }
    }
}

TEST_CASE("A body takes a step whose face is a bank") {
    for (const float run : {0.52F, 0.45F, 0.3F}) {
        Shapes kerb{{0}, {}, {{{-9, 0, -900}, {9, 0.54F, -3 - run}}}, {}};
        add_flat(kerb, {-9, 0, -3}, {18, 0, 0}, {0, 0.54F, -run});
        for (const Walkabout& walker : all_walkers(0.6F)) {
            CAPTURE(run, walker.is_act, walker.speed);
            const Path path = walker.through(kerb, 300);
            CHECK(stays_grounded(path));
            CHECK(std::abs(path.back().feet.y() - 0.54F) < 1e-5F);
        }
    }
}

TEST_CASE("A body gets past the side edge of a ramp, wherever it meets that") {
    for (const float degrees : {12.0F, 25.0F, 40.0F}) {
        Shapes ramp{{0}, {}, {}, {}};
        ramp.rotated_boxes = {{{{0, -0.5F, -10}, {3, 0.5F, 2}}, {degrees, 0, 0}}};
        for (Walkabout walker : all_walkers(0.3F)) {
            for (std::int32_t aside = 0; aside <= 10; ++aside) {
                CAPTURE(degrees, walker.is_act, walker.speed, aside);
                walker.start.x() = -0.05F * static_cast<float>(aside);
                CHECK(walker.through(ramp, 600).back().feet.z() < -10);
            }
        }
    }
}

TEST_CASE("A body that slides along a wall steps up as soon as that becomes a kerb") {
    const Shapes kerb{{0}, {}, {{{-5, 0, -90}, {900, 0.25F, -1}}, {{-5, 0, -90}, {6, 2, -1}}}, {}};
    for (Walkabout walker : all_walkers(0.4F)) {
        for (const float toward_wall : {0.03F, 0.17F, 0.5F}) {
            CAPTURE(walker.is_act, walker.speed, toward_wall);
            walker.start.z() = -0.5F;
            walker.yaw = toward_wall - math::pi / 2;
            const Path path = walker.through(kerb, 900);
            const auto up =
                std::ranges::find_if(path, [](const Pace& pace) { return pace.feet.y() > 0.24F; });
            REQUIRE(up != path.end());
            // At its own angle, it needs so far to cross its radius. `fps` first has to turn.
            CHECK(up->feet.x() < 7 + 0.5F / toward_wall + walker.speed / 4);
        }
    }
}

TEST_CASE("A body that meets stairs from the side goes up or along them, and does not stop") {
    Shapes stairs{{0}, {}, {}, {}};
    for (const float step : {1.0F, 2.0F, 3.0F, 4.0F}) {
        stairs.boxes.push_back({{step / 2, 0, -900}, {900, step / 4, -2}});
    }
    for (Walkabout walker : all_walkers(0.4F)) {
        for (std::int32_t along = 0; along < 20; ++along) {
            for (const float yaw : {-0.4F, 0.4F}) {
                CAPTURE(walker.is_act, walker.speed, along, yaw);
                walker.start = {0.1F * static_cast<float>(along), 0, -1.2F};
                walker.yaw = yaw;
                // Straight at the corner of a step that is too high, a body may come to rest.
                const float aim = walker.start.x() - 0.8F * std::tan(yaw);
                const bool is_at_corner = std::abs(std::remainder(aim, 0.5F)) < 0.07F;
                const Path path = walker.through(stairs, 300);
                CHECK((is_at_corner ||
                       (path.back().feet - path[239].feet).norm() > 0.1F * walker.speed));
            }
        }
    }
}

TEST_CASE("A step height lets a body climb no wall, and keeps it from no fall") {
    for (Walkabout walker : all_walkers(0.3F)) {
        for (const float yaw : {0.0F, 1.0F}) {
            CAPTURE(walker.is_act, walker.speed, yaw);
            walker.yaw = yaw;
            for (const bool as_mesh : {false, true}) {
                CHECK(highest(walker.through(flight(0.32F, 1, 1, as_mesh), 300)) < 1e-5F);
                CHECK(highest(walker.through(flight(0.2F, 0.05F, 20, as_mesh), 300)) < 1e-5F);
                CHECK_FALSE(stays_grounded(walker.through(flight(-0.9F, 1, 1, as_mesh), 300)));
            }
            const Shapes bank{{}, HeightField{0, -6, 4, 1, {5, 0}}, {}, {}};
            CHECK(highest(walker.through(bank, 300)) < 1e-5F);
            const Shapes fence{{0}, {}, {{{-900, 0, -2}, {900, 0.35F, -2}}}, {}};
            CHECK(walker.through(fence, 300).back().feet.z() > -2);
        }
    }
}

TEST_CASE("A body does not catch on the edges between triangles") {
    Random random(50);
    for (std::int32_t round = 0; round < 40; ++round) {
        const Vec3 across(1, round % 2 == 0 ? 0 : random.real(-0.3F, 0.3F), 0);
        const Vec3 along(0, round % 2 == 0 ? 0 : random.real(-0.3F, 0.3F), 1);
        const Vec3 wall = across * random.real(-0.5F, 0.5F) + along;
        const auto level_of = [&](std::int32_t parts) {
            Shapes shapes;
            add_flat(shapes, (across + along) * -40, across * 80, along * 80, parts);
            add_flat(shapes, across * -2 - wall * 40 - Vec3(0, 2, 0), wall * 80, {0, 8, 0}, parts);
            return shapes;
        };
        Walkabout walker =
            all_walkers(round % 3 == 0 ? 0.3F : 0)[static_cast<std::size_t>(round % 5)];
        walker.yaw = random.real(0, 1);
        const auto ticks = static_cast<std::int32_t>(std::min(200.0F, 1800 / walker.speed));
        const Path whole = walker.through(level_of(1), ticks);
        const Path cut = walker.through(level_of(97), ticks);
        CAPTURE(round);
        CHECK((whole.back().feet - cut.back().feet).norm() < 0.005F * whole.back().feet.norm());
        CHECK(stays_grounded(cut));
    }
}

TEST_CASE("A body never passes through a mesh, at any speed") {
    Random random(51);
    for (std::int32_t round = 0; round < 32; ++round) {
        const Shapes room = random_mesh_room(random, 8);
        Fps::Params params;
        const float boost =
            std::array{1.0F, 0.2F, 50.0F, 1e6F}[static_cast<std::size_t>(round % 4)];
        params.walk_speed *= boost;
        params.max_acceleration *= boost;
        params.jump_speed *= std::max(1.0F, boost);
        params.step_height = round % 8 < 4 ? 0 : 0.4F;
        params.start_position = {0, 12, 0};
        const Scene scene(room);
        const Fps model(params, {1.0F / 60, {}, std::make_shared<Scene>(scene)});
        Shapes floor;
        floor.triangles.assign(room.triangles.begin() + 12, room.triangles.begin() + 12 + 128);
        const Scene floor_alone(floor);
        Fps::State state;
        model.start(state);
        Input input;
        for (std::int32_t tick = 0; tick < 1000; ++tick) {
            CAPTURE(round, tick);
            fidget(input, random);
            model.step(state, input);
            const Vec3d base = state.position.cast<double>() + Vec3d(0, 0.4, 0);
            REQUIRE(slow_distance(room, base) > 0.399);
            REQUIRE(floor_alone.ray(base, {0, -20, 0}));
            REQUIRE(base.y() < 15);
        }
    }
}

TEST_CASE("With steady input, a body in a mesh does not tremble") {
    Random random(52);
    for (std::int32_t round = 0; round < 150; ++round) {
        const Shapes room = random_mesh_room(random, 8);
        Walkabout walker =
            all_walkers(round % 2 == 0 ? 0 : 0.3F)[static_cast<std::size_t>(round % 5)];
        walker.start = {random.real(-6, 6), 8, random.real(-6, 6)};
        walker.yaw = random.real(-3, 3);
        const Path path = walker.through(room, 2000);
        CAPTURE(round, walker.is_act, walker.speed, walker.step_height);
        CHECK(wandering(path, 100) < 1e-3F);
        CHECK(stays_grounded(std::span(path).last(100)));
    }
}

}  // namespace
}  // namespace ticktape::testing
