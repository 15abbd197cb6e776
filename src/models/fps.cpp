// Every operation here is the original's, in the original's order. Products with a zero look
// needless, but they decide the signs of zeros, which traces record.

#include "models/fps.hpp"

#include <ticktape/math/trig.hpp>

#include "models/invariants.hpp"
#include "models/require.hpp"

namespace ticktape::models::fps {
namespace {

using math::cross;
using math::mix;
using math::Vec3;

constexpr float right_angle = math::pi / 2;

/// raylib multiplies by the reciprocal of the length, which rounds differently from dividing.
inline Vec3 raylib_unit(const Vec3& v) {
    const float length = math::length(v);
    return length == 0 ? v : Vec3(v * (1 / length));
}

/// Turns `v` by twice the angle `half`, with the Euler-Rodrigues formula. Normalising an axis that
/// already is a unit vector can change bits.
inline Vec3 rotate(const Vec3& v, const Vec3& axis, math::SinCos half) {
    const Vec3 w = raylib_unit(axis) * half.sin;
    const Vec3 once = cross(w, v);
    const Vec3 twice = cross(w, once);
    return (v + once * (half.cos * 2)) + twice * 2;
}

}  // namespace

std::vector<Preset<Fps::Params>> Fps::presets() {
    Params c;
    c.sensitivity = 0.001F;
    c.start_grounded = false;
    c.diagonal_scale = 1 / std::sqrt(2.0F);
    // C multiplies this out in binary32 and lands one step below 0.2. Zig folds it exactly.
    c.stop_speed = 20 * 0.01F;
    return {{"zig", "the Zig version", {}}, {"c", "raylib's C example", c}};
}

Fps::Fps(const Params& params, const Context& context)
    : params_(params),
      dt_(context.dt),
      scene_(context.scene),
      warn_of_start_(context.warn_of_start) {
    require_ordered("crouch_height", params.crouch_height, "stand_height", params.stand_height);
    require_room_to_move("start.pos", params.start_position, params.body_radius / 32);
    if (context.scene) {
        walker_.emplace(*context.scene, params.max_slope);
    }
}

void Fps::start(State& state) const {
    state.position = params_.start_position;
    state.yaw = params_.start_yaw;
    state.pitch = params_.start_pitch;
    state.eye_height = params_.stand_height;
    state.fov = params_.fov;
    bool on_floor = state.position.y() <= 0;
    if (walker_) {
        Body body = body_of(state);
        if (const std::string fault = walker_->fault_of_start(body); !fault.empty()) {
            warn_of_start_(fault);
        }
        walker_->place(body);
        state.position = body.position;
        on_floor = body.grounded;
    }
    state.grounded = params_.start_grounded && on_floor;
    place_camera(state);
}

void Fps::step(State& state, const Input& input) const {
    const Command command{.side = input.direction("d", "a"),
                          .forward = input.direction("w", "s"),
                          .crouch = input.held("left_control"),
                          .jump = input.held("space") && !state.jump_held,
                          .dt = input.dt.value_or(dt_)};
    state.jump_held = input.held("space");

    look(state, input);
    accelerate(state, command);
    move(state, command.dt);
    animate_head(state, command);
    place_camera(state);
}

std::vector<Invariant> Fps::invariants(const State& state) const {
    const Scene scene = scene_ ? *scene_ : Scene();
    const auto in_body = [this, &state] {
        return Vec3(state.position + Vec3(0, params_.body_radius, 0));
    };
    std::vector<Invariant> all =
        body_invariants({.scene = scene,
                         .escape_distance = params_.escape_distance,
                         .body = [this, &state] { return body_of(state); },
                         .start_trial = [this, &state] { return trial_of(*this, state); },
                         .jump = Key("space"),
                         .crouch = Key("left_control")});
    all.insert(all.begin(), camera_outside_solids(scene, state.camera_position, in_body));
    return all;
}

Appearance Fps::appearance() const {
    return {.body_radius = params_.body_radius,
            .body_height = params_.base_height + params_.stand_height + params_.forehead};
}

void Fps::look(State& state, const Input& input) const {
    state.yaw -= input.mouse_dx * params_.sensitivity;
    // The original measures the angle from the heading to each pole. The heading is always level,
    // so both are right angles.
    const float limit = right_angle - params_.pitch_margin;
    state.pitch = math::clamp(state.pitch + input.mouse_dy * params_.sensitivity, -limit, limit);
}

void Fps::accelerate(State& state, const Command& command) const {
    if (!state.grounded) {
        state.velocity.y() -= params_.gravity * command.dt;
    } else if (command.jump) {
        state.velocity.y() = params_.jump_speed;
        state.grounded = false;
    }

    const float scale = command.side != 0 && command.forward != 0 ? params_.diagonal_scale : 1;
    const float right = static_cast<float>(command.side) * scale;
    const float back = static_cast<float>(-command.forward) * scale;
    const math::SinCos yaw = math::sin_cos(state.yaw);
    const Vec3 wish{right * yaw.cos + back * yaw.sin, 0, right * -yaw.sin + back * yaw.cos};
    state.direction = mix(state.direction, wish, params_.steering_rate * command.dt);

    const float kept = state.grounded ? params_.friction : params_.air_drag;
    Vec3 level{state.velocity.x() * kept, 0, state.velocity.z() * kept};
    if (math::length(level) < params_.stop_speed) {
        level = {0, 0, 0};
    }

    // Only speed along the wish counts against the goal, which is why strafing gains speed.
    const float goal = command.crouch ? params_.crouch_speed : params_.walk_speed;
    const float gain = math::clamp(goal - math::dot(level, state.direction), 0,
                                   params_.max_acceleration * command.dt);
    state.velocity.x() = level.x() + state.direction.x() * gain;
    state.velocity.z() = level.z() + state.direction.z() * gain;
}

void Fps::move(State& state, float dt) const {
    if (walker_) {
        Body body = body_of(state);
        walker_->move(body, dt);
        state.position = body.position;
        state.velocity = body.velocity;
        state.grounded = body.grounded;
        return;
    }
    state.position += state.velocity * dt;
    if (state.position.y() <= 0) {
        state.position.y() = 0;
        state.velocity.y() = 0;
        state.grounded = true;
    }
}

void Fps::animate_head(State& state, const Command& command) const {
    const float height = command.crouch ? params_.crouch_height : params_.stand_height;
    const float eased = mix(state.eye_height, height, params_.crouch_rate * command.dt);
    const float rise = eased - state.eye_height;
    const float room = walker_ && rise > 0 ? walker_->headroom(body_of(state), rise) : rise;
    state.eye_height = room < rise ? state.eye_height + room : eased;

    const bool walking = state.grounded && (command.side != 0 || command.forward != 0);
    if (walking) {
        state.stride += command.dt * params_.stride_rate;
    }
    state.bob_weight = mix(state.bob_weight, walking ? 1.0F : 0.0F, params_.bob_rate * command.dt);
    state.fov =
        mix(state.fov, walking ? params_.walk_fov : params_.fov, params_.fov_rate * command.dt);

    const float blend = params_.lean_rate * command.dt;
    const auto side = static_cast<float>(command.side);
    const auto forward = static_cast<float>(command.forward);
    state.lean_side = mix(state.lean_side, side * params_.lean_side, blend);
    state.lean_forward = mix(state.lean_forward, forward * params_.lean_forward, blend);
}

void Fps::place_camera(State& state) const {
    const float limit = right_angle - params_.view_margin;
    const float elevation = math::clamp(-state.pitch - state.lean_forward, -limit, limit);
    const math::SinCos stride = math::sin_cos(state.stride * math::pi);
    const math::SinCos half_yaw = math::sin_cos(state.yaw / 2);
    const math::SinCos half_elevation = math::sin_cos(elevation / 2);
    const math::SinCos half_roll =
        math::sin_cos((stride.sin * params_.bob_roll + state.lean_side) / 2);

    const Vec3 up{0, 1, 0};
    const Vec3 heading = rotate({0, 0, -1}, up, half_yaw);
    const Vec3 right = raylib_unit(cross(heading, up));
    const Vec3 sight = rotate(heading, right, half_elevation);
    state.camera_up = rotate(up, sight, half_roll);

    const float sway = stride.sin * params_.bob_side;
    const Vec3 bob{right.x() * sway, std::abs(stride.cos * params_.bob_up), right.z() * sway};
    Vec3 eye = state.position;
    eye.y() += params_.base_height + state.eye_height;
    state.camera_position = eye + bob * state.bob_weight;
    state.camera_target = state.camera_position + sight;
}

Body Fps::body_of(const State& state) const {
    const float height = (params_.base_height + state.eye_height) + params_.forehead;
    return {state.position,     state.velocity, state.grounded, params_.body_radius, height, 0,
            params_.step_height};
}

}  // namespace ticktape::models::fps
