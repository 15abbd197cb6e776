#include <chrono>
#include <thread>

#include <fmt/format.h>

#include <ticktape/wireworld/engine.hpp>

#include "base/cycle_finder.hpp"
#include "support/catch.hpp"
#include "support/grids.hpp"
#include "support/traces.hpp"
#include "support/workspace.hpp"

namespace ticktape::testing {
namespace {

TEST_CASE("Leaps of any length agree with plain, under any memory cap and through edits") {
    Random random(50);
    for (std::int32_t round = 0; round < 12; ++round) {
        Grid slow = random_circuit(random, round % 4 == 3 ? Topology{150, 131, true} : Topology{});
        const std::uint64_t memory = std::array<std::uint64_t, 3>{
            1U << 30, 700U << 10, 100U << 10}[static_cast<std::size_t>(round % 3)];
        std::vector<std::pair<Grid, std::unique_ptr<Engine>>> racers;
        for (const char* name : {"auto", "leap", "stream", "sparse"}) {
            racers.emplace_back(slow,
                                make_engine({name, static_cast<std::uint32_t>(round % 3), memory}));
        }
        for (std::int32_t leg = 0; leg < 8; ++leg) {
            const auto generations =
                static_cast<std::uint64_t>(random.between(1, random.one_in(2) ? 60 : 1500));
            const CellEdit edit{{random.between(-80, 80), random.between(-80, 80)},
                                static_cast<Cell>(random.between(0, 3))};
            const bool edits = random.one_in(3);
            const auto play = [&](Grid& grid, Engine& engine) {
                grid.set(edit.position, edits ? edit.cell : grid.at(edit.position));
                engine.advance(grid, generations);
            };
            play(slow, *make_engine({"plain"}));
            for (auto& [grid, engine] : racers) {
                CAPTURE(round, leg, generations, &grid - &racers[0].first);
                play(grid, *engine);
                REQUIRE((cells_of(grid) == cells_of(slow)));
                REQUIRE(grid.digest() == slow.digest());
                REQUIRE(grid.generation == slow.generation);
            }
        }
    }
}

TEST_CASE("`auto` makes the same choices in a run that is held up") {
    const auto stretches = [](std::chrono::milliseconds pause) {
        Grid grid = pattern_file(golly_pattern("primes.mc"));
        std::vector<std::pair<std::string_view, std::uint64_t>> seen;
        EngineOptions options;
        options.on_progress = [&](const Stretch& stretch) {
            seen.emplace_back(stretch.engine, stretch.generations);
            std::this_thread::sleep_for(pause);
        };
        make_engine(options)->advance(grid, 1'000'000);
        return seen;
    };
    const auto unhindered = stretches(std::chrono::milliseconds(0));
    CHECK(stretches(std::chrono::milliseconds(5)) == unhindered);
    CHECK(unhindered.back().first == "stream");
}

TEST_CASE("`auto` gives up streaming a grid whose wires keep changing") {
    Grid grid = pattern_file(golly_pattern("primes.mc"));
    constexpr std::uint64_t generations = 200'000;
    constexpr std::uint64_t between_edits = 50;
    std::uint64_t streamed = 0;
    EngineOptions options;
    options.expected_generations = generations;
    options.on_progress = [&](const Stretch& stretch) {
        streamed += stretch.engine == "stream" ? 1U : 0U;
    };
    const std::unique_ptr<Engine> engine = make_engine(options);
    for (std::uint64_t edit = 0; edit < generations / between_edits; ++edit) {
        grid.set({-900, -900}, edit % 2 == 0 ? Cell::conductor : Cell::empty);
        engine->advance(grid, between_edits);
    }
    CHECK(streamed > 0);
    CHECK(streamed < 20);
}

TEST_CASE("`auto` soon leaves stepping on a torus, and streams in little memory") {
    const auto stepped_of_a_million = [](Grid grid, std::uint64_t memory) {
        std::uint64_t stepped = 0;
        EngineOptions options{.memory = memory};
        options.on_progress = [&](const Stretch& stretch) {
            stepped += stretch.leap ? 0 : stretch.generations;
        };
        make_engine(options)->advance(grid, 1'000'000);
        return stepped;
    };
    Grid torus(Topology{300, 300, true});
    Random random(3);
    scatter(torus, {-150, -150, 300, 300}, random);
    CHECK(stepped_of_a_million(torus, EngineOptions::default_memory) < 20'000);
    CHECK(stepped_of_a_million(pattern_file(golly_pattern("primes.mc")), 16 << 20) < 20'000);
}

TEST_CASE("Long leaps agree with dense, however they are cut up") {
    Random random(51);
    for (std::int32_t round = 0; round < 10; ++round) {
        Grid stepped = random_circuit(random, {});
        Grid leapt = stepped;
        const auto stepper = make_engine({"dense"});
        const auto leaper =
            make_engine({round % 2 == 0 ? "leap" : "auto", 0, round < 6 ? 1U << 30 : 1U << 20});
        for (std::int32_t leg = 0; leg < 12; ++leg) {
            const auto generations = static_cast<std::uint64_t>(
                random.between(1, std::int64_t{1} << random.between(1, 18)));
            CAPTURE(round, leg, generations);
            stepper->advance(stepped, generations);
            leaper->advance(leapt, generations);
            REQUIRE(leapt.digest() == stepped.digest());
        }
    }
}

TEST_CASE("A circuit that repeats reaches any 63-bit generation, with its parts far apart") {
    constexpr std::uint64_t period = 2310;  // The clocks take 6, 10, 14 and 22 generations.
    for (const Topology topology : {Topology{}, Topology{40, 0, true}}) {
        Grid start(topology);
        for (const std::int64_t width : {2, 4, 6, 10}) {
            add_clock(start, {topology.wraps ? 17 : -width * 1'000'000'000, width * 1'000'000'000},
                      width);
        }
        for (const std::uint64_t generation :
             {std::uint64_t{1'000'000'000'000'000'000}, std::uint64_t{INT64_MAX}}) {
            Grid wanted = start;
            make_engine({"plain"})->advance(wanted, generation % period);
            for (const char* name : {"auto", "stream", topology.wraps ? "auto" : "leap"}) {
                CAPTURE(name, generation, topology.wraps);
                Grid grid = start;
                const auto engine = make_engine({name});
                engine->advance(grid, generation / 3);
                engine->advance(grid, generation - generation / 3);
                CHECK((cells_of(grid) == cells_of(wanted)));
            }
        }
    }
}

TEST_CASE("Long leaps agree with bgolly") {
    const Workspace here;
    here.run(
        "unzip -q \"$GOLLY/Langtons-ant.zip\" Langtons-ant.mc; cp \"$GOLLY/primes.mc\" "
        "\"$GOLLY/unary-multiplier.mcl\" .");
    for (const auto& [name, generations] : {std::pair{"primes.mc", 1'000'003},
                                            {"Langtons-ant.mc", 1'000'000},
                                            {"unary-multiplier.mcl", 777'777}}) {
        here.run(fmt::format("bgolly -r WireWorld -m {} -o golly.mc {}", generations, name));
        const std::vector<CellEdit> wanted = cells_of(pattern_file(here.path("golly.mc")));
        for (const char* flags : {"", "--engine leap --every 99999",
                                  "--engine stream --every 99999", "--memory 12M --threads 1"}) {
            CAPTURE(name, flags);
            here.run(fmt::format("ticktape run {} --ticks {} --every 1e9 {} --save ours.mc", name,
                                 generations, flags));
            CHECK((cells_of(pattern_file(here.path("ours.mc"))) == wanted));
        }
    }
    CHECK(here.run("ticktape run primes.mc --ticks 1e7 --from 1e7 --columns heads") ==
          "tick,heads\n10000000,3888\n");
}

TEST_CASE("Every engine writes the same rows") {
    const Workspace here;
    here.write("a.tape",
               "7-3000/450 set 0 0 head\n1000 set 900 -70 conductor\n1001 set 901 -70 head\n");
    here.write("a.rle", "x = 9, y = 3, rule = WireWorld\n4C$4.2C.2C$4C2.C!");
    const std::string command = "ticktape run a.tape --grid a.rle --probe p=8,1 --engine ";
    for (const char* rows : {"", " --every 333", " --every 1000 --columns chain"}) {
        const std::string wanted = here.run(command + "plain" + rows);
        for (const std::string_view engine : engine_names()) {
            CAPTURE(engine, rows);
            CHECK((here.run(fmt::format("{}{} --threads 3{}", command, engine, rows)) == wanted));
        }
    }
}

TEST_CASE("The memory cap holds") {
    if (skips_memory_limits()) {
        return;
    }
    const Workspace here;
    const auto peak = [&](std::string_view flags) {
        return parse_trace(here.run(fmt::format(
                               "ticktape bench \"$GOLLY/primes.mc\" --repeats 1 --csv {}", flags)))
            .at(0, "peak_bytes");
    };
    const float idle = peak("--ticks 1");
    CHECK(peak("--ticks 2e6 --engine leap") - idle > 30e6F);
    CHECK(peak("--ticks 2e6 --memory 16M") - idle < 16.8e6F);
    CHECK(peak("--ticks 1e6 --every 997 --memory 20M") - idle < 21e6F);
    CHECK(peak("--ticks 5e7 --engine stream") - idle > 30e6F);
    CHECK(peak("--ticks 5e7 --engine stream --memory 28M") - idle < 29.4e6F);
    CHECK_THAT(here.refusal("ticktape run \"$GOLLY/primes.mc\" --ticks 1 --memory 64K"),
               has("too large to hold"));
}

TEST_CASE("The cycle finder gives the least period soon after the cycle starts") {
    for (const auto& [start, period] : {std::pair{0U, 1U}, {5000U, 7U}, {3U, 1000U}}) {
        CycleFinder<std::uint32_t> finder;
        std::optional<std::uint64_t> found;
        std::uint32_t time = 0;
        for (; !found; ++time) {
            found = finder.observe(time < start ? time : start + (time - start) % period, time);
        }
        CHECK(found == period);
        CHECK(time < start + start / 8 + 10 * period + 10);
    }
}

}  // namespace
}  // namespace ticktape::testing
