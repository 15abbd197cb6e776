#include "tools/plot/plot.hpp"

#include <algorithm>
#include <deque>
#include <memory>
#include <string_view>
#include <utility>
#include <vector>

#include <ticktape/error.hpp>
#include <ticktape/scene/scene.hpp>

#include "base/io/output_file.hpp"
#include "base/text.hpp"
#include "run/criteria/checked_run.hpp"
#include "run/scenario/holds_trace.hpp"
#include "run/scenario/scenario_builder.hpp"
#include "run/scenario/scenario_input.hpp"
#include "table/copy_table.hpp"
#include "table/files/file_table.hpp"
#include "verify/diff/diff.hpp"
#include "view/reduced_trace.hpp"

namespace ticktape {
namespace {

void refuse_flags_of_runs(std::span<const Override> overrides) {
    for (const Override& given : overrides) {
        const OptionGroup group = given.option->group;
        if (group != OptionGroup::columns && group != OptionGroup::scene &&
            group != OptionGroup::table) {
            throw Error(given.where(), "a trace is drawn as it is, and not run",
                        "leave it out, or give the replay");
        }
    }
}

bool have_same_ticks(const Scenario& a, const Scenario& b) {
    return rate_of_run(a) == rate_of_run(b) && a.input.is_uneven() == b.input.is_uneven();
}

/// Two tables with entities, kept so that they can be compared before they are drawn.
class ComparedTables {
public:
    explicit ComparedTables(std::span<Table* const> tables) {
        for (Table* table : tables) {
            TraceSource source(InputFile({table->location().source}, csv_source(*table)));
            source.keep();
            sources_.push_back(std::move(source));
            options_.push_back(options_of_copy(*table));
        }
    }

    /// Those that differ, the first first. Traces that cannot be compared can still be drawn.
    [[nodiscard]] std::vector<std::string> differing_entities() const {
        try {
            const Difference difference =
                diff_traces(sources_[0].another(), sources_[1].another(),
                            {.table = options_[0], .may_use_thread = true});
            return first_entities_to_part(difference, ReducedTrace::most_featured);
        } catch (const Error&) {
            return {};
        }
    }

    Table& open(std::size_t side) {
        return tables_.emplace_back(sources_[side].another(), options_[side]);
    }

private:
    static TableOptions options_of_copy(const Table& table) {
        TableOptions options{.key = {table.columns()[table.key_column()].name},
                             .repeats = Repeats::in_order};
        for (const Column& column : table.columns().all()) {
            if (column.names_entity) {
                options.key.push_back(column.name);
            }
        }
        return options;
    }

    std::vector<TraceSource> sources_;
    std::vector<TableOptions> options_;
    std::deque<FileTable> tables_;
};

std::string draw_tables(std::vector<Table*> tables, TracePlotOptions options) {
    if (tables.size() < 2 || std::ranges::none_of(tables, &Table::has_entities)) {
        return plot_traces(tables, options);
    }
    ComparedTables compared(tables);
    options.featured = compared.differing_entities();
    tables = {&compared.open(0), &compared.open(1)};
    return plot_traces(tables, options);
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

    TableOptions reading = flags.plan.table;
    if (!options.key.empty()) {
        reading.key = blame({"--key"}, [&] { return read_key_list(options.key); });
        options.key = reading.key.front();
    }
    SceneRef scene = flags.scene;
    std::deque<FileTable> traces;
    std::vector<std::unique_ptr<Scenario>> scenarios;
    std::vector<Table*> tables;
    for (const std::string& path : request.files) {
        InputFile file(path);
        if (holds_trace(file, reading, MixedCsv::trace)) {
            tables.push_back(&traces.emplace_back(std::move(file), reading));
            if (const std::string& doubt = traces.back().doubt(); !doubt.empty()) {
                warn({}, doubt);
            }
            continue;
        }
        const Scenario& scenario = *scenarios.emplace_back(std::make_unique<Scenario>(
            load_without_trace_choice(path, std::move(file), request.overrides)));
        files_of(scenario).require_unused(request.out);
        if (!scene || flags.scene) {
            scene = scenario.scene;
        }
        tables.push_back(nullptr);
    }
    if (options.key.empty() && scenarios.size() == 2 &&
        !have_same_ticks(*scenarios[0], *scenarios[1])) {
        options.key = time_column_name;
    }
    std::deque<CheckedRun> runs;
    for (const std::unique_ptr<Scenario>& scenario : scenarios) {
        RunPlan plan = scenario->plan;
        plan.columns.has_time = equal_ignoring_case(options.key, time_column_name);
        *std::ranges::find(tables, nullptr) =
            &runs.emplace_back(*scenario, plan, std::span<const Expectation>(), models, warn)
                 .table();
    }

    if (runs.empty()) {
        refuse_flags_of_runs(request.overrides);
    }

    const std::shared_ptr<const Scene> solids = scene.get();
    options.scene = solids.get();
    write_file(request.out, draw_tables(tables, options));
}

void plot_pixels(const PlotRequest& request, const GridPlotOptions& options,
                 std::span<const ModelType> models, const RunHooks& hooks) {
    if (request.files.size() > 1) {
        throw Error("a picture of a grid shows one run",
                    "give one file, or draw two traces as .svg");
    }
    InputFile file(request.files.front());
    if (holds_trace(file, {}, MixedCsv::trace)) {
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
