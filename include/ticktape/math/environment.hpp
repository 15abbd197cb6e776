// What bit-exact arithmetic needs from the compiler and from the running thread.
#pragma once

#include <cfloat>
#include <limits>

#if defined(__FAST_MATH__) || (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__)
#error "ticktape cannot be bit-exact under -ffast-math or -Ofast; compile this file without them"
#endif

static_assert(std::numeric_limits<float>::is_iec559 && FLT_EVAL_METHOD == 0,
              "ticktape needs IEEE 754 arithmetic without excess precision; on x86, use SSE2");

namespace ticktape {

/// Throws Error unless this thread rounds to nearest and keeps subnormal numbers.
void check_float_environment();

}  // namespace ticktape
