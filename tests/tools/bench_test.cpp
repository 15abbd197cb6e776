// What `bench` reports and decides. No test here depends on how fast anything is.

#include "support/catch.hpp"
#include "support/traces.hpp"
#include "support/workspace.hpp"
#include "wireworld/grid/vector_sets.hpp"

namespace ticktape::testing {
namespace {

TEST_CASE("bench compares engines in one table, and ends where run does") {
    const Workspace here;
    const std::string clock = "\"$SOURCE/replays/wireworld/clock.rle\" --ticks 5000";
    const std::string hash =
        here.run("ticktape run " + clock + " --columns hash | tail -n 1 | cut -d, -f2");
    const std::string table =
        here.run("ticktape bench " + clock + " --engine dense,leap --repeats 3 | tr -s ' '");
    CHECK_THAT(table, has("clock.rle: 5000 ticks, median of 3 repeats") && has(" dense 1 ") &&
                          has("none: leaps") && has(hash + " leap"));

    CHECK_THAT(here.run("ticktape bench \"$SOURCE/replays/fps/walk.replay.toml\""),
               has("120 ticks") && has("ticks/s"));
}

TEST_CASE("bench counts the cells that were updated, and none for a leap") {
    const Workspace here;
    const Trace rows = parse_trace(
        here.run("ticktape bench --size 128x192 --ticks 300 --engine dense,leap --csv"));
    const float updates = rows.at(0, "cell_updates_per_second") * rows.at(0, "median_seconds");
    CHECK(std::abs(updates / (128 * 192 * 300) - 1) < 1e-4F);
    CHECK(rows.at(1, "leapt_generations") == 300);
    CHECK_THAT(here.run("ticktape bench --size 64 --engine leap --json"),
               has("\"cell_updates_per_second\": null"));
}

TEST_CASE("bench fails on a slowdown past the threshold, and on a baseline that does not fit") {
    const Workspace here;
    here.run(
        "ticktape bench --size 64 -o base.json; ticktape bench --size 64 -o base.csv\n"
        "sed -E 's/(\"median_seconds\": )[^,]*/\\11e-12/' base.json >quick.json\n"
        "awk -F, -v OFS=, 'NR > 1 { $8 = 1000 } 1' base.csv >slow.csv\n"
        "awk -F, -v OFS=, 'NR > 1 { $16 = 0 } 1' base.csv >other.csv");
    const Outcome slower = here.shell("ticktape bench --size 64 --baseline quick.json");
    CHECK(slower.code == 1);
    CHECK_THAT(slower.err, has("past the threshold of 10%"));
    CHECK(here.shell("ticktape bench --size 64 --baseline quick.json --threshold 1e18%").code == 0);
    CHECK(here.shell("ticktape bench --size 64 --baseline slow.csv").code == 0);
    CHECK_THAT(here.refusal("ticktape bench --size 65 --baseline slow.csv"),
               has("slow.csv: the baseline has no entry"));
    CHECK_THAT(here.refusal("ticktape bench --size 64 --baseline other.csv"), has("another hash"));
    CHECK_THAT(here.refusal("echo '{' >cut.json; ticktape bench --size 64 --baseline cut.json"),
               has("cut.json"));
}

TEST_CASE("bench holds a run to each instruction set, and a baseline is for one of them") {
    const Workspace here;
    std::string names = "held_to\n";
    for (const std::string_view name : vector_sets()) {
        names += std::string(name) + "\n";
    }
    const std::string bench = "ticktape bench --size 200 --ticks 50 --repeats 1 ";
    here.run(bench + "--vectors all -o all.csv");
    CHECK(here.run("awk -F, '{ print $NF }' all.csv") == names);
    CHECK_THAT(here.refusal(bench + "--baseline all.csv"), has("no entry"));

    const std::string slowest(vector_sets().back());
    CHECK_THAT(here.run(bench + "--baseline all.csv --threshold 1e18 --vectors " + slowest),
               has("vectors") && has(slowest));
    CHECK_THAT(here.refusal(bench + "--vectors AVX3_DL"), has("--vectors") && has(slowest));
    CHECK_THAT(
        here.refusal("ticktape bench \"$SOURCE/replays/fps/walk.replay.toml\" --vectors all"),
        has("only applies to a grid"));
}

TEST_CASE("bench refuses bad usage") {
    const Workspace here;
    CHECK_THAT(here.refusal("ticktape bench"), has("either FILE or --size"));
    CHECK_THAT(here.refusal("ticktape bench -"), has("pipe"));
    CHECK_THAT(here.refusal("ticktape bench --size 0"), has("--size"));
    CHECK_THAT(here.refusal("ticktape bench --size 1e9"), has("too large to hold"));
    CHECK_THAT(here.refusal("ticktape bench --size 9 --ticks 0"), has("no ticks"));
    CHECK_THAT(here.refusal("ticktape bench --size 9 --engine dense,quick"),
               has("unknown engine 'quick'"));
}

}  // namespace
}  // namespace ticktape::testing
