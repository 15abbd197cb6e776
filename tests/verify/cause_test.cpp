#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "base/spell.hpp"
#include "support/catch.hpp"
#include "support/text_input.hpp"
#include "support/workspace.hpp"
#include "verify/diff/diff.hpp"

namespace ticktape::testing {
namespace {

using Position = std::array<float, 3>;
using Alteration = std::function<void(std::int32_t tick, Position& row)>;
using Spell = std::function<std::string(float)>;

/// A curve in x and z, over a floor at y = 0.
Position curve(std::int32_t tick) {
    const auto time = static_cast<float>(tick) / 60;
    return {3.1F * time + 0.7F, 0, 1.3F - time * time};
}

std::string trace_with(
    const Alteration& change, const Spell& spell = [](float x) { return spelled(x); }) {
    std::string text = "tick,time,pos.x,pos.y,pos.z\n";
    for (std::int32_t tick = 0; tick < 300; ++tick) {
        Position row = curve(tick);
        change(tick, row);
        text += fmt::format("{},{},{},{},{}\n", tick, tick * 16, spell(row[0]), spell(row[1]),
                            spell(row[2]));
    }
    return text;
}

void no_change(std::int32_t /*tick*/, Position& /*row*/) {}

std::string causes_in(const std::string& changed) {
    const Difference difference =
        diff_traces(text_file(trace_with(no_change), "a"), text_file(changed, "b"));
    std::string text;
    for (const Cause& cause : difference.causes) {
        text += cause.text + '\n';
    }
    return text;
}

std::string causes_of(const Alteration& change) {
    return causes_in(trace_with(change));
}

TEST_CASE("diff tells rounding noise from a real bug in three builds of raylib's example") {
    const Workspace here;
    const auto against = [&](std::string_view build) {
        return here
            .shell(
                fmt::format("cd \"$SOURCE/tests/diverge\"; ticktape diff walk.plain.trace.csv.gz "
                            "walk.{}.trace.csv.gz --input walk.input.csv.gz",
                            build))
            .out;
    };
    const std::string fma = against("fma");
    CHECK_THAT(fma, has("First difference at tick 8:") && has("Rounding noise that stays small") &&
                        !has("divergence"));
    const std::string arm = against("aarch64-unsigned-char");
    CHECK_THAT(arm, has("First difference at tick 8:") && has("A real divergence at tick 67,") &&
                        !has("stays small"));
    CHECK_THAT(arm.substr(arm.find("> 67")), has("s pressed"));
    CHECK(std::count(arm.begin(), arm.end(), '\n') < 50);
}

TEST_CASE("diff names noise, and the tick at which an error outgrows it") {
    const auto jitter = [](std::int32_t tick, Position& row) {
        if (tick % 3 == 0) {
            row[0] = std::nextafter(row[0], 99.0F);
        }
    };
    CHECK_THAT(causes_of(jitter), has("Rounding noise that stays small"));
    CHECK_THAT(causes_of([&](std::int32_t tick, Position& row) {
                   jitter(tick, row);
                   row[1] = tick >= 200 ? 0.25F : 0;
               }),
               has("A real divergence at tick 200, where pos.y is off by 0.25"));
    float error = 2e-7F;
    CHECK_THAT(causes_of([&](std::int32_t, Position& row) { row[0] += error *= 1.05F; }),
               has("keeps growing"));
    // Too large to be one rounding, and too small to be sure that it is not several.
    CHECK(causes_of([](std::int32_t tick, Position& row) {
              row[0] *= tick > 100 ? 1.00002F : 1;
          }).empty());
}

TEST_CASE("diff names a trace that is a tick early or late") {
    CHECK_THAT(
        causes_of([](std::int32_t tick, Position& row) { row = curve(std::max(tick - 1, 0)); }),
        has("b is one tick late"));
    CHECK_THAT(causes_of([](std::int32_t tick, Position& row) {
                   row = curve(tick + (tick > 99 ? 1 : 0));
               }),
               has("b is one tick early"));
    CHECK_THAT(causes_of([](std::int32_t tick, Position& row) { row = curve(tick + 2); }),
               !has("one tick"));
}

TEST_CASE("diff names signs of zero, a NaN, and a file that is cut short") {
    CHECK_THAT(causes_of([](std::int32_t, Position& row) { row[1] = -0.0F; }),
               has("Only signs of zero"));
    CHECK(causes_of([](std::int32_t tick, Position& row) {
              if (tick > 41) {
                  row[2] = NAN;
              }
          }) == "A NaN appears in b at tick 42, in pos.z.\n");
    const std::string whole = trace_with(no_change);
    CHECK_THAT(causes_in(whole.substr(0, whole.find("\n200,") + 1)),
               has("b is cut short after tick 199"));
    CHECK_THAT(causes_in(whole.substr(0, whole.find("\n200,") - 2)),
               has("b is cut short within tick 199"));
    CHECK(causes_in("tick,time,pos.x,pos.y,pos.z" + whole.substr(whole.find("\n200,"))).empty());
}

TEST_CASE("diff names swapped and negated columns") {
    CHECK(causes_of([](std::int32_t, Position& row) { std::swap(row[1], row[2]); }) ==
          "pos.y and pos.z are swapped.\n");
    CHECK_THAT(causes_of([](std::int32_t, Position& row) {
                   row = {row[0], -row[2], row[1]};
               }),
               has("swapped, with a change of sign"));
    CHECK_THAT(
        causes_of([](std::int32_t, Position& row) { row[2] = -std::nextafter(row[2], 0.0F); }),
        has("pos.z is negated"));
    CHECK_THAT(causes_of([](std::int32_t tick, Position& row) {
                   row[2] *= tick > 99 && tick < 110 ? -1 : 1;
               }),
               !has("negated"));
}

TEST_CASE("diff names values that are printed with too few digits") {
    CHECK_THAT(causes_in(trace_with(no_change, [](float x) { return fmt::format("{:g}", x); })),
               has("b is printed with too few digits") && has("6 significant digits"));
    CHECK_THAT(causes_in(trace_with(no_change, [](float x) { return fmt::format("{:.3f}", x); })),
               has("3 decimals"));
    CHECK_THAT(causes_in(trace_with([](std::int32_t, Position& row) { row[0] += 0.01F; },
                                    [](float x) { return fmt::format("{:g}", x); })),
               !has("too few digits"));
}

}  // namespace
}  // namespace ticktape::testing
