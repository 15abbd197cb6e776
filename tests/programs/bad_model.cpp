// Compiles as it is. The tests define one macro at a time and expect a readable error.

#include <ticktape/model/model.hpp>

namespace {

struct State {
    float x = 0;
    float y = 0;
#ifdef FORGOTTEN_FIELD
    float z = 0;
#endif
#ifdef PLAIN_CHAR
    char side = 0;
#else
    std::int8_t side = 0;
#endif

    static constexpr auto fields() {
        using ticktape::field;
#ifdef REPEATED_FIELD
        return std::tuple{field("x", &State::x), field("y", &State::x),
                          field("side", &State::side)};
#else
        return std::tuple{field("x", &State::x), field("y", &State::y),
                          field("side", &State::side)};
#endif
    }
};

struct Model {
    static constexpr ticktape::ModelInfo info{"model", ""};
    using State = ::State;
    using Params = ::State;

    Params params;
    ticktape::Context context;
    std::int32_t columns = 0;  // A variable may have a hook's name.

    void step(State& state, const ticktape::Input& /*input*/) const { state.x += params.x; }

#if defined(START_WITH_INPUT)
    void start(State& state, const ticktape::Input& input) const;
#elif defined(START_ON_A_COPY)
    void start(State state) const { state.x = 1; }
#elif defined(INVARIANTS_WITHOUT_STATE)
    std::vector<ticktape::Invariant> invariants() const;
#elif defined(APPEARANCE_WITH_STATE)
    ticktape::Appearance appearance(const State& state) const;
#elif defined(PRESETS_NOT_STATIC)
    std::vector<ticktape::Preset<Params>> presets() const;
#else
    void start(State& state) const { state.x = params.y; }
#endif
};

}  // namespace

// NOLINTNEXTLINE(misc-use-internal-linkage): nothing calls it, and it must still be compiled.
ticktape::ModelType describe_model() {
    return ticktape::describe<Model>();
}
