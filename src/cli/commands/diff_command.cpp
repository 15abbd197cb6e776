#include <algorithm>
#include <array>
#include <filesystem>
#include <iterator>
#include <string>
#include <vector>

#include <ticktape/error.hpp>

#include "base/parse.hpp"
#include "base/text.hpp"
#include "cli/commands/command.hpp"
#include "cli/commands/reviewing.hpp"
#include "cli/output/json_reports.hpp"
#include "tools/diff/diff_folders.hpp"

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

ExitCode do_folders(const DiffRequest& request, const Invocation& invocation) {
    const auto is_folder = [](const std::filesystem::path& path) { return is_directory(path); };
    if (request.traces.size() != 2 || !std::ranges::all_of(request.traces, is_folder)) {
        throw Error("a folder can be compared only with one other folder",
                    "check the paths, and give two folders or only traces");
    }
    invocation.refuse({"--input"},
                      "in folders, each golden's input is that of the replay beside it");
    std::vector<CheckResult> results = diff_folders(request);
    std::ranges::transform(invocation.doubts(), std::back_inserter(results), result_of_doubt);
    Announcer announcer(invocation, {"same", "", "DOUBT", "DIFFERS", "ERROR"});
    for (const CheckResult& result : results) {
        if (result.verdict != Verdict::passed || !result.warnings.empty()) {
            announcer.announce(result);
        }
    }
    const Review review = review_of(results, tally_of_pairs(results), "trace", request.space.up);
    write_reports(review, invocation);
    print(invocation.has("--json") ? to_json(review, {}) : describe(review));
    return exit_code_of(results);
}

ExitCode do_diff(const Invocation& invocation) {
    std::vector<std::filesystem::path> traces = {invocation.value("A")};
    traces.insert(traces.end(), invocation.values("B").begin(), invocation.values("B").end());
    const DiffRequest request{
        .traces = traces,
        .shifts = read_shifts(invocation),
        .options = diff_options(invocation),
        .input = invocation.value("--input"),
        .overrides = invocation.overrides(),
        .report = invocation.value("--report"),
        .markdown = invocation.value("--markdown"),
        .most_listed = invocation.has("--all") ? SIZE_MAX : screenful_of_columns,
        .warn = invocation.warn(),
        .models = invocation.models(),
        .space = space_of(invocation)};
    if (std::ranges::any_of(traces, [](const auto& path) { return is_directory(path); })) {
        return do_folders(request, invocation);
    }
    const DiffResult result = diff_files(request);
    print(invocation.has("--json") ? to_json(result.vote, invocation.doubts()) : result.text);
    if (!request.markdown.empty()) {
        const std::array pair = {result_of(result.vote.difference.names[1], [&](CheckResult& own) {
            note_comparison(own, result);
            own.warnings = invocation.doubts();
        })};
        write_file(request.markdown, markdown_report(review_of(pair, tally_of_pairs(pair), "trace",
                                                               request.space.up)));
    }
    return success_if(result.vote.difference.equal());
}

}  // namespace

Command diff_command() {
    ArgumentList arguments({
        {"A", Arity::required, "", "A trace, or a folder of them; - is stdin"},
        {"B", Arity::at_least_one, "", "The other trace or folder; with more traces, they vote"},
        {"--columns", Arity::any, "LIST", "Compare only these columns"},
        {"--overlap", Arity::none, "", "Allow traces to start late or end early"},
        {"--shift", Arity::optional, "N",
         "B's keys are N later than A's; with more traces, a list"},
        {"--rename", Arity::any, "A=B", "Column A of the first trace is B in the second"},
        input_flag("--input", "A recording or replay, to show what was pressed"),
        output_flag("--report", "Also write an HTML page that charts and plays both"),
        {"--all", Arity::none, "", "List every column and entity that differs"},
        markdown_flag(),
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
        "  ticktape diff main/replays replays --markdown summary.md\n"
        "  ticktape diff host.jsonl peer1.jsonl peer2.jsonl --key frame --repeats last --overlap\n"
        "  ./game --headless | ticktape diff golden.csv - --tolerance 'cam.*=2ulp'",
        arguments.done(),
        do_diff,
        true};
}

}  // namespace ticktape
