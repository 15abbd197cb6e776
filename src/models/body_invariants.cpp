// A body is stuck if no simple plan takes it the escape distance from where it is: to hold a
// direction for some seconds, while walking, jumping or crouching. Falling that far counts too.

#include "models/body_invariants.hpp"

#include <algorithm>
#include <array>
#include <cstdint>

namespace ticktape {
namespace {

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

/// In radii: how far the body is lifted to look for a clear way, so that its floor is not in it.
constexpr double look_lift = 0.01;

/// This settles nearly every tick, at the cost of a sweep or two.
bool has_clear_way(const WalkingModel& model) {
    Capsule capsule = model.body().capsule();
    capsule.base.y() += look_lift * capsule.radius;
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
            ++end;  // It may yet land beside a way out.
        }
    }
    return false;
}

bool can_get_away(const WalkingModel& model) {
    const auto escapes_with = [&](std::optional<Key> key) {
        return std::ranges::any_of(
            headings, [&](const Heading& heading) { return escapes(model, heading, key); });
    };
    return has_clear_way(model) || escapes_with(std::nullopt) ||
           (model.jump && escapes_with(model.jump)) || (model.crouch && escapes_with(model.crouch));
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

}  // namespace ticktape
