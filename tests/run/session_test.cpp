// A kit's recording, with a shell command in place of the kit.
#include <fmt/format.h>

#include "support/catch.hpp"
#include "support/workspace.hpp"

namespace ticktape::testing {
namespace {

/// A game whose trace is the frozen session's, after `sed` with the script in EDIT.
void set_up_session(const Workspace& here) {
    here.write("game", R"(echo ticktape 1 >"$TICKTAPE_JOBS/hello"
        sed "s/a b/$TICKTAPE_PARAM_LEVEL/;$EDIT" session.jsonl >"$TICKTAPE_TRACE")");
    here.run(
        R"(cp "$SOURCE/tests/frozen/session.tape" s.tape; cp "$SOURCE"/tests/frozen/*.jsonl .)");
}

TEST_CASE("A stored session gives its parameters, and its digests name the first other tick") {
    const Workspace here;
    set_up_session(here);
    here.run("ticktape run s.tape --exec 'sh game' | grep 'a b'");
    CHECK_THAT(here.refusal("EDIT=s/:2}/:3}/ ticktape run s.tape --exec 'sh game' >out"),
               has("differs from live play at tick 1;"));
    CHECK_THAT(here.refusal("EDIT='$s/:1/:2/' ticktape run s.tape --exec 'sh game' >out"),
               has("differs from live play at tick 2;"));
    here.run("EDIT=s/:2}/:3}/ ticktape run s.tape --exec 'sh game' --allow other-session");
    here.run("ticktape run s.tape --exec 'sh game' --set LEVEL=other | grep other");
}

TEST_CASE("A session's parameters are not lost on the way") {
    const Workspace here;
    set_up_session(here);
    here.run(
        "ticktape shrink s.tape --exec 'sh game' --ticks 2 --always 'tick + x < 3' "
        "--effort 0 | grep 'level = \"a b\"'");
    CHECK_THAT(here.refusal("ticktape convert s.tape s.csv"),
               has("s.tape:2: dropped the parameter 'level=a b'"));
    here.write("a.replay.toml", "tape = '''\n" + here.read("s.tape") + "'''\n");
    here.run(
        "gzip -k s.tape; for f in a.replay.toml s.tape.gz; do "
        "ticktape run $f --exec 'sh game' | grep 'a b'; done");
    CHECK_THAT(here.refusal("cat s.tape | ticktape run - --exec 'sh game'"),
               has("give a file and not a pipe"));
}

/// A game that takes many runs. Its trace is `x` in tick 0 and then in each tick up to `last`,
/// which are shell words that may use the run's number `n` and its parameter `seed`.
std::string serving_game(std::string_view x, std::string_view last) {
    return fmt::format(R"(cd "$TICKTAPE_JOBS"; printf 'ticktape 1\nparameters\n' >hello; n=1
        while :; do
            until [ -e $n.csv ]; do [ -e stop ] && exit; sleep 0.01; done
            seed=$(cut -d' ' -f2 $n.params); first=${{first:-$seed}}
            (echo tick,x; seq -f %g,{0} 0 {1}) >$n.trace; echo {1} >$n.over
            touch $n.done; n=$((n + 1))
        done)",
                       x, last);
}

TEST_CASE("A game that reads a new parameter, but keeps what it built, gets a new process") {
    const Workspace here;
    here.write("game", serving_game("$first", "3"));
    CHECK_THAT(here.run("ticktape sweep --ticks 3 --exec 'sh game' -j1 --vary seed=5:7 "
                        "--measure 'm=highest(x)' -o out.csv; cut -d, -f2 out.csv"),
               has("m\n5\n6\n7\n"));
}

TEST_CASE("`sweep` doubts input that is left when the game ends any run") {
    const Workspace here;
    here.write("game", serving_game("$seed", "$seed"));
    here.write("a.tape", "1-5 hold w\n");
    const std::string sweep = "ticktape sweep a.tape --exec 'sh game' --always 'x > 0' ";
    CHECK_THAT(here.refusal(sweep + "--vary seed=5,2"), has("the game ends its run at tick"));
    here.run(sweep + "--vary seed=5");
}

TEST_CASE("`fuzz` goes on past runs that the game ends early, unless all end at once") {
    const Workspace here;
    here.write("game", serving_game("$seed", "$seed"));
    const std::string fuzz = "ticktape fuzz --exec 'sh game' --controls w --runs 4 --ticks 9 ";
    here.run(fuzz + "--vary seed=2,8 --expect 'column=x from=5 min=0' --allow untried-value");
    CHECK_THAT(here.failure(fuzz + "--vary seed=2,8 --expect 'column=x from=5 max=7' --effort 0"),
               has("seed = 8"));
    CHECK_THAT(here.refusal(fuzz + "--vary seed=0,1"), has("ends its run at once"));
}

TEST_CASE("A damaged line of a session is refused") {
    const Workspace here;
    for (const char* line :
         {"3 param seed 1", "0 param", "0 param a=b 1", "1 traced", "1 traced 123456789",
          "1 traced xyz", "1-2 traced 0", "1 traced 0 0"}) {
        here.write("s.tape", std::string("5 end\n") + line);
        CHECK_THAT(here.refusal("ticktape run s.tape --model fps"), has("s.tape:2: "));
    }
}

TEST_CASE("`record` refuses what it could not save before anybody plays") {
    const Workspace here;
    here.write("old.trace.csv", "tick,x\n0,1\n");
    for (const auto& [arguments, message] :
         {std::pair{"a.toml", "NAME.replay.toml"},
          {"old.replay.toml", "old.trace.csv: this is there already"},
          {"nowhere/a.replay.toml", "nowhere"},
          {"a.replay.toml --model fps", "only a kit's game"}}) {
        CHECK_THAT(here.refusal(std::string("ticktape record --exec 'touch played' ") + arguments),
                   has(message));
    }
    here.run("test ! -e played");
    CHECK_THAT(here.refusal("ticktape record a.replay.toml --exec true"), has("recorded nothing"));
}

TEST_CASE("`record` keeps the session of a game that crashes, or whose kit traces nothing live") {
    const Workspace here;
    here.write("game", R"(echo 5 end >"$TICKTAPE_RECORD"; exit $1)");
    CHECK_THAT(here.failure("ticktape record a.replay.toml --exec 'sh game 3'"),
               has("the game exited with 3") && has("The recording is a.tape"));
    CHECK_THAT(here.refusal("ticktape record a.replay.toml --exec 'sh game 0' >&2"),
               has("traced no tick in live play"));
    here.run("test -s a.tape && test -s a.2.tape && test ! -e a.replay.toml");
}

}  // namespace
}  // namespace ticktape::testing
