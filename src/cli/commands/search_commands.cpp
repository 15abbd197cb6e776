// `fuzz`, `reach` and `shrink`, which end alike: in a small replay.
#include <algorithm>
#include <cstdint>
#include <iterator>
#include <string_view>
#include <utility>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/interrupt.hpp"
#include "base/io/output_file.hpp"
#include "base/parse.hpp"
#include "base/text.hpp"
#include "cli/commands/command.hpp"
#include "cli/output/json_reports.hpp"
#include "tools/search/search_report.hpp"

namespace ticktape {
namespace {

SearchRequest search_request(const Invocation& invocation) {
    SearchRequest request{.file = invocation.value("FILE"),
                          .overrides = invocation.overrides(),
                          .models = invocation.models(),
                          .comparison = invocation.comparison(),
                          .tolerances = invocation.values("--tolerance"),
                          .output = invocation.value("-o,--output", "-"),
                          .effort = invocation.read("--effort", read_effort).value_or(1),
                          .warn = invocation.warn()};
    request.comparison.column_tolerances.clear();
    return request;
}

void print_small_replay(const SmallReplay& replay, const SearchRequest& request) {
    const Shrunk& shrunk = replay.shrunk;
    print_to_stderr(fmt::format(
        "Shrunk from {} to {} in {}{}.\n{}", replay.original_ticks,
        count_of(shrunk.clip.length(), "tick"), count_of(shrunk.runs, "run"),
        shrunk.is_minimal || shrunk.runs == 0 ? "" : "; a higher --effort may do better",
        shrunk.failure.detail));
    if (!replay.golden.empty()) {
        print_to_stderr(
            fmt::format("The other side's trace is its golden, {}.\n", replay.golden.string()));
    }
    if (request.output == "-") {
        print(replay.text);
    }
}

void end_if_interrupted(const SmallReplay& replay) {
    if (replay.shrunk.interrupt) {
        throw Interrupted{replay.shrunk.interrupt->signal};
    }
}

FuzzRequest fuzz_request(const Invocation& invocation, bool has_goal) {
    const auto read_seed = [](std::string_view text) { return read_word(text, "the seed"); };
    FuzzRequest request;
    request.seed = invocation.read("--seed", read_seed).value_or(request.seed);
    request.runs = invocation.count("--runs", "the number of runs");
    request.seconds = invocation.read("--seconds", read_seconds);
    request.threads = invocation.jobs();
    const std::span<const std::string> controls = invocation.has("--controls")
                                                      ? invocation.values("--controls")
                                                      : invocation.project().controls;
    for (const std::string& list : controls) {
        for (const std::string_view control : split(list, ',')) {
            request.controls.emplace_back(control);
        }
    }
    request.controls_place = {invocation.has("--controls") ? "--controls"
                                                           : std::string(project_file_name)};
    request.varied = invocation.values("--vary");
    request.is_blind = invocation.has("--blind");
    for (const std::string& list : invocation.values("--places")) {
        std::ranges::move(read_places(list), std::back_inserter(request.places));
    }
    request.space = space_of(invocation);
    request.keeps_going =
        invocation.has("--report") || (!has_goal && invocation.has("--keep-going"));
    request.on_default_criteria = [](std::string_view expected, const std::string& start) {
        complain(start.empty()
                     ? fmt::format("there is no expectation, so this expects {}", expected)
                     : fmt::format("of a replay with no expectation, such as {}, this expects {}",
                                   without_controls(start), expected));
    };
    request.on_finding = [json = invocation.has("--json"), seed = request.seed, has_goal](
                             std::uint64_t run, const std::string& start) {
        if (!json) {
            print_to_stderr(fmt::format("Run {} of seed {} {}{}.\n", run, seed,
                                        has_goal ? "gets there" : "fails",
                                        start.empty() ? "" : ", from " + without_controls(start)));
        }
    };
    return request;
}

/// A replay may be on stdout, and then all else goes to stderr.
void print_search(const FuzzReport& report, const SearchRequest& search, bool keeps_going) {
    if (!report.replay) {
        print(verdict_of(report, search) + '\n' + describe_extent(report, search));
    } else if (keeps_going && !search.goal) {
        print_small_replay(*report.replay, search);
        print_to_stderr(verdict_of(report, search) + '\n' + describe_findings(report) +
                        describe_extent(report, search));
    } else {
        print_small_replay(*report.replay, search);
        if (!search.goal) {
            print_to_stderr("It stopped at the first failure; --keep-going looks for more.\n");
        }
    }
    if (!report.controls.empty()) {
        print_to_stderr(without_controls(fmt::format("The controls played were: {}",
                                                     fmt::join(report.controls, " "))) +
                        '\n');
    }
}

ExitCode do_search(const Invocation& invocation, std::optional<Expression> goal) {
    SearchRequest search = search_request(invocation);
    search.goal = std::move(goal);
    search.report = invocation.value("--report");
    search.kept =
        invocation
            .read("--keep",
                  [](std::string_view text) { return read_count(text, "the number of ticks"); })
            .value_or(0);
    const FuzzRequest request = fuzz_request(invocation, search.goal.has_value());
    const FuzzReport report = fuzz_scenario(search, request);
    if (invocation.has("--json")) {
        print(to_json(report, search.goal.has_value(), invocation.doubts()));
    } else {
        print_search(report, search, request.keeps_going);
    }
    if (report.replay) {
        end_if_interrupted(*report.replay);
    }
    if (!search.report.empty()) {
        write_file(search.report, search_page(report, search, request.space, invocation.doubts()));
    }
    return success_if(report.replay.has_value() == search.goal.has_value());
}

ExitCode do_fuzz(const Invocation& invocation) {
    return do_search(invocation, std::nullopt);
}

ExitCode do_reach(const Invocation& invocation) {
    if (!invocation.has("--goal")) {
        throw Error("there is no goal", "pass one, as in --goal 'body.pos.y > 20'");
    }
    return do_search(invocation, Expression(invocation.value("--goal"), {"--goal"}));
}

ExitCode do_shrink(const Invocation& invocation) {
    const SearchRequest search = search_request(invocation);
    const SmallReplay replay = shrink_recording(search);
    if (invocation.has("--json")) {
        print(to_json(replay, invocation.doubts()));
    } else {
        print_small_replay(replay, search);
    }
    end_if_interrupted(replay);
    return ExitCode::success;
}

std::vector<Argument> search_arguments(std::vector<Argument> own) {
    own.insert(
        own.end(),
        {
            output_flag("-o,--output", "Write the small replay here and not to stdout"),
            {"--effort", Arity::optional, "X", "Work X times as long on shrinking (default 1)"},
            json_flag(),
        });
    return ArgumentList(std::move(own))
        .with_tolerances()
        .with({OptionGroup::rows, OptionGroup::resume}, Use::ignored)
        .with_other_groups()
        .done();
}

/// What `fuzz` and `reach` take, with the flag that only one of them has.
std::vector<Argument> exploring_arguments(Argument own) {
    std::vector<Argument> arguments = {
        {"FILE", Arity::optional, "",
         "A replay or a recording to start from; for `fuzz`, also a folder of replays"},
        std::move(own),
        {"--seed", Arity::optional, "N", "Chooses the inputs (default 1)"},
        {"--runs", Arity::optional, "N", "Play as many ticks as N runs have (default 1000)"},
        {"--seconds", Arity::optional, "S", "Or for how long"},
        {"--controls", Arity::any, "LIST", "What can be pressed, if not the model's controls"},
        {"--places", Arity::any, "LIST",
         "Expressions that tell one place from another, each rounded down"},
        {"--keep", Arity::optional, "N", "Start every run with the recording's first N ticks"},
        varied_flag("Draw one of these values for each run"),
        {"--blind", Arity::none, "", "Do not steer toward the runs that came closest"},
        output_flag("--report", "Also write a page with what was visited and each finding"),
        jobs_flag(),
    };
    std::ranges::move(space_flags(), std::back_inserter(arguments));
    return search_arguments(std::move(arguments));
}

}  // namespace

Command fuzz_command() {
    return {
        "fuzz",
        "Search for an input that breaks an expectation, or on which two implementations disagree",
        "  ticktape fuzz --model fps --scene castle.obj --report castle.html\n"
        "  ticktape fuzz walk.replay.toml --exec ./game --abs 1e-3 -o found.replay.toml",
        exploring_arguments(
            {"--keep-going", Arity::none, "",
             "Go on after a failure, and list the distinct ones. --report does that too"}),
        do_fuzz,
        true};
}

Command reach_command() {
    return {"reach",
            "Search for a way to a goal, and write it as a replay",
            "  ticktape reach --model fps --scene castle.obj --goal 'body.pos.y > 20' -o "
            "tower.replay.toml\n"
            "  ticktape reach menu.replay.toml --keep 120 --exec ./game --goal 'level == 2'",
            exploring_arguments({"--goal", Arity::optional, "EXPRESSION",
                                 "What is true once the player has got there"}),
            do_reach,
            true};
}

Command shrink_command() {
    return {"shrink", "Cut a failing input down to the least that still fails",
            "  ticktape shrink long.replay.toml -o small.replay.toml\n"
            "  ticktape shrink session.rae --model fps --expect 'column=body.pos.y max=2'",
            search_arguments({{"FILE", Arity::required, "", "A replay or a recording that fails"}}),
            do_shrink};
}

}  // namespace ticktape
