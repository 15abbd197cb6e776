#include "support/exact_math.hpp"

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>

#include <mpfr.h>

#include <ticktape/math/exponential.hpp>
#include <ticktape/math/trig.hpp>

namespace ticktape::testing {
namespace {

/// An MPFR number with the precision and the range of a float.
class Binary32 {
public:
    explicit Binary32(float value) {
        mpfr_set_emin(-148);
        mpfr_set_emax(128);
        mpfr_init2(&number_, 24);
        mpfr_set_flt(&number_, value, MPFR_RNDN);
    }
    Binary32(const Binary32&) = delete;
    Binary32& operator=(const Binary32&) = delete;
    ~Binary32() { mpfr_clear(&number_); }

    mpfr_ptr get() { return &number_; }

    /// `direction` is what the operation returned. It keeps subnormals from being rounded twice.
    float result(int direction) {
        mpfr_subnormalize(&number_, direction, MPFR_RNDN);
        return mpfr_get_flt(&number_, MPFR_RNDN);
    }

private:
    std::remove_pointer_t<mpfr_ptr> number_{};
};

template <int (*Function)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t)>
float exact(float argument) {
    Binary32 x(argument);
    return x.result(Function(x.get(), x.get(), MPFR_RNDN));
}

}  // namespace

std::span<const UnaryFunction> unary_functions() {
    static constexpr auto functions = std::to_array<UnaryFunction>({
        {"sin", math::sin, exact<mpfr_sin>, [](double x) { return std::sin(x); }},
        {"cos", math::cos, exact<mpfr_cos>, [](double x) { return std::cos(x); }},
        {"tan", math::tan, exact<mpfr_tan>, [](double x) { return std::tan(x); }},
        {"acos", math::acos, exact<mpfr_acos>, [](double x) { return std::acos(x); }},
        {"asin", math::asin, exact<mpfr_asin>, [](double x) { return std::asin(x); }},
        {"atan", math::atan, exact<mpfr_atan>, [](double x) { return std::atan(x); }},
        {"exp", math::exp, exact<mpfr_exp>, [](double x) { return std::exp(x); }},
        {"exp2", math::exp2, exact<mpfr_exp2>, [](double x) { return std::exp2(x); }},
        {"log", math::log, exact<mpfr_log>, [](double x) { return std::log(x); }},
        {"log2", math::log2, exact<mpfr_log2>, [](double x) { return std::log2(x); }},
    });
    return functions;
}

float exact_atan2(float y, float x) {
    Binary32 rise(y);
    Binary32 run(x);
    return rise.result(mpfr_atan2(rise.get(), rise.get(), run.get(), MPFR_RNDN));
}

float exact_pow(float base, float exponent) {
    Binary32 x(base);
    Binary32 y(exponent);
    return x.result(mpfr_pow(x.get(), x.get(), y.get(), MPFR_RNDN));
}

bool same_bits(float a, float b) {
    return std::bit_cast<std::uint32_t>(a) == std::bit_cast<std::uint32_t>(b) ||
           (std::isnan(a) && std::isnan(b));
}

}  // namespace ticktape::testing
