// a * b / c for whole numbers whose product may need 128 bits, which not every compiler has.
#pragma once

#include <cstdint>
#include <limits>

namespace ticktape {

struct Division {
    std::uint64_t quotient;  ///< 2^64 - 1 if the true quotient is larger.
    std::uint64_t remainder;
};

/// Divides a * b by `divisor`, which is from 1 to 2^63.
constexpr Division divide_product(std::uint64_t a, std::uint64_t b, std::uint64_t divisor) {
    constexpr std::uint64_t largest = std::numeric_limits<std::uint64_t>::max();
    if (b == 0 || a <= largest / b) {
        return {a * b / divisor, a * b % divisor};
    }
    // Long multiplication by the bits of b, with every sum kept as a quotient and a remainder.
    const auto add = [divisor](Division x, Division y) -> Division {
        const std::uint64_t carry = x.remainder + y.remainder >= divisor ? 1 : 0;
        const bool fits = x.quotient < largest - y.quotient;
        return {fits ? x.quotient + y.quotient + carry : largest,
                x.remainder + y.remainder - carry * divisor};
    };
    Division sum{0, 0};
    for (Division term{a / divisor, a % divisor}; b != 0; b /= 2, term = add(term, term)) {
        if (b % 2 == 1) {
            sum = add(sum, term);
        }
    }
    return sum;
}

}  // namespace ticktape
