#include <bit>
#include <cfenv>
#include <cmath>

#include <fmt/format.h>

#include <ticktape/error.hpp>
#include <ticktape/math/trig.hpp>

#ifdef __SSE2__
#include <xmmintrin.h>
#endif

#include <ticktape/math/exponential.hpp>
#include <ticktape/math/quaternion.hpp>

#include "base/random.hpp"
#include "support/catch.hpp"
#include "support/exact_math.hpp"

namespace ticktape::testing {
namespace {

using Limits = std::numeric_limits<float>;

float any_float(Random& random) {
    return std::bit_cast<float>(static_cast<std::uint32_t>(random.next()));
}

std::vector<float> special_values() {
    std::vector<float> values;
    for (const float x : {0.0F, Limits::denorm_min(), 3 * Limits::denorm_min(), Limits::min(),
                          0x1p-12F, 0.5F, 1.0F, 2.0F, math::pi / 2, math::pi, 0x1p22F,
                          Limits::max(), Limits::infinity(), Limits::quiet_NaN()}) {
        for (const float near :
             {x, std::nextafter(x, 0.0F), std::nextafter(x, Limits::infinity())}) {
            values.insert(values.end(), {near, -near});
        }
    }
    return values;
}

/// Whether `value` is so near the middle between two floats that the fast path cannot round it.
bool is_hard(double value, double margin) {
    return static_cast<float>(value * (1 - margin)) != static_cast<float>(value * (1 + margin)) &&
           !std::isnan(value);
}

std::string mistakes(const UnaryFunction& function, std::span<const float> arguments) {
    std::string found;
    for (const float x : arguments) {
        if (!same_bits(function.ours(x), function.exact(x)) && found.size() < 1000) {
            found += fmt::format("{}({:a}) ", function.name, x);
        }
    }
    return found;
}

TEST_CASE("One-argument functions agree with MPFR on special and seeded arguments") {
    Random random(1);
    std::vector<float> arguments = special_values();
    for (std::int32_t i = 0; i < 20'000; ++i) {
        arguments.insert(arguments.end(),
                         {any_float(random), random.real(-1, 1), random.real(-100, 100),
                          static_cast<float>(i * 1.5707963267948966)});
    }
    for (const UnaryFunction& function : unary_functions()) {
        CHECK(mistakes(function, arguments) == "");
    }
}

TEST_CASE("One-argument functions agree with MPFR where rounding is hard") {
    for (const UnaryFunction& function : unary_functions()) {
        // Known worst cases: of range reduction, and those that rounding a double gets wrong.
        std::vector<float> arguments = {0x1.f37c8ap+95F, 0x1.f9cbe2p+7F,  0x1.33333p+13F,
                                        0x1.3170fp+63F,  0x1.2b9622p+67F, 0x1.110b46p-26F,
                                        0x1.04c444p-12F, 0x1.a6ce12p+86F};
        Random random(2);
        while (arguments.size() < 30) {
            const float x = random.one_in(2) ? random.real(-1, 1) : any_float(random);
            if (is_hard(function.platform(x), 0x1p-45)) {
                arguments.push_back(x);
            }
        }
        CHECK(mistakes(function, arguments) == "");
    }
}

TEST_CASE("atan2 agrees with MPFR") {
    std::vector<std::pair<float, float>> points;
    for (const float y : special_values()) {
        for (const float x : special_values()) {
            points.emplace_back(y, x);
        }
    }
    Random random(3);
    for (std::int32_t i = 0; i < 40'000; ++i) {
        points.emplace_back(any_float(random), any_float(random));
        points.emplace_back(random.real(-3, 3), random.real(-3, 3));
        // The quotient lies exactly between two subnormals, and the angle a hair below it.
        points.emplace_back(static_cast<float>(2 * i + 1) * 0x1p-100F, 0x1p50F);
    }
    for (std::int32_t found = 0; found < 20;) {
        const std::pair point{random.real(-3, 3), random.real(-3, 3)};
        if (is_hard(std::atan2(double{point.first}, double{point.second}), 0x1p-47)) {
            points.push_back(point);
            ++found;
        }
    }
    std::string wrong;
    for (const auto& [y, x] : points) {
        if (!same_bits(math::atan2(y, x), exact_atan2(y, x)) && wrong.size() < 1000) {
            wrong += fmt::format("atan2({:a}, {:a}) ", y, x);
        }
    }
    CHECK(wrong == "");
}

TEST_CASE("pow agrees with MPFR, also exactly between two floats") {
    std::vector<std::pair<float, float>> pairs;
    std::vector<float> specials = special_values();
    specials.insert(specials.end(), {3, -3, 0x1p23F + 1, -150, 128, 0.25F});
    for (const float base : specials) {
        for (const float exponent : specials) {
            pairs.emplace_back(base, exponent);
        }
    }
    Random random(4);
    for (std::int32_t i = 0; i < 20'000; ++i) {
        const float base = std::abs(any_float(random));
        pairs.emplace_back(base, random.real(-152, 130) / std::log2(base));
        const float small = random.real(-9, 9);
        pairs.emplace_back(small, static_cast<float>(random.between(-40, 40)));
        const float near_one = 1 + random.real(-1e-4F, 1e-4F);
        pairs.emplace_back(near_one, random.real(-1e6F, 1e6F));
    }
    // Odd numbers whose powers have 25 bits, or fewer among the subnormals.
    for (std::int32_t odd = 1; odd < 6000; odd += 2) {
        const auto root = static_cast<float>(odd);
        pairs.insert(pairs.end(), {{root, 2},
                                   {-root, 3},
                                   {root, 5},
                                   {root * root, 1.5F},
                                   {root * root * root * root, 1.25F},
                                   {root * 0x1p-75F, 2},
                                   {root * root * 0x1p-100F, 1.5F},
                                   {root * 0x1p75F, -2}});
    }
    for (std::int32_t found = 0; found < 100;) {
        const std::pair pair{random.real(0, 4), random.real(-60, 60)};
        if (is_hard(std::pow(double{pair.first}, double{pair.second}), 0x1p-42)) {
            pairs.push_back(pair);
            ++found;
        }
    }
    std::string wrong;
    for (const auto& [base, exponent] : pairs) {
        if (!same_bits(math::pow(base, exponent), exact_pow(base, exponent)) &&
            wrong.size() < 1000) {
            wrong += fmt::format("pow({:a}, {:a}) ", base, exponent);
        }
    }
    CHECK(wrong == "");
}

TEST_CASE("Plane products and directions are those of the textbook") {
    const math::Vec2 a(3, 4);
    CHECK(math::dot(a, math::Vec2(2, -1)) == 2);
    CHECK(math::cross(a, math::Vec2(2, -1)) == -11);
    CHECK(math::length(a) == 5);
    CHECK(math::normalized(a) == math::Vec2(0.6F, 0.8F));
    CHECK(math::normalized(math::Vec3(2, 3, 6)) == math::Vec3(2.0F / 7, 3.0F / 7, 6.0F / 7));
    CHECK(math::normalized(math::Vec3(0, 0, 0)) == math::Vec3(0, 0, 0));
}

TEST_CASE("Quaternions agree with Eigen's in binary64") {
    constexpr double few_roundings = 1e-6;
    Random random(5);
    const auto any_vector = [&] {
        return math::Vec3{random.real(-1, 1), random.real(-1, 1), random.real(-1, 1)};
    };
    const auto gap = [](const math::Quat& ours, const Eigen::Quaterniond& exact) {
        return (ours.coeffs().cast<double>() - exact.coeffs()).norm();
    };
    for (std::int32_t i = 0; i < 2000; ++i) {
        const math::Vec3 axis = math::normalized(any_vector());
        const float angle = random.real(-7, 7);
        const math::Quat a = math::from_axis_angle(axis, angle);
        REQUIRE(gap(a, Eigen::Quaterniond(Eigen::AngleAxisd(angle, axis.cast<double>()))) <
                few_roundings);
        // Every other turn is tiny, for the chord that stands in for a short arc.
        const float turn = random.real(-6, 6) / (i % 2 == 0 ? 1.0F : 200.0F);
        const math::Quat b = math::normalized(
            math::product(math::from_axis_angle(math::normalized(any_vector()), turn), a));
        const math::Vec3 v = any_vector();
        const float t = random.real(0, 1);
        REQUIRE(gap(math::product(a, b), a.cast<double>() * b.cast<double>()) < few_roundings);
        REQUIRE((math::rotate(a, v).cast<double>() - a.cast<double>() * v.cast<double>()).norm() <
                few_roundings);
        REQUIRE(gap(math::slerp(a, b, t), a.cast<double>().slerp(t, b.cast<double>())) <
                few_roundings);
    }
}

TEST_CASE("A changed floating-point environment is refused") {
    CHECK_NOTHROW(check_float_environment());
    for (const int mode : {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO}) {
        std::fesetround(mode);
        CHECK_THROWS_WITH(check_float_environment(), has("round to nearest"));
        std::fesetround(FE_TONEAREST);
    }
#ifdef __SSE2__
    const unsigned int usual = _mm_getcsr();
    for (const unsigned int flush_bit : {0x8000U, 0x40U}) {
        _mm_setcsr(usual | flush_bit);
        CHECK_THROWS_WITH(check_float_environment(), has("subnormal"));
        _mm_setcsr(usual);
    }
#endif
}

}  // namespace
}  // namespace ticktape::testing
