// Products with zero and sums with zero are GLM's. They decide the signs of zeros.

#include "models/editor.hpp"

#include <algorithm>

#include <ticktape/math/trig.hpp>

#include "models/invariants.hpp"
#include "models/require.hpp"

namespace ticktape::models::editor {
namespace {

using math::Mat4;
using math::Vec3;

/// A quaternion from yaw and pitch. It is not normalised.
class Orientation {
public:
    explicit Orientation(const Editor::State& state) {
        const math::SinCos pitch = math::sin_cos(-state.pitch * 0.5F);
        const math::SinCos yaw = math::sin_cos(-state.yaw * 0.5F);
        scalar_ = pitch.cos * yaw.cos + (pitch.sin * yaw.sin) * 0;
        axis_ = {pitch.sin * yaw.cos - (pitch.cos * yaw.sin) * 0,
                 pitch.cos * yaw.sin + (pitch.sin * yaw.cos) * 0,
                 (pitch.cos * yaw.cos) * 0 - pitch.sin * yaw.sin};
    }

    [[nodiscard]] Vec3 right() const { return turn({1, 0, 0}); }
    [[nodiscard]] Vec3 up() const { return turn({0, 1, 0}); }
    [[nodiscard]] Vec3 forward() const { return turn({0, 0, -1}); }

    [[nodiscard]] Mat4 matrix() const {
        const float x = axis_.x();
        const float y = axis_.y();
        const float z = axis_.z();
        const float w = scalar_;
        return Mat4{{1 - 2 * (y * y + z * z), 2 * (x * y - w * z), 2 * (x * z + w * y), 0},
                    {2 * (x * y + w * z), 1 - 2 * (x * x + z * z), 2 * (y * z - w * x), 0},
                    {2 * (x * z - w * y), 2 * (y * z + w * x), 1 - 2 * (x * x + y * y), 0},
                    {0, 0, 0, 1}};
    }

private:
    [[nodiscard]] Vec3 turn(const Vec3& v) const {
        const Vec3 once = math::cross(axis_, v);
        return v + (once * scalar_ + math::cross(axis_, once)) * 2;
    }

    Vec3 axis_;
    float scalar_;
};

}  // namespace

Editor::Editor(const Params& params, const Context& /*context*/) : params_(params) {
    require_positive("aspect", params.aspect);
    require_positive("near", params.near_clip);
    require_positive("far - near", params.far_clip - params.near_clip);
    require_positive("pan.pixels", params.pan_pixels);
    require_ordered("min_distance", params.min_distance, "start.distance", params.start_distance);
    require_room_to_move("start.focus", params.start_focus, params.start_distance / 256);
}

void Editor::start(State& state) const {
    state.focus = params_.start_focus;
    state.distance = params_.start_distance;
    state.yaw = params_.start_yaw;
    state.pitch = params_.start_pitch;
    state.projection = projection();
    place_camera(state);
}

void Editor::step(State& state, const Input& input) const {
    state.pointer += Vec2(input.mouse_dx, input.mouse_dy);
    // The engine delivers window events ahead of the update, so the wheel comes before the drag.
    if (input.wheel != 0) {
        zoom(state, input.wheel * params_.wheel_scale);
    }
    if (input.held("left_alt")) {
        const Vec2 drag = (state.pointer - state.anchor) * params_.pointer_scale;
        state.anchor = state.pointer;
        if (input.held("mouse_middle")) {
            pan(state, drag);
        } else if (input.held("mouse_left")) {
            orbit(state, drag);
        } else if (input.held("mouse_right")) {
            zoom(state, drag.y());
        }
    }
    place_camera(state);
}

std::vector<Invariant> Editor::invariants(const State& state) {
    return {view_orthonormal(state.view)};
}

void Editor::pan(State& state, const Vec2& drag) const {
    const Orientation orientation(state);
    state.focus += ((-orientation.right() * drag.x()) * pan_speed(params_.width)) * state.distance;
    state.focus += ((orientation.up() * drag.y()) * pan_speed(params_.height)) * state.distance;
}

void Editor::orbit(State& state, const Vec2& drag) const {
    const float sense = Orientation(state).up().y() < 0 ? -1 : 1;
    state.yaw += (sense * drag.x()) * params_.turn_rate;
    state.pitch += drag.y() * params_.turn_rate;
}

void Editor::zoom(State& state, float amount) const {
    const float scaled = std::max(state.distance * params_.zoom_scale, 0.0F);
    state.distance -= amount * std::min(scaled * scaled, params_.max_zoom_speed);
    if (state.distance < params_.min_distance) {
        state.focus += Orientation(state).forward() * params_.push;
        state.distance = params_.min_distance;
    }
}

float Editor::pan_speed(float pixels) const {
    const float size = std::min(pixels / params_.pan_pixels, params_.pan_limit);
    return (params_.pan_square * (size * size) - params_.pan_linear * size) + params_.pan_constant;
}

Mat4 Editor::projection() const {
    const float slope = math::tan((params_.fov * math::degree) / 2);
    const float depth = params_.far_clip - params_.near_clip;
    Mat4 matrix = Mat4::Zero();
    matrix(0, 0) = 1 / (params_.aspect * slope);
    matrix(1, 1) = 1 / slope;
    matrix(2, 2) = -(params_.far_clip + params_.near_clip) / depth;
    matrix(2, 3) = -((2 * params_.far_clip) * params_.near_clip) / depth;
    matrix(3, 2) = -1;
    return matrix;
}

void Editor::place_camera(State& state) {
    const Orientation orientation(state);
    state.forward = orientation.forward();
    state.up = orientation.up();
    state.position = state.focus - state.forward * state.distance;

    Mat4 translation = Mat4::Identity();
    translation.col(3).head<3>() = state.position.array() + 0.0F;
    state.view = math::inverse(math::product(translation, orientation.matrix()));
}

}  // namespace ticktape::models::editor
