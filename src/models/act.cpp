// A tick is one Unity frame: physics, then the character's update, then the camera's late update.

#include "models/act.hpp"

#include <algorithm>
#include <iterator>

#include <ticktape/error.hpp>
#include <ticktape/math/trig.hpp>

#include "models/invariants.hpp"
#include "models/require.hpp"

namespace ticktape::models::act {
namespace {

using math::Vec3;
using math::Vec3d;
using Quaternion = Act::Quaternion;

/// Unity gives zero for a vector too short to have a direction.
Vec3 unit(const Vec3& v) {
    const float length = math::length(v);
    return length > 0.00001F ? Vec3(v / length) : Vec3(0, 0, 0);
}

float lerp(float a, float b, float t) {
    return math::mix(a, b, math::clamp(t, 0, 1));
}

float dot4(const Quaternion& a, const Quaternion& b) {
    return ((a.x() * b.x() + a.y() * b.y()) + a.z() * b.z()) + a.w() * b.w();
}

/// Turns from one rotation towards another, the short way round.
Quaternion slerp(const Quaternion& from, const Quaternion& goal, float t) {
    t = math::clamp(t, 0, 1);
    const float cosine = std::abs(dot4(from, goal));
    const Quaternion to = dot4(from, goal) < 0 ? Quaternion(-goal) : goal;
    Quaternion blend = math::mix(from, to, t);
    if (cosine <= 0.9995F) {
        const float angle = math::acos(cosine);
        blend = (from * math::sin((1 - t) * angle) + to * math::sin(t * angle)) / math::sin(angle);
    }
    return blend / std::sqrt(dot4(blend, blend));
}

Quaternion turn_about_y(float radians) {
    const math::SinCos half = math::sin_cos(radians / 2);
    return {0, half.sin, 0, half.cos};
}

/// +z, turned by `pitch` about x and then by `yaw` about y.
Vec3 direction_of(float yaw, float pitch) {
    const math::SinCos around = math::sin_cos(yaw * math::degree);
    const math::SinCos down = math::sin_cos(pitch * math::degree);
    return unit({down.cos * around.sin, 0 - down.sin, down.cos * around.cos});
}

void face(Act::State& state, const Vec3& forward) {
    state.camera_forward = forward;
    state.camera_right = unit({forward.z(), 0, 0 - forward.x()});
}

}  // namespace

std::vector<Preset<Act::Params>> Act::presets() {
    Params safe;
    safe.collide = true;
    safe.sweep_camera = true;
    return {
        {"original", "the article's scripts", {}},
        {"safe", "the body collides; the camera stays out of solids and keeps it in sight", safe}};
}

Act::Act(const Params& params, const Context& context)
    : params_(params),
      dt_(context.dt),
      warn_of_start_(context.warn_of_start),
      scene_(context.scene ? *context.scene : Scene()),
      walker_(scene_, params.max_slope) {
    require_ordered("min_pitch", params.min_pitch, "max_pitch", params.max_pitch);
    require_ordered("min_distance", params.min_distance, "max_distance", params.max_distance);
    require_ordered("twice body.radius", 2 * params.body_radius, "body.height", params.body_height);
    require_room_to_move("start.pos", params.start_position, params.body_radius / 32);
    if (!params.sweep_camera) {
        return;
    }
    // The inside of the body is the one place that is sure to be free, and in sight of the head.
    const float half_axis = params.body_height / 2 - params.body_radius;
    const Vec3 off_axis =
        params.head - Vec3(0, math::clamp(params.head.y(), -half_axis, half_axis), 0);
    if (!params.collide || math::length(off_axis) > 0.9F * params.body_radius) {
        throw Error(
            "parameter sweep_camera needs a body that collides, with its head well inside it",
            "set body.collide, and check head, body.radius and body.height");
    }
}

void Act::start(State& state) const {
    state.position = params_.start_position;
    if (params_.collide) {
        Body body = body_of(state);
        if (const std::string fault = walker_.fault_of_start(body); !fault.empty()) {
            warn_of_start_(fault);
        }
        walker_.place(body);
        state.position = body.position;
        state.grounded = body.grounded;
    }
    state.rotation = turn_about_y(params_.start_heading * math::degree);
    state.yaw = params_.start_yaw;
    state.pitch = params_.start_pitch;
    state.distance = state.safe_distance = math::length(params_.offset);
    state.camera_position = state.position + params_.offset;
    face(state, direction_of(state.yaw, state.pitch));
    if (params_.sweep_camera) {
        sweep_for_camera(state, unit(params_.offset), 1);
    }
}

void Act::step(State& state, const Input& input) const {
    const float dt = input.dt.value_or(dt_);
    move_body(state, dt);
    state.cursor_locked = !input.held("left_control") && !input.held("right_control");
    steer(state, input, dt);

    orbit(state, input);
    const Vec3 direction = direction_of(state.yaw, state.pitch);
    if (params_.sweep_camera) {
        sweep_for_camera(state, direction, params_.smoothing_rate * dt);
    } else {
        probe_for_camera(state, direction, dt);
    }
    face(state, unit((state.position + params_.head) - state.camera_position));
}

std::vector<Invariant> Act::invariants(const State& state) const {
    const auto head = [this, &state] { return Vec3(state.position + params_.head); };
    std::vector<Invariant> all = {camera_outside_solids(scene_, state.camera_position, head),
                                  line_of_sight_clear(scene_, state.camera_position, head),
                                  view_orthonormal(state.camera_forward, state.camera_right)};
    if (params_.collide) {
        std::ranges::move(
            body_invariants({.scene = scene_,
                             .escape_distance = params_.escape_distance,
                             .body = [this, &state] { return body_of(state); },
                             .start_trial = [this, &state] { return trial_of(*this, state); }}),
            std::back_inserter(all));
    }
    return all;
}

Appearance Act::appearance() const {
    return {.is_left_handed = true,
            .body_radius = params_.body_radius,
            .body_height = params_.body_height,
            .anchor_height = params_.body_height / 2};
}

void Act::move_body(State& state, float dt) const {
    if (!params_.collide) {
        state.position += state.velocity * dt;
        return;
    }
    Body body = body_of(state);
    body.velocity.y() -= body.grounded ? 0 : params_.gravity * dt;
    walker_.move(body, dt);
    state.position = body.position;
    state.velocity = body.velocity;
    state.grounded = body.grounded;
}

void Act::steer(State& state, const Input& input, float dt) const {
    // `ahead` and `right` are not normalised, so diagonals lean sideways as the camera looks down.
    const Vec3 ahead =
        Vec3(state.camera_forward.x(), 0, state.camera_forward.z()) * params_.move_speed;
    const Vec3 right = state.camera_right * params_.move_speed;
    const Vec3 wish = ahead * static_cast<float>(input.direction("w", "s")) +
                      right * static_cast<float>(input.direction("d", "a"));
    const Vec3 velocity = unit(wish) * params_.move_speed;
    state.velocity = {velocity.x(), state.velocity.y(), velocity.z()};

    if (math::length(velocity) > 0.000001F) {
        const Quaternion goal = turn_about_y(math::atan2(velocity.x(), velocity.z()));
        state.rotation = slerp(state.rotation, goal, dt * params_.turn_rate);
    }
}

void Act::orbit(State& state, const Input& input) const {
    const Params& p = params_;
    state.yaw = std::fmod(state.yaw + (input.mouse_dx * p.axis_scale) * p.rotate_speed, 360.0F);
    state.pitch = math::clamp(state.pitch + (-input.mouse_dy * p.axis_scale) * p.rotate_speed,
                              p.min_pitch, p.max_pitch);
    state.distance = math::clamp(state.distance - (input.wheel * p.axis_scale) * p.scroll_speed,
                                 p.min_distance, p.max_distance);
}

/// The article's way: step inward until the camera's place is free, and ease towards that.
void Act::probe_for_camera(State& state, const Vec3& direction, float dt) const {
    const Vec3d head = (state.position + params_.head).cast<double>();
    const auto blocked = [&](float distance) {
        const Vec3 arm = direction * distance;
        return scene_.overlaps({(state.position + arm).cast<double>(), params_.probe_radius},
                               Solids::obstacles) ||
               scene_.ray(head, arm.cast<double>(), Solids::ground);
    };
    state.safe_distance = state.distance;
    for (std::int32_t tried = 0; tried < params_.tries && blocked(state.safe_distance); ++tried) {
        state.safe_distance -=
            (state.distance - params_.min_distance) / static_cast<float>(params_.tries);
    }
    const float before = math::length(Vec3(state.camera_position - state.position));
    const float arm = state.safe_distance == state.distance
                          ? state.distance
                          : lerp(before, state.safe_distance, params_.smoothing_rate * dt);
    state.camera_position = state.position + direction * arm;
}

/// Pushes a sphere out from the body as far as it goes. The camera comes in at once and eases out.
void Act::sweep_for_camera(State& state, const Vec3& direction, float smoothing) const {
    const float radius =
        math::clamp(params_.probe_radius, 0.1F * params_.body_radius, 0.8F * params_.body_radius);
    const Capsule probe{state.position.cast<double>(), radius};
    const std::optional<Hit> hit = scene_.sweep(probe, (direction * state.distance).cast<double>());
    state.safe_distance = hit ? state.distance * static_cast<float>(hit->fraction) : state.distance;
    const float before = math::length(Vec3(state.camera_position - state.position));
    float arm = std::min(state.safe_distance, lerp(before, state.safe_distance, smoothing));

    // The head's view of the camera is another line, which something may cross.
    const Capsule sight{(state.position + params_.head).cast<double>(), 0.05 * params_.body_radius};
    const float inside_body = 0.2F * params_.body_radius;
    for (;;) {
        state.camera_position = state.position + direction * arm;
        const std::optional<Hit> obstacle =
            scene_.sweep(sight, state.camera_position.cast<double>() - sight.base);
        if (!obstacle || arm <= inside_body) {
            return;
        }
        arm = std::max(inside_body, arm * std::min(0.9F, static_cast<float>(obstacle->fraction)));
        state.safe_distance = arm;
    }
}

Body Act::body_of(const State& state) const {
    return {state.position,      state.velocity,          state.grounded,     params_.body_radius,
            params_.body_height, params_.body_height / 2, params_.step_height};
}

}  // namespace ticktape::models::act
