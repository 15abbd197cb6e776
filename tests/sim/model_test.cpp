#define XXH_INLINE_ALL
#include <bit>

#include <xxhash.h>

#include <ticktape/math/vector.hpp>

#include "base/text.hpp"
#include "sim/model/settings.hpp"
#include "sim/model/state_hash.hpp"
#include "support/catch.hpp"

namespace ticktape {
namespace {

using namespace std::string_view_literals;

enum class Mood : std::int8_t { sad = -1, glad = 1 };

struct Inner {
    math::Vec2 at{1, 2};
    Mood mood = Mood::sad;

    static constexpr auto fields() {
        return std::tuple{field("at", &Inner::at).within(-5, 5), field("mood", &Inner::mood)};
    }
};

struct Outer {
    Inner inner;
    Eigen::Matrix2f turn = Eigen::Matrix2f::Zero();
    std::array<std::uint16_t, 2> counts{};
    bool flag = false;

    static constexpr auto fields() {
        return std::tuple{field("inner", &Outer::inner), field("turn", &Outer::turn).hidden(),
                          field("counts", &Outer::counts), field("flag", &Outer::flag)};
    }
};

struct Before {
    float x = 0;
    std::int16_t lives = 3;

    static constexpr auto fields() {
        return std::tuple{field("x", &Before::x), field("lives", &Before::lives)};
    }
};

struct After {
    std::int64_t lives = 3;
    double shield = 100;
    float x = 0;

    static constexpr auto fields() {
        return std::tuple{field("lives", &After::lives), field("shield", &After::shield),
                          field("x", &After::x)};
    }
};

/// A model whose state starts as its parameters.
template <class Fields>
struct Echo {
    static constexpr ModelInfo info{"echo", "", {}};
    using Params = Fields;
    using State = Fields;

    Echo(Params given, const Context& /*context*/) : params(std::move(given)) {}
    void start(State& state) const { state = params; }
    static void step(State& /*state*/, const Input& /*input*/) {}

    Params params;
};

template <class Fields>
Digest hash_of(const Fields& fields) {
    detail::SimulationOf<Echo<Fields>> simulation(fields, {});
    simulation.start();
    return StateHasher(simulation).hash();
}

Digest xxh3(std::string_view bytes) {
    return Digest{XXH3_64bits(bytes.data(), bytes.size())};
}

TEST_CASE("One field list names, reads and writes every leaf") {
    Outer outer;
    outer.turn(0, 1) = 7;
    const std::vector<Leaf> leaves = leaves_of(outer);
    REQUIRE(names_of(leaves) == words("inner.at.x inner.at.y inner.mood turn.m00 turn.m01 turn.m10 "
                                      "turn.m11 counts.0 counts.1 flag"));
    CHECK(leaves[2].read() == Value(std::int64_t{-1}));
    CHECK(leaves[4].read() == Value(7.0F));
    CHECK(leaves[4].notes.hidden);
    leaves[8].write(std::uint64_t{65535});
    CHECK(outer.counts == std::array<std::uint16_t, 2>{0, 65535});
}

TEST_CASE("Parameters are set by name, within their limits") {
    Settings settings = describe<Echo<Outer>>().presets.front().params;
    assign(settings, "inner.at", "3, -5");
    assign(settings, "FLAG", "true");
    Outer outer;
    detail::write_settings(settings, leaves_of(outer));
    CHECK(outer.inner.at == math::Vec2(3, -5));
    CHECK(outer.flag);

    CHECK_THROWS_WITH(assign(settings, "inner.at.x", "5.1"), has("it must be from -5 to 5"));
    CHECK_THROWS_WITH(assign(settings, "inner.at.x", "nan"), has("finite"));
    CHECK_THROWS_WITH(assign(settings, "inner.at", "1"), has("has 2 parts"));
    CHECK_THROWS_WITH(assign(settings, "counts.0", "65536"), has("from 0 to 65535"));
    CHECK_THROWS_WITH(assign(settings, "flga", "1"), has("did you mean 'flag'?"));
}

TEST_CASE("The hash is XXH3 of the documented bytes") {
    CHECK(hash_of(Before{}) == xxh3(""));
    CHECK(hash_of(Before{1, -2}) ==
          xxh3("lives\0\xfe\xff\xff\xff\xff\xff\xff\xffx\0\0\0\x80\x3f\0\0\0\0"sv));
    CHECK(extend_chain(Digest{1}, Digest{0x0302}) == xxh3("\1\0\0\0\0\0\0\0\2\3\0\0\0\0\0\0"sv));
}

TEST_CASE("A field added later changes no hash while it keeps its initial value") {
    CHECK(hash_of(Before{1.5F, 2}) == hash_of(After{2, 100, 1.5F}));
    CHECK(hash_of(Before{1.5F, 2}) != hash_of(After{2, 99, 1.5F}));
}

TEST_CASE("The hash tells zeros apart but not NaNs") {
    CHECK(hash_of(Before{-0.0F}) != hash_of(Before{0.0F}));
    CHECK(hash_of(Before{std::bit_cast<float>(0x7fc00000U)}) ==
          hash_of(Before{std::bit_cast<float>(0xffc00123U)}));
}

}  // namespace
}  // namespace ticktape
