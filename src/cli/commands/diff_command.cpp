#include <filesystem>
#include <string>
#include <vector>

#include <ticktape/error.hpp>

#include "base/parse.hpp"
#include "base/text.hpp"
#include "cli/commands/command.hpp"
#include "cli/output/json_reports.hpp"
#include "tools/diff/diff_files.hpp"

namespace ticktape {
namespace {

DiffOptions diff_options(const Invocation& invocation) {
    DiffOptions options = invocation.comparison();
    options.columns = invocation.list("--columns");
    options.overlap = invocation.has("--overlap");
    for (const std::string& text : invocation.list("--rename")) {
        const auto [from, to] = blame({"--rename"}, [&] { return read_pair(text, '=', "A=B"); });
        options.table.renames.push_back({std::string(from), std::string(to)});
    }
    return options;
}

std::vector<Moment> read_shifts(const Invocation& invocation) {
    std::vector<Moment> shifts;
    for (const std::string& text : invocation.list("--shift")) {
        if (!shifts.emplace_back(Moment::of(text)).position()) {
            throw Error({"--shift"}, "the shift is " + quote(text),
                        "write a number, such as 3 or -0.05");
        }
    }
    return shifts;
}

ExitCode do_diff(const Invocation& invocation) {
    std::vector<std::filesystem::path> traces = {invocation.value("A")};
    traces.insert(traces.end(), invocation.values("B").begin(), invocation.values("B").end());
    const DiffResult result =
        diff_files({.traces = traces,
                    .shifts = read_shifts(invocation),
                    .options = diff_options(invocation),
                    .input = invocation.value("--input"),
                    .overrides = invocation.overrides(),
                    .report = invocation.value("--report"),
                    .most_listed = invocation.has("--all") ? SIZE_MAX : screenful_of_columns,
                    .warn = invocation.warn(),
                    .models = invocation.models(),
                    .space = space_of(invocation)});
    print(invocation.has("--json") ? to_json(result.vote, invocation.doubts()) : result.text);
    return success_if(result.vote.difference.equal());
}

}  // namespace

Command diff_command() {
    ArgumentList arguments({
        {"A", Arity::required, "", "A trace; - is stdin"},
        {"B", Arity::at_least_one, "", "The other trace; with more, they vote"},
        {"--columns", Arity::any, "LIST", "Compare only these columns"},
        {"--overlap", Arity::none, "", "Allow traces to start late or end early"},
        {"--shift", Arity::optional, "N",
         "B's keys are N later than A's; with more traces, a list"},
        {"--rename", Arity::any, "A=B", "Column A of the first trace is B in the second"},
        input_flag("--input", "A recording or replay, to show what was pressed"),
        output_flag("--report", "Also write an HTML page that charts and plays both"),
        {"--all", Arity::none, "", "List every column and entity that differs"},
        json_flag(),
    });
    arguments.with_own(space_flags())
        .with_tolerances()
        .with({OptionGroup::table, OptionGroup::rotations, OptionGroup::recording,
               OptionGroup::scene, OptionGroup::doubts});
    return {
        "diff",
        "Compare traces or logs, from any program",
        "  ticktape diff before.csv after.csv --input session.rae\n"
        "  ticktape diff host.jsonl peer1.jsonl peer2.jsonl --key frame --repeats last --overlap\n"
        "  ./game --headless | ticktape diff golden.csv - --tolerance 'cam.*=2ulp'",
        arguments.done(),
        do_diff,
        true};
}

}  // namespace ticktape
