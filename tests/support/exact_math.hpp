// MPFR as the oracle for correctly rounded functions.
#pragma once

#include <span>
#include <string_view>

namespace ticktape::testing {

struct UnaryFunction {
    std::string_view name;
    float (*ours)(float);
    float (*exact)(float);
    double (*platform)(double);
};

std::span<const UnaryFunction> unary_functions();

float exact_atan2(float y, float x);
float exact_pow(float base, float exponent);

/// Tells 0 from -0, but not one NaN from another.
bool same_bits(float a, float b);

}  // namespace ticktape::testing
