#include <algorithm>

#include "scene/scene_parts.hpp"
#include "scene/vicinity.hpp"
#include "support/catch.hpp"
#include "support/scenes.hpp"

namespace ticktape::testing {
namespace {

using math::Vec3;
using math::Vec3d;

Vec3 point_within(Random& random, float reach) {
    return {random.real(-reach, reach), random.real(-reach, reach), random.real(-reach, reach)};
}

/// With whole numbers, many edges are upright or level, and many results tie.
Shapes scattered(Random& random, std::int32_t count, bool is_whole) {
    const auto point = [&](float reach) -> Vec3 {
        const Vec3 any = point_within(random, reach);
        return is_whole ? Vec3(any.array().round()) : any;
    };
    Shapes shapes;
    for (std::int32_t i = 0; i < count; ++i) {
        const Vec3 corner = point(6);
        if (i % 4 == 0) {
            shapes.rotated_boxes.push_back({{corner, corner + point(3).cwiseAbs()}, point(9) * 45});
        } else {
            shapes.triangles.push_back({{corner, corner + point(3), corner + point(3)}});
        }
    }
    return Scene(shapes).shapes();
}

/// The distance along an upright line to one convex solid is convex, so thirds narrow it down.
double slow_axis_distance(const Shapes& one, const Vec3d& base, double height) {
    const auto at = [&](double up) { return slow_distance(one, base + Vec3d(0, up, 0)); };
    double low = 0;
    double high = height;
    while (high - low > 1e-7) {
        const double third = (high - low) / 3;
        if (at(low + third) < at(high - third)) {
            high -= third;
        } else {
            low += third;
        }
    }
    return at(low);
}

std::vector<Shapes> one_by_one(const Shapes& shapes) {
    std::vector<Shapes> singles;
    for (const RotatedBox& box : shapes.rotated_boxes) {
        singles.emplace_back().rotated_boxes = {box};
    }
    for (const Triangle& triangle : shapes.triangles) {
        singles.emplace_back().triangles = {triangle};
    }
    return singles;
}

std::vector<std::uint64_t> digest_words(const Shapes& shapes) {
    std::vector<std::uint64_t> words;
    SceneParts::digest(Scene(shapes), [&](std::uint64_t word) { words.push_back(word); });
    return words;
}

TEST_CASE("A capsule's distance to a triangle or a rotated box agrees with brute force") {
    Random random(40);
    std::int32_t overlaps = 0;
    for (const bool is_whole : {false, true}) {
        for (const Shapes& one : one_by_one(scattered(random, 200, is_whole))) {
            const Scene scene(one);
            const Vec3 near =
                one.triangles.empty() ? one.rotated_boxes[0].box.max : one.triangles[0].corners[1];
            for (std::int32_t query = 0; query < 40; ++query) {
                Vec3d base = (near + point_within(random, 2)).cast<double>();
                if (is_whole) {
                    base = (base * 2).array().round() / 2;
                }
                const Capsule capsule{base, 0.25, static_cast<double>(query % 4)};
                const Contact contact = scene.nearest(capsule, 99).value();
                const double slow = slow_axis_distance(one, base, capsule.height);
                CAPTURE(is_whole, query, contact.distance);
                REQUIRE(std::abs(std::max(0.0, contact.distance + 0.25) - slow) < 1e-5);
                REQUIRE(std::abs(contact.normal.norm() - 1) < 1e-9);
                // The way out is where the contact says.
                const Vec3d out = base - contact.normal * std::min(0.0, contact.distance);
                REQUIRE(slow_axis_distance(one, out, capsule.height) > 0.25 - 1e-5);
                overlaps += contact.distance < -0.25 ? 1 : 0;
            }
        }
    }
    CHECK(overlaps > 100);
}

TEST_CASE("Sweeps and rays among triangles and rotated boxes agree with brute force") {
    Random random(41);
    std::int32_t hits = 0;
    for (std::int32_t round = 0; round < 20; ++round) {
        const Shapes shapes = scattered(random, 40, round % 2 == 0);
        const Scene scene(shapes);
        for (std::int32_t query = 0; query < 60; ++query) {
            CAPTURE(round, query);
            const Vec3d from = point_within(random, 8).cast<double>();
            const Vec3d motion = point_within(random, 8).cast<double>() - from;
            const double radius = query % 3 == 0 ? 0 : random.real(0.1F, 1);
            if (slow_distance(shapes, from) <= radius + 1e-3) {
                continue;
            }
            const std::optional<Hit> hit =
                radius == 0 ? scene.ray(from, motion) : scene.sweep({from, radius}, motion);
            const Vec3d end = from + motion * (hit ? hit->fraction : 1);
            REQUIRE(slow_clearance(shapes, from, from + (end - from) * 0.999, 0.01) >
                    std::max(0.0, radius - 1e-5));
            if (hit) {
                REQUIRE(std::abs(slow_distance(shapes, end) - radius) < 1e-5);
                ++hits;
            }
        }
    }
    CHECK(hits > 300);
}

TEST_CASE("No ray slips between the triangles of a closed mesh") {
    Shapes shapes;
    add_box_mesh(shapes, {{-1, -1, -1}, {1, 1, 1}});
    add_flat(shapes, {-1, 0.5F, -1}, {2, 0, 0}, {0, 0, 2}, 8);
    const Scene scene(shapes);
    for (std::int32_t column = -8; column <= 8; ++column) {
        for (std::int32_t row = -8; row <= 8; ++row) {
            const double x = column / 8.0;
            const double z = row / 8.0;
            REQUIRE(std::abs(scene.ray({0, 0, 0}, {2 * x, 1, 2 * z})->fraction - 0.5) < 1e-8);
            REQUIRE(std::abs(scene.ray({0, 0, 0}, {2 * x, -2, 2 * z})->fraction - 0.5) < 1e-8);
        }
    }
}

TEST_CASE("A mesh answers as the best of its triangles would, whatever their order") {
    Random random(42);
    Shapes shapes = scattered(random, 120, true);
    const Scene scene(shapes);
    std::vector<Scene> singles;
    for (const Shapes& one : one_by_one(shapes)) {
        singles.emplace_back(one);
    }
    const std::vector<std::uint64_t> words = digest_words(shapes);
    std::ranges::reverse(shapes.rotated_boxes);
    std::ranges::reverse(shapes.triangles);
    for (Triangle& triangle : shapes.triangles) {
        std::swap(triangle.corners[0], triangle.corners[random.next() % 3]);
    }
    shapes.triangles.push_back(shapes.triangles.front());
    const Scene shuffled(shapes);
    CHECK(digest_words(shapes) == words);

    for (std::int32_t query = 0; query < 2000; ++query) {
        const Capsule capsule{point_within(random, 7).array().round().cast<double>(), 0.5,
                              static_cast<double>(query % 2)};
        const Vec3d motion = point_within(random, 4).array().round().cast<double>();
        const Hit miss{2, {0, 0, 0}, {0, 0, 0}};
        double distance = 99;
        double fraction = miss.fraction;
        for (const Scene& single : singles) {
            distance = std::min(distance, single.nearest(capsule, 99)->distance);
            fraction = std::min(fraction, single.sweep(capsule, motion).value_or(miss).fraction);
        }
        CAPTURE(query);
        REQUIRE(scene.nearest(capsule, 99)->distance == distance);
        REQUIRE(scene.sweep(capsule, motion).value_or(miss).fraction == fraction);
        REQUIRE(scene.nearest(capsule, 99)->normal == shuffled.nearest(capsule, 99)->normal);
        REQUIRE(scene.sweep(capsule, motion).value_or(miss).normal ==
                shuffled.sweep(capsule, motion).value_or(miss).normal);
    }
}

TEST_CASE("Every number of a rotated box or a triangle is in the scene's digest") {
    Shapes shapes;
    shapes.rotated_boxes = {{{{0, 0, 0}, {1, 2, 3}}, {10, 20, 30}}};
    shapes.triangles = {{{Vec3(0, 0, 0), Vec3(1, 0, 0), Vec3(0, 1, 1)}}};
    const std::vector<std::uint64_t> words = digest_words(shapes);
    auto& [box, degrees] = shapes.rotated_boxes[0];
    auto& [a, b, c] = shapes.triangles[0].corners;
    for (Vec3* vector : {&box.min, &box.max, &degrees, &a, &b, &c}) {
        for (float& number : *vector) {
            number += 0.25F;
            CHECK(digest_words(shapes) != words);
            number -= 0.25F;
        }
    }
}

TEST_CASE("The vicinity of a body answers as the whole scene does, in every bit") {
    Random random(53);
    std::int32_t hits = 0;
    for (std::int32_t round = 0; round < 40; ++round) {
        const Scene scene(round % 2 == 0 ? random_mesh_room(random, 8)
                                         : random_shapes(random, 30, 8));
        for (std::int32_t move = 0; move < 100; ++move) {
            Capsule capsule{math::Vec3{random.real(-7, 7), random.real(0, 3), random.real(-7, 7)}
                                .cast<double>(),
                            0.4, 1};
            Vicinity near(scene, capsule, {0, 0, 0}, {0, 0, 0});
            for (std::int32_t query = 0; query < 12; ++query) {
                const float most = query == 9 ? 20 : 0.7F;
                const math::Vec3d motion =
                    math::Vec3{random.real(-most, most), random.real(-most, 0),
                               random.real(-most, most)}
                        .cast<double>();
                const std::optional<Contact> deepest = scene.nearest(capsule, -1e-7);
                const std::optional<Contact> overlap = near.overlap(capsule, 1e-7);
                REQUIRE(overlap.has_value() == deepest.has_value());
                REQUIRE((!overlap || (overlap->distance == deepest->distance &&
                                      overlap->normal == deepest->normal)));
                const std::optional<Hit> slow = scene.sweep(capsule, motion);
                const std::optional<Hit> quick = near.sweep(capsule, motion);
                REQUIRE(quick.has_value() == slow.has_value());
                REQUIRE((!quick || (quick->base == slow->base && quick->normal == slow->normal)));
                hits += quick ? 1 : 0;
                capsule.base = quick ? quick->base : math::Vec3d(capsule.base + motion);
            }
        }
    }
    CHECK(hits > 10'000);
}

}  // namespace
}  // namespace ticktape::testing
