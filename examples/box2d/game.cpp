// The arena's main loop, with the C kit. It has no window, so in live play both pads are at rest.
#include <cstdint>
#include <string>

#define TICKTAPE_IMPLEMENTATION
#include <ticktape.h>

#include "arena.hpp"

namespace {

constexpr double rate = 60;
constexpr std::uint32_t ticks_of_a_round = 600;

arena::Pad read_pad(const std::string& player) {
    const arena::Pad live;  // A game would ask its window library.
    return {ticktape_value((player + ".axis.left_x").c_str(), live.stick),
            ticktape_held((player + ".action.fire").c_str(), live.fire)};
}

void trace(const arena::Arena& game) {
    ticktape_int("bodies", static_cast<long long>(game.things().size()));
    for (const auto& [id, thing] : game.things()) {
        ticktape_entity_number(id);
        ticktape_float("pos.x", thing.body->GetPosition().x);
        ticktape_float("pos.y", thing.body->GetPosition().y);
        ticktape_float("vel.x", thing.body->GetLinearVelocity().x);
        ticktape_float("vel.y", thing.body->GetLinearVelocity().y);
    }
}

}  // namespace

int main() {
    const double nudged_body = ticktape_parameter("nudge.body", 0);
    const double nudged_tick = ticktape_parameter("nudge.tick", 0);
    while (ticktape_next_run(rate)) {
        arena::Arena game;
        trace(game);
        while ((ticktape_is_replaying() || game.tick() < ticks_of_a_round) &&
               ticktape_next_tick()) {
            if (game.tick() + 1 == nudged_tick) {
                game.nudge(static_cast<std::uint32_t>(nudged_body));
            }
            game.step({read_pad("p1"), read_pad("p2")},
                      ticktape_value("dt", 1 / static_cast<float>(rate)));
            trace(game);
        }
    }
}
