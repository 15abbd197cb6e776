#include <algorithm>
#include <string>

#include <ticktape/error.hpp>

#include "base/parse.hpp"
#include "cli/commands/command.hpp"
#include "cli/output/json_reports.hpp"
#include "tools/diff/diff_files.hpp"

namespace ticktape {
namespace {

DiffOptions diff_options(const Invocation& invocation) {
    DiffOptions options = invocation.comparison();
    options.columns = invocation.list("--columns");
    if (invocation.has("--key")) {
        options.key = invocation.list("--key");
        if (options.key.empty() || std::ranges::count(options.key, "") > 0) {
            throw Error({"--key"}, "a name is empty", "name the columns that tell rows apart");
        }
    }
    for (const std::string& text : invocation.list("--rename")) {
        const auto [from, to] = blame({"--rename"}, [&] { return read_pair(text, '=', "A=B"); });
        options.renames.push_back({std::string(from), std::string(to)});
    }
    return options;
}

ExitCode do_diff(const Invocation& invocation) {
    const DiffResult result =
        diff_files({.traces = {invocation.value("A"), invocation.value("B")},
                    .options = diff_options(invocation),
                    .input = invocation.value("--input"),
                    .overrides = invocation.overrides(),
                    .report = invocation.value("--report"),
                    .most_listed = invocation.has("--all") ? SIZE_MAX : screenful_of_columns,
                    .warn = print_warning});
    print(invocation.has("--json") ? to_json(result.difference) : result.text);
    return success_if(result.difference.equal());
}

}  // namespace

Command diff_command() {
    ArgumentList arguments({
        {"A", Arity::required, "", "A trace; - is stdin"},
        {"B", Arity::required, "", "The other trace"},
        {"--columns", Arity::any, "LIST", "Compare only these columns"},
        {"--key", Arity::optional, "LIST", "The columns that tell rows apart (default tick)"},
        {"--rename", Arity::any, "A=B", "Column A of the first trace is B in the second"},
        input_flag("--input", "A recording or replay, to show what was pressed"),
        output_flag("--report", "Also write an HTML page with charts"),
        {"--all", Arity::none, "", "List every column that differs"},
        json_flag(),
    });
    arguments.with_tolerances().with({OptionGroup::recording, OptionGroup::scene});
    return {"diff", "Compare two CSV traces, from any program",
            "  ticktape diff before.csv after.csv --input session.rae\n"
            "  ./game --headless | ticktape diff golden.csv - --tolerance 'cam.*=2ulp'",
            arguments.done(), do_diff};
}

}  // namespace ticktape
