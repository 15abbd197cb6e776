// The orbit camera, character and cursor lock of "A common 3D ACT game camera in Unity with C#".
// Space is left-handed: x right, y up, z ahead. Angles are in degrees.
#pragma once

#include <ticktape/model/model.hpp>
#include <ticktape/scene/walker.hpp>

namespace ticktape::models::act {

class Act {
public:
    using Vec3 = math::Vec3;
    using Quaternion = Eigen::Vector4f;  ///< x, y, z, w.

    static constexpr auto controls = std::to_array<Control>({
        {"w a s d", "move, relative to the camera"},
        {"mouse", "orbit"},
        {"wheel", "come closer"},
        {"left_control right_control", "free the cursor"},
    });
    static constexpr ModelInfo info{
        .name = "act",
        .summary = "action camera that avoids obstacles, and its character",
        .controls = controls,
        .takes_scene = true,
        .takes_dt = true};

    struct Params {
        Vec3 offset{0, 2, -5};
        float axis_scale = 0.1F;
        float rotate_speed = 2;
        float min_pitch = -80;
        float max_pitch = 80;
        float scroll_speed = 2;
        float min_distance = 2;
        float max_distance = 10;
        float probe_radius = 0.4F;
        std::int32_t tries = 10;
        float smoothing_rate = 10;
        Vec3 head{0, 0.5F, 0};
        float move_speed = 3;
        float turn_rate = 35;
        bool sweep_camera = false;
        bool collide = false;
        float gravity = 9.81F;
        float body_radius = 0.5F;
        float body_height = 2;
        float max_slope = 45;
        float step_height = 0;
        float escape_distance = 2;
        Vec3 start_position{0, 1, 0};
        float start_heading = 0;
        float start_yaw = 0;
        float start_pitch = 0;

        static constexpr auto fields() {
            using P = Params;
            return std::tuple{
                field("offset", &P::offset, "from the body to the camera at the start"),
                field("axis_scale", &P::axis_scale, "axis units per pixel and per notch"),
                field("rotate_speed", &P::rotate_speed, "degrees per axis unit"),
                field("min_pitch", &P::min_pitch, "degrees").within(-89.9, 89.9),
                field("max_pitch", &P::max_pitch, "degrees").within(-89.9, 89.9),
                field("scroll_speed", &P::scroll_speed, "units per axis unit"),
                field("min_distance", &P::min_distance, "units").at_least(0.001),
                field("max_distance", &P::max_distance, "units"),
                field("probe_radius", &P::probe_radius, "units kept clear around the camera")
                    .at_least(0),
                field("tries", &P::tries, "distances probed in a tick").within(1, 1000),
                field("smoothing_rate", &P::smoothing_rate, "1/s at which the distance changes")
                    .at_least(0),
                field("head", &P::head, "from the body to the point looked at"),
                field("move_speed", &P::move_speed, "units/s").at_least(0),
                field("turn_rate", &P::turn_rate, "1/s at which the body turns").at_least(0),
                field("sweep_camera", &P::sweep_camera,
                      "stop at the first solid, in place of probing"),
                field("body.collide", &P::collide, "whether the body falls and collides"),
                field("body.gravity", &P::gravity, "units/s^2"),
                field("body.radius", &P::body_radius, "units").at_least(0.01),
                field("body.height", &P::body_height, "units, centred on the body's position"),
                field("body.max_slope", &P::max_slope, "degrees that the body can stand on")
                    .within(0, 89),
                field("body.step_height", &P::step_height,
                      "units of step that the body walks up and down")
                    .at_least(0),
                field("body.escape_distance", &P::escape_distance,
                      "units that the body must be able to get away, or it is stuck")
                    .at_least(0.01),
                field("start.pos", &P::start_position, "units, at the body's centre"),
                field("start.heading", &P::start_heading, "degrees that the body is turned right"),
                field("start.yaw", &P::start_yaw, "degrees, of the orbit").within(-360, 360),
                field("start.pitch", &P::start_pitch, "degrees, of the orbit"),
            };
        }
    };

    struct State {
        Vec3 position{0, 0, 0};
        Vec3 velocity{0, 0, 0};
        Quaternion rotation{0, 0, 0, 1};
        bool grounded = false;
        float yaw = 0;
        float pitch = 0;
        float distance = 0;
        float safe_distance = 0;
        Vec3 camera_position{0, 0, 0};
        Vec3 camera_forward{0, 0, 1};
        Vec3 camera_right{1, 0, 0};
        bool cursor_locked = true;

        static constexpr auto fields() {
            using S = State;
            return std::tuple{
                field("body.pos", &S::position, "units"),
                field("body.vel", &S::velocity, "units/s"),
                field("body.rot", &S::rotation, "quaternion"),
                field("body.grounded", &S::grounded, "1 if a colliding body stands").hidden(),
                field("orbit.yaw", &S::yaw, "degrees, between -360 and 360"),
                field("orbit.pitch", &S::pitch, "degrees that the camera is below the body"),
                field("orbit.distance", &S::distance, "units wished for"),
                field("orbit.safe_distance", &S::safe_distance, "units found to be free"),
                field("cam.pos", &S::camera_position, "units"),
                field("cam.forward", &S::camera_forward, "unit vector"),
                field("cam.right", &S::camera_right, "unit vector").hidden(),
                field("cursor.locked", &S::cursor_locked, "0 while Control is held"),
            };
        }
    };

    static std::vector<Preset<Params>> presets();

    Act(const Params& params, const Context& context);

    void start(State& state) const;
    void step(State& state, const Input& input) const;
    [[nodiscard]] std::vector<Invariant> invariants(const State& state) const;
    [[nodiscard]] Appearance appearance() const;
    [[nodiscard]] Body body_of(const State& state) const;

private:
    void move_body(State& state, float dt) const;
    void steer(State& state, const Input& input, float dt) const;
    void orbit(State& state, const Input& input) const;
    void probe_for_camera(State& state, const Vec3& direction, float dt) const;
    void sweep_for_camera(State& state, const Vec3& direction, float smoothing) const;

    Params params_;
    float dt_;
    std::function<void(std::string_view)> warn_of_start_;
    Scene scene_;
    Walker walker_;
};

}  // namespace ticktape::models::act
