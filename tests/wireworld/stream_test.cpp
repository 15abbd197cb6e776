// The `stream` engine, tuned so that small circuits go through what only large ones would.

#include <fmt/format.h>

#include "support/catch.hpp"
#include "support/grids.hpp"
#include "support/workspace.hpp"
#include "wireworld/engines/engines.hpp"
#include "wireworld/engines/stream_engine.hpp"

namespace ticktape::testing {
namespace {

/// Tiny leaves and windows, and pairs that merge at any excuse and are split at the first misses.
streams::StreamTuning restless_tuning(Random& random) {
    streams::StreamTuning tuning;
    tuning.most_cells_in_a_leaf = static_cast<std::uint32_t>(random.between(2, 64));
    tuning.window = static_cast<std::uint32_t>(random.between(1, random.one_in(3) ? 256 : 40));
    tuning.grouping = {.shortest_epoch = 2,
                       .longest_epoch = 5,
                       .first_credit = 3,
                       .saving_for_a_miss = 0,
                       .least_likeness = 0};
    return tuning;
}

/// What the streamers of many runs have been through.
struct Coverage {
    bool merged = false;
    bool split = false;
    bool evicted = false;
};

/// One circuit on two engines.
class StreamedTwin {
public:
    StreamedTwin(const Grid& start, const streams::StreamTuning& tuning)
        : streamed(start),
          plain(start),
          engine_(std::make_shared<SteppingEngine>(EngineOptions{}), budget_, tuning) {}

    /// No table can grow from now on, unless another is emptied.
    void use_up_memory() { budget_->claim(budget_->left()); }

    void advance(std::uint64_t generations) {
        engine_.advance(streamed, generations);
        make_engine({"plain"})->advance(plain, generations);
    }

    void set(Point position, Cell cell) {
        streamed.set(position, cell);
        plain.set(position, cell);
    }

    [[nodiscard]] bool is_streaming() const { return engine_.holds(streamed); }

    void add_to(Coverage& coverage) {
        const streams::Streamer* const streamer =
            engine_.signals() != nullptr ? engine_.signals()->streamer() : nullptr;
        if (streamer == nullptr) {
            members_ = 0;
            return;
        }
        const bool has_members_before = members_ > 0 && streamer->events().dissolutions == 0;
        coverage.merged |= has_members_before && streamer->members() < members_;
        coverage.split |= has_members_before && streamer->members() > members_;
        coverage.evicted |= streamer->events().evictions > 0;
        members_ = streamer->members();
    }

