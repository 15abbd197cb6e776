// What bit-exact arithmetic needs from the compiler and from the running thread.
#pragma once

#include <cfloat>
#include <limits>

#if defined(__FAST_MATH__) || (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__)
#error "ticktape cannot be bit-exact under -ffast-math or -Ofast; compile this file without them"
#endif

#if defined(_M_FP_FAST) || defined(_M_FP_CONTRACT)
#error \
    "ticktape cannot be bit-exact under /fp:fast or /fp:contract; compile this file with /fp:precise"
#elif defined(_MSC_VER) && !defined(__clang__) && _MSC_VER < 1930
#error "ticktape needs Visual Studio 2022, since earlier ones fuse multiply-adds under /fp:precise"
#endif

// The parts of -ffast-math change results too. gcc tells of them in macros. clang does not, but it
// refuses this pragma under any of them, and then shows the line.
#if defined(__ASSOCIATIVE_MATH__) || defined(__RECIPROCAL_MATH__) || defined(__NO_SIGNED_ZEROS__)
#error \
    "ticktape cannot be bit-exact under -funsafe-math-optimizations or a part of it; leave it out"
#elif defined(__clang__) && (defined(__x86_64__) || (defined(__aarch64__) && __clang_major__ >= 16))
#pragma float_control(except, on, push)  // ticktape cannot be bit-exact under unsafe math flags.
#pragma float_control(pop)
#endif

// No macro tells whether the compiler fuses multiply-adds. So these definitions are demanded even
// of a file that has no Eigen: one that lacks them has not been given ticktape's other flags.
#if !defined(EIGEN_DONT_VECTORIZE) || !defined(EIGEN_SCALAR_MADD_USE_FMA) || \
    EIGEN_SCALAR_MADD_USE_FMA || EIGEN_MAX_ALIGN_BYTES != 16 || EIGEN_MAX_STATIC_ALIGN_BYTES != 16
#error \
    "ticktape cannot be bit-exact without its flags; link the CMake target ticktape::ticktape, or pass the flags that docs/reference/library.md lists"
#elif defined(EIGEN_VECTORIZE)
#error \
    "ticktape cannot be bit-exact if Eigen is included before EIGEN_DONT_VECTORIZE is defined; define it on the command line"
#endif

static_assert(std::numeric_limits<float>::is_iec559 && FLT_EVAL_METHOD == 0,
              "ticktape needs IEEE 754 arithmetic without excess precision; on x86, use SSE2");

namespace ticktape {

/// Throws Error unless this thread rounds to nearest and keeps subnormal numbers.
void check_float_environment();

}  // namespace ticktape
