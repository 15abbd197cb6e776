// The camera moves as if the ground were flat at y = 0. Ground in a scene only lifts the result.

#include "models/rpg.hpp"

#include <ticktape/math/trig.hpp>
#include <ticktape/scene/scene.hpp>

#include "models/invariants.hpp"
#include "models/require.hpp"

namespace ticktape::models::rpg {
namespace {

using math::cross;
using math::dot;
using math::Mat4;
using math::Vec3;
using State = Rpg::State;

/// D3DX divides each component, and maps zero to zero.
Vec3 d3dx_unit(const Vec3& v) {
    const float length = math::length(v);
    return length == 0 ? Vec3(0, 0, 0) : Vec3(v / length);
}

math::SinCos sin_cos_degrees(float degrees) {
    return math::sin_cos((degrees * math::pi) / 180);
}

Mat4 translation(const Vec3& offset) {
    Mat4 matrix = Mat4::Identity();
    matrix.row(3).head<3>() = offset;
    return matrix;
}

/// Turns the eye around the target.
void swing(State& state, const Mat4& rotation) {
    const Mat4 m = math::product(math::product(translation(-state.target), rotation),
                                 translation(state.target));
    const Vec3& eye = state.eye;
    const Eigen::RowVector4f moved =
        ((m.row(0) * eye.x() + m.row(1) * eye.y()) + m.row(2) * eye.z()) + m.row(3);
    state.eye = moved.head<3>() / moved.w();
}

void yaw(State& state, float degrees) {
    const auto [s, c] = sin_cos_degrees(degrees);
    swing(state, Mat4{{c, 0, -s, 0}, {0, 1, 0, 0}, {s, 0, c, 0}, {0, 0, 0, 1}});
}

void shift(State& state, const Vec3& direction, float amount) {
    const Vec3 offset{amount * direction.x(), 0, amount * direction.z()};
    state.target += offset;
    state.eye += offset;
}

Vec3 level(const Vec3& v) {
    return {v.x(), 0, v.z()};
}

/// Degrees by which the eye is above the target.
float elevation(const Vec3& eye, const Vec3& target) {
    return math::atan2(eye.y() - target.y(), math::length(level(eye - target))) / math::degree;
}

Mat4 look_at(const Vec3& eye, const Vec3& target) {
    const Vec3 ahead = d3dx_unit(target - eye);
    const Vec3 across = cross(Vec3(0, 1, 0), ahead);
    Mat4 view = Mat4::Identity();
    Eigen::Index column = 0;
    for (const Vec3& axis : {d3dx_unit(across), d3dx_unit(cross(ahead, across)), ahead}) {
        view.col(column).head<3>() = axis;
        view(3, column++) = -dot(axis, eye);
    }
    return view;
}

}  // namespace

std::vector<Preset<Rpg::Params>> Rpg::presets() {
    Params safe;
    safe.limited = true;
    return {{"original", "the article's camera", {}},
            {"safe", "cannot cross a pole or collapse onto its target", safe}};
}

Rpg::Rpg(const Params& params, const Context& context) : params_(params), scene_(context.scene) {
    require_ordered("min_distance", params.min_distance, "max_distance", params.max_distance);
    require_room_to_move("start.target", params.start_target, params.step / 4);
    if (params.limited) {
        const float distance = math::length(Vec3(params.start_eye - params.start_target));
        require_ordered("min_distance", params.min_distance, "the distance of start.eye", distance);
        require_ordered("the distance of start.eye", distance, "max_distance", params.max_distance);
        require_ordered("the tilt of start.eye",
                        std::abs(elevation(params.start_eye, params.start_target)), "max_tilt",
                        params.max_tilt);
    }
}

void Rpg::start(State& state) const {
    state.eye = params_.start_eye;
    state.target = params_.start_target;
    place_camera(state);
}

void Rpg::step(State& state, const Input& input) const {
    // An operation is skipped rather than run with a zero amount, which would still round.
    if (input.held("mouse_right") && input.mouse_dx != 0) {
        yaw(state, input.mouse_dx * params_.turn);
    }
    if (input.held("mouse_right") && input.mouse_dy != 0) {
        tilt(state, -input.mouse_dy * params_.turn);
    }
    if (input.wheel != 0) {
        scale(state, 1 - input.wheel * params_.zoom);
    }
    if (const std::int32_t ahead = input.direction("w", "s"); ahead != 0) {
        shift(state, d3dx_unit(level(state.target - state.eye)),
              static_cast<float>(ahead) * params_.step);
    }
    if (const std::int32_t left = input.direction("a", "d"); left != 0) {
        shift(state, side(state), static_cast<float>(left) * params_.step);
    }
    if (params_.limited) {
        keep_within_limits(state);
    }
    place_camera(state);
}

std::vector<Invariant> Rpg::invariants(const State& state) const {
    const Scene scene = scene_ ? *scene_ : Scene();
    const auto target = [&state] { return state.camera_target; };
    return {camera_outside_solids(scene, state.camera_position, target),
            line_of_sight_clear(scene, state.camera_position, target),
            view_orthonormal(state.view)};
}

/// Tilts the eye around the target. A positive angle lowers the eye.
void Rpg::tilt(State& state, float degrees) const {
    if (params_.limited) {
        const float now = elevation(state.eye, state.target);
        degrees = now - math::clamp(now - degrees, -params_.max_tilt, params_.max_tilt);
    }
    // Normalising again can change the last bit.
    const Vec3 axis = d3dx_unit(side(state));
    const float x = axis.x();
    const float y = axis.y();
    const float z = axis.z();
    const auto [s, c] = sin_cos_degrees(degrees);
    const float k = 1 - c;
    swing(state, Mat4{{(k * x) * x + c, (k * y) * x + s * z, (k * z) * x - s * y, 0},
                      {(k * x) * y - s * z, (k * y) * y + c, (k * z) * y + s * x, 0},
                      {(k * x) * z + s * y, (k * y) * z - s * x, (k * z) * z + c, 0},
                      {0, 0, 0, 1}});
}

void Rpg::scale(State& state, float factor) const {
    if (params_.limited) {
        const float distance = math::length(Vec3(state.eye - state.target));
        factor =
            math::clamp(factor, params_.min_distance / distance, params_.max_distance / distance);
    }
    state.eye += (state.target - state.eye) * (1 - factor);
}

/// Tilt and scale stop at the limits themselves. This undoes the drift that rounding adds.
void Rpg::keep_within_limits(State& state) const {
    const float distance = math::length(Vec3(state.eye - state.target));
    if (distance < params_.min_distance * 0.999F || distance > params_.max_distance * 1.001F) {
        scale(state, 1);
    }
    if (std::abs(elevation(state.eye, state.target)) > params_.max_tilt + 0.01F) {
        tilt(state, 0);
    }
}

/// The article finds "down" from the target's height, which fails at y = 0 and flips below it.
Vec3 Rpg::side(const State& state) const {
    const Vec3 down = params_.limited ? Vec3(0, -1, 0) : Vec3(level(state.target) - state.target);
    return d3dx_unit(cross(state.eye - state.target, down));
}

void Rpg::place_camera(State& state) const {
    const auto lifted = [this](Vec3 point) {
        if (const auto ground =
                scene_ ? scene_->ground_height(point.x(), point.z()) : std::nullopt) {
            point.y() = static_cast<float>(point.y() + *ground);
        }
        return point;
    };
    state.camera_position = lifted(state.eye);
    state.camera_target = lifted(state.target);
    state.view = look_at(state.camera_position, state.camera_target);
}

}  // namespace ticktape::models::rpg
