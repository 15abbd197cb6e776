// Brian Silverman's Wireworld, at one generation a tick.
#pragma once

#include <ticktape/model/model.hpp>
#include <ticktape/wireworld/engine.hpp>

namespace ticktape::models::wireworld {

class Wireworld {
public:
    static constexpr ModelInfo info{.name = "wireworld",
                                    .summary = "a Wireworld pattern, one generation a tick",
                                    .controls = {},
                                    .shows_hash = true,
                                    .takes_dt = true};

    struct Params {
        static constexpr auto fields() { return std::tuple{}; }
    };

    struct State {
        Grid cells;

        static constexpr auto fields() { return std::tuple{field("cells", &State::cells)}; }
    };

    Wireworld(const Params& /*params*/, const Context& context)
        : engine_(make_engine(context.engine)) {}

    void step(State& state, const Input& /*input*/) { advance(state, 1); }
    void advance(State& state, std::uint64_t ticks) { engine_->advance(state.cells, ticks); }

    static std::vector<Column> columns(const State& state) {
        return {{"generation", "the pattern's own count, which need not start at 0",
                 [&state] { return state.cells.generation; }}};
    }

private:
    std::unique_ptr<Engine> engine_;
};

}  // namespace ticktape::models::wireworld
