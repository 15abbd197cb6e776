#include <fmt/format.h>

#include "sim/model/state_hash.hpp"
#include "sim/snapshot/state_codec.hpp"
#include "support/catch.hpp"
#include "support/crowd.hpp"
#include "support/grids.hpp"
#include "support/text_input.hpp"
#include "support/workspace.hpp"

namespace ticktape::testing {
namespace {

std::string packed(std::span<const Leaf> state) {
    StringSink sink;
    BlockWriter out(sink);
    write_state(state, out);
    out.finish();
    return sink.text;
}

void unpack(const std::string& bytes, std::span<const Leaf> state) {
    BlockReader in(text_file(bytes));
    read_state(state, EngineOptions::default_memory, in);
    in.finish();
}

TEST_CASE("Every replay goes on from a snapshot as if it had not stopped") {
    const Workspace here;
    CHECK(std::stoi(here.run(R"(
        for replay in "$SOURCE"/replays/*/*.replay.toml; do
            flags="--every 1 --columns * --from 0"
            set -f
            ticktape run "$replay" $flags -o whole.csv --snapshot 's{tick}.gz' --snapshot-at 0,9,14
            for tick in 0 9 14; do
                ticktape run "$replay" $flags --resume s$tick.gz --engine plain >rest.csv
                (head -1 whole.csv; tail -n +$((tick + 2)) whole.csv) | cmp - rest.csv >&2
                echo
            done
            set +f
        done | wc -l)")) >= 3 * 20);
}

TEST_CASE("A key that is held across a snapshot is no new press") {
    const Workspace here;
    // The second press comes in mid-air and lasts past the landing, so it must not jump.
    here.write("a.tape", "2 hold space\n44-60 hold space\n1-60 hold w\n");
    const std::string flags =
        "ticktape run a.tape --model fps --columns body.pos,chain --from 50 --every 4";
    const std::string whole = here.run(flags + " --snapshot s --snapshot-at 46");
    CHECK(here.run(flags + " --resume s") == whole);
    CHECK_THAT(whole, has("\n60,0,0,"));
    CHECK_THAT(here.run("ticktape run s --ticks 47 --columns body.jump_held"), has("46,1\n47,0\n"));
}

TEST_CASE("Vectors and grids come back whole") {
    Random random(16);
    detail::SimulationOf<Crowd> crowd({}, {});
    Input input;
    for (std::int32_t tick = 0; tick < 100; ++tick) {
        input.keys.set("space", random.one_in(2));
        input.keys.set("x", random.one_in(3));
        crowd.step(input, 1);
        detail::SimulationOf<Crowd> copy({}, {});
        unpack(packed(crowd.state()), copy.state());
        REQUIRE(StateHasher(copy).hash() == StateHasher(crowd).hash());
    }
    for (std::int32_t round = 0; round < 20; ++round) {
        Grid grid(round % 2 == 0 ? Topology{} : Topology{300, 301, round % 4 == 1});
        scatter(
            grid,
            {random.between(-150, 0), round % 2 == 0 ? -(std::int64_t{1} << 59) : -150, 150, 130},
            random);
        grid.generation = random.next();
        Grid copy;
        unpack(packed(leaves_of(grid)), leaves_of(copy));
        REQUIRE((cells_of(copy) == cells_of(grid)));
        REQUIRE(copy.topology() == grid.topology());
        REQUIRE(copy.generation == grid.generation);
    }
}

TEST_CASE("A snapshot outlasts a field that is added, but not one that changes") {
    std::array<std::int32_t, 1> old_state = {70'000};
    const std::string bytes = packed(leaves_of(old_state));
    std::array<std::int64_t, 2> wider = {0, 5};
    unpack(bytes, leaves_of(wider));
    CHECK(wider == std::array<std::int64_t, 2>{70'000, 5});

    std::array<std::int16_t, 1> narrower{};
    std::array<float, 1> real{};
    math::Vec2 renamed{0, 0};
    CHECK_THROWS_WITH(unpack(bytes, leaves_of(narrower)), has("cannot hold"));
    CHECK_THROWS_WITH(unpack(bytes, leaves_of(real)), has("another type"));
    CHECK_THROWS_WITH(unpack(bytes, leaves_of(renamed)), has("is not in the model"));
}

TEST_CASE("Any changed or missing byte of a snapshot is noticed") {
    Crowd::State state;
    const std::string bytes = packed(leaves_of(state));
    for (std::size_t at = 0; at < bytes.size(); ++at) {
        std::string changed = bytes;
        changed[at] ^= 4;
        CAPTURE(at);
        REQUIRE_THROWS_AS(unpack(changed, leaves_of(state)), Error);
        REQUIRE_THROWS_AS(unpack(bytes.substr(0, at), leaves_of(state)), Error);
    }
    CHECK_THROWS_WITH(unpack(bytes + "x", leaves_of(state)), has("damaged"));
}

TEST_CASE("A snapshot of another run is refused with the reason") {
    const Workspace here;
    here.write("a.tape", "1-20 hold w\n");
    here.write("floor.txt", "plane 0\n");
    here.write("a.rle", "BA9C!");
    here.write("b.rle", "AB9C!");
    here.run(
        "ticktape run a.tape --model fps --snapshot s; ticktape run a.rle --ticks 3 --snapshot g; "
        "sed '1s/3/4/' s >new");
    for (const auto& [flags, reason] :
         {std::pair{"a.tape --model act --resume s", "the model fps, and this run act"},
          {"a.tape --model fps --set gravity=9 --resume s", "gravity 32, and this run 9"},
          {"a.tape --model fps --rate 50 --resume s", "the rate 60"},
          {"a.tape --model fps --scene floor.txt --resume s", "without a scene"},
          {"a.tape --model fps --ticks 10 --resume s", "this run ends at tick 10"},
          {"a.tape --model fps --resume a.rle", "no snapshot"},
          {"a.tape --model fps --resume new", "has format 4"},
          {"b.rle --ticks 5 --resume g", "another state or pattern"},
          {"a.rle --ticks 5 --resume g --columns chain", "did not keep `chain`"},
          {"a.rle --ticks 5 --snapshot a.rle", "already uses that file"},
          {"a.rle --ticks 5 --snapshot h --snapshot-at 6", "before tick 6"}}) {
        CHECK_THAT(here.refusal(fmt::format("ticktape run {}", flags)), has(reason));
    }
}

TEST_CASE("A grid run that is killed again and again loses nothing") {
    const Workspace here;
    const std::string run = "ticktape run \"$GOLLY/primes.mc\" --ticks 60000 --every 7 --threads 1";
    const std::string kept = run + " -o kept.csv.gz --snapshot s --snapshot-every 1000";
    // Each run is killed a little after its first checkpoint, until one gets to the end.
    const std::string kills = here.run(fmt::format(R"(
        resume=
        for delay in 0 0.001 0.002 0.004 0.007 0.011 0.016; do
            touch mark
            {0} $resume &
            until [ s -nt mark ] || [ -e kept.csv.gz ]; do sleep 0.001; done
            sleep $delay
            kill -KILL $! || true
            wait $! || echo killed
            resume="--resume s"
        done
        {0} $resume)",
                                                   kept));
    CHECK_THAT(kills, has("killed"));
    const std::string whole = here.run(run);
    CHECK((here.run("gunzip <kept.csv.gz") == whole));
    CHECK_FALSE(std::filesystem::exists(here.path("kept.csv.gz.partial")));
    CHECK((here.run(kept + " --resume s; gunzip <kept.csv.gz") == whole));
}

TEST_CASE("A resumed run refuses what lies before its snapshot, and tells of lost rows") {
    const Workspace here;
    const std::string run_adder = "ticktape run \"$SOURCE/replays/wireworld/adder.replay.toml\" ";
    here.run(run_adder + "--snapshot s{tick} --snapshot-every 150 -o a.csv");
    for (const char* change : {"--readout sum.start=39", "--probe sum=17,10"}) {
        CHECK_THAT(here.refusal(run_adder + "--resume s150 " + change),
                   has("no read-out 'sum' like this one"));
    }
    CHECK_THAT(here.refusal(run_adder + "--resume s150 --snapshot t --snapshot-at 50"),
               has("after tick 50"));
    CHECK_THAT(here.shell(run_adder + "--resume s150 -o b.csv").err, has("starts at the snapshot"));
}

}  // namespace
}  // namespace ticktape::testing
