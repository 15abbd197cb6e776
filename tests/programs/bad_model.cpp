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

}  // namespace

std::size_t count_leaves() {
    State state;
    return ticktape::leaves_of(state).size();
}
