#include "models/invariants.hpp"

#include <algorithm>
#include <array>
#include <cstdint>

namespace ticktape {
namespace {

using math::Vec3;

struct Heading {
    std::int32_t right;
    std::int32_t ahead;
};

constexpr auto headings =
    std::to_array<Heading>({{0, 1}, {0, -1}, {1, 0}, {-1, 0}, {1, 1}, {-1, -1}, {1, -1}, {-1, 1}});

constexpr float trial_dt = 1.0F / 60;
constexpr std::int32_t trial_ticks = 300;

/// A trial is given up after this many ticks without getting further. A jump takes longer to tell.
constexpr std::int32_t walking_patience = 15;
constexpr std::int32_t jumping_patience = 75;

/// The share of the escape distance that counts as getting further.
constexpr float least_progress = 0.01F;

/// In radii: how far the body is lifted to look for a clear way. Its round foot rides over that
/// much.
constexpr double look_lift = 0.2;

/// Whether a straight, level line leads far enough, above what the body can step onto. A sweep or
/// two settle nearly every tick.
bool has_clear_way(const WalkingModel& model) {
    const Body body = model.body();
    Capsule capsule = body.capsule();
    const math::Vec3d lift(
        0, std::max(look_lift * capsule.radius, body.grounded ? body.step_height / 2.0 : 0), 0);
    const std::optional<Hit> ceiling = model.scene.sweep(capsule, lift);
    capsule.base += lift * (ceiling ? ceiling->fraction / 2 : 1);
    return std::ranges::any_of(headings, [&](const Heading& heading) {
        const math::Vec3d way = math::normalized(math::Vec3d(heading.right, 0, heading.ahead));
        return !model.scene.sweep(capsule, way * model.escape_distance);
    });
}

bool escapes(const WalkingModel& model, const Heading& heading, std::optional<Key> key) {
    Input input;
    input.dt = trial_dt;
    input.keys.set("w", heading.ahead > 0);
    input.keys.set("s", heading.ahead < 0);
    input.keys.set("d", heading.right > 0);
    input.keys.set("a", heading.right < 0);
    const math::Vec3 start = model.body().position;
    const TrialStep step = model.start_trial();
    const std::int32_t patience = key && key == model.jump ? jumping_patience : walking_patience;
    float furthest = 0;
    for (std::int32_t tick = 0, end = patience; tick < std::min(end, trial_ticks); ++tick) {
        if (key) {
            const bool lets_go = key == model.jump && tick % 2 == 1;
            input.keys.set(*key, !lets_go);
        }
        const Body body = step(input);
        math::Vec3 moved = body.position - start;
        moved.y() = std::min(0.0F, moved.y());
        const float share = math::length(moved) / model.escape_distance;
        if (share >= 1) {
            return true;
        }
        if (share > furthest + least_progress) {
            furthest = share;
            end = tick + 1 + patience;
        } else if (!body.grounded && patience == walking_patience) {
            ++end;  // The body may yet land beside a way out.
        }
    }
    return false;
}

/// A body is stuck if no simple plan takes it the escape distance from where it is: to hold a
/// direction for some seconds, while walking, jumping or crouching. Falling that far counts too.
bool can_get_away(const WalkingModel& model) {
    const auto escapes_with = [&](std::optional<Key> key) {
        return std::ranges::any_of(
            headings, [&](const Heading& heading) { return escapes(model, heading, key); });
    };
    return has_clear_way(model) || escapes_with(std::nullopt) ||
           (model.jump && escapes_with(model.jump)) || (model.crouch && escapes_with(model.crouch));
}

/// The error allowed in a view's axes: far above what binary32 rounding adds up to, and far below
/// what shows on a screen.
constexpr float axis_tolerance = 1e-4F;

Invariant orthonormal(std::function<std::vector<Vec3>()> axes) {
    return {
        "view_orthonormal", "the view's axes have length 1 and are at right angles, within 1e-4",
        [axes = std::move(axes)] {
            const std::vector<Vec3> all = axes();
            bool holds = true;
            for (std::size_t i = 0; i < all.size(); ++i) {
                for (std::size_t j = 0; j <= i; ++j) {
                    holds = holds && std::abs(math::dot(all[i], all[j]) - (i == j ? 1.0F : 0.0F)) <=
                                         axis_tolerance;
                }
            }
            return holds;
        }};
}

/// Whether the line goes through the surface of meshes an odd number of times.
bool changes_side(const Scene& scene, math::Vec3d from, const math::Vec3d& to) {
    // Surfaces nearer to each other than this are one, such as the triangles around an edge.
    constexpr double same_surface = 1e-5;
    bool has_changed = false;
    while (const std::optional<Hit> hit = scene.ray(from, to - from, Solids::meshes)) {
        has_changed = !has_changed;
        const math::Vec3d rest = to - hit->base;
        const math::Vec3d past = hit->base + math::normalized(rest) * same_surface;
        if (math::length(rest) <= same_surface || past == from) {
            break;
        }
        from = past;
    }
    return has_changed;
}

}  // namespace

std::vector<Invariant> body_invariants(const WalkingModel& model) {
    const auto is_in_level = [model] {
        const Body body = model.body();
        return body.position.allFinite() &&
               body.position.y() - body.anchor_height + body.height >= model.scene.bottom();
    };
    const auto is_free = [model] {
        return model.body().position.allFinite() && can_get_away(model);
    };
    return {{"body_in_level", "the body has not fallen below every solid", is_in_level, true},
            {"body_not_stuck", "the body can get body.escape_distance away", is_free, true}};
}

Invariant camera_outside_solids(Scene scene, const Vec3& camera, std::function<Vec3()> outside) {
    return {"camera_outside_solids", "the camera is not in or on any solid, nor behind a mesh",
            [scene = std::move(scene), &camera, outside = std::move(outside)] {
                return camera.allFinite() && !scene.overlaps({camera.cast<double>()}) &&
                       !changes_side(scene, outside().cast<double>(), camera.cast<double>());
            },
            true};
}

Invariant line_of_sight_clear(Scene scene, const Vec3& camera, std::function<Vec3()> target) {
    return {"line_of_sight_clear", "no solid lies between the camera and what it looks at",
            [scene = std::move(scene), &camera, target = std::move(target)] {
                const math::Vec3d from = target().cast<double>();
                return camera.allFinite() && from.allFinite() &&
                       !scene.ray(from, camera.cast<double>() - from);
            },
            true};
}

Invariant view_orthonormal(const Vec3& first, const Vec3& second) {
    return orthonormal([&] { return std::vector{first, second}; });
}

Invariant view_orthonormal(const math::Mat4& view) {
    return orthonormal([&view] {
        const auto column = [&view](Eigen::Index i) {
            return Vec3(view(0, i), view(1, i), view(2, i));
        };
        return std::vector{column(0), column(1), column(2)};
    });
}

}  // namespace ticktape
