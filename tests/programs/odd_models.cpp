// ticktape's command line with models that have tripped it up.
#include <array>
#include <cstdint>
#include <limits>
#include <thread>
#include <tuple>
#include <vector>

#include <ticktape/cli.hpp>
#include <ticktape/wireworld/engine.hpp>

namespace {

using ticktape::Context;
using ticktape::field;
using ticktape::Input;

/// Its vector grows by one in each tick, and element n is n. It reads only space.
struct Ladder {
    static constexpr ticktape::ModelInfo info{"ladder", ""};

    struct Params {
        std::uint64_t seed = 0;
        float limit = std::numeric_limits<float>::infinity();
        bool hangs = false;

        static constexpr auto fields() {
            return std::tuple{field("seed", &Params::seed), field("limit", &Params::limit),
                              field("hangs", &Params::hangs)};
        }
    };

    struct State {
        std::vector<float> rungs;
        std::uint64_t seed = 0;

        static constexpr auto fields() {
            return std::tuple{field("rungs", &State::rungs), field("seed", &State::seed)};
        }
    };

    Params params;
    Context context;

    void step(State& state, const Input& input) const {
        state.rungs.push_back(static_cast<float>(state.rungs.size()));
        state.seed = input.held("space") ? 0 : params.seed;
        while (params.hangs) {
            std::this_thread::yield();
        }
    }
};

/// Space issues a ticket, and x serves the oldest.
struct Queue {
    static constexpr std::array controls = {ticktape::Control{"space x", "issue and serve"}};
    static constexpr ticktape::ModelInfo info{"queue", "", controls};

    struct Params {
        float pace = 1;

        static constexpr auto fields() { return std::tuple{field("pace", &Params::pace)}; }
    };

    struct Ticket {
        std::uint32_t number = 0;
        std::uint32_t desk = 0;
        float waited = 0;

        static constexpr auto fields() {
            return std::tuple{field("number", &Ticket::number), field("desk", &Ticket::desk),
                              field("waited", &Ticket::waited)};
        }
    };

    struct State {
        std::vector<Ticket> tickets;
        std::uint32_t issued = 0;

        static constexpr auto fields() {
            return std::tuple{field("tickets", &State::tickets), field("issued", &State::issued)};
        }
    };

    Params params;
    Context context;

    void step(State& state, const Input& input) const {
        if (input.held("space")) {
            state.tickets.push_back({++state.issued, 0, 0});
        }
        if (input.held("x") && !state.tickets.empty()) {
            state.tickets.erase(state.tickets.begin());
        }
        for (Ticket& ticket : state.tickets) {
            ticket.waited += params.pace;
        }
    }
};

/// It can leap, but is no bare grid that steps once a tick.
struct Overclocked {
    static constexpr ticktape::ModelInfo info{"overclocked", ""};

    struct Params {
        std::uint32_t generations = 1;
        std::uint32_t score = 0;

        static constexpr auto fields() {
            return std::tuple{field("generations", &Params::generations),
                              field("score", &Params::score)};
        }
    };

    struct State {
        ticktape::Grid grid;
        std::uint64_t score = 0;

        static constexpr auto fields() {
            return std::tuple{field("grid", &State::grid), field("score", &State::score)};
        }
    };

    Params params;
    Context context;

    void step(State& state, const Input& /*input*/) const { advance(state, 1); }

    void advance(State& state, std::uint64_t ticks) const {
        ticktape::make_engine(context.engine)->advance(state.grid, ticks * params.generations);
        state.score += ticks * params.score;
    }
};

}  // namespace

int main(int argc, char** argv) {
    return ticktape::run_command_line<Ladder, Overclocked, Queue>(argc, argv);
}
