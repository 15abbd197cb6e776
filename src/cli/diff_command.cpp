#include <ticktape/scene/scene.hpp>

#include "base/io/output_file.hpp"
#include "base/parse.hpp"
#include "cli/diff_flags.hpp"
#include "cli/json_reports.hpp"
#include "run/scenario/input_context.hpp"
#include "view/diff_picture.hpp"
#include "view/report_page.hpp"

namespace ticktape {
namespace {

DiffOptions diff_options(const Invocation& invocation) {
    DiffOptions options = tolerance_options(invocation);
    options.columns = invocation.list("--columns");
    if (invocation.has("--key")) {
        options.key = invocation.list("--key");
        if (options.key.empty() || std::count(options.key.begin(), options.key.end(), "") > 0) {
            throw Error({"--key"}, "a name is empty", "name the columns that tell rows apart");
        }
    }
    for (const std::string& text : invocation.list("--rename")) {
        const auto [from, to] = blame({"--rename"}, [&] { return read_pair(text, '=', "A=B"); });
        options.renames.push_back({std::string(from), std::string(to)});
    }
    return options;
}

/// The recording of `--input`, and the scene of that or of `--scene`.
Scenario background_of(const Invocation& invocation) {
    const std::span<const Override> overrides = invocation.overrides;
    Scenario scenario;
    if (!invocation.has("--input")) {
        apply_overrides(scenario, overrides);
        return scenario;
    }
    scenario = load_scenario(invocation.value("--input"), overrides);
    if (!scenario.recording) {
        throw Error(scenario.file, "this holds no recorded input",
                    "give a recording, or a replay with one");
    }
    return scenario;
}

ExitCode do_diff(const Invocation& invocation) {
    const Both<std::string> paths = {invocation.value("A"), invocation.value("B")};
    if (paths[0] == "-" && paths[1] == "-") {
        throw Error("both traces are stdin", "name a file for one of them");
    }
    const DiffOptions options = diff_options(invocation);
    const Scenario background = background_of(invocation);
    const std::string report_path = invocation.value("--report");
    refuse_overwriting(report_path, background, {paths[0], paths[1], invocation.value("--input")});
    const std::unique_ptr<Sink> report =
        invocation.has("--report") ? open_output(report_path) : nullptr;

    InputFile a(paths[0]);
    InputFile b(paths[1]);
    DiffPicture picture;
    const Difference difference =
        diff_traces(std::move(a), std::move(b), options, {}, report ? &picture : nullptr);
    const std::string text =
        describe(difference, invocation.has("--all") ? SIZE_MAX : screenful_of_columns) +
        describe_input_at(difference, background);
    if (report) {
        const std::shared_ptr<const Scene> scene = background.open_scene();
        ReportPage page;
        page.add_section(difference.names[0] + " against " + difference.names[1], text,
                         picture.svg(difference, scene ? &scene->shapes() : nullptr));
        report->write(page.html(
            difference.equal() ? "The traces agree" : "The traces differ: " + summarise(difference),
            difference.equal()));
        report->finish();
    }
    print(invocation.has("--json") ? to_json(difference) : text);
    return difference.equal() ? ExitCode::success : ExitCode::differs;
}

}  // namespace

Command diff_command() {
    std::vector<Argument> arguments = with_tolerance_flags({
        {"A", Arity::required, "", "A trace; - is stdin"},
        {"B", Arity::required, "", "The other trace"},
        {"--columns", Arity::any, "LIST", "Compare only these columns"},
        {"--key", Arity::optional, "LIST", "The columns that tell rows apart (default tick)"},
        {"--rename", Arity::any, "A=B", "Column A of the first trace is B in the second"},
        {"--input", Arity::optional, "FILE", "A recording or replay, to show what was pressed"},
        {"--report", Arity::optional, "FILE", "Also write an HTML page with charts"},
        {"--all", Arity::none, "", "List every column that differs"},
        json_flag(),
    });
    constexpr auto flags =
        std::to_array<std::string_view>({"pointer", "first-frame", "rate", "scene"});
    return {"diff", "Compare two CSV traces, from any program",
            "  ticktape diff before.csv after.csv --input session.rae\n"
            "  ./game --headless | ticktape diff golden.csv - --tolerance 'cam.*=2ulp'",
            with_scenario_flags(std::move(arguments), flags), do_diff};
}

}  // namespace ticktape
