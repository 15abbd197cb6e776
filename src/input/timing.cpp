#include "input/timing.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <utility>

#include <ticktape/error.hpp>

#include "base/math/product_division.hpp"
#include "base/parse.hpp"
#include "base/text.hpp"

namespace ticktape {

Timing read_timing(std::string_view text) {
    constexpr auto names = std::to_array<std::string_view>({"fixed", "recorded", "resample"});
    const auto found = std::ranges::find(names, to_lower(text));
    if (found == names.end()) {
        throw Error("unknown timing " + quote(text), suggest(text, names));
    }
    return static_cast<Timing>(found - names.begin());
}

double read_jitter(std::string_view text) {
    std::string_view number = text;
    double whole = 1;
    if (number.ends_with('%')) {
        number.remove_suffix(1);
        whole = 100;
    }
    const double share = parse_finite<double>(trim(number)).value_or(-1) / whole;
    if (share < 0 || share >= 1) {
        throw Error("the jitter is " + quote(text),
                    "write a share of a tick, from 0 to below 1, such as 0.2");
    }
    return share;
}

float jittered_step(double rate, double share, Random& random) {
    return static_cast<float>((1 + share * double{random.real(-1, 1)}) / rate);
}

namespace {

constexpr std::uint64_t largest_term = std::uint64_t{1} << 31;
constexpr std::uint64_t largest_denominator = std::uint64_t{1} << 63;

}  // namespace

Fraction as_fraction(double rate) {
    // Goes through the convergents of the rate's continued fraction, up to the first that equals
    // the rate.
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
    const std::uint64_t denominator = seconds.denominator * rate_.denominator;
    const Division ticks = divide_product(seconds.numerator, rate_.numerator, denominator);

    // Only a movie of very many odd frame rates has no common denominator, and is rounded to 2^-63.
    const std::uint64_t factor = denominator / std::gcd(denominator, part_.denominator);
    const std::uint64_t unit = factor <= largest_denominator / part_.denominator
                                   ? factor * part_.denominator
                                   : largest_denominator;
    const std::uint64_t part = divide_product(part_.numerator, unit, part_.denominator).quotient +
                               divide_product(ticks.remainder, unit, denominator).quotient;
    const std::uint64_t whole =
        whole_ + std::min(ticks.quotient, largest_denominator) + part / unit;
    if (whole > largest_denominator / 2) {
        throw Error("the recording is longer than 2^62 ticks", "check its times, or lower --rate");
    }
    whole_ = whole;
    part_ = {part % unit, unit};
}

}  // namespace ticktape
