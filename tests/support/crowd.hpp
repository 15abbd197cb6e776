// A model with every kind of field that a user's state may hold.
#pragma once

#include <Eigen/Geometry>

#include <ticktape/math/vector.hpp>
#include <ticktape/model/model.hpp>

namespace ticktape::testing {

enum class Gait : std::uint8_t { walk, run };

struct Crowd {
    static constexpr ModelInfo info{"crowd", ""};

    struct Person {
        math::Vec2 at{0, 0};
        Gait gait = Gait::walk;
        std::vector<std::int16_t> steps;

        static constexpr auto fields() {
            return std::tuple{field("at", &Person::at), field("gait", &Person::gait),
                              field("steps", &Person::steps).showing(1)};
        }
    };

    struct Params {
        static constexpr auto fields() { return std::tuple{}; }
    };

    struct State {
        std::vector<Person> walkers;
        std::int32_t scores[2] = {};  // NOLINT(modernize-avoid-c-arrays): users have them.
        Eigen::Quaternionf turn = Eigen::Quaternionf::Identity();

        static constexpr auto fields() {
            return std::tuple{field("walkers", &State::walkers).showing(1),
                              field("scores", &State::scores), field("turn", &State::turn)};
        }
    };

    Params params;
    Context context;

    /// Space adds a walker, and x removes the oldest.
    static void step(State& state, const Input& input) {
        if (input.held("space")) {
            state.walkers.push_back({{0, 1}, Gait::run, {}});
        }
        if (input.held("x") && !state.walkers.empty()) {
            state.walkers.erase(state.walkers.begin());
        }
        for (Person& person : state.walkers) {
            person.at.x() += 0.1F;
            person.steps.push_back(static_cast<std::int16_t>(--state.scores[1]));
        }
    }
};

}  // namespace ticktape::testing
