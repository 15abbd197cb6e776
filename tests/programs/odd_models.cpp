// ticktape's command line with models that have tripped it up.
#include <array>
#include <cstdint>
#include <limits>
#include <memory>
#include <string>
#include <string_view>
#include <thread>
#include <tuple>
#include <vector>

#include <ticktape/cli.hpp>
#include <ticktape/wireworld/engine.hpp>

namespace {

/// A point, as another library might have it.
class Spot {
public:
    Spot() {}  // NOLINT(*-use-equals-default): it leaves the members without values.
    Spot(float across, float up) : x(across), y(up) {}

    float x;
    float y;
};

}  // namespace

template <>
struct ticktape::FieldsOf<Spot> {
    static constexpr auto fields() {
        return std::tuple{field("x", &Spot::x), field("y", &Spot::y)};
    }
};

namespace {

using ticktape::Context;
using ticktape::field;
using ticktape::Input;

/// A model whose vector grows by one in each tick, and whose element n is n. It reads only space.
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

/// A model that can leap, but is no bare grid that steps once a tick.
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

/// A model whose state is opaque, and cannot be copied. The second player's action `push` speeds
/// it up.
struct Sealed {
    static constexpr std::array controls = {ticktape::Control{"p2.action.push", "speed up"}};
    static constexpr ticktape::ModelInfo info{
        .name = "sealed", .summary = "", .controls = controls, .takes_dt = true};

    struct Params {
        bool counts_runs = false;
        bool forgets_speed = false;

        static constexpr auto fields() {
            return std::tuple{field("counts_runs", &Params::counts_runs),
                              field("forgets_speed", &Params::forgets_speed)};
        }
    };

    struct State {
        std::unique_ptr<std::int32_t> speed = std::make_unique<std::int32_t>(0);
        std::int32_t distance = 0;
    };

    struct View {
        Spot spot{0, 0};
        std::vector<Spot> trail;

        static constexpr auto fields() {
            return std::tuple{field("spot", &View::spot), field("trail", &View::trail).hidden()};
        }
    };

    Params params;
    Context context;

    void start(State& state) const {
        static std::int32_t runs = 0;
        *state.speed = params.counts_runs ? ++runs : 0;
    }

    static void step(State& state, const Input& input) {
        *state.speed += input.player(2).action("Push") ? 1 : 0;
        state.distance += *state.speed;
    }

    static View view(const State& state) {
        const Spot spot(static_cast<float>(state.distance), 0);
        return {spot, {spot}};
    }
};

struct Savable : Sealed {
    static constexpr ticktape::ModelInfo info{
        .name = "savable", .summary = "", .controls = controls, .takes_dt = true};

    Savable(const Params& own_params, const Context& own_context)
        : Sealed{own_params, own_context} {}

    static std::string save(const State& state) {
        return std::to_string(state.distance) + '\0' + std::to_string(*state.speed);
    }

    void load(State& state, std::string_view bytes) const {
        state.distance = std::stoi(std::string(bytes));
        if (!params.forgets_speed) {
            *state.speed = std::stoi(std::string(bytes.substr(bytes.find('\0') + 1)));
        }
    }
};

/// A model with a column `time` of its own.
struct Stopclock {
    static constexpr ticktape::ModelInfo info{"stopclock", ""};

    struct State {
        std::int32_t time = 0;

        static constexpr auto fields() { return std::tuple{field("time", &State::time)}; }
    };
    using Params = State;

    Params params;
    Context context;

    static void step(State& state, const Input& /*input*/) { state.time += 7; }
};

}  // namespace

int main(int argc, char** argv) {
    return ticktape::run_command_line<Ladder, Overclocked, Queue, Savable, Sealed, Stopclock>(argc,
                                                                                              argv);
}
