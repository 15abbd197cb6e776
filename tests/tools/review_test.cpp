// Reviewing a change: groups, measures, Markdown, folders, other builds and platforms, and
// bisecting.

#include <fmt/format.h>

#include "support/catch.hpp"
#include "support/workspace.hpp"

namespace ticktape::testing {
namespace {

/// Usage: game.sh [WALK [JUMP]]. w walks along x and d along z, and space gives y that height.
void write_game(const Workspace& here) {
    here.write("game.sh",
               R"(awk -v walk="${1:-1}" -v jump="${2:-3}" 'BEGIN { print "tick,x,y,z\n0,0,0,0" }
        /^[0-9]/ { x += walk * ($0 ~ /w/); z += walk * ($0 ~ /d/)
                   printf "%d,%.9g,%.9g,%.9g\n", $1, x, jump * ($0 ~ /space/), z }')");
    here.write("ticktape.toml",
               "exec = 'sh game.sh'\npaths = 'suite'\nmeasures.apex = 'highest(y)'\n");
}

/// Six walks, a jump, and a walk that ends in a jump.
void write_suite(const Workspace& here) {
    write_game(here);
    for (std::int32_t i = 1; i <= 6; ++i) {
        here.write(fmt::format("suite/walk{}.replay.toml", i),
                   fmt::format("tape = '{}-9 hold {}'\n", i, i % 2 == 0 ? "w" : "d"));
    }
    here.write("suite/jump.replay.toml", "tape = '5 hold space'\n");
    here.write("suite/both.replay.toml", "tape = '''\n1-3 hold w\n5 hold space\n'''\n");
    here.run("ticktape check --update");
}

void require_both_causes(const std::string& text) {
    CHECK_THAT(
        text,
        has("y changed first, in 1 replay:\n  suite/jump.replay.toml\n  apex went from 3 to 2") &&
            has("x, z changed first, in 7 replays") &&
            has("y changed too, but only in suite/both"));
}

TEST_CASE("check makes one entry of many replays with one cause, and the odd ones stand out") {
    const Workspace here;
    write_suite(here);
    const std::string text =
        here.failure("ticktape check --exec 'sh game.sh 2 2' --markdown said.md --junit all.xml");
    require_both_causes(text);
    CHECK_THAT(text, has("apex = 2, was 3") && has("apex = 0, as before"));
    CHECK(text.find("y changed first") < text.find("x, z changed first"));
    here.write("text", text);
    CHECK(here.run("grep -c 'First difference' text all.xml") == "text:2\nall.xml:8\n");
    CHECK_THAT(here.read("said.md"),
               has("### `y` changed first, in 1 replay\n\n- `suite/jump.replay.toml`"));
    CHECK_THAT(here.run("ticktape check --markdown said.md && cat said.md"),
               has("## ticktape: 8 passed, 0 failed"));
    here.run("sed -i 's/:-1/:-2/; s/:-3/:-2/' game.sh");
    require_both_causes(here.run("ticktape check --update"));
}

TEST_CASE("A change is grouped by what first changed beyond rounding") {
    const Workspace here;
    write_suite(here);
    CHECK_THAT(here.failure("ticktape check --exec 'sh game.sh 1.0000002 2'"),
               has("y changed first, in 2 replays") && has("Only rounding noise, in 6 replays") &&
                   !has("tolerance"));
}

TEST_CASE("A measure has no old value where the golden cannot tell it") {
    const Workspace here;
    const std::string replay =
        "model = 'fps'\ntape = '''\n1-9 hold w\n3 hold space\n60 end\n'''\n"
        "columns.height = 'body.pos.y * 2'\n[measures]\napex = 'highest(height)'\n"
        "fastest = 'highest(length(body.vel))'\n[trace]\n";
    const auto checked = [&](const std::string& trace) {
        here.write("a.replay.toml", replay + trace);
        here.run("ticktape check --update");
        return here.failure("ticktape check --set jump_speed=6");
    };
    // Without drag, the apex of a jump at 12 under gravity 32 is near 2.25, and it is doubled here.
    CHECK_THAT(checked(""), has(", was 4.7") && has("fastest") && !has("as before"));
    CHECK_THAT(checked("columns = ['height', 'body.vel.x', 'body.vel.y']"),
               has(", was 4.7") && !has(", was 1"));
    here.write("a.replay.toml", replay);
    CHECK_THAT(here.failure("ticktape check"), has("Only in this run") && !has(", was "));
    CHECK_THAT(checked("every = 10"), has("apex = ") && !has(", was ") && !has("as before"));
}

TEST_CASE("A measure of the input has an old value only from the old replay") {
    const Workspace here;
    const std::string measure = "model = 'fps'\nticks = 20\nmeasures.pressed = 'total(held(w))'\n";
    here.write("new/a.replay.toml", measure + "tape = '1-9 hold w'\n");
    here.run("ticktape check --update new && cp -r new old");
    here.write("new/a.replay.toml", measure + "tape = '1-4 hold w'\n");
    CHECK_THAT(here.run("ticktape check --update new"), has("pressed = 4\n"));
    CHECK_THAT(here.failure("ticktape diff old new"), has("pressed = 4, was 9"));
}

TEST_CASE("fuzz plays the controls that only the other build has") {
    const Workspace here;
    here.write("old.py", R"(import ticktape
ticktape.offer_control("w")
ticktape.offer_control("action.fire")
while ticktape.next_run(60):
    while ticktape.next_tick():
        x = ticktape.held("w", False)
        x += ticktape.held("action.fire", False)
        ticktape.trace("x", int(x))
)");
    here.run("ticktape init python && grep -v fire old.py >new.py");
    CHECK_THAT(
        here.failure("ticktape fuzz --exec 'python3 new.py' --against-exec 'python3 old.py'"),
        has("hold action.fire"));
}

TEST_CASE("diff of two folders pairs traces by path, and groups them") {
    const Workspace here;
    write_suite(here);
    here.run(
        "cp -r suite old && gzip old/jump.trace.csv && echo 'a,b' | tee old/words.csv "
        ">suite/words.csv");
    CHECK(here.run("ticktape diff old suite/") == "8 same, 0 different\n");
    here.run("sed -i 's/:-1/:-2/; s/:-3/:-2/' game.sh && ticktape check --update && rm game.sh");
    CHECK_THAT(here.failure("ticktape diff old suite --markdown said.md"),
               has("y changed first, in 1 trace:\n  jump.trace.csv\n  apex went from 3 to 2") &&
                   has("in 7 traces") && has("5  hold space") && has("0 same, 8 different"));
    CHECK_THAT(here.read("said.md"), has("`apex = 2, was 3`"));
    CHECK_THAT(here.failure("ticktape diff old suite --json"), has(R"("trace": "jump.trace.csv")"));
    CHECK_THAT(here.refusal("ticktape diff old suite --markdown suite/jump.trace.csv"),
               has("already uses"));
}

TEST_CASE("diff of two folders passes nothing that it has not compared") {
    const Workspace here;
    here.run("mkdir old new");
    CHECK_THAT(here.refusal("ticktape diff old new"), has("neither folder has a trace"));
    here.write("old/sub/a.log", "tick=1 x=1\nall well\n");
    CHECK_THAT(here.failure("ticktape diff old new"), has("Only old has it"));
    CHECK_THAT(here.refusal("ticktape diff old old/sub/a.log"), has("one other folder"));
    here.write("new/sub/a.log", "tick=1 x=1\nfell over\n");
    CHECK_THAT(here.refusal("ticktape diff old new --markdown said.md >&2"), has("other-lines"));
    CHECK_THAT(here.read("said.md"), has("0 same, 0 different, 1 in doubt"));
    CHECK_THAT(here.refusal("ticktape diff old/sub/a.log new/sub/a.log --markdown - >&2"),
               has("0 same, 0 different, 1 in doubt"));
    here.run("ticktape diff old new --allow other-lines");
    here.write("old/b.trace.csv", "tick,x\n0\n");
    here.write("new/b.trace.csv", "tick,x\n0\n");
    CHECK_THAT(here.refusal("ticktape diff old new --allow other-lines >&2"),
               has("1 not compared"));
}

TEST_CASE("Users' text in Markdown stays in code") {
    const Workspace here;
    here.write("old/[x](y) `@all.csv", "tick,<img src=x>```|\n0,1\n");
    here.write("new/[x](y) `@all.csv", "tick,<img src=x>```|\n0,2\n");
    CHECK(here.shell("ticktape diff old new --markdown said.md").code == 1);
    CHECK_THAT(here.read("said.md"), has("\n### ```` <img src=x>```| ```` changed first") &&
                                         has("\n- `` [x](y) `@all.csv ``\n") &&
                                         has("\n````text\n"));
}

TEST_CASE("The Markdown of thousands of changes fits into a comment") {
    const Workspace here;
    here.run(R"(mkdir old new; for i in $(seq 1500); do
        printf 'tick,c%s\n0,1\n' $((i % 400)) >old/$i.csv; printf 'tick,c%s\n0,2\n' $((i % 400)) >new/$i.csv
        done)");
    CHECK(here.shell("ticktape diff old new --markdown said.md").code == 1);
    CHECK(here.read("said.md").size() < 65'536);
    CHECK_THAT(here.read("said.md"), has("1500 different") && has("There is no room for"));
}

TEST_CASE("The tolerance that check proposes for noise passes that, and nothing larger") {
    const Workspace here;
    write_suite(here);
    const std::string noisy = "ticktape check --exec 'sh game.sh 1.0000002'";
    CHECK_THAT(here.failure(noisy), has("All differences are rounding noise"));
    here.run(noisy + " $(" + noisy + " | grep -o -e '--abs [0-9e-]*')");
    here.write("text", here.failure(noisy));
    here.run("sed -n '/^  .tolerance/,/^$/p' text >>ticktape.toml && " + noisy);
    CHECK(here.shell("ticktape check --exec 'sh game.sh 1.0001'").code == 1);
    here.run("echo 'tolerance.z = 0' >>suite/walk1.replay.toml");
    CHECK_THAT(here.failure(noisy), has("But it is overridden in suite/walk1.replay.toml"));
}

TEST_CASE("Where no tolerance would pass the noise, check proposes a set of goldens") {
    const Workspace here;
    here.write("ticktape.toml", "exec = 'sh chaos.sh 0.3'\n");
    here.write("chaos.sh", R"(awk -v x="$1" '/^tick/ { print "tick,x" }
        /^[0-9]/ { x = 3.9 * x * (1 - x); printf "%d,%.17g\n", $1, x }')");
    here.write("a.replay.toml", "ticks = 200\n");
    here.run("ticktape check --update");
    CHECK_THAT(here.failure("ticktape check --exec 'sh chaos.sh 0.30000000000000004'"),
               has("--golden-set") && !has("--abs"));
}

TEST_CASE("A set of goldens is whole, and borrows from no other") {
    const Workspace here;
    write_game(here);
    here.write("suite/a.replay.toml", "tape = '1-3 hold w'\n");
    here.write("suite/b.replay.toml", "tape = '1 hold w'\n[[expect]]\nalways = 'y < 1'\n");
    const std::string on_arm = " --exec 'sh game.sh 2' --golden-set arm";
    here.run("ticktape check --update suite/?.replay.toml && cp suite/a.trace.csv kept");
    CHECK_THAT(here.failure("ticktape check --golden-set arm"),
               has("a.arm.trace.csv") && has("2 failed"));
    here.run("ticktape check --update" + on_arm + " && cmp kept suite/a.trace.csv");
    here.run("ticktape check && ticktape check" + on_arm);
    CHECK(here.shell("ticktape check --golden-set arm").code == 1);
    here.run("rm suite/b.arm.trace.csv && ticktape check");
    CHECK(here.shell("ticktape check" + on_arm).code == 1);
    CHECK_THAT(here.refusal("ticktape check --golden-set ../x"), has("only letters"));

    here.write("suite/a.arm.replay.toml", "tape = '1-3 hold w'\n");
    CHECK_THAT(here.refusal("ticktape check --update suite/a.replay.toml" + on_arm),
               has("is the golden of suite/a.arm.replay.toml"));
}

TEST_CASE("A forgotten golden is not taken for a set") {
    const Workspace here;
    write_suite(here);
    here.run("cp suite/jump.trace.csv suite/jump.high.trace.csv");
    CHECK_THAT(here.refusal("ticktape check >&2"), has("orphan-golden"));
}

TEST_CASE("check compares two builds in every tick, and needs no goldens") {
    const Workspace here;
    write_game(here);
    here.write("suite/a.replay.toml", "tape = '''\n5 hold space\n20 end\n'''\ntrace.every = 10\n");
    CHECK_THAT(here.run("ticktape check --against-exec 'sh game.sh 2'"), has("1 passed"));
    CHECK_THAT(here.failure("ticktape check --against-exec 'sh game.sh 1 4' --report r.html"),
               has("First difference at tick 5") && has("other build  this build") &&
                   has("apex = 3, was 4"));
    CHECK_THAT(here.read("r.html"), has("class=\"player\""));
    CHECK(here.shell("ticktape check --against-exec 'sh game.sh 2' --always 'y < 1'").code == 1);
    CHECK_THAT(here.failure("ticktape check --against-exec 'sh game.sh; exit 3'"),
               has("The other build exited with 3"));
    CHECK_THAT(here.refusal("ticktape check --against-exec 'exit 3'"), has("does not run"));
    CHECK_THAT(here.refusal("ticktape check --against-exec 'sh game.sh'"), has("same command"));
    CHECK_THAT(here.refusal("ticktape check --against-exec x --update"), has("leave out"));
    CHECK_THAT(here.refusal("ticktape run suite/a.replay.toml --against-exec x"),
               has("only `check`"));
}

TEST_CASE("fuzz, shrink and sweep find where two builds differ") {
    const Workspace here;
    write_game(here);
    here.write("long.tape", "1-40 hold w\n30-33 hold space\n");
    const std::string old = " --against-exec 'sh game.sh 1 4'";
    here.run("ticktape shrink long.tape -o small.replay.toml" + old);
    CHECK_THAT(here.read("small.replay.toml"), has("\n1            hold space\n\"\"\""));
    // The golden is the old build's, so the replay passes once the new one is mended.
    CHECK(here.shell("ticktape check small.replay.toml").code == 1);
    here.run("ticktape check small.replay.toml --exec 'sh game.sh 1 4'");
    CHECK_THAT(here.failure("ticktape fuzz --controls w,space" + old), has("hold space"));
    CHECK_THAT(here.run("ticktape fuzz --controls w --runs 9" + old), has("No failure"));
    CHECK_THAT(here.refusal("ticktape fuzz --controls w --against-exec 'exit 1'"),
               has("does not run"));
    CHECK_THAT(here.failure("ticktape sweep long.tape --vary rate=60,120" + old),
               has("disagrees with the other build"));
}

TEST_CASE("With --bisect, only a commit that ran and failed is bad") {
    const Workspace here;
    write_suite(here);
    const auto outcome_of = [&](const std::string& game) {
        const Outcome outcome =
            here.shell("ticktape check --bisect --json --filter jump --exec '" + game + "'");
        const std::size_t start = outcome.out.find(R"("reason": ")") + 11;
        return fmt::format("{} {}", outcome.code,
                           outcome.out.substr(start, outcome.out.find('"', start) - start));
    };
    CHECK(outcome_of("sh game.sh") == "0 none");
    CHECK(outcome_of("sh game.sh 1 2") == "1 differs");
    CHECK(outcome_of("sh game.sh | head -3; exit 1") == "1 crashed");
    CHECK(outcome_of("kill -SEGV $$") == "1 crashed");
    CHECK(outcome_of("echo game.c:3: error; exit 2") == "125 did_not_run");
    CHECK(outcome_of("python3 -c \"(\"") == "125 did_not_run");
    CHECK(outcome_of("./missing") == "125 did_not_run");
    CHECK(outcome_of("echo SCRIPT ERROR: Parse Error: x >&2; sh game.sh") == "125 did_not_run");
    CHECK(outcome_of("echo SCRIPT ERROR: Invalid call >&2; sh game.sh") == "1 crashed");
    CHECK(outcome_of("sh game.sh; python3 -c \"exec(chr(40))\"") == "125 did_not_run");
    here.run("rm suite/jump.trace.csv");
    CHECK(outcome_of("sh game.sh") == "125 no_golden");
    CHECK(here.shell("ticktape check --bisect nowhere").code == 125);
    CHECK(here.shell("echo = >ticktape.toml; ticktape check --bisect").code == 125);
}

/// The body falls into a pit that is 0.3 wide, if it jumps from just in front of that.
void write_pit(const Workspace& here, std::string_view speed) {
    here.write("pit.sh",
               fmt::format(R"(awk -v speed={} 'BEGIN {{ print "tick,fell\n0,0" }} /^[0-9]/ {{
        x += speed * ($0 ~ /w/); print $1 + 0 "," ($0 ~ /space/ && x >= 299.5 && x < 302) }}')",
                           speed));
}

TEST_CASE("fuzz finds a finding again after a small change of speed") {
    const Workspace here;
    here.write("ticktape.toml", "exec = 'sh pit.sh'\n");
    here.write("found.replay.toml",
               "tape = '''\n1-300 hold w\n301 hold space\n'''\n[[expect]]\nalways = 'fell == 0'\n");
    write_pit(here, "1");
    CHECK(here.shell("ticktape check").code == 1);
    for (const std::string_view speed : {"0.98", "0.93", "1.05"}) {
        CAPTURE(speed);
        write_pit(here, speed);
        here.run("ticktape check");
        CHECK_THAT(here.failure("ticktape fuzz found.replay.toml --runs 400 --effort 0"),
                   has("fell"));
    }
}

TEST_CASE("fuzz starts from each replay of a folder, with that replay's parameters") {
    const Workspace here;
    here.write("ticktape.toml", "model = 'fps'\n[[expect]]\nalways = 'body.pos.y < 4'\n");
    here.write("suite/a.replay.toml",
               "tape = '1-9 hold w'\n[[expect]]\ncolumn = 'body.pos.x'\ntick = 9\nequals = 0\n");
    here.write("suite/b.replay.toml", "ticks = 5\n");
    CHECK_THAT(here.run("ticktape fuzz suite --runs 60"),
               has("No failure in 60 runs") && has("from 2 replays"));
    here.write("suite/c.replay.toml", "tape = '1-9 hold w'\nparams.gravity = 9\n");
    CHECK_THAT(here.failure("ticktape fuzz suite --runs 60"),
               has("from suite/c.replay.toml") && has("gravity = 9"));
    CHECK_THAT(here.refusal("ticktape fuzz suite -o suite/c.replay.toml"), has("already uses"));
    CHECK_THAT(here.refusal("rm suite/c.*; ticktape fuzz suite --runs 9 --expect "
                            "'after=body.pos.y>99 eventually=body.grounded deadline=5'"),
               has("no run put the rule"));
}

}  // namespace
}  // namespace ticktape::testing
