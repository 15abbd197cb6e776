// The choices of `auto`, on methods whose costs are made up.

#include <array>
#include <cmath>
#include <functional>

#include "support/catch.hpp"
#include "wireworld/engines/chooser.hpp"

namespace ticktape::testing {
namespace {

/// The work for one generation, given how many the method has computed and the run has.
using Price = std::function<double(double own_generations, double generation)>;

constexpr double step_price = 2000;

Price steady(double price) {
    return [=](double, double) { return price; };
}

const Price hopeless = steady(100 * step_price);

/// A price that starts at five times that of stepping, and falls to `floor`.
Price learning(double floor) {
    return [=](double own, double) { return floor + 5 * step_price / (1 + own / 2000); };
}

double work_of_run(double generations, const Price& leap, const Price& stream) {
    constexpr double work_in_a_turn = 2e6;
    const std::array<Price, 3> prices{leap, stream, steady(step_price)};
    std::array<double, 3> computed{};
    Chooser chooser;
    double work = 0;
    for (double done = 0; done < generations;) {
        const auto method =
            static_cast<std::size_t>(chooser.choose({.generations = generations - done,
                                                     .step_price = step_price,
                                                     .leap_entry = 1e6,
                                                     .stream_entry = 2e7}));
        const double price = prices[method](computed[method], done);
        const double turn = std::ceil(std::min(work_in_a_turn / price, generations - done));
        chooser.record(static_cast<std::uint64_t>(turn), turn * price);
        computed[method] += turn;
        done += turn;
        work += turn * price;
    }
    return work;
}

TEST_CASE("Methods that never pay cost a run of any length less than half again") {
    for (const double generations : {1e3, 1e4, 1e5, 1e6, 1e7, 1e8}) {
        CAPTURE(generations);
        CHECK(work_of_run(generations, hopeless, hopeless) < 1.5 * generations * step_price);
    }
}

TEST_CASE("A method that starts out expensive and becomes cheap is found, whichever it is") {
    constexpr double generations = 1e9;
    constexpr double floor = step_price / 200;
    CHECK(work_of_run(generations, hopeless, learning(floor)) < 1.2 * generations * floor);
    CHECK(work_of_run(generations, learning(floor), hopeless) < 1.2 * generations * floor);
}

TEST_CASE("Streaming is given time to learn while its price is near the leader's") {
    constexpr double generations = 2e6;
    const Price slow_learner = [](double own, double) {
        return own < 1e5 ? 2 * step_price : step_price / 10;
    };
    CHECK(work_of_run(generations, hopeless, slow_learner) < generations * step_price / 3);
}

TEST_CASE("A long run loses ever less to a method that is never quite good enough") {
    const Price nearly = steady(2 * step_price);
    CHECK(work_of_run(1e6, nearly, nearly) < 1.2 * 1e6 * step_price);
    CHECK(work_of_run(1e8, nearly, nearly) < 1.06 * 1e8 * step_price);
}

TEST_CASE("Streaming is not tried before its wait is over") {
    const Prospects prospects{
        .generations = 1e6, .step_price = step_price, .stream_entry = 2e7, .stream_wait = 5e6};
    Chooser chooser;
    chooser.record(2000, 2000 * step_price);
    CHECK(chooser.choose(prospects) == Method::step);
    chooser.record(500, 500 * step_price);
    CHECK(chooser.choose(prospects) == Method::stream);
}

TEST_CASE("A method is left when the circuit changes its ways") {
    constexpr double half = 1e7;
    const Price spoilt = [](double, double generation) { return generation < half ? 10 : 1e5; };
    CHECK(work_of_run(2 * half, hopeless, spoilt) < 1.2 * half * step_price);
}

}  // namespace
}  // namespace ticktape::testing
