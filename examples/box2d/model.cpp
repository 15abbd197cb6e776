// The arena as a model. Its state is opaque, and its view has Box2D's own vectors.
#include <array>
#include <cstdint>
#include <tuple>
#include <vector>

#include <ticktape/cli.hpp>

#include "arena.hpp"

template <>
struct ticktape::FieldsOf<b2Vec2> {
    static constexpr auto fields() {
        return std::tuple{field("x", &b2Vec2::x), field("y", &b2Vec2::y)};
    }
};

namespace {

using ticktape::field;

struct ArenaModel {
    static constexpr std::array controls = {
        ticktape::Control{"axis.left_x p2.axis.left_x", "roll"},
        ticktape::Control{"action.fire p2.action.fire", "shoot upward"}};
    static constexpr ticktape::ModelInfo info{.name = "arena",
                                              .summary = "two players among crates, in Box2D",
                                              .controls = controls,
                                              .takes_dt = true};

    struct Params {
        static constexpr auto fields() { return std::tuple{}; }
    };

    using State = arena::Arena;

    struct Body {
        std::uint32_t id = 0;
        b2Vec2 position{0, 0};
        b2Vec2 velocity{0, 0};

        static constexpr auto fields() {
            return std::tuple{field("id", &Body::id), field("pos", &Body::position, "metres"),
                              field("vel", &Body::velocity, "metres/s")};
        }
    };

    struct View {
        std::vector<Body> bodies;

        static constexpr auto fields() {
            return std::tuple{field("bodies", &View::bodies).by_id("id")};
        }
    };

    Params params;
    ticktape::Context context;

    void step(State& game, const ticktape::Input& input) const {
        const auto pad_of = [&](std::uint32_t player) {
            const ticktape::Input& own = input.player(player);
            return arena::Pad{own.axis("left_x"), own.action("fire")};
        };
        game.step({pad_of(1), pad_of(2)}, context.dt_of(input));
    }

    static View view(const State& game) {
        View shown;
        for (const auto& [id, thing] : game.things()) {
            shown.bodies.push_back(
                {id, thing.body->GetPosition(), thing.body->GetLinearVelocity()});
        }
        return shown;
    }
};

}  // namespace

int main(int argc, char** argv) {
    return ticktape::run_command_line<ArenaModel>(argc, argv);
}
