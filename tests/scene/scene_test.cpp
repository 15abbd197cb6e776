#include <algorithm>

#include "scene/formats/scene_file.hpp"
#include "support/catch.hpp"
#include "support/scenes.hpp"
#include "support/text_input.hpp"

namespace ticktape::testing {
namespace {

using math::Vec3d;

Scene scene_of(std::string_view text) {
    return *read_scene(text_file(text)).scene;
}

Vec3d random_point(Random& random, float reach) {
    return {random.real(-reach, reach), random.real(-3, 9), random.real(-reach, reach)};
}

TEST_CASE("Scene queries give the answers worked out by hand") {
    const Scene scene = scene_of("plane 0\nplane -5\nbox 2 0 -1 4 3 1\nsphere -6 2 0 1\n");
    CHECK(scene.nearest({{0, 2, 0}, 0.5}, 9)->distance == 1.5);
    CHECK(scene.nearest({{3, 2.75, 0}}, 9)->distance == -0.25);
    CHECK(scene.overlaps({{1.5, 2, 0}, 0.5}, Solids::obstacles));
    CHECK_FALSE(scene.overlaps({{1.25, 0, 0}, 0.5}, Solids::obstacles));
    CHECK(scene.overlaps({{-6, -9, 0}, 0.5, 9.5}, Solids::obstacles));

    const Hit wall = scene.sweep({{0, 1, 0}, 0.5}, {3, 0, 0}).value();
    CHECK(wall.fraction == 0.5);
    CHECK(wall.base == Vec3d(1.5, 1, 0));
    CHECK(wall.normal == Vec3d(-1, 0, 0));
    CHECK_FALSE(scene.sweep({wall.base, 0.5}, {0, 1, 5}));
    CHECK(scene.sweep({wall.base, 0.5}, {1, 1, 5})->fraction == 0);

    CHECK(scene.ray({0, 2, 0}, {-10, 0, 0})->fraction == 0.5);
    CHECK_FALSE(scene.ray({3, 1, 0}, {9, 0, 0}));
    CHECK(scene.ray({0, 0, 0}, {0, -10, 0}, Solids::ground)->fraction == 0.5);
    CHECK_FALSE(Scene().ray({0, 1, 0}, {0, -9, 0}));
}

TEST_CASE("A height field is two triangles a square, and carries on past its edge") {
    const Scene scene = scene_of("heightfield 10 20 2 2 2\n0 4\n2 8\n");
    CHECK(scene.ground_height(11, 20) == 2);
    CHECK(scene.ground_height(11, 21) == 4);
    CHECK(scene.ground_height(10.5, 21.5) == 3);
    CHECK(scene.ground_height(-1e9, 21) == 1);
    CHECK(scene.ground_height(99, 99) == 8);
    CHECK(scene.ray({1e6, 10, 1e6}, {0, -4, 0})->fraction == 0.5);
    CHECK_FALSE(scene.ray({11, 0, 21}, {0, 9, 0}));
}

TEST_CASE("A height field is as far away as the mesh of its triangles") {
    Random random(22);
    for (const float spacing : {0x1p-10F, 1.0F, 0x1p20F}) {
        for (const float steepness : {0.0F, 1.0F, 1e4F}) {
            Shapes field{{}, HeightField{0, 0, spacing, 9, std::vector<float>(81)}, {}, {}};
            std::vector<float>& heights = field.height_field->heights;
            for (float& height : heights) {
                height = std::round(random.real(-2, 2)) * steepness * spacing;
            }
            Shapes mesh;
            add_sheet(mesh, 8, 8, [&](float u, float v) -> math::Vec3 {
                return {u * 8 * spacing, heights[static_cast<std::size_t>(u * 8 + v * 72)],
                        v * 8 * spacing};
            });
            const Scene hills(field);
            const Scene triangles(mesh);
            for (std::int32_t query = 0; query < 300; ++query) {
                CAPTURE(spacing, steepness, query);
                // Quarters put many points straight above an edge or a corner.
                const double x = static_cast<double>(random.between(8, 24)) / 4 * spacing;
                const double z = static_cast<double>(random.between(8, 24)) / 4 * spacing;
                const double above = random.real(0.01F, 2) * spacing;
                const Capsule point{{x, hills.ground_height(x, z).value() + above, z}};
                REQUIRE(std::abs(hills.nearest(point, 1e30)->distance -
                                 triangles.nearest(point, 1e30)->distance) < 1e-9 * spacing);
            }
        }
    }
}

TEST_CASE("A height field whose spacing is lost to rounding is still solid") {
    const Scene scene = scene_of("heightfield 1e30 0 1 2 2\n0 0\n0 0\n");
    CHECK(scene.nearest({{0, 3, 0}}, 9)->distance == 3);
    CHECK(scene.nearest({{1e30F, 3, 0.5}}, 9)->distance == 3);
}

TEST_CASE("Distances and sweeps agree with brute force") {
    Random random(20);
    std::int32_t hits = 0;
    for (std::int32_t round = 0; round < 30; ++round) {
        const Shapes shapes = random_shapes(random, 40, 12);
        const Scene scene(shapes);
        for (std::int32_t query = 0; query < 60; ++query) {
            CAPTURE(round, query);
            const Vec3d from = random_point(random, 15);
            const Vec3d to = random_point(random, 15);
            const double radius = query % 3 == 0 ? 0 : random.real(0.1F, 1);
            const double distance = slow_distance(shapes, from);
            REQUIRE(std::abs(std::max(0.0, scene.nearest({from}, 1e9)->distance) - distance) <
                    1e-7);
            REQUIRE(scene.overlaps({from, radius}) == (distance <= radius));
            if (distance <= radius) {
                continue;
            }
            const std::optional<Hit> hit =
                radius == 0 ? scene.ray(from, to - from) : scene.sweep({from, radius}, to - from);
            // It stops where it touches, and touches nothing on the way there.
            const Vec3d end = from + (to - from) * (hit ? hit->fraction : 1);
            REQUIRE(slow_clearance(shapes, from, from + (end - from) * 0.999, 0.01) >
                    std::max(0.0, radius - 1e-6));
            if (hit) {
                REQUIRE(std::abs(slow_distance(shapes, end) - radius) < 1e-6);
                REQUIRE((hit->base - end).norm() < 1e-6);
                ++hits;
            }
        }
    }
    CHECK(hits > 400);
}

TEST_CASE("A scene answers as the best of its shapes would, whatever their order") {
    Random random(21);
    // Whole numbers make many ties.
    Shapes shapes;
    const auto whole = [&] {
        return math::Vec3(random_point(random, 6).array().round().cast<float>());
    };
    std::vector<Scene> singles;
    for (std::int32_t i = 0; i < 60; ++i) {
        const math::Vec3 corner = whole();
        shapes.boxes.push_back({corner, corner.array() + 2});
        shapes.spheres.push_back({whole(), 1});
        singles.emplace_back(Shapes{{}, {}, {shapes.boxes.back()}, {}});
        singles.emplace_back(Shapes{{}, {}, {}, {shapes.spheres.back()}});
    }
    const Scene scene(shapes);
    std::reverse(shapes.boxes.begin(), shapes.boxes.end());
    std::reverse(shapes.spheres.begin(), shapes.spheres.end());
    const Scene reversed(shapes);

    for (std::int32_t query = 0; query < 2000; ++query) {
        const Capsule capsule{whole().cast<double>(), 0.5, static_cast<double>(query % 2)};
        const Vec3d motion = whole().cast<double>();
        const Hit miss{2, {0, 0, 0}, {0, 0, 0}};
        double distance = 99;
        double fraction = miss.fraction;
        for (const Scene& single : singles) {
            distance = std::min(distance, single.nearest(capsule, 99)->distance);
            fraction = std::min(fraction, single.sweep(capsule, motion).value_or(miss).fraction);
        }
        REQUIRE(scene.nearest(capsule, 99)->distance == distance);
        REQUIRE(scene.sweep(capsule, motion).value_or(miss).fraction == fraction);
        REQUIRE(scene.nearest(capsule, 99)->normal == reversed.nearest(capsule, 99)->normal);
        REQUIRE(scene.sweep(capsule, motion).value_or(miss).normal ==
                reversed.sweep(capsule, motion).value_or(miss).normal);
    }
}

TEST_CASE("Scene files read as people type them") {
    for (const char* text : {"sphere 0 2.5 0 1\n", "# title\r\n\r\n SPHERE\t0 2.5 0 1 # ball",
                             "sphere,0,2.5,0,1\n", "sphere 0, 2.5, 0, 1\n", "sphere;0;2,5;0;1\n"}) {
        CAPTURE(text);
        CHECK(scene_of(text).nearest({{0, 0, 0}}, 9)->distance == 1.5);
    }
}

TEST_CASE("A malformed scene is refused with its line") {
    CHECK_THROWS_WITH(scene_of("plane 0\nbox 0 3 0 1 1 1\n"),
                      has("file:2: the box is inverted: y runs from 3 to 1"));
    CHECK_THROWS_WITH(scene_of("sphere 0 0 0 -1\n"),
                      has("file:1: the sphere has the negative radius"));
    CHECK_THROWS_WITH(scene_of("shpere 0 0 0 1\n"), has("did you mean 'sphere'?"));
    CHECK_THROWS_WITH(scene_of("sphere 0 0 1\n"), has("write 'sphere X Y Z RADIUS'"));
    CHECK_THROWS_WITH(scene_of("sphere 0 0 1,5\n"), has("Z is '1,5'"));
    CHECK_THROWS_WITH(scene_of("plane nan\n"), has("finite"));
    CHECK_THROWS_WITH(scene_of("heightfield 0 0 0 1 1\n0\n"), has("the spacing is 0"));
    CHECK_THROWS_WITH(scene_of("heightfield 0 0 1 2 2\n0 0\n0\n"),
                      has("file:3: the row has 1 height"));
    CHECK_THROWS_WITH(scene_of("heightfield 0 0 1 2 2\n0 0\n"),
                      has("file:1: the file ends after 1"));
    CHECK_THROWS_WITH(scene_of("heightfield 0 0 1 1e9 1e9\n"), has("more than 2000000"));
    CHECK_THROWS_WITH(scene_of("# nothing\n"), has("no shapes"));
}

TEST_CASE("A height field without heights is refused") {
    Shapes shapes;
    shapes.height_field.emplace();
    CHECK_THROWS_WITH(Scene(shapes), has("0 heights in 0 columns"));
}

}  // namespace
}  // namespace ticktape::testing
