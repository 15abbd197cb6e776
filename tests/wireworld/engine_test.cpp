#include <bit>
#include <optional>

#include <fmt/format.h>

#include <ticktape/wireworld/engine.hpp>

#include "support/catch.hpp"
#include "support/grids.hpp"
#include "support/workspace.hpp"
#include "wireworld/grid/digest.hpp"
#include "wireworld/grid/vector_sets.hpp"
#include "wireworld/ribbons/ribbon_plan.hpp"

namespace ticktape::testing {
namespace {

/// Calls `test` once for each instruction set that both the build and the processor have.
void on_every_target(const std::function<void()>& test) {
    for (const std::string_view vectors : vector_sets()) {
        const HeldVectors held(vectors);
        CAPTURE(vectors);
        REQUIRE(vector_set_in_use() == vectors);
        test();
    }
}

std::vector<std::string_view> fast_engines() {
    std::vector<std::string_view> names = engine_names();
    std::erase(names, "plain");
    return names;
}

Grid after(Grid grid, std::uint64_t generations, std::string_view engine,
           std::uint32_t threads = 0) {
    make_engine({std::string(engine), threads})->advance(grid, generations);
    return grid;
}

/// The digest by its definition, one cell at a time.
GridDigest slow_digest(const Grid& grid) {
    GridDigest digest{};
    grid.for_each_cell([&](Point p, Cell cell) {
        const std::uint64_t key = field_product(
            field_product(std::uint64_t{1} << within_tile(p.x), row_keys.row(within_tile(p.y))),
            tile_key(tile_of(p)));
        digest[0] ^= key;
        digest[1] ^= cell == Cell::head ? key : 0;
        digest[2] ^= cell == Cell::tail ? key : 0;
    });
    return digest;
}

TEST_CASE("A conductor fires for one or two heads around it, in every engine") {
    Grid grid;
    for (std::int64_t heads = 0; heads < 256; ++heads) {
        grid.set({5 * heads, 63}, Cell::conductor);
        for (std::int64_t i = 0; i < 8; ++i) {
            const std::int64_t square = i < 4 ? i : i + 1;
            grid.set({5 * heads + square % 3 - 1, 62 + square / 3},
                     ((heads >> i) & 1) != 0 ? Cell::head : Cell::tail);
        }
    }
    for (const std::string_view engine : engine_names()) {
        const Grid next = after(grid, 1, engine);
        for (std::uint32_t heads = 0; heads < 256; ++heads) {
            const bool fires = std::popcount(heads) == 1 || std::popcount(heads) == 2;
            REQUIRE(next.at({5 * std::int64_t{heads}, 63}) ==
                    (fires ? Cell::head : Cell::conductor));
        }
        CHECK(next.count(Cell::tail) == grid.count(Cell::head));
    }
}

TEST_CASE("Known small circuits behave as published") {
    for (const std::string_view engine : engine_names()) {
        CAPTURE(engine);
        CHECK(after(pattern("BA4C!"), 4, engine).at({5, 0}) == Cell::head);
        const Grid clock = pattern(".BA$C2.C$.2C!");
        for (std::uint64_t generations = 1; generations <= 12; ++generations) {
            CHECK((cells_of(after(clock, generations, engine)) == cells_of(clock)) ==
                  (generations % 6 == 0));
        }
    }
}

TEST_CASE("Every engine agrees with plain on every vector target, for awkward sizes") {
    Random random(6);
    for (const auto& [width, height] :
         std::vector<std::pair<std::int64_t, std::int64_t>>{{1, 1},
                                                            {1, 200},
                                                            {200, 1},
                                                            {2, 3},
                                                            {63, 65},
                                                            {64, 64},
                                                            {65, 63},
                                                            {129, 7},
                                                            {9, 257},
                                                            {191, 130}}) {
        for (const bool torus : {false, true}) {
            Grid start(torus ? Topology{width, height, true} : Topology{});
            scatter(start, {random.between(-70, 70), random.between(-70, 70), width, height},
                    random);
            const auto generations = static_cast<std::uint64_t>(random.between(1, 40));
            const std::vector<CellEdit> wanted = cells_of(after(start, generations, "plain"));
            on_every_target([&, width = width, height = height] {
                for (const std::string_view engine : fast_engines()) {
                    const auto threads = static_cast<std::uint32_t>(random.between(1, 5));
                    CAPTURE(width, height, torus, generations, engine, threads);
                    REQUIRE((cells_of(after(start, generations, engine, threads)) == wanted));
                }
            });
        }
    }
}

TEST_CASE("Any thread count gives the same grid, also where work is blocked for the cache") {
    // Strips along all tile edges touch thousands of tiles with few enough cells for `plain`.
    Random random(7);
    Grid start;
    for (std::int64_t y = 0; y < 70; ++y) {
        for (std::int64_t x = 0; x < 37; ++x) {
            if (!random.one_in(10)) {
                scatter(start, {64 * x - 4, 64 * y - 4, 8, 8}, random);
            }
        }
    }
    const std::vector<CellEdit> wanted = cells_of(after(start, 75, "plain"));
    for (const std::uint32_t threads : {1U, 2U, 3U, 7U, 64U, 200U}) {
        CAPTURE(threads);
        CHECK((cells_of(after(start, 75, "dense", threads)) == wanted));
    }
}

/// Steps a grid with ribbons, whether or not they would pay. Nothing on an instruction set that has
/// no ribbons.
std::optional<GridDigest> after_ribbons(Grid grid, std::uint64_t generations,
                                        std::uint32_t threads) {
    RibbonPlan plan(tiles_of(grid), threads);
    if (plan.threads() == 0) {
        return std::nullopt;
    }
    WorkerPool pool(plan.threads());
    tiles_of(grid).wake_all();
    while (generations > 0) {
        generations -= plan.step(tiles_of(grid), generations, pool);
    }
    return grid.digest();
}

TEST_CASE("Ribbons agree with single steps, on narrow and wide grids and on several threads") {
    Random random(10);
    std::uint32_t comparisons = 0;
    for (const Rect area : {Rect{-64, 0, 512, 570}, {5, -9, 1000, 200}, {-70, 13, 4500, 700}}) {
        Grid start;
        scatter(start, area, random);
        // A signal on a straight wire is the quickest thing that can cross a margin.
        for (std::int64_t y = 0; y < area.height; ++y) {
            start.set({99, area.top + y}, Cell::empty);
            start.set({100, area.top + y},
                      y % 50 < 2 ? static_cast<Cell>(2 - y % 50) : Cell::conductor);
            start.set({101, area.top + y}, Cell::empty);
        }
        Grid stepped = start;
        const std::unique_ptr<Engine> engine = make_engine({"sparse"});
        for (const std::uint64_t generations : {2U, 127U, 641U}) {
            while (stepped.generation < generations) {
                engine->advance(stepped, 1);
            }
            on_every_target([&] {
                for (const std::uint32_t threads : {1U, 2U, 3U}) {
                    CAPTURE(area.width, generations, threads);
                    const std::optional<GridDigest> digest =
                        after_ribbons(start, generations, threads);
                    comparisons += digest ? 1U : 0U;
                    REQUIRE((!digest || *digest == stepped.digest()));
                }
            });
            CHECK(after(start, generations, "dense").digest() == stepped.digest());
        }
    }
    CHECK(comparisons >= 27);
}

TEST_CASE("Engines follow edits between their calls") {
    for (const std::string_view name : fast_engines()) {
        CAPTURE(name);
        Random random(8);
        Grid fast;
        scatter(fast, {-20, -20, 40, 40}, random);
        Grid slow = fast;
        const std::unique_ptr<Engine> engine = make_engine({std::string(name), 2});
        for (std::int32_t round = 0; round < 60; ++round) {
            const Rect area{random.between(-150, 150), random.between(-150, 150),
                            random.between(0, 20), 9};
            Random twin = random;
            scatter(fast, area, random);
            scatter(slow, area, twin);
            const auto generations =
                static_cast<std::uint64_t>(random.one_in(2) ? 1 : random.between(0, 30));
            engine->advance(fast, generations);
            slow = after(slow, generations, "plain");
            REQUIRE((cells_of(fast) == cells_of(slow)));
            REQUIRE(fast.digest() == slow_digest(slow));
            REQUIRE(fast.count(Cell::tail) == slow.count(Cell::tail));
        }
    }
}

TEST_CASE("Counts and digests follow their definitions on every vector target") {
    on_every_target([] {
        Random random(9);
        Grid grid;
        scatter(grid, {-100, -3, 150, 90}, random);
        scatter(grid, {1'000'000'000'000, -5'000'000'000, 9, 9}, random);
        CHECK(grid.digest() == slow_digest(grid));
        const std::vector<CellEdit> cells = cells_of(grid);
        for (const Cell kind : {Cell::head, Cell::tail, Cell::conductor}) {
            const auto wanted =
                std::count_if(cells.begin(), cells.end(), [&](auto& c) { return c.cell == kind; });
            CHECK(grid.count(kind) == static_cast<std::uint64_t>(wanted));
        }
    });
}

TEST_CASE("The digest sees position and state, but not history") {
    Grid grid = pattern("BA4C!");
    const GridDigest before = grid.digest();
    CHECK(pattern("#CXRLE Pos=64,0\nBA4C!").digest() != before);
    CHECK(pattern("AB4C!").digest() != before);
    grid.set({500, 500}, Cell::head);
    grid.set({500, 500}, Cell::empty);
    CHECK(grid.digest() == before);
}

TEST_CASE("Whole grids agree with bgolly on the prime computer") {
    const Workspace here;
    const Grid start = pattern_file(golly_pattern("primes.mc"));
    CHECK(start.bounding_box() == Rect{34, 27, 568, 903});
    CHECK(cells_of(start).size() == 62'037);
    for (const std::uint64_t generations : {1U, 37U, 20'000U}) {
        here.run(fmt::format("bgolly -m {} -o golly.mc \"$GOLLY/primes.mc\"", generations));
        const std::vector<CellEdit> wanted = cells_of(pattern_file(here.path("golly.mc")));
        for (const std::string_view engine : generations < 100 ? engine_names() : fast_engines()) {
            CAPTURE(generations, engine);
            CHECK((cells_of(after(start, generations, engine)) == wanted));
        }
    }
    CHECK(after(start, 100'000, "dense", 2).count(Cell::head) == 4387);
}

}  // namespace
}  // namespace ticktape::testing
