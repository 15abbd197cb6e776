#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <limits>

#include "base/parse.hpp"
#include "base/random.hpp"
#include "base/spell.hpp"
#include "base/text.hpp"
#include "support/catch.hpp"

namespace ticktape {
namespace {

TEST_CASE("Floats are spelled as std::to_chars spells them") {
    std::vector<float> values = {0, INFINITY, 0x1p24F, 0x1p-149F, 0x1.fffffep127F, 16777215};
    Random random(4);
    for (std::int32_t i = 0; i < 300'000; ++i) {
        values.push_back(std::bit_cast<float>(static_cast<std::uint32_t>(random.next())));
        // Few digits at each scale is where the choice between the two notations is close.
        values.push_back(
            static_cast<float>(static_cast<double>(i % 1500) * std::pow(10.0, i / 1500 % 20 - 10)));
        values.push_back(random.real(0, 100));
    }
    std::string wrong;
    for (const float magnitude : values) {
        for (const float value : {magnitude, -magnitude}) {
            std::array<char, 64> text{};
            const std::string wanted(text.data(),
                                     std::to_chars(text.data(), text.data() + 64, value).ptr);
            if (!std::isnan(value) && spelled(value) != wanted) {
                wrong = spelled(value) + " for " + wanted;
            }
        }
    }
    CHECK(wrong == "");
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
}

}  // namespace
}  // namespace ticktape
