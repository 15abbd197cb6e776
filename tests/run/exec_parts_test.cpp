// The parts of run/exec, and the shell under them, without the command line around them.

#include <algorithm>
#include <string>
#include <vector>

#include <fmt/format.h>

#include "base/io/output_file.hpp"
#include "base/limits.hpp"
#include "base/random.hpp"
#include "run/exec/program_input.hpp"
#include "run/exec/program_log.hpp"
#include "run/exec/program_pool.hpp"
#include "run/exec/program_process.hpp"
#include "support/catch.hpp"
#include "support/text_input.hpp"
#include "support/workspace.hpp"

namespace ticktape::testing {
namespace {

TEST_CASE("A greeting offers what its lines say, and unknown lines are ignored") {
    const Greeting bare = read_greeting(text_file("ticktape 1"));
    CHECK((!bare.can_roll_back && !bare.rate && bare.fail_on.empty()));

    const Greeting full = read_greeting(text_file(
        "\r\nTickTape 1\r\nROLLBACK\r\nteleport 3\r\nrate 144\r\nfail-on  ^A B \r\nfail-on C"));
    CHECK(full.can_roll_back);
    CHECK(full.rate == 144.0);
    REQUIRE(full.fail_on.size() == 2);
    CHECK(full.fail_on[0].text() == "^A B");
    CHECK(full.fail_on[1].text() == "C");
}

TEST_CASE("A greeting lists controls, each with a range or without") {
    const Greeting greeting = read_greeting(
        text_file("ticktape 1\nparameters\ncontrol action.Big%20Jump\ncontrol p2.mouse_dy -9 4.5"));
    CHECK(greeting.takes_parameters);
    REQUIRE(greeting.controls.size() == 2);
    CHECK(greeting.controls[0].channel == Channel(Channel::Kind::action, 1, "big jump"));
    CHECK_FALSE(greeting.controls[0].range);
    CHECK(greeting.controls[1].channel == Channel(Channel::Kind::mouse_y, 2));
    CHECK(greeting.controls[1].range.value().least == -9);
    CHECK(greeting.controls[1].range.value().most == 4.5F);
}

TEST_CASE("A bad greeting is refused with its line") {
    for (const auto& [text, message] :
         {std::pair{"", "names no version"},
          {"rollback\nticktape 1", "file:1: this names no version"},
          {"ticktape 0", "file:1: this names no version"},
          {"\nticktape 2", "file:2: the program speaks version 2"},
          {"ticktape 1\nrate fast", "file:2: "},
          {"ticktape 1\ncontrol jump", "file:2: unknown key 'jump'"},
          {"ticktape 1\ncontrol axis.x 1 0", "file:2: the range of 'axis.x' is empty"},
          {"ticktape 1\ncontrol axis.x 1", "file:2: the greatest value"},
          {"ticktape 1\nfail-on", "file:2: a pattern has from 1"},
          {"ticktape 1\n\nfail-on [", "file:3: '[' is no regular"}}) {
        CHECK_THROWS_WITH(read_greeting(text_file(text)), has(message));
    }
    CHECK_THROWS_WITH(read_greeting(text_file("ticktape 1" + std::string(1 << 16, '\n'))),
                      has("past the limit"));
}

/// Gives `text` to the log as stderr, in pieces of random lengths up to `longest`.
void log_in_pieces(ProgramLog& log, std::string_view text, std::int64_t longest, Random& random) {
    while (!text.empty()) {
        const auto piece = text.substr(0, static_cast<std::size_t>(random.between(1, longest)));
        log.add({.out = "", .err = std::string(piece)});
        text.remove_prefix(piece.size());
    }
}

TEST_CASE("A log finds the same first error wherever it is cut and whenever the greeting comes") {
    const std::string text =
        "an ERROR in passing\nERRORS: 0\nticktape: warning: no such key\n10%\r"
        "\x1b[1;31mERROR\x1b[0m first\r\nFATAL second\nticktape: warning: no such key";
    const std::vector<LinePattern> greeted = {LinePattern(R"(^ERROR\b)")};
    Random random(6);
    for (std::size_t greeting_at = 0; greeting_at <= text.size(); ++greeting_at) {
        CAPTURE(greeting_at);
        ProgramLog log({.patterns = {LinePattern("FATAL")}});
        log_in_pieces(log, text.substr(0, greeting_at), 9, random);
        log.add_greeted_patterns(greeted);
        log_in_pieces(log, text.substr(greeting_at), 9, random);
        log.finish();
        REQUIRE(log.error().value().message == "ERROR first");
        REQUIRE(log.warnings() == std::set<std::string>{"no such key"});
    }
}

TEST_CASE("A log keeps its two streams apart, and only its patterns outlast a run") {
    ProgramLog log({.patterns = {LinePattern("^BAD$")}});
    log.add({.out = "ticktape: error: only stderr counts\nB", .err = "AD\n"});
    log.finish();
    CHECK_FALSE(log.error());
    CHECK(log.end_of_stderr() == "\n  | AD");

    log.add({.out = "BAD", .err = ""});
    CHECK_FALSE(log.error());
    log.finish();
    CHECK(log.error().value().message == "BAD");

    log.clear();
    CHECK((!log.error() && log.end_of_stdout().empty() && log.end_of_stderr().empty()));
    log.add({.out = "", .err = "BAD\n"});
    CHECK(log.error().value().message == "BAD");
}

TEST_CASE("A log searches a long line as a whole, and does not pass what it cannot search") {
    Random random(7);
    const auto log_of = [&](std::vector<LinePattern> patterns, const std::string& text) {
        ProgramLog log({.patterns = std::move(patterns)});
        log_in_pieces(log, text, 1 << 16, random);
        log.finish();
        return log;
    };
    const std::string long_line = "ERROR " + std::string(300'000, 'x') + " fatal\n";
    CHECK(log_of({LinePattern("^ERROR.*fatal$")}, long_line).error());
    const ProgramLog clean = log_of({LinePattern("^x|x$")}, long_line);
    CHECK((!clean.error() && !clean.undecided()));

    const std::string too_long(limits::line_bytes + 1, 'x');
    CHECK(log_of({LinePattern("y")}, too_long).undecided());
    const ProgramLog kit = log_of({}, too_long.substr(9) + "ticktape: error: late");
    CHECK((kit.error() && !kit.undecided()));

    const std::vector<LinePattern> greeted = {LinePattern("^EARLY")};
    ProgramLog chatty = log_of({}, "EARLY\n" + long_line);
    chatty.add_greeted_patterns(greeted);
    CHECK(chatty.error().value().message == "EARLY");
    ProgramLog flooded = log_of({}, too_long.substr(0, limits::log_before_greeting_bytes + 1));
    flooded.add_greeted_patterns(greeted);
    CHECK(flooded.undecided());
}

TEST_CASE("Rollback rows go ahead and come back, but never past the last tick") {
    StringSink file;
    const std::unique_ptr<Sink> rows = with_rollbacks(file, 2);
    for (const char* piece : {"tick,", "key\n1,a\n2", ",b\n3,c", "\n"}) {
        rows->write(piece);
    }
    rows->finish();
    CHECK(file.text ==
          "tick,key,sync\n"
          "1,a,save\n2,b,ahead\n1,a,load\n"
          "2,b,save\n3,c,ahead\n2,b,load\n"
          "3,c,save\n3,c,load\n");
}

ProgramCall call_of(std::string command) {
    return {std::move(command), {"TICKTAPE_PARAM_G=9"}, {}, 60};
}

/// The trace that `pool` gives for `input`. Throws ProgramFailure.
std::string trace_from(ProgramPool& pool, const ProgramCall& call, std::string_view input) {
    Job job;
    job.ticks = input.size();
    write_file(job.input.path(), input);
    StringSink trace;
    copy_stream(*pool.run(call, job), trace);
    return trace.text;
}

TEST_CASE("A placeholder is one word in any quotes, and its value is never run") {
    const std::string value = "a  b'\"$(echo no);*";
    const auto printed_by = [&](const char* text) {
        const std::unique_ptr<Process> shell = start_process({.text = text,
                                                              .placeholders = {{"{v}", "V"}},
                                                              .variables = {"V=" + value},
                                                              .input = "/dev/null",
                                                              .scratch = ""});
        ProcessOutput output;
        while (!shell->ending()) {
            shell->read(output, std::chrono::milliseconds(10));
        }
        while (shell->read(output, {})) {
        }
        return output.out;
    };
    CHECK(printed_by("printf [%s] {v}") == "[" + value + "]");
    CHECK(printed_by(R"(printf [%s] "it's {v}")") == "[it's " + value + "]");
    CHECK(printed_by(R"(printf [%s] '"\{v}.')") == "[\"\\" + value + ".]");
    CHECK(printed_by(R"(printf [%s] \'{v} \{v})") == "['" + value + "][{v}]");
}

TEST_CASE("A run's trace is its trace file, or else its stdout") {
    ProgramPool pool;
    CHECK(trace_from(pool, call_of("cat; echo $TICKTAPE_TICKS $TICKTAPE_PARAM_G"), "in ") ==
          "in 3 9\n");
    CHECK(trace_from(pool, call_of("echo chatter; cp {input} {trace}"), "in") == "in");
    CHECK_FALSE(pool.has_reused());
    CHECK_THROWS_AS(trace_from(pool, call_of("./no-such-game"), ""), Error);
}

TEST_CASE("A program's failure has a kind, a summary and the end of its log") {
    const auto failure_of = [](const char* command) {
        try {
            ProgramPool pool;
            return ProgramFailure("none", trace_from(pool, call_of(command), ""), "");
        } catch (const ProgramFailure& failure) {
            return failure;
        }
    };
    const ProgramFailure exited = failure_of("echo why >&2; exit 3");
    CHECK(exited.kind() == "exited with 3\nwhy");
    CHECK(exited.summary() == "The program exited with 3.");
    CHECK(exited.log_excerpt() == " Its stderr ends:\n  | why");
    CHECK(failure_of("echo ticktape: error: body 17 fell >&2; exit 3").kind() ==
          "ticktape: error: body  fell");
}

/// A program that greets, notes each run in the file `runs`, and traces the output of `play`.
ProgramCall server_in(const Workspace& here, std::string_view play) {
    return call_of(fmt::format(R"(cd "$TICKTAPE_JOBS"; printf 'ticktape 1\nrate 30\n' >hello; n=1
        until [ -e stop ]; do
            if [ -e $n.csv ]; then
                printf $n >>'{}'; {} >$n.trace; touch $n.done; n=$((n + 1))
            else
                sleep 0.01
            fi
        done)",
                               here.path("runs").string(), play));
}

TEST_CASE("A pool reuses a process that greets, and plays its first run again at the end") {
    const Workspace here;
    ProgramPool pool;
    const ProgramCall steady = server_in(here, "cat $n.csv");
    CHECK(trace_from(pool, steady, "first\n") == "first\n");
    CHECK(trace_from(pool, steady, "second\n") == "second\n");
    CHECK(pool.has_reused());
    CHECK(pool.greeting().value().rate == 30.0);
    pool.finish(fail_on_warning);
    CHECK(here.read("runs") == "123");
}

}  // namespace
}  // namespace ticktape::testing
