// `fuzz` and `shrink`, which end alike: in a small replay.
#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/interrupt.hpp"
#include "base/parse.hpp"
#include "base/text.hpp"
#include "cli/commands/command.hpp"
#include "cli/output/json_reports.hpp"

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
        shrunk.is_minimal ? "" : "; a higher --effort may do better", shrunk.failure.detail));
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

FuzzRequest fuzz_request(const Invocation& invocation) {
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
    request.on_default_criteria = [](std::string_view expected, const std::string& start) {
        complain(start.empty()
                     ? fmt::format("there is no expectation, so this expects {}", expected)
                     : fmt::format("of a replay with no expectation, such as {}, this expects {}",
                                   without_controls(start), expected));
    };
    request.on_finding = [json = invocation.has("--json"), seed = request.seed](
                             std::uint64_t run, const std::string& start) {
        if (!json) {
            print_to_stderr(fmt::format("Run {} of seed {} fails{}.\n", run, seed,
                                        start.empty() ? "" : ", from " + without_controls(start)));
        }
    };
    return request;
}

ExitCode do_fuzz(const Invocation& invocation) {
    const SearchRequest search = search_request(invocation);
    const FuzzReport report = fuzz_scenario(search, fuzz_request(invocation));
    if (invocation.has("--json")) {
        print(to_json(report, invocation.doubts()));
    } else if (report.replay) {
        print_small_replay(*report.replay, search);
    } else {
        print(fmt::format("No failure in {} of up to {} ticks{}, with seed {}.\n",
                          count_of(report.runs, "run"), report.ticks,
                          report.starts > 0 ? ", from " + count_of(report.starts, "replay") : "",
                          report.seed));
        for (const Closeness& closest : report.closest) {
            print(fmt::format("The closest came within {:.6g} of breaking {}.\n", closest.margin,
                              closest.text));
        }
    }
    if (!invocation.has("--json") && !report.controls.empty()) {
        print_to_stderr(without_controls(fmt::format("The controls played were: {}",
                                                     fmt::join(report.controls, " "))) +
                        '\n');
    }
    if (report.replay) {
        end_if_interrupted(*report.replay);
    }
    return success_if(!report.replay);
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

}  // namespace

Command fuzz_command() {
    return {
        "fuzz",
        "Search for an input that breaks an expectation, or on which two implementations disagree",
        "  ticktape fuzz --model act --scene yard.scene.txt --expect "
        "invariant=camera_outside_solids\n"
        "  ticktape fuzz walk.replay.toml --exec ./game --abs 1e-3 -o found.replay.toml",
        search_arguments({
            {"FILE", Arity::optional, "",
             "A replay, a recording or a folder of replays, to start from"},
            {"--seed", Arity::optional, "N", "Chooses the inputs (default 1)"},
            {"--runs", Arity::optional, "N", "How many inputs to try (default 1000)"},
            {"--seconds", Arity::optional, "S", "Or for how long"},
            {"--controls", Arity::any, "LIST", "What can be pressed, if not the model's controls"},
            varied_flag("Draw one of these values for each run"),
            {"--blind", Arity::none, "",
             "Do not steer toward the runs that came closest to failing"},
            jobs_flag(),
        }),
        do_fuzz,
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
