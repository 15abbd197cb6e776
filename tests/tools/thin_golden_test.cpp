// A golden that skips ticks covers them all the same.
#include <cstdint>
#include <string>

#include <fmt/format.h>

#include "support/catch.hpp"
#include "support/workspace.hpp"

namespace ticktape::testing {
namespace {

/// The body has landed by the second row.
const std::string hop =
    "model = 'fps'\ntape = \"2 hold space\\n100 end\"\n[trace]\nevery = 50\ncolumns = ['body.pos'";

/// Has the golden of a program that prints `t.csv`. Entity `b` is there only in ticks 2 and 3.
class WithThinGame : public Workspace {
public:
    const std::string rows =
        "0,a,1,on\n0,c,0,on\n1,a,2,on\n1,c,0,on\n2,a,3,off\n2,b,9,on\n2,c,0,on\n"
        "3,a,4,on\n3,b,9,on\n3,c,0,on\n4,a,5,on\n4,c,0,on\n";
    const std::string check = "ticktape check a.replay.toml --exec 'cat t.csv'";

    WithThinGame() {
        write("a.replay.toml", "tape = '4 end'\ntrace.every = 4\n");
        write("whole.csv", "tick,entity,x,light\n" + rows);
        run("cp whole.csv t.csv; " + check + " --update");
    }

    [[nodiscard]] std::string check_after(const std::string& edit) const {
        return fmt::format("sed -E '{}' whole.csv >t.csv; {}", edit, check);
    }
};

TEST_CASE("A golden notices a jump that is over before its next row") {
    const Workspace here;
    here.write("a.replay.toml", hop + "]\n");
    here.run("ticktape check --update .; ticktape check .");
    CHECK_THAT(here.failure("ticktape check . --set jump_speed=6 --report r.html"),
               has("First difference in ticks 1 to 50") && has("2  ") && has("hold space"));
    CHECK_THAT(here.read("r.html"), has("ticks 1 to 50"));
    here.run("ticktape run a.replay.toml | ticktape diff a.trace.csv -");
}

TEST_CASE("A golden without the hash is compared in its rows, until --update adds that") {
    const Workspace here;
    here.write("a.replay.toml", hop + "]\n");
    here.run("ticktape run a.replay.toml -o a.trace.csv");
    CHECK_THAT(here.warnings("ticktape check . --set jump_speed=6"), has("`check --update` adds"));
    CHECK_THAT(here.run("ticktape check --update ."), has("covers the ticks between its rows"));
    CHECK(here.shell("ticktape check . --set jump_speed=6").code == 1);
    CHECK_THAT(here.run("ticktape check --update ."), has("1 passed, 0 failed, 0 updated"));
}

TEST_CASE("A program's golden notices a change of any skipped row") {
    const WithThinGame here;
    CHECK(here.run("wc -l <a.trace.csv") == "5\n");
    for (std::int32_t line = 4; line <= 11; ++line) {
        for (const char* edit :
             {"d", "s/,[0-9],o/,77,o/", "s/o[nf]+$/dim/", "s/,[0-9],o/,,o/", "s/,[abc],/,z,/"}) {
            CAPTURE(line, edit);
            CHECK(here.shell(here.check_after(fmt::format("{}{}", line, edit))).code == 1);
        }
    }
    CHECK_THAT(here.failure(here.check_after("s/^2,c,0/2,c,1/")), has("entity c"));
}

TEST_CASE("The hash of skipped ticks goes by names and values, as a comparison does") {
    const WithThinGame here;
    here.run(here.check_after(R"(s/,([0-9]),o/,\1.0,o/)"));
    here.run(here.check_after(R"(s/,([^,]*),([^,]*)$/,\2,\1/)"));
    here.run("(head -n 1 whole.csv; tail -n +2 whole.csv | sort -t, -k1,1n -k2,2r) >t.csv; " +
             here.check);
}

TEST_CASE("A tolerance cannot cover a change in skipped ticks, and that is a doubt") {
    const Workspace here;
    here.write("a.replay.toml", hop + "]\n");
    here.run("ticktape check --update .; ticktape check . --abs 0.1");
    const std::string check = "ticktape check . --abs 0.1 --set jump_speed=6";
    CHECK_THAT(here.refusal(check + " >&2"), has("--allow skipped-ticks"));
    here.run(check + " --allow skipped-ticks");
    CHECK(here.shell(check + " --set start.pos.x=1").code == 1);
}

TEST_CASE("Ignored columns neither change the hash of skipped ticks nor hide it") {
    const WithThinGame here;
    const std::string golden = here.read("a.trace.csv");
    here.run(here.check + " --ignore light; " + here.check + " --ignore light --update");
    CHECK(here.read("a.trace.csv") == golden);
    const std::string changed = here.check_after("s/^2,c,0/2,c,1/");
    CHECK_THAT(here.refusal(changed + " --ignore 'light,*hash' >&2"), has("--allow skipped-ticks"));
}

TEST_CASE("A golden with a hash is not lost to another output, nor to another replay's link") {
    const Workspace here;
    here.write("a.replay.toml", hop + "]\n");
    here.run("ticktape check --update .");
    const std::string golden = here.read("a.trace.csv");
    CHECK_THAT(here.refusal("ticktape run a.replay.toml -o a.trace.csv"), has("this is a golden"));
    here.write("b.replay.toml", "params.gravity = 30\n" + hop + "]\n");
    CHECK_THAT(here.refusal("ln -s a.trace.csv b.trace.csv; ticktape check --update ."),
               has("link to the golden of"));
    CHECK(here.read("a.trace.csv") == golden);
}

TEST_CASE("A port is compared with its model in the ticks that the golden skips") {
    const Workspace here;
    here.write("still.sh", "echo tick,body.pos.x,body.pos.y,body.pos.z; seq -f %g,0,0,0 0 100");
    for (const std::string end : {"]\n", ", 'chain']\n"}) {
        here.write("a.replay.toml", hop + end);
        here.run("ticktape check --update .");
        CHECK_THAT(here.failure("ticktape check . --exec 'sh still.sh'"),
                   has("disagrees with the model") && has("tick 2"));
        here.run("ticktape check . --exec 'ticktape run {input} --model fps --columns body.pos'");
    }
}

TEST_CASE("A circuit's golden covers skipped generations, also where the run leaps") {
    const Workspace here;
    // The electron has run off the wire's end well before the next row.
    const auto replay = [](std::uint64_t start) {
        return fmt::format(
            "pattern = '######'\nticks = 1e9\nports.a = {{ at = [0, 0], bits = '1', "
            "period = 6, start = {} }}\ntrace.every = 5e8\n",
            start);
    };
    for (const std::uint64_t start : {std::uint64_t{5}, std::uint64_t{600'000'000}}) {
        here.write("a.replay.toml", replay(start));
        here.run("ticktape check --update .; ticktape check . --engine leap");
        here.write("a.replay.toml", replay(start + 1));
        CHECK_THAT(here.failure("ticktape check ."), has("skipped_hash"));
    }
}

}  // namespace
}  // namespace ticktape::testing
