// The third-person camera of "D3D Game Programming Series, part 7", on Wine's D3DX arithmetic.
// Space is left-handed: x right, y up, z ahead. Matrices act on rows. Amounts are per tick.
#pragma once

#include <ticktape/math/matrix.hpp>
#include <ticktape/model/model.hpp>

namespace ticktape::models::rpg {

class Rpg {
public:
    using Vec3 = math::Vec3;

    static constexpr auto controls = std::to_array<Control>({
        {"w s", "walk"},
        {"a d", "strafe"},
        {"mouse_right mouse", "yaw and tilt"},
        {"wheel", "come closer"},
    });
    static constexpr ModelInfo info{.name = "rpg",
                                    .summary = "third-person camera made of an eye and a target",
                                    .controls = controls,
                                    .takes_scene = true,
                                    .takes_dt = true};

    struct Params {
        float step = 0.1F;
        float turn = 0.2F;
        float zoom = 0.1F;
        bool limited = false;
        float min_distance = 1;
        float max_distance = 1000;
        float max_tilt = 85;
        Vec3 start_eye{0, 6, -8};
        Vec3 start_target{0, 1, 0};

        static constexpr auto fields() {
            using P = Params;
            return std::tuple{
                field("step", &P::step, "units per tick, walking or strafing"),
                field("turn", &P::turn, "degrees per pixel"),
                field("zoom", &P::zoom, "share of the distance per notch"),
                field("limited", &P::limited,
                      "whether min_distance, max_distance and max_tilt apply"),
                field("min_distance", &P::min_distance, "units from target to eye").at_least(0.01),
                field("max_distance", &P::max_distance, "units").within(0.01, 1e6),
                field("max_tilt", &P::max_tilt, "degrees above or below the level").within(0, 89),
                field("start.eye", &P::start_eye, "units; y is above the ground"),
                field("start.target", &P::start_target, "units; y is above the ground"),
            };
        }
    };

    struct State {
        Vec3 eye{0, 0, 0};
        Vec3 target{0, 0, 0};
        Vec3 camera_position{0, 0, 0};
        Vec3 camera_target{0, 0, 0};
        math::Mat4 view = math::Mat4::Zero();

        static constexpr auto fields() {
            using S = State;
            return std::tuple{
                field("flat.pos", &S::eye, "the eye, with y above the ground").hidden(),
                field("flat.target", &S::target, "the target, with y above the ground").hidden(),
                field("cam.pos", &S::camera_position, "the eye"),
                field("cam.target", &S::camera_target, "the point looked at"),
                field("view", &S::view, "view matrix, by row and column"),
            };
        }
    };

    static std::vector<Preset<Params>> presets();

    Rpg(const Params& params, const Context& context);

    void start(State& state) const;
    void step(State& state, const Input& input) const;
    [[nodiscard]] std::vector<Invariant> invariants(const State& state) const;
    [[nodiscard]] static Appearance appearance() { return {.is_left_handed = true}; }

private:
    void tilt(State& state, float degrees) const;
    void scale(State& state, float factor) const;
    void keep_within_limits(State& state) const;
    void place_camera(State& state) const;
    [[nodiscard]] Vec3 side(const State& state) const;

    Params params_;
    std::shared_ptr<const Scene> scene_;
};

}  // namespace ticktape::models::rpg
