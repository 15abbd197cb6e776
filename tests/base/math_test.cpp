#include <bit>
#include <cfenv>
#include <cmath>

#include <fmt/format.h>

#include <ticktape/error.hpp>
#include <ticktape/math/trig.hpp>

#ifdef __SSE2__
#include <xmmintrin.h>
#endif

#include "base/random.hpp"
#include "support/catch.hpp"
#include "support/exact_trig.hpp"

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
            const float x = function.name == "acos" ? random.real(-1, 1) : any_float(random);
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