    Grid streamed;
    Grid plain;

private:
    std::shared_ptr<Budget> budget_ = std::make_shared<Budget>(1U << 30);
    StreamEngine engine_;
    std::size_t members_ = 0;
};

Point any_wire(const std::vector<CellEdit>& cells, Random& random) {
    const std::int64_t last = static_cast<std::int64_t>(cells.size()) - 1;
    return cells[static_cast<std::size_t>(random.between(0, last))].position;
}

TEST_CASE("Streams agree with plain through merges, splits and evictions") {
    Random random(60);
    Coverage coverage;
    for (std::int32_t round = 0; round < 12; ++round) {
        Grid start = random_circuit(random, round % 4 == 3 ? Topology{150, 131, true} : Topology{});
        scatter(start, {0, 0, 12, 12}, random);
        StreamedTwin twin(start, restless_tuning(random));
        for (std::int32_t leg = 0; leg < 30; ++leg) {
            CAPTURE(round, leg);
            if (round % 2 == 1 && leg == round) {
                twin.use_up_memory();
            }
            twin.advance(static_cast<std::uint64_t>(random.between(1, 200)));
            twin.add_to(coverage);
            if (random.one_in(5)) {
                REQUIRE((cells_of(twin.streamed) == cells_of(twin.plain)));
            }
        }
        REQUIRE((cells_of(twin.streamed) == cells_of(twin.plain)));
    }
    CHECK(coverage.merged);
    CHECK(coverage.split);
    CHECK(coverage.evicted);
}

TEST_CASE("Probes, counts, digests and pulses ride on the streams") {
    Random random(61);
    std::uint64_t generations_streamed = 0;
    for (std::int32_t round = 0; round < 10; ++round) {
        const Grid start =
            random_circuit(random, round == 3 ? Topology{150, 131, true} : Topology{});
        const std::vector<CellEdit> wires = cells_of(start);
        StreamedTwin twin(start, restless_tuning(random));
        for (std::int32_t leg = 0; leg < 800; ++leg) {
            CAPTURE(round, leg);
            if (round % 3 == 2 && leg == 500) {
                twin.use_up_memory();
            }
            twin.advance(random.one_in(20) ? 37 : 1);
            for (std::int64_t pulses = random.between(-20, 2); pulses > 0; --pulses) {
                twin.set(any_wire(wires, random), Cell::head);
            }
            const Point probe = any_wire(wires, random);
            REQUIRE(twin.streamed.at(probe) == twin.plain.at(probe));
            REQUIRE(twin.streamed.at({probe.x + 1, probe.y}) ==
                    twin.plain.at({probe.x + 1, probe.y}));
            for (const Cell kind : {Cell::head, Cell::tail, Cell::conductor}) {
                REQUIRE(twin.streamed.count(kind) == twin.plain.count(kind));
            }
            REQUIRE(twin.streamed.digest() == twin.plain.digest());
            generations_streamed += twin.is_streaming() ? 1U : 0U;
        }
        REQUIRE((cells_of(twin.streamed) == cells_of(twin.plain)));
    }
    CHECK(generations_streamed > 2000);
}

TEST_CASE("Streams follow edits of signals and of wires") {
    Random random(62);
    for (std::int32_t round = 0; round < 4; ++round) {
        const Grid start = random_circuit(random, {});
        const std::vector<CellEdit> wires = cells_of(start);
        StreamedTwin twin(start, restless_tuning(random));
        for (std::int32_t leg = 0; leg < 12; ++leg) {
            CAPTURE(round, leg);
            twin.advance(static_cast<std::uint64_t>(random.between(330, 500)));
            REQUIRE(twin.is_streaming());
            Point at = any_wire(wires, random);
            at.x += random.between(0, 1);
            twin.set(at, static_cast<Cell>(random.between(0, 3)));
        }
        REQUIRE((cells_of(twin.streamed) == cells_of(twin.plain)));
    }
}

TEST_CASE("A streamed grid can be copied, and can outlive its engine or share it") {
    Random random(63);
    const Grid start = random_circuit(random, {});
    const auto plain_after = [&](std::uint64_t generations) {
        Grid grid = start;
        make_engine({"plain"})->advance(grid, generations);
        return cells_of(grid);
    };
    Grid first = start;
    std::unique_ptr<Engine> engine = make_engine({"stream"});
    engine->advance(first, 1001);
    Grid second = first;
    engine->advance(first, 700);
    engine->advance(second, 333);
    engine->advance(first, 1);
    engine.reset();
    CHECK((cells_of(first) == plain_after(1702)));
    CHECK((cells_of(second) == plain_after(1334)));
}

TEST_CASE("A snapshot from the middle of a window resumes on any engine") {
    const Workspace here;
    const std::string run = "ticktape run \"$GOLLY/primes.mc\" --every 7001 --engine ";
    const std::string wanted = here.run(run + "dense --ticks 70010 | tail -n 1");
    here.run(run + "stream --ticks 30011 --snapshot half.snap");
    for (const char* engine : {"stream", "dense"}) {
        CHECK(here.run(fmt::format("{}{} --ticks 70010 --resume half.snap | tail -n 1", run,
                                   engine)) == wanted);
    }
}

TEST_CASE("Streams agree with bgolly on the prime computer, far into its run") {
    const Workspace here;
    here.run("bgolly -m 12000007 -o golly.mc \"$GOLLY/primes.mc\"");
    const std::vector<CellEdit> wanted = cells_of(pattern_file(here.path("golly.mc")));
    for (const char* flags : {"", "--engine stream", "--engine stream --memory 24M"}) {
        CAPTURE(flags);
        here.run(fmt::format(
            "ticktape run \"$GOLLY/primes.mc\" --ticks 12000007 --every 1e9 --save ours.mc {}",
            flags));
        CHECK((cells_of(pattern_file(here.path("ours.mc"))) == wanted));
    }
}

}  // namespace
}  // namespace ticktape::testing
