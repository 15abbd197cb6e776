#include "tools/plot/plot.hpp"

#include <deque>
#include <memory>
#include <string_view>
#include <utility>
#include <vector>

#include <ticktape/error.hpp>
#include <ticktape/scene/scene.hpp>

#include "base/io/csv.hpp"
#include "base/io/output_file.hpp"
#include "base/text.hpp"
#include "input/formats/input_csv.hpp"
#include "run/criteria/checked_run.hpp"
#include "run/scenario/replay_file.hpp"
#include "run/scenario/scenario_builder.hpp"
#include "table/file_table.hpp"

namespace ticktape {
namespace {

/// A CSV file with a key column, unless all its other columns are input.
bool is_trace(InputFile& file, std::string_view key) {
    const auto is_key = [key](std::string_view name) { return equal_ignoring_case(name, key); };
    const auto is_no_input = [](std::string_view name) {
        return !name.empty() && !is_input_column(name);
    };
    if (!is_replay(file)) {
        for (const std::string_view line : file.peek_lines()) {
            if (CsvReader::is_header(line, is_key)) {
                return CsvReader::is_header(line, is_no_input);
            }
        }
    }
    return format_extension(file.location().source) == ".csv";
}

ScenarioDraft scenario_of_flags(std::span<const Override> overrides) {
    ScenarioBuilder builder;
    builder.add_flags(overrides);
    return builder.build();
}

void refuse_flags_of_runs(std::span<const Override> overrides) {
    for (const Override& given : overrides) {
        const OptionGroup group = given.option->group;
        if (group != OptionGroup::columns && group != OptionGroup::scene) {
            throw Error(given.where(), "a trace is drawn as it is, and not run",
                        "leave it out, or give the replay");
        }
    }
}

}  // namespace

PictureKind picture_kind_of(const std::filesystem::path& path) {
    const std::string extension = format_extension(path);
    if (path == "-" || extension == ".svg") {
        return PictureKind::charts;
    }
    if (extension == ".png") {
        return PictureKind::still;
    }
    if (extension == ".gif") {
        return PictureKind::animation;
    }
    throw Error({path.string()}, "the extension names no picture format",
                "use .svg for a trace, and .png or .gif for a grid");
}

void plot_charts(const PlotRequest& request, TracePlotOptions options,
                 std::span<const ModelType> models, const Warn& warn) {
    if (request.files.size() > 2) {
        throw Error("more than two traces cannot be told apart", "give one or two");
    }
    const Scenario flags = scenario_of_flags(request.overrides);
    FilesInUse files = files_of(flags);
    for (const std::string& path : request.files) {
        files.add_input(path);
    }
    files.require_unused(request.out);

    SceneRef scene = flags.scene;
    std::deque<FileTable> traces;
    std::vector<std::unique_ptr<Scenario>> scenarios;
    std::deque<CheckedRun> runs;
    std::vector<Table*> tables;
    for (const std::string& path : request.files) {
        InputFile file(path);
        if (is_trace(file, options.key)) {
            tables.push_back(&traces.emplace_back(std::move(file), KeyNames{{options.key}}));
            continue;
        }
        const Scenario& scenario = *scenarios.emplace_back(std::make_unique<Scenario>(
            load_without_trace_choice(path, std::move(file), request.overrides)));
        files_of(scenario).require_unused(request.out);
        if (!scene || flags.scene) {
            scene = scenario.scene;
        }
        tables.push_back(&runs.emplace_back(scenario, scenario.plan, std::span<const Expectation>(),
                                            models, warn)
                              .table());
    }

    if (runs.empty()) {
        refuse_flags_of_runs(request.overrides);
    }

    const std::shared_ptr<const Scene> solids = scene.get();
    options.scene = solids ? &solids->shapes() : nullptr;
    write_file(request.out, plot_traces(tables, options));
}

void plot_pixels(const PlotRequest& request, const GridPlotOptions& options,
                 std::span<const ModelType> models, const RunHooks& hooks) {
    if (request.files.size() > 1) {
        throw Error("a picture of a grid shows one run",
                    "give one file, or draw two traces as .svg");
    }
    InputFile file(request.files.front());
    if (is_trace(file, tick_name)) {
        throw Error(file.whole(), "this is a trace, and holds no grid", "draw it as .svg");
    }
    const Scenario scenario =
        load_without_trace_choice(request.files.front(), std::move(file), request.overrides);
    files_of(scenario).require_unused(request.out);
    const std::unique_ptr<Sink> sink = open_output(request.out);
    blame({request.out.string()}, [&] { plot_grid(scenario, models, options, hooks, *sink); });
    sink->finish();
}

}  // namespace ticktape
