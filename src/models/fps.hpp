// The first-person player and camera of raylib's example core_3d_camera_fps, and of its Zig
// version. y points up. At yaw 0 the player faces -z, and +x is to the right.
#pragma once

#include <ticktape/model/model.hpp>
#include <ticktape/scene/walker.hpp>

namespace ticktape::models::fps {

class Fps {
public:
    using Vec3 = math::Vec3;

    static constexpr auto controls = std::to_array<Control>({
        {"w a s d", "walk"},
        {"space", "jump, when pressed on the ground"},
        {"left_control", "crouch"},
        {"mouse", "look"},
    });
    static constexpr ModelInfo info{
        .name = "fps",
        .summary = "first-person player and camera, after raylib's example",
        .controls = controls,
        .takes_scene = true,
        .takes_dt = true};

    /// The defaults are those of the Zig version.
    struct Params {
        float gravity = 32;
        float jump_speed = 12;
        float walk_speed = 20;
        float crouch_speed = 5;
        float max_acceleration = 150;
        float friction = 0.86F;
        float air_drag = 0.98F;
        float steering_rate = 15;
        float stop_speed = 0.2F;
        float diagonal_scale = 1;
        float sensitivity = 0.004F;
        float pitch_margin = 0.001F;
        float view_margin = 0.0001F;
        float base_height = 0.5F;
        float stand_height = 1;
        float crouch_height = 0;
        float crouch_rate = 20;
        float stride_rate = 3;
        float bob_rate = 10;
        float bob_side = 0.1F;
        float bob_up = 0.15F;
        float bob_roll = 0.01F;
        float lean_side = 0.02F;
        float lean_forward = 0.015F;
        float lean_rate = 10;
        float fov = 60;
        float walk_fov = 55;
        float fov_rate = 5;
        float body_radius = 0.4F;
        float forehead = 0.3F;
        float max_slope = 45;
        float step_height = 0;
        float escape_distance = 2;
        Vec3 start_position{0, 0, 0};
        float start_yaw = 0;
        float start_pitch = 0;
        bool start_grounded = true;

        static constexpr auto fields() {
            using P = Params;
            return std::tuple{
                field("gravity", &P::gravity, "units/s^2"),
                field("jump_speed", &P::jump_speed, "units/s at take-off"),
                field("walk_speed", &P::walk_speed, "units/s aimed for when standing").at_least(0),
                field("crouch_speed", &P::crouch_speed, "units/s aimed for when crouching")
                    .at_least(0),
                field("max_acceleration", &P::max_acceleration, "units/s^2").at_least(0),
                field("friction", &P::friction, "share of speed kept per tick on the ground")
                    .at_least(0),
                field("air_drag", &P::air_drag, "share of speed kept per tick in the air")
                    .at_least(0),
                field("steering_rate", &P::steering_rate, "1/s at which direction follows the keys")
                    .at_least(0),
                field("stop_speed", &P::stop_speed, "units/s below which the body stops")
                    .at_least(0),
                field("diagonal_scale", &P::diagonal_scale, "factor on input along both axes"),
                field("sensitivity", &P::sensitivity, "radians per pixel"),
                field("pitch_margin", &P::pitch_margin,
                      "radians that pitch stays short of vertical")
                    .within(0, 1.57),
                field("view_margin", &P::view_margin,
                      "radians that pitch plus lean stays short of vertical")
                    .within(0, 1.57),
                field("base_height", &P::base_height, "units from the feet to the lowest eye"),
                field("stand_height", &P::stand_height, "units of eye above base_height, standing"),
                field("crouch_height", &P::crouch_height,
                      "units of eye above base_height, crouching"),
                field("crouch_rate", &P::crouch_rate, "1/s at which the eye changes height")
                    .at_least(0),
                field("stride_rate", &P::stride_rate, "steps/s when walking"),
                field("bob_rate", &P::bob_rate, "1/s at which head bob fades in and out")
                    .at_least(0),
                field("bob_side", &P::bob_side, "units of sideways head bob"),
                field("bob_up", &P::bob_up, "units of upward head bob"),
                field("bob_roll", &P::bob_roll, "radians of roll with each step"),
                field("lean_side", &P::lean_side, "radians of roll when strafing"),
                field("lean_forward", &P::lean_forward, "radians of pitch when walking ahead"),
                field("lean_rate", &P::lean_rate, "1/s at which lean follows the keys").at_least(0),
                field("fov", &P::fov, "degrees of vertical view at rest").within(0, 180),
                field("walk_fov", &P::walk_fov, "degrees of vertical view when walking")
                    .within(0, 180),
                field("fov_rate", &P::fov_rate, "1/s at which the view changes").at_least(0),
                field("body.radius", &P::body_radius, "units, in a scene").at_least(0.01),
                field("body.forehead", &P::forehead, "units of body above the eye, in a scene")
                    .at_least(0),
                field("body.max_slope", &P::max_slope,
                      "degrees that the body can stand on, in a scene")
                    .within(0, 89),
                field("body.step_height", &P::step_height,
                      "units of step that the body walks up and down, in a scene")
                    .at_least(0),
                field("body.escape_distance", &P::escape_distance,
                      "units that the body must be able to get away, or it is stuck")
                    .at_least(0.01),
                field("start.pos", &P::start_position, "units, at the feet"),
                field("start.yaw", &P::start_yaw, "radians to the left"),
                field("start.pitch", &P::start_pitch, "radians downward").within(-1.57, 1.57),
                field("start.grounded", &P::start_grounded, "whether a jump works in tick 1"),
            };
        }
    };

