#include <algorithm>

#include "base/math/product_division.hpp"
#include "base/random.hpp"
#include "support/catch.hpp"

namespace ticktape::testing {
namespace {

TEST_CASE("A product is divided as the compiler's 128-bit integers do it") {
    __extension__ using Exact = unsigned __int128;
    Random random(60);
    const auto of_any_size = [&] {
        const std::uint64_t bits = random.next();
        return bits >> random.between(0, 63);
    };
    for (std::int32_t round = 0; round < 100'000; ++round) {
        const std::uint64_t a = of_any_size();
        const std::uint64_t b = of_any_size();
        const std::uint64_t divisor = of_any_size() / 2 + 1;
        const auto [quotient, remainder] = divide_product(a, b, divisor);
        REQUIRE(quotient ==
                static_cast<std::uint64_t>(std::min<Exact>(Exact{a} * b / divisor, UINT64_MAX)));
        REQUIRE(remainder == static_cast<std::uint64_t>(Exact{a} * b % divisor));
    }
}

}  // namespace
}  // namespace ticktape::testing
