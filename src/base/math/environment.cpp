#include <bit>
#include <cstdint>

#include <ticktape/error.hpp>
#include <ticktape/math/environment.hpp>

namespace ticktape {

void check_float_environment() {
    // The control registers differ between processors, so this watches the arithmetic instead.
    // Volatile keeps the compiler from doing the sums itself.
    const volatile float subnormal = 0x1p-140F;
    if (std::bit_cast<std::uint32_t>(subnormal * 2) == 0) {
        throw Error("this thread flushes subnormal numbers to zero, which changes results",
                    "link no code that was built with -ffast-math, or switch flush-to-zero off");
    }
    const volatile float one = 1;
    if (one + 0x1p-26F != 1 || one - 0x1p-26F != 1) {
        throw Error("this thread does not round to nearest, which changes results",
                    "call fesetround(FE_TONEAREST) before simulating");
    }
}

}  // namespace ticktape
