// The peer for `fps`: its very source, compiled again under another name and on the C library's
// sine and cosine.

#include "libm_fps.hpp"

#include <cmath>

#include <ticktape/math/trig.hpp>

namespace ticktape::math {
namespace {

SinCos libm_sin_cos(float angle) {
    return {std::sin(angle), std::cos(angle)};
}

}  // namespace
}  // namespace ticktape::math

// NOLINTBEGIN(readability-identifier-naming,bugprone-suspicious-include)
#define sin_cos libm_sin_cos
#define Fps LibmFps
#include "models/fps.cpp"
// NOLINTEND(readability-identifier-naming,bugprone-suspicious-include)

namespace ticktape::bench {

ModelType libm_fps() {
    return describe<models::fps::LibmFps>();
}

}  // namespace ticktape::bench
