// The choices of `auto`, on methods whose costs are made up. No clock is involved.

#include <array>
#include <cmath>
#include <functional>

#include "support/catch.hpp"
#include "wireworld/engines/chooser.hpp"

namespace ticktape::testing {
namespace {

/// The seconds for one generation, given how many the method has computed and the run has.
using Price = std::function<double(double own_generations, double generation)>;

constexpr double step_price = 2e-6;

Price steady(double price) {
    return [=](double, double) { return price; };
}

/// A price that starts at five times that of stepping, and falls to `floor`.
Price learning(double floor) {
    return [=](double own, double) { return floor + 5 * step_price / (1 + own / 2000); };
}

double seconds_of_run(double generations, const Price& leap, const Price& stream) {
    constexpr double seconds_in_a_turn = 0.002;
    const std::array<Price, 3> prices{steady(step_price), leap, stream};
    std::array<double, 3> computed{};
    Chooser chooser;
    double seconds = 0;
    for (double done = 0; done < generations;) {
        const auto method =
            static_cast<std::size_t>(chooser.choose({.generations = generations - done,
                                                     .step_price = step_price,
                                                     .leap_entry = 0.001,
                                                     .stream_entry = 0.02}));
        const double price = prices[method](computed[method], done);
        const double turn = std::ceil(std::min(seconds_in_a_turn / price, generations - done));
        chooser.record(static_cast<std::uint64_t>(turn), turn * price);
        computed[method] += turn;
        done += turn;
        seconds += turn * price;
    }
    return seconds;
}

TEST_CASE("Methods that never pay cost a run of any length less than half again") {
    for (const double generations : {1e3, 1e4, 1e5, 1e6, 1e7, 1e8}) {
        CAPTURE(generations);
        CHECK(seconds_of_run(generations, steady(1e-4), steady(1e-4)) <
              1.5 * generations * step_price);
    }
}

TEST_CASE("A method that starts dear and becomes cheap is found, whichever it is") {
    constexpr double generations = 1e9;
    constexpr double floor = step_price / 200;
    CHECK(seconds_of_run(generations, steady(1e-4), learning(floor)) < 1.2 * generations * floor);
    CHECK(seconds_of_run(generations, learning(floor), steady(1e-4)) < 1.2 * generations * floor);
}

TEST_CASE("Streaming is given time to learn while its price is near the leader's") {
    constexpr double generations = 2e6;
    const Price slow_learner = [](double own, double) {
        return own < 1e5 ? 2 * step_price : step_price / 10;
    };
    CHECK(seconds_of_run(generations, steady(1e-4), slow_learner) < generations * step_price / 3);
}

TEST_CASE("Streaming is not tried until the price of stepping is known") {
    Prospects prospects{.generations = 1e6,
                        .step_price = step_price,
                        .leap_entry = Prospects::never,
                        .stream_entry = 0.02,
                        .step_price_is_low = true};
    Chooser chooser;
    chooser.record(5000, 5000 * step_price);
    CHECK(chooser.choose(prospects) == Method::step);
    prospects.step_price_is_low = false;
    CHECK(chooser.choose(prospects) == Method::stream);
}

TEST_CASE("A method is left when the circuit changes its ways") {
    constexpr double half = 1e7;
    const Price spoilt = [](double, double generation) { return generation < half ? 1e-8 : 1e-4; };
    CHECK(seconds_of_run(2 * half, steady(1e-4), spoilt) < 1.2 * half * step_price);
}

}  // namespace
}  // namespace ticktape::testing
