// Only the solids that a body can reach decide how it walks.

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>
#include <vector>

#include <ticktape/error.hpp>
#include <ticktape/scene/walker.hpp>

#include "support/catch.hpp"
#include "support/scenes.hpp"

namespace ticktape::testing {
namespace {

using math::Vec3;

constexpr float cell_reach = 6;
constexpr float walk_dt = 1.0F / 60;

enum class SolidKind : std::uint8_t { plane, height_field, box, sphere, rotated_box, triangle };

constexpr std::array solid_kinds = {SolidKind::plane,       SolidKind::height_field,
                                    SolidKind::box,         SolidKind::sphere,
                                    SolidKind::rotated_box, SolidKind::triangle};

template <class Item>
Item one_of(Random& random, std::initializer_list<Item> items) {
    return items.begin()[random.next() % items.size()];
}

Vec3 any_vector(Random& random, float reach) {
    return {random.real(-reach, reach), random.real(-reach, reach), random.real(-reach, reach)};
}

/// Adds a solid that is within three times `size` of `place`, or ground at about its height.
void add_solid(Shapes& shapes, SolidKind kind, const Vec3& place, float size, Random& random) {
    const Box box{place, place + any_vector(random, size).cwiseAbs()};
    const auto corner = [&] { return Vec3(place + any_vector(random, size)); };
    switch (kind) {
        case SolidKind::plane: shapes.planes.push_back(place.y()); break;
        case SolidKind::height_field:
            if (!shapes.height_field) {
                shapes.height_field = {-cell_reach, -cell_reach, cell_reach / 2, 5, {}};
                std::generate_n(std::back_inserter(shapes.height_field->heights), 25,
                                [&] { return corner().y(); });
            }
            break;
        case SolidKind::box: shapes.boxes.push_back(box); break;
        case SolidKind::sphere: shapes.spheres.push_back({place, size / 2}); break;
        case SolidKind::rotated_box:
            shapes.rotated_boxes.push_back({box, any_vector(random, 180)});
            break;
        case SolidKind::triangle:
            shapes.triangles.push_back({{corner(), corner(), corner()}});
            break;
    }
}

/// A closed cell around the origin, with `crowd` solids each of some of the kinds.
Shapes crowded_cell(Random& random, std::int32_t crowd) {
    Shapes shapes;
    add_walls(shapes, {Vec3::Constant(-cell_reach), Vec3::Constant(cell_reach)});
    for (const SolidKind kind : solid_kinds) {
        const bool is_ground = kind == SolidKind::plane || kind == SolidKind::height_field;
        const std::int32_t count = one_of(random, {0, is_ground ? 1 : crowd});
        for (std::int32_t i = 0; i < count; ++i) {
            // Whole numbers make many ties.
            Vec3 place = any_vector(random, cell_reach).array().round();
            place.y() = is_ground ? -4 : place.y() / 4 - 4;
            add_solid(shapes, kind, place, one_of(random, {1.0F, 3.0F}), random);
        }
    }
    return shapes;
}

/// The same solids in another order, and more of one kind that are far outside the cell.
Shapes with_far_solids(Shapes shapes, SolidKind kind, Random& random) {
    for (std::int64_t count = random.between(1, 30); count > 0; --count) {
        const float distance = one_of(random, {100.0F, 7000.0F, 1e9F, 1e30F});
        Vec3 place = any_vector(random, distance);
        if (kind == SolidKind::plane || kind == SolidKind::height_field) {
            place.y() = -distance;
        } else {
            place[random.between(0, 2)] = one_of(random, {-distance, distance});
        }
        add_solid(shapes, kind, place, distance / 10, random);
    }
    std::ranges::reverse(shapes.planes);
    std::ranges::reverse(shapes.boxes);
    std::ranges::reverse(shapes.spheres);
    std::ranges::reverse(shapes.rotated_boxes);
    std::ranges::reverse(shapes.triangles);
    return shapes;
}

bool is_in_cell(const Body& body) {
    return (body.capsule().base.array().abs() < double{cell_reach}).all();
}

using BodyBits = std::array<std::uint32_t, 7>;

BodyBits bits_of(const Body& body) {
    const Vec3& p = body.position;
    const Vec3& v = body.velocity;
    return std::bit_cast<BodyBits>(
        std::array{p.x(), p.y(), p.z(), v.x(), v.y(), v.z(), body.grounded ? 1.0F : 0.0F});
}

/// The body in each tick of a walk that the seed decides. It may start inside solids: if it is
/// wedged the walk is empty, and if it is pushed out of the cell the walk ends there.
std::vector<BodyBits> walk_in_cell(const Shapes& shapes, std::uint64_t seed, float speed,
                                   std::int32_t ticks) {
    Random random(seed);
    const Walker walker(Scene(shapes), one_of(random, {45.0F, 45.0F, 0.0F, 89.0F}));
    Body body{any_vector(random, 4) - Vec3(0, 2, 0), {0, 0, 0}};
    body.radius = one_of(random, {0.4F, 0.4F, 0.01F, 1.0F});
    body.height = one_of(random, {0.0F, 1.8F, 3.0F});
    body.step_height = one_of(random, {0.0F, 0.3F, 2.0F});
    try {
        walker.place(body);
    } catch (const Error&) {
        return {};
    }
    std::vector<BodyBits> path = {bits_of(body)};
    if (!is_in_cell(body)) {
        return path;
    }
    Vec3 wish(0, 0, 0);
    for (std::int32_t tick = 0; tick < ticks; ++tick) {
        if (tick % 20 == 0) {
            wish = any_vector(random, speed);
        }
        if (random.one_in(60) && body.grounded) {
            body.velocity.y() = std::abs(wish.y());
            body.grounded = false;
        }
        const float fall = body.grounded ? 0 : 5 * speed * walk_dt;
        body.velocity = {wish.x(), body.velocity.y() - fall, wish.z()};
        walker.move(body, walk_dt);
        CAPTURE(tick);
        REQUIRE(is_in_cell(body));
        path.push_back(bits_of(body));
    }
    return path;
}

struct WalkTrial {
    std::int32_t rounds;
    std::int32_t crowd;
    float speed;
    std::int32_t ticks;
};

void require_same_walks(const WalkTrial& trial, Random& random) {
    const auto [rounds, crowd, speed, ticks] = trial;
    std::int32_t whole_walks = 0;
    for (std::int32_t round = 0; round < rounds; ++round) {
        CAPTURE(round, speed);
        const Shapes cell = crowded_cell(random, crowd);
        const std::uint64_t seed = random.next();
        const std::vector<BodyBits> alone = walk_in_cell(cell, seed, speed, ticks);
        for (const SolidKind kind : solid_kinds) {
            CAPTURE(kind);
            const bool is_same =
                walk_in_cell(with_far_solids(cell, kind, random), seed, speed, ticks) == alone;
            REQUIRE(is_same);
        }
        whole_walks += std::ssize(alone) > ticks ? 1 : 0;
    }
    CHECK(whole_walks > rounds / 3);
}

TEST_CASE("A solid out of reach changes no bit of a walk") {
    Random random(60);
    for (const float speed : {5.0F, 20.0F, 1000.0F}) {
        require_same_walks({.rounds = 30, .crowd = 15, .speed = speed, .ticks = 200}, random);
    }
}

TEST_CASE("A solid out of reach changes no bit of a walk at extreme speeds") {
    Random random(61);
    for (const float speed : {1e-30F, 1e7F, 1e13F, 1e18F, 1e35F}) {
        require_same_walks({.rounds = 15, .crowd = 15, .speed = speed, .ticks = 40}, random);
    }
}

TEST_CASE("A solid out of reach does not change how a body is pushed out at its start") {
    Random random(62);
    require_same_walks({.rounds = 500, .crowd = 150, .speed = 0, .ticks = 0}, random);
}

TEST_CASE("A solid out of reach does not decide between solids that only rounding tells apart") {
    // Distances to this sphere are rounded to steps of 1e-7, and the box is less than that above
    // it.
    Shapes shapes;
    shapes.spheres = {{{0, -1e9F, 0}, 1e9F}};
    shapes.boxes = {{{-1, -1, -1}, {1, 2e-8F, 1}}};
    Random random(63);
    for (std::int32_t round = 0; round < 200; ++round) {
        CAPTURE(round);
        const Scene scene(shapes);
        const Scene larger(with_far_solids(shapes, SolidKind::box, random));
        const Capsule capsule{{0, 0.5 + random.real(0, 1) / 3.0, 0}, 0.4};
        REQUIRE(scene.sweep(capsule, {0, -1, 0})->base == larger.sweep(capsule, {0, -1, 0})->base);
        REQUIRE(scene.nearest(capsule, 1)->distance == larger.nearest(capsule, 1)->distance);
    }
}

TEST_CASE("A move ends when a body's velocity is not a finite number") {
    constexpr float infinity = std::numeric_limits<float>::infinity();
    Random random(64);
    for (const float speed : {infinity, -infinity, std::numeric_limits<float>::quiet_NaN()}) {
        for (const Eigen::Index axis : {0, 1, 2}) {
            const Walker walker(Scene(crowded_cell(random, 15)), 45);
            Body body{{0, 3, 0}, {0, 0, 0}, true, 0.4F, 1.8F, 0, 0.3F};
            body.velocity[axis] = speed;
            for (std::int32_t tick = 0; tick < 3; ++tick) {
                walker.move(body, walk_dt);
            }
            CHECK_FALSE(body.position.allFinite());
        }
    }
}

TEST_CASE("A wall does not slow a body that walks up a slope along it, whatever they are made of") {
    // The slope rises by 0.35 towards -z, and the wall's face is at x = 1.
    Shapes solids;
    solids.height_field = {-20, -40, 40, 2, {14, 14, 0, 0}};
    solids.boxes = {{{1, -5, -40}, {2, 30, 5}}};
    Shapes meshes;
    add_flat(meshes, {-20, 14, -40}, {40, 0, 0}, {0, -14, 40});
    add_box_mesh(meshes, solids.boxes.front());
    for (const Shapes& shapes : {solids, meshes}) {
        const Walker walker(Scene(shapes), 45);
        Body body{{0, 0, -1}, {0, 0, 0}, true, 0.4F, 1.8F};
        walker.place(body);
        for (std::int32_t tick = 0; tick < 60; ++tick) {
            CAPTURE(shapes.triangles.size(), tick);
            body.velocity = {5, 0, -10};
            walker.move(body, walk_dt);
            REQUIRE(body.grounded);
            REQUIRE(body.velocity.z() == -10);
        }
        CHECK(body.position.x() == 0.6F);
        CHECK(body.velocity.x() == 0);
    }
}

}  // namespace
}  // namespace ticktape::testing
