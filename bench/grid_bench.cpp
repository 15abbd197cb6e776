#include <algorithm>

#include <ticktape/wireworld/engine.hpp>

#include "base/memory.hpp"
#include "race.hpp"
#include "stream_loop.hpp"
#include "wireworld/formats/pattern.hpp"
#include "wireworld/grid/tile_store.hpp"
#include "wireworld/grid/vector_sets.hpp"

namespace ticktape::bench {
namespace {

constexpr std::uint64_t generations = 256;

/// Items are thousands of cell updates, so `ours_ns` is picoseconds for each cell.
double kilocells(std::int64_t side) {
    return static_cast<double>(side * side) * generations / 1000;
}

/// The arguments are the side of the grid, and whether to keep to AVX2.
void dense_against_streaming(benchmark::State& state) {
    const std::int64_t side = state.range(0);
    const std::vector<std::string_view> sets = vector_sets();
    const bool holds = state.range(1) != 0 && std::ranges::count(sets, "avx2") > 0;
    const HeldVectors held(holds ? "avx2" : sets.front());
    state.SetLabel(std::string(vector_set_in_use()));

    Grid grid = random_grid(side, side);
    const std::unique_ptr<Engine> engine = make_engine({"dense", 1});
    // The gap keeps the three planes out of each other's cache sets.
    const auto words = static_cast<std::size_t>(side * side / 64);
    const std::size_t stride = words + 168;
    LargeVector<std::uint64_t> planes(3 * stride, 1);
    const auto plane = [&](std::size_t i) { return std::span(planes).subspan(i * stride, words); };

    race(
        state, kilocells(side), [&] { engine->advance(grid, generations); },
        [&] {
            for (std::size_t i = 0; i < generations; ++i) {
                stream_planes(plane(2).data(), plane(i % 2).data(), plane(1 - i % 2));
            }
        });
}
BENCHMARK(dense_against_streaming)->ArgNames({"side", "avx2"})->ArgsProduct({{1024, 4096}, {0, 1}});

/// A large grid against 1024 by 1024, for the same number of cell updates.
void dense_large_against_small(benchmark::State& state) {
    const std::int64_t side = state.range(0);
    Grid large = random_grid(side, side);
    Grid small = random_grid(1024, 1024);
    const std::unique_ptr<Engine> large_engine = make_engine({"dense", 1});
    const std::unique_ptr<Engine> small_engine = make_engine({"dense", 1});
    large_engine->advance(large, 2);  // Makes the plan.
    const auto times = static_cast<std::uint64_t>(side * side) >> 20;
    race(
        state, kilocells(side), [&] { large_engine->advance(large, generations); },
        [&] { small_engine->advance(small, generations * times); });
}
BENCHMARK(dense_large_against_small)->ArgName("side")->Arg(16384);

void dense_two_threads_against_one(benchmark::State& state) {
    constexpr std::int64_t side = 4096;
    Grid grid = random_grid(side, side);
    const std::unique_ptr<Engine> two = make_engine({"dense", 2});
    const std::unique_ptr<Engine> one = make_engine({"dense", 1});
    race(
        state, 4 * kilocells(side), [&] { two->advance(grid, 4 * generations); },
        [&] { one->advance(grid, 4 * generations); });
}
BENCHMARK(dense_two_threads_against_one);

/// Steps a generation at a time, and works out what a row of the trace needs.
auto writing_rows(Grid& grid, bool default_columns) {
    return [&grid, default_columns, engine = std::shared_ptr(make_engine({"auto", 1}))] {
        for (std::uint64_t row = 0; row < generations; ++row) {
            engine->advance(grid, 1);
            benchmark::DoNotOptimize(grid.count(Cell::head));
            if (default_columns) {
                benchmark::DoNotOptimize(grid.count(Cell::conductor));
                benchmark::DoNotOptimize(grid.digest());
            }
        }
    };
}

void default_columns_against_heads(benchmark::State& state) {
    Grid grid = random_grid(1024, 1024);
    race(state, generations, writing_rows(grid, true), writing_rows(grid, false));
}
BENCHMARK(default_columns_against_heads);

/// The same busy patch, alone and beside 4096 times its area of wires without signals.
void mostly_asleep_against_awake_part(benchmark::State& state) {
    Grid alone = random_grid(128, 128);
    Grid beside = random_grid(8192, 8192);
    tiles_of(beside).clear_signals();
    alone.for_each_cell([&](Point position, Cell cell) {
        beside.set({position.x - 256, position.y}, cell);
    });
    race(state, generations, writing_rows(beside, true), writing_rows(alone, true));
}
BENCHMARK(mostly_asleep_against_awake_part);

}  // namespace
}  // namespace ticktape::bench
