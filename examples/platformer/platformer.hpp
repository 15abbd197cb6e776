// A platformer's controller: an analogue stick, coyote time and a jump buffer. y points up.
#pragma once

#include <ticktape/math/vector.hpp>
#include <ticktape/model/model.hpp>

struct Platformer {
    using Vec2 = ticktape::math::Vec2;

    static constexpr auto controls = std::to_array<ticktape::Control>(
        {{"axis.left_x", "run"}, {"pad_a", "jump; let go for a lower one"}});
    static constexpr ticktape::ModelInfo info{.name = "platformer",
                                              .summary = "a runner on a ledge",
                                              .controls = controls,
                                              .takes_dt = true};

    struct Params {
        float speed = 8;
        float gravity = 40;
        float jump_speed = 14;
        std::int32_t coyote_ticks = 6;
        std::int32_t buffer_ticks = 5;

        static constexpr auto fields() {
            using ticktape::field;
            return std::tuple{
                field("speed", &Params::speed, "units/s at full stick"),
                field("gravity", &Params::gravity, "units/s^2").at_least(0),
                field("jump_speed", &Params::jump_speed, "units/s"),
                field("coyote_ticks", &Params::coyote_ticks, "after leaving the ground"),
                field("buffer_ticks", &Params::buffer_ticks, "before landing")};
        }
    };

    struct State {
        Vec2 position{0, 0};
        Vec2 velocity{0, 0};
        std::int32_t coyote = 0;
        std::int32_t buffer = 0;
        bool jump_held = false;
        std::vector<Vec2> coins{{2, 0}, {7, 2}};

        static constexpr auto fields() {
            using ticktape::field;
            return std::tuple{field("pos", &State::position),
                              field("vel", &State::velocity),
                              field("coyote", &State::coyote, "ticks left to jump in"),
                              field("buffer", &State::buffer, "ticks that a press still counts"),
                              field("jump_held", &State::jump_held).hidden(),
                              field("coins", &State::coins, "those not yet taken").showing(0)};
        }
    };

    Params params;
    ticktape::Context context;

    void step(State& state, const ticktape::Input& input) const {
        const bool held = input.held("pad_a");
        state.buffer =
            held && !state.jump_held ? params.buffer_ticks : std::max(state.buffer - 1, 0);
        if (state.buffer > 0 && state.coyote > 0) {
            state.velocity.y() = params.jump_speed;
            state.buffer = state.coyote = 0;
        } else if (state.jump_held && !held && state.velocity.y() > 0) {
            state.velocity.y() /= 2;
        }
        state.jump_held = held;

        const float stick = std::abs(input.axis("left_x")) < 0.2F ? 0 : input.axis("left_x");
        state.velocity.x() = ticktape::math::mix(state.velocity.x(), stick * params.speed, 0.25F);
        state.velocity.y() -= params.gravity * context.dt_of(input);
        const bool was_above = state.position.y() >= 0;
        state.position += state.velocity * context.dt_of(input);

        // The ledge ends at x = 4, and the floor is 3 below it.
        const float ground = was_above && state.position.x() <= 4 ? 0 : -3;
        state.coyote = std::max(state.coyote - 1, 0);
        if (state.position.y() <= ground) {
            state.position.y() = ground;
            state.velocity.y() = 0;
            state.coyote = params.coyote_ticks;
        }
        std::erase_if(state.coins, [&](const Vec2& coin) {
            return (coin - state.position).cwiseAbs().maxCoeff() < 0.6F;
        });
    }
};
