#include <fmt/format.h>

#include "base/io/input_file.hpp"
#include "fuzzers/targets.hpp"
#include "support/catch.hpp"
#include "support/workspace.hpp"

namespace ticktape::testing {
namespace {

TEST_CASE("Each parser reads its seeds, and survives what once broke it") {
    for (const FuzzTarget& target : fuzz_targets()) {
        std::int32_t seeds = 0;
        for (const auto& entry :
             std::filesystem::directory_iterator(reference("../fuzzers/inputs") / target.name)) {
            const std::string bytes = Workspace().read(entry.path().string());
            const bool is_seed = entry.path().filename().string().starts_with("seed");
            CAPTURE(entry.path());
            try {
                target.parse(bytes);
                seeds += is_seed ? 1 : 0;
            } catch (const Error& error) {
                CAPTURE(error.what());
                CHECK_FALSE(is_seed);
            }
        }
        CHECK(seeds > 0);
    }
}

TEST_CASE("Files of every format keep opening") {
    const Workspace here;
    here.run(R"(
        cd "$SOURCE/tests/frozen"
        ticktape check . --allow unread-input
        for name in player circuit; do
            ticktape run $name.replay.toml --resume $name.snapshot | ticktape diff $name.resumed.csv -
            ticktape run $name.replay.toml --resume $name.2.snapshot | ticktape diff $name.resumed.csv -
        done)");
    here.write("p.replay.toml", "ticks = 4\ntrace.every = 2\n");
    here.run(R"(cp "$SOURCE/tests/frozen/printed.golden.csv" p.trace.csv
        ticktape check . --exec "cat '$SOURCE/tests/frozen/printed.log'")");
    here.write("a.toml", "format = 2\nunheard_of = true\n");
    CHECK_THAT(here.refusal("ticktape run a.toml"), has("the replay has format 2"));
}

TEST_CASE("Within 2 GiB, ordinary runs work and each limit is refused by name") {
    if (skips_memory_limits()) {
        return;
    }
    const Workspace here;
    here.run(
        "ulimit -v 2097152; ticktape check \"$SOURCE/replays\"; ticktape run \"$GOLLY/primes.mc\" "
        "--ticks 1e6 --every 1e6");
    here.write("a.csv", "tick,x\n0,1\n");
    for (const auto& [script, limit] : std::initializer_list<std::pair<const char*, const char*>>{
             {"head -c 20000000 /dev/zero | tr '\\0' x | ticktape diff a.csv -",
              "longer than 16 MiB"},
             {"(echo tick; seq 200000) | paste -sd, | ticktape diff a.csv -",
              "limit of 100000 columns"},
             {"echo '999999999999C!' | ticktape run - --ticks 1", "--memory"},
             {"echo '99999999999999999999$C!' | ticktape run - --ticks 1", "2^60"},
             {"printf '[M2]\\n99 0 0 0 0\\n' | ticktape run - --ticks 1", "level"},
             {"(echo '[M2]'; echo 1 3 3 3 3; seq 2 40 | awk '{ n = $1 - 1; print $1, n, n, n, n "
              "}') | ticktape run - --ticks 1",
              "--memory"},
             {"printf 'GIF89a\\377\\377\\377\\377\\0\\0\\0,\\0\\0\\0\\0\\1\\0\\1\\0\\0\\2' | "
              "ticktape run - --ticks 1",
              "past the limit"},
             {"truncate -s 300M inputs; tar -c inputs | gzip -1 | ticktape run - --model fps",
              "limit of 256 MiB"},
             {"echo '1 set 9000000 9000000 head' | ticktape run - --model canvas --save c.txt",
              "1 GiB"},
             {"echo 1 end >t; yes 'sphere 0 0 0 1' | ticktape run t --model fps --scene -",
              "more than 2000000 shapes"}}) {
        CAPTURE(script);
        CHECK_THAT(here.refusal(fmt::format("ulimit -v 2097152; {}", script)), has(limit));
    }
}

TEST_CASE("A refusal does not quote a file that is not of the format") {
    const Workspace here;
    here.write("a.tape", "1 end\n");
    here.run("ln -s private b.tape; ln -s private b.gltf");
    for (const char* text : {"hunter2 is the password\n", "TOKEN=hunter2\n", "{\"hunter2"}) {
        here.write("private", text);
        for (const char* arguments :
             {"run private --model fps", "run b.tape --model fps", "diff private private",
              "run a.tape --model fps --scene private", "run a.tape --model fps --scene b.gltf",
              "run a.tape --model canvas --pattern private",
              "run a.tape --model fps --resume private", "bench --size 64 --baseline private"}) {
            CAPTURE(text, arguments);
            CHECK_THAT(here.refusal(fmt::format("ticktape {}", arguments)), !has("hunter2"));
        }
    }
    here.write("level.txt", "sphear 0 0 0 1\n");
    CHECK_THAT(here.refusal("ticktape run a.tape --model fps --scene level.txt"),
               has("did you mean 'sphere'?"));
}

TEST_CASE("A start too far out to move from is refused") {
    const Workspace here;
    here.write("a.tape", "1-100 hold w\n");
    for (const char* start : {"fps --set start.pos", "act --set start.pos",
                              "rpg --set start.target", "editor --set start.focus"}) {
        CHECK_THAT(here.refusal(fmt::format("ticktape run a.tape --model {}=0,0,1e7", start)),
                   has("moves would be lost in rounding"));
    }
    CHECK_THAT(here.run("ticktape run a.tape --model fps --set start.pos=0,0,1e5 --from 100 "
                        "--columns body.pos.z"),
               has("\n100,999"));
}

TEST_CASE("No command overwrites its input, and a full disk is exit 2") {
    const Workspace here;
    here.run(
        "cp \"$SOURCE\"/replays/fps/walk.* .; cp walk.trace.csv a.svg; echo 1 hold w >a.tape; ln "
        "-s a.tape link.tape; cksum * >../sums");
    for (const char* command :
         {"run a.tape --model fps -o link.tape", "convert a.tape ./a.tape", "plot a.svg -o a.svg",
          "diff a.svg walk.trace.csv --report a.svg", "check . --report walk.replay.toml",
          "shrink walk.replay.toml -o walk.replay.toml", "fuzz a.tape --model fps -o a.tape",
          "bench a.tape --model fps -o a.tape"}) {
        CAPTURE(command);
        CHECK_THAT(here.refusal(fmt::format("ticktape {}", command)),
                   has("already uses that file"));
    }
    here.run("cksum * | cmp - ../sums");
    for (const char* command :
         {"run a.tape --model fps", "convert a.tape - --to csv", "plot a.svg -o -",
          "diff a.svg a.svg", "check .", "synctest walk.replay.toml", "fuzz --model fps --runs 1",
          "models", "generate man"}) {
        CAPTURE(command);
        CHECK_THAT(here.refusal(fmt::format("ticktape {} >/dev/full", command)),
                   has("cannot write"));
    }
}

TEST_CASE("A kill during an update leaves each golden old or new") {
    const Workspace here;
    for (std::int32_t i = 0; i < 12; ++i) {
        here.write(fmt::format("r{}.replay.toml", i), "model = 'fps'\ninput = 'a.tape'\n");
    }
    here.run(R"(
        echo 1-8000 hold w >a.tape; ticktape check --update .; cp r0.trace.csv ../old
        echo 1-8000 hold a >a.tape; ticktape run r0.replay.toml >../new
        # A golden that is being written is a temporary file. If one is left, the kill was in time.
        until compgen -G '.ticktape-*.tmp'; do
            test $((attempts += 1)) -le 200
            for golden in *.trace.csv; do cp ../old $golden; done
            ticktape check --update . &
            until compgen -G '.ticktape-*.tmp' || ! kill -0 $!; do :; done
            kill -KILL $! || true
            wait $! || true
            for golden in *.trace.csv; do cmp -s $golden ../old || cmp $golden ../new; done
        done
        ticktape check --update .; ticktape check .)");
    CHECK((here.read("r11.trace.csv") == here.read("../new")));
}

TEST_CASE("A host's German locale changes nothing, and its changed arithmetic is refused") {
    const Workspace here;
    const std::string walk = "\"$SOURCE/replays/fps/walk\"";
    CHECK_THAT(here.run(R"(
        localedef -i de_DE -f UTF-8 ./de_DE.UTF-8
        export LOCPATH=$PWD LC_ALL=de_DE.UTF-8
        export ASAN_OPTIONS=detect_leaks=0  # glibc leaks its copy of LOCPATH.
        "$SOURCE/tests/programs/check-bits" ticktape "$TOOLS/ticktape_odd_host" locale)"),
               has("The same bits"));
    for (const auto& [change, reason] : {std::pair{"flush", "flush"}, {"upward", "round"}}) {
        for (const std::string& command : {fmt::format("run {}.replay.toml", walk),
                                           fmt::format("diff {0}.trace.csv {0}.trace.csv", walk)}) {
            CHECK_THAT(
                here.refusal(fmt::format("\"$TOOLS/ticktape_odd_host\" {} {}", change, command)),
                has(reason));
        }
    }
}

TEST_CASE("The goldens differ if the models are compiled with contraction") {
    const Outcome fused = Workspace().shell(
        R"("$SOURCE/tests/programs/check-bits" ticktape "$TOOLS/ticktape_contracted")");
    CHECK(fused.code == 1);
    CHECK_THAT(fused.err, has("The bits differ") && has("Rounding noise"));
}

TEST_CASE("Every command's help has an example") {
    const std::string counts = Workspace().run(R"(
        ticktape --help | sed -n '/^S[Uu][Bb]/,/^$/p' | awk '/^  [a-z]/ { print $1 }' >commands
        while read -r command; do ticktape "$command" --help >help; grep -q "ticktape $command"' [^[]' help; done <commands
        wc -l <commands)");
    CHECK(std::stoi(counts) >= 11);
}

TEST_CASE("A flag that would do nothing is refused") {
    const Workspace here;
    here.run("cp \"$SOURCE\"/replays/fps/walk.* .; echo '3C!' >a.rle");
    for (const auto& [command, message] :
         {std::pair{"run walk.replay.toml --expect 'column=* max=1'", "--expect: only `check`"},
          {"run a.rle --ticks 1 -o b.png", "use --save"},
          {"convert a.rle b.rle --ticks 5", "`run --save` advances"},
          {"plot walk.trace.csv -o a.svg --ticks 5", "--ticks: a trace is drawn as it is"},
          {"plot walk.replay.toml -o a.svg --scale 5", "--scale: that is for a grid"},
          {"plot walk.trace.csv -o a.png", "draw it as .svg"}}) {
        CHECK_THAT(here.refusal(fmt::format("ticktape {}", command)), has(message));
    }
}

}  // namespace
}  // namespace ticktape::testing
