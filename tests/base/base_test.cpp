#include <array>
#include <bit>
#include <cmath>
#include <cstdlib>
#include <limits>

#include "base/parse.hpp"
#include "base/random.hpp"
#include "base/spell.hpp"
#include "base/text.hpp"
#include "support/catch.hpp"

namespace ticktape {
namespace {

TEST_CASE("A real is spelled with the fewest characters, and without an exponent at a tie") {
    for (const auto& [value, text] : {std::pair{0.1F, "0.1"},
                                      {-0.0F, "-0"},
                                      {1e-3F, "0.001"},
                                      {1e-4F, "1e-04"},
                                      {1e4F, "10000"},
                                      {1e5F, "1e+05"},
                                      {0x1p24F, "16777216"},
                                      {0x1.000002p0F, "1.0000001"},
                                      {0x1p-149F, "1e-45"},
                                      {-INFINITY, "-inf"}}) {
        CHECK(spelled(value) == text);
    }
    CHECK(spelled(double{0.1F}) == "0.10000000149011612");
}

TEST_CASE("The C library reads a spelled float back to the same bits") {
    Random random(4);
    for (std::int32_t i = 0; i < 20'000; ++i) {
        const auto bits = static_cast<std::uint32_t>(random.next());
        if (const auto value = std::bit_cast<float>(bits); !std::isnan(value)) {
            REQUIRE(std::bit_cast<std::uint32_t>(std::strtof(spelled(value).c_str(), nullptr)) ==
                    bits);
        }
    }
}

TEST_CASE("NaNs and digests have one spelling") {
    CHECK(spelled(std::bit_cast<float>(0xffc00001U)) == "nan");
    CHECK(spelled(-std::numeric_limits<double>::quiet_NaN()) == "nan");
    CHECK(spelled(Digest{0xab}) == "00000000000000ab");
}

TEST_CASE("Counts are read exactly in every spelling") {
    CHECK(parse_integer("1e6") == 1'000'000);
    CHECK(parse_integer("1_000_000") == 1'000'000);
    CHECK(parse_integer("+2.5E3") == 2500);
    CHECK(parse_integer("-12.0") == -12);
    CHECK(parse_integer("9.223372036854775807e18") == INT64_MAX);
    for (const char* bad :
         {"", "1.5", "1e-1", "1e19", "9223372036854775808", "0x10", "1e", "e5", "1 2", "nan"}) {
        CAPTURE(bad);
        CHECK_FALSE(parse_integer(bad));
    }
    CHECK_THROWS_WITH(read_count("-1", "the count"), has("the count is '-1'"));
}

TEST_CASE("The shortcut for plain integers agrees with the exact reader of decimals") {
    std::vector<std::string> texts = {"9223372036854775807", "9223372036854775808",
                                      "-9223372036854775807", "-9223372036854775808", "-0"};
    Random random(5);
    for (std::int32_t i = 0; i < 50'000; ++i) {
        std::string& text = texts.emplace_back(random.one_in(3) ? "-" : "");
        for (std::int64_t left = random.between(0, 21); left > 0; --left) {
            text += random.one_in(20) ? "+-.e x"[random.next() % 6]
                                      : static_cast<char>(random.between('0', '9'));
        }
    }
    for (const std::string& text : texts) {
        CAPTURE(text);
        const std::optional<Decimal> exact = parse_decimal(text);
        REQUIRE(parse_integer(text) == (exact ? to_integer(*exact) : std::nullopt));
    }
}

TEST_CASE("Only finite reals are read") {
    CHECK(parse_finite<float>("+1.5") == 1.5F);
    CHECK(parse_finite<float>("1e-45") == 0x1p-149F);
    CHECK(parse_finite<float>("1e-60") == 0.0F);
    for (const char* bad : {"", "nan", "inf", "1e39", "1.5x", "+-1", "1,5"}) {
        CAPTURE(bad);
        CHECK_FALSE(parse_finite<float>(bad));
    }
}

TEST_CASE("Sizes have binary units") {
    CHECK(read_size("32M", "") == 32U << 20);
    CHECK(read_size("1.5gib", "") == 3U << 29);
    CHECK(read_size("4096", "") == 4096);
    CHECK_THROWS_WITH(read_size("0", "the size"), has("the size is '0'"));
    CHECK_THROWS_WITH(read_size("much", "the size"), has("the size is 'much'"));
}

TEST_CASE("Globs match whole names") {
    CHECK(matches_glob("cam.*", "cam.pos.x"));
    CHECK(matches_glob("*.pos.?", "Body.Pos.X"));
    CHECK(matches_glob("*a*b", "aab_ab"));
    CHECK_FALSE(matches_glob("cam", "cam.pos"));
    CHECK_FALSE(matches_glob("*.x", "cam.xy"));
}

TEST_CASE("Slips of the keyboard get a suggestion and other names the list") {
    constexpr std::array<std::string_view, 2> known = {"gravity", "fov"};
    CHECK(suggest("gravtiy", known) == "did you mean 'gravity'?");
    CHECK(suggest("speed", known) == "use one of: gravity, fov");
    CHECK(quote("a\x1b[0m") == "'a\\x1b[0m'");
    CHECK(quote("1\u00a02") == "'1\u00a02' (with a no-break space)");
}

}  // namespace
}  // namespace ticktape
