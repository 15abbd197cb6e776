#include "input/exact_time.hpp"

#include <cmath>
#include <numeric>
#include <utility>

#include <ticktape/error.hpp>

namespace ticktape {
namespace {

__extension__ using Wide = unsigned __int128;

constexpr std::uint64_t largest_term = std::uint64_t{1} << 31;
constexpr std::uint64_t largest_denominator = std::uint64_t{1} << 63;

}  // namespace

Fraction as_fraction(double rate) {
    // The convergents of its continued fraction, up to the first that reads back to it.
    Fraction before{1, 0};
    Fraction best{static_cast<std::uint64_t>(rate), 1};
    for (double rest = rate - std::floor(rate); best.value() != rate && rest > 0x1p-31;) {
        const double whole = std::floor(1 / rest);
        rest = 1 / rest - whole;
        const auto term = static_cast<std::uint64_t>(whole);
        const Fraction next{term * best.numerator + before.numerator,
                            term * best.denominator + before.denominator};
        if (next.numerator > largest_term || next.denominator > largest_term) {
            break;
        }
        before = std::exchange(best, next);
    }
    return best;
}

void TickClock::advance(Fraction seconds) {
    const Wide numerator = Wide{seconds.numerator} * rate_.numerator;
    const std::uint64_t denominator = seconds.denominator * rate_.denominator;
    const auto remainder = static_cast<std::uint64_t>(numerator % denominator);

    // Only a movie of very many odd frame rates has no common denominator, and is rounded to 2^-63.
    const Wide common =
        Wide{denominator / std::gcd(denominator, part_.denominator)} * part_.denominator;
    const std::uint64_t unit =
        common <= largest_denominator ? static_cast<std::uint64_t>(common) : largest_denominator;
    const Wide part =
        Wide{part_.numerator} * unit / part_.denominator + Wide{remainder} * unit / denominator;
    const Wide whole = whole_ + numerator / denominator + part / unit;
    if (whole > largest_denominator / 2) {
        throw Error("the recording is longer than 2^62 ticks", "check its times, or lower --rate");
    }
    whole_ = static_cast<std::uint64_t>(whole);
    part_ = {static_cast<std::uint64_t>(part % unit), unit};
}

}  // namespace ticktape
