// Checks the one-argument functions, or those that are named, for every one of the 2^32 arguments.
//
// The C library's binary64 functions are good to a unit or two in the last place. Where their
// result is more than 4096 such units from the middle between two floats, it settles the rounding.
// MPFR settles the rest.

#include <algorithm>
#include <atomic>
#include <bit>
#include <cmath>
#include <string_view>
#include <vector>

#include <fmt/format.h>

#include "base/platform/resources.hpp"
#include "base/threads.hpp"
#include "support/exact_math.hpp"

namespace {

using ticktape::testing::UnaryFunction;

struct Tally {
    std::atomic<std::uint64_t> checked{0};
    std::atomic<std::uint64_t> close_calls{0};
    std::atomic<std::uint64_t> wrong{0};
};

void check_range(const UnaryFunction& function, std::uint64_t first, std::uint64_t end,
                 Tally& tally) {
    for (std::uint64_t bits = first; bits < end; ++bits) {
        const auto x = std::bit_cast<float>(static_cast<std::uint32_t>(bits));
        const double estimate = function.platform(x);
        auto wanted = static_cast<float>(estimate * (1 - 0x1p-40));
        if (!std::isnan(estimate) && wanted != static_cast<float>(estimate * (1 + 0x1p-40))) {
            wanted = function.exact(x);
            ++tally.close_calls;
        }
        if (!ticktape::testing::same_bits(function.ours(x), wanted) && ++tally.wrong <= 10) {
            fmt::print("{}({:a}) is {:a}, not {:a}\n", function.name, x, function.ours(x), wanted);
        }
    }
    tally.checked += end - first;
}

bool prove(const UnaryFunction& function, ticktape::WorkerPool& pool) {
    constexpr std::uint64_t batch = 1 << 20;
    constexpr std::uint64_t all = std::uint64_t{1} << 32;
    std::atomic<std::uint64_t> next{0};
    Tally tally;
    pool.run([&](std::uint32_t) {
        for (std::uint64_t first = next.fetch_add(batch); first < all;
             first = next.fetch_add(batch)) {
            check_range(function, first, first + batch, tally);
        }
    });
    fmt::print("{}: {} arguments, {} settled by MPFR, {} wrong\n", function.name,
               tally.checked.load(), tally.close_calls.load(), tally.wrong.load());
    return tally.wrong == 0 && tally.checked == all;
}

}  // namespace

int main(int argc, char** argv) {
    const std::vector<std::string_view> names(argv + 1, argv + argc);
    ticktape::WorkerPool pool(ticktape::available_cores());
    bool proven = true;
    std::size_t tried = 0;
    for (const UnaryFunction& function : ticktape::testing::unary_functions()) {
        if (names.empty() || std::ranges::count(names, function.name) > 0) {
            proven = prove(function, pool) && proven;
            ++tried;
        }
    }
    return proven && tried >= names.size() ? 0 : 1;
}
