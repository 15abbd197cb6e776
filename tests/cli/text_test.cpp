// Users' text stays text wherever it goes.
#include <string>

#include "base/text.hpp"
#include "support/catch.hpp"
#include "support/workspace.hpp"

namespace ticktape::testing {
namespace {

TEST_CASE("Control characters of both ranges, and bytes that are not UTF-8, are spelled out") {
    CHECK(without_controls("a\x1b[2J") == "a\\x1b[2J");
    CHECK(without_controls("\xc2\x9bJ \x9bJ \xe2\x82") == "\\xc2\\x9bJ \\x9bJ \\xe2\\x82");
    CHECK(without_controls("вход €") == "вход €");
    CHECK(without_controls(" ::error::x") == " \\x3a:error::x");
    CHECK(without_controls("a ##[error]") == "a ##\\x5berror]");
    CHECK(printable(std::string(59, 'a') + "€b") == std::string(59, 'a') + "€...");
}

TEST_CASE("A file's name is no workflow command, formula or terminal code") {
    const Workspace here;
    here.write("a\n::error::x\x1b.csv", "");
    here.write("=1+1.rle", "BA4C!");
    CHECK_THAT(here.refusal("ticktape diff a*.csv a*.csv"),
               !has("\n::") && !has("\x1b") && has("the file is empty"));
    here.write("b.replay.toml", "model = 'fps'\ninput = \"\\n::error::\\u009b\"\n");
    const Outcome outcome = here.shell("GITHUB_ACTIONS=true ticktape check .");
    CHECK_THAT(outcome.out + outcome.err,
               has("there is no file") && !has("\n::error::") && !has("\xc2\x9b"));
    CHECK_THAT(here.run("ticktape bench =1+1.rle --csv -o saved.csv"), has("\n'=1+1.rle,"));
    here.run("ticktape bench =1+1.rle --baseline saved.csv --threshold 1e9");
}

TEST_CASE("Probes keep distinct names in a waveform") {
    const Workspace here;
    here.write("a.rle", "BA4C!");
    CHECK(
        here.run("ticktape run a.rle --ticks 1 --probe вход=1,0 --probe ключ=2,0 --probe 'a b=3,0' "
                 "--probe a_b=4,0 -o w.vcd; awk '/^.var/ {print $5}' w.vcd | sort -u | wc -l") ==
        "4\n");
}

TEST_CASE("A written replay is TOML, whatever a program has printed") {
    const Workspace here;
    here.write("game.sh", R"(printf 'tick,x\n0,\377\033\n1,a\n')");
    CHECK_THAT(here.failure("ticktape fuzz --exec 'sh game.sh' --controls w --ticks 1 --expect "
                            "'column=x tick=0 equals=a' --effort 0 -o f.toml"),
               has("\\xff\\x1b"));
    here.run(R"(python3 -c 'import tomllib; tomllib.load(open("f.toml", "rb"))')");
}

TEST_CASE("An empty shard's JUnit has a test") {
    const Workspace here;
    here.write("a.replay.toml", "");
    CHECK(here.run("ticktape check . --shard 2/2 --junit j.xml >&2; xmllint --xpath "
                   "'count(//testcase/skipped)' j.xml") == "1\n");
}

}  // namespace

}  // namespace ticktape::testing