    struct State {
        Vec3 position{0, 0, 0};
        Vec3 velocity{0, 0, 0};
        Vec3 direction{0, 0, 0};
        bool grounded = false;
        bool jump_held = false;
        float yaw = 0;
        float pitch = 0;
        float eye_height = 1;
        float stride = 0;
        float bob_weight = 0;
        float lean_side = 0;
        float lean_forward = 0;
        Vec3 camera_position{0, 1.5F, 0};
        Vec3 camera_target{0, 1.5F, -1};
        Vec3 camera_up{0, 1, 0};
        float fov = 60;

        static constexpr auto fields() {
            using S = State;
            return std::tuple{
                field("body.pos", &S::position, "units, at the feet"),
                field("body.vel", &S::velocity, "units/s"),
                field("body.dir", &S::direction, "smoothed wish direction").hidden(),
                field("body.grounded", &S::grounded, "1 on the ground"),
                field("body.jump_held", &S::jump_held, "1 if space was held").hidden(),
                field("look.yaw", &S::yaw, "radians to the left, never wrapped"),
                field("look.pitch", &S::pitch, "radians downward"),
                field("head.height", &S::eye_height, "units above base_height").hidden(),
                field("head.stride", &S::stride, "steps taken").hidden(),
                field("head.bob", &S::bob_weight, "weight of the head bob, 0 to 1").hidden(),
                field("lean.side", &S::lean_side, "radians").hidden(),
                field("lean.forward", &S::lean_forward, "radians").hidden(),
                field("cam.pos", &S::camera_position, "units"),
                field("cam.target", &S::camera_target, "one unit along the line of sight"),
                field("cam.up", &S::camera_up, "unit vector"),
                field("cam.fovy", &S::fov, "degrees"),
            };
        }
    };

    static std::vector<Preset<Params>> presets();

    Fps(const Params& params, const Context& context);

    void start(State& state) const;
    void step(State& state, const Input& input) const;
    [[nodiscard]] std::vector<Invariant> invariants(const State& state) const;
    [[nodiscard]] Appearance appearance() const;
    [[nodiscard]] Body body_of(const State& state) const;

private:
    /// The input of one tick, decoded.
    struct Command {
        std::int32_t side;     ///< 1 right, -1 left.
        std::int32_t forward;  ///< 1 ahead, -1 back.
        bool crouch;
        bool jump;
        float dt;  ///< Seconds.
    };

    void look(State& state, const Input& input) const;
    void accelerate(State& state, const Command& command) const;
    void move(State& state, float dt) const;
    void animate_head(State& state, const Command& command) const;
    void place_camera(State& state) const;

    Params params_;
    float dt_;
    std::shared_ptr<const Scene> scene_;
    std::function<void(std::string_view)> warn_of_start_;
    /// Without a scene there is no walker, and only the original's floor at y = 0.
    std::optional<Walker> walker_;
};

}  // namespace ticktape::models::fps
