// A Box2D game that knows nothing of ticktape. Two players shoot at crates that rain into a pit.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <memory>

#include <box2d/box2d.h>

namespace arena {

inline constexpr float half_width = 20;
inline constexpr float height = 30;

struct Pad {
    float stick = 0;  ///< From -1 to 1.
    bool fire = false;
};

struct Thing {
    b2Body* body = nullptr;
    std::uint32_t last_tick = 0;
};

class Arena {
public:
    Arena() {
        const std::array<b2Vec2, 4> corners = {
            {{-half_width, 0}, {-half_width, height}, {half_width, height}, {half_width, 0}}};
        b2ChainShape walls;
        walls.CreateLoop(corners.data(), corners.size());
        const b2BodyDef fixed;
        world_->CreateBody(&fixed)->CreateFixture(&walls, 0);
        for (const float x : {-10.0F, 10.0F}) {
            add_ball({x, 1}, 1, UINT32_MAX);
        }
    }

    void step(const std::array<Pad, 2>& pads, float dt) {
        ++tick_;
        for (std::uint32_t player = 0; player < pads.size(); ++player) {
            steer(*things_.at(player + 1).body, pads.at(player));
        }
        drop_crate();
        world_->Step(dt, velocity_iterations, position_iterations);
        std::erase_if(things_, [this](const auto& entry) {
            const bool is_over = entry.second.last_tick < tick_;
            if (is_over) {
                world_->DestroyBody(entry.second.body);
            }
            return is_over;
        });
    }

    /// Changes a body's speed a little, as a bug might.
    void nudge(std::uint32_t id) {
        if (const auto found = things_.find(id); found != things_.end()) {
            b2Body& body = *found->second.body;
            body.SetLinearVelocity(body.GetLinearVelocity() + b2Vec2(0.001F, 0));
        }
    }

    /// By their ids. The players are 1 and 2.
    [[nodiscard]] const std::map<std::uint32_t, Thing>& things() const { return things_; }
    [[nodiscard]] std::uint32_t tick() const { return tick_; }

private:
    static constexpr std::int32_t velocity_iterations = 8;
    static constexpr std::int32_t position_iterations = 3;
    static constexpr std::uint32_t crate_ticks = 240;
    static constexpr std::uint32_t bullet_ticks = 90;
    static constexpr std::uint32_t reload_ticks = 6;

    void steer(b2Body& player, const Pad& pad) {
        player.ApplyForceToCenter({pad.stick * 60, 0}, true);
        if (pad.fire && tick_ % reload_ticks == 0) {
            add_ball(player.GetPosition() + b2Vec2(0, 1.3F), 0.2F, tick_ + bullet_ticks)
                .SetLinearVelocity({0, 25});
        }
    }

    void drop_crate() {
        seed_ = seed_ * 1664525 + 1013904223;
        b2PolygonShape box;
        box.SetAsBox(0.3F, 0.3F);
        const float x = static_cast<float>(seed_ >> 24) / 8 - 16;
        add({x, height - 2}, box, tick_ + crate_ticks).SetLinearVelocity({0, -10});
    }

    b2Body& add_ball(b2Vec2 position, float radius, std::uint32_t last_tick) {
        b2CircleShape ball;
        ball.m_radius = radius;
        return add(position, ball, last_tick);
    }

    b2Body& add(b2Vec2 position, const b2Shape& shape, std::uint32_t last_tick) {
        b2BodyDef definition;
        definition.type = b2_dynamicBody;
        definition.position = position;
        b2Body* const body = world_->CreateBody(&definition);
        body->CreateFixture(&shape, 1);
        things_[++last_id_] = {body, last_tick};
        return *body;
    }

    std::unique_ptr<b2World> world_ = std::make_unique<b2World>(b2Vec2(0, -10));
    std::map<std::uint32_t, Thing> things_;
    std::uint32_t last_id_ = 0;
    std::uint32_t tick_ = 0;
    std::uint32_t seed_ = 1;
};

}  // namespace arena
