// The editor camera of the Hazel engine, as computed with GLM's scalar code.
// Space is right-handed with y up. The camera looks along its own -z. Matrices act on columns.
#pragma once

#include <ticktape/math/matrix.hpp>
#include <ticktape/model/model.hpp>

namespace ticktape::models::editor {

class Editor {
public:
    using Vec2 = math::Vec2;
    using Vec3 = math::Vec3;

    static constexpr auto controls = std::to_array<Control>({
        {"left_alt", "needed for every drag"},
        {"mouse_left mouse", "orbit"},
        {"mouse_middle mouse", "pan"},
        {"mouse_right mouse", "zoom"},
        {"wheel", "zoom"},
    });
    static constexpr ModelInfo info{.name = "editor",
                                    .summary = "orbit, pan and zoom camera, after the Hazel engine",
                                    .controls = controls,
                                    .takes_dt = true};

    struct Params {
        float fov = 30;
        float aspect = 1.778F;
        float near_clip = 0.1F;
        float far_clip = 1000;
        float width = 1280;
        float height = 720;
        float pointer_scale = 0.003F;
        float turn_rate = 0.8F;
        float wheel_scale = 0.1F;
        float min_distance = 1;
        float push = 1;
        float zoom_scale = 0.2F;
        float max_zoom_speed = 100;
        float pan_pixels = 1000;
        float pan_limit = 2.4F;
        float pan_square = 0.0366F;
        float pan_linear = 0.1778F;
        float pan_constant = 0.3021F;
        Vec3 start_focus{0, 0, 0};
        float start_distance = 10;
        float start_yaw = 0;
        float start_pitch = 0;

        static constexpr auto fields() {
            using P = Params;
            return std::tuple{
                field("fov", &P::fov, "degrees of vertical view").within(0.001, 179.999),
                field("aspect", &P::aspect, "width over height, for the projection"),
                field("near", &P::near_clip, "units to the near clip plane"),
                field("far", &P::far_clip, "units to the far clip plane"),
                field("width", &P::width, "pixels, for the pan speed").at_least(1),
                field("height", &P::height, "pixels, for the pan speed").at_least(1),
                field("pointer_scale", &P::pointer_scale, "drag units per pixel"),
                field("turn_rate", &P::turn_rate, "radians per drag unit"),
                field("wheel_scale", &P::wheel_scale, "zoom amount per notch"),
                field("min_distance", &P::min_distance, "units").at_least(0),
                field("push", &P::push,
                      "units that the focus moves when a zoom ends below min_distance"),
                field("zoom_scale", &P::zoom_scale, "zoom speed is (distance * this)^2"),
                field("max_zoom_speed", &P::max_zoom_speed, "units per zoom amount").at_least(0),
                field("pan.pixels", &P::pan_pixels, "k is a side of the viewport over this"),
                field("pan.limit", &P::pan_limit, "the most that k of pan.pixels can be"),
                field("pan.square", &P::pan_square,
                      "pan speed is square k^2 - linear k + constant"),
                field("pan.linear", &P::pan_linear),
                field("pan.constant", &P::pan_constant),
                field("start.focus", &P::start_focus, "units"),
                field("start.distance", &P::start_distance, "units"),
                field("start.yaw", &P::start_yaw, "radians"),
                field("start.pitch", &P::start_pitch, "radians"),
            };
        }
    };

    struct State {
        Vec3 focus{0, 0, 0};
        float distance = 10;
        float yaw = 0;
        float pitch = 0;
        Vec2 pointer{0, 0};
        Vec2 anchor{0, 0};
        Vec3 position{0, 0, 0};
        Vec3 forward{0, 0, 0};
        Vec3 up{0, 0, 0};
        math::Mat4 view = math::Mat4::Zero();
        math::Mat4 projection = math::Mat4::Zero();

        static constexpr auto fields() {
            using S = State;
            return std::tuple{
                field("focus", &S::focus, "the point orbited"),
                field("distance", &S::distance, "units from the focus to the camera"),
                field("yaw", &S::yaw, "radians, never wrapped"),
                field("pitch", &S::pitch, "radians, never limited"),
                field("pointer", &S::pointer, "pixels moved in all").hidden(),
                field("anchor", &S::anchor, "the pointer when Alt was last held").hidden(),
                field("cam.pos", &S::position, "units"),
                field("cam.forward", &S::forward, "unit vector"),
                field("cam.up", &S::up, "unit vector"),
                field("view", &S::view, "view matrix, by row and column"),
                field("proj", &S::projection, "projection matrix, with depth from -1 to 1"),
            };
        }
    };

    Editor(const Params& params, const Context& context);

    void start(State& state) const;
    void step(State& state, const Input& input) const;
    static std::vector<Invariant> invariants(const State& state);
    [[nodiscard]] Appearance appearance() const { return {.fov = params_.fov}; }

private:
    void pan(State& state, const Vec2& drag) const;
    void orbit(State& state, const Vec2& drag) const;
    void zoom(State& state, float amount) const;
    [[nodiscard]] float pan_speed(float pixels) const;
    [[nodiscard]] math::Mat4 projection() const;
    static void place_camera(State& state);

    Params params_;
};

}  // namespace ticktape::models::editor
