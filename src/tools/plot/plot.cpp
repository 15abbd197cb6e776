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
#include "run/scenario/holds_trace.hpp"
#include "run/scenario/scenario_builder.hpp"
#include "table/copy_table.hpp"
#include "table/files/file_table.hpp"
#include "tools/plot/plot_sources.hpp"
#include "verify/diff/diff.hpp"
#include "view/reduced_trace.hpp"

namespace ticktape {
namespace {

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
    if (extension == ".html" || extension == ".htm") {
        return PictureKind::page;
    }
    if (extension == ".glb") {
        return PictureKind::gltf;
    }
    throw Error({path.string()}, "the extension names no picture format",
                "use .html, .svg or .glb for a run, and .png or .gif for a grid");
}

void plot_charts(const PlotRequest& request, TracePlotOptions options,
                 std::span<const ModelType> models, const Warn& warn) {
    PlotSources sources(request, options.key, models, warn);
    std::vector<Table*> tables;
    for (PlotSources::Side& side : sources.sides()) {
        tables.push_back(&side.table());
    }
    options.key = sources.key();
    options.scene = sources.background().scene.get().get();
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
