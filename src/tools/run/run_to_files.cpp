#include "tools/run/run_to_files.hpp"

#include <algorithm>
#include <string_view>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <ticktape/error.hpp>

#include "base/io/output_file.hpp"
#include "base/parse.hpp"
#include "base/text.hpp"
#include "run/loop/derived_subject.hpp"
#include "run/loop/run.hpp"
#include "run/scenario/file_kind.hpp"
#include "run/scenario/scenario_builder.hpp"
#include "sim/model/state_hash.hpp"
#include "table/table_writer.hpp"
#include "wireworld/formats/pattern.hpp"

namespace ticktape {
namespace {

void require_trace_name(const std::filesystem::path& path) {
    constexpr auto not_traces = std::to_array<std::string_view>(
        {".png", ".gif", ".svg", ".rle", ".mc", ".tape", ".rae", ".toml"});
    if (std::ranges::count(not_traces, format_extension(path)) > 0) {
        throw Error({path.string()}, "-o writes the trace, as CSV or VCD",
                    "use --save for the grid, `plot` for a picture, or `convert` for the input");
    }
}

ScenarioDraft scenario_to_run(const RunRequest& request, const TableFormat& format) {
    if (format.is_waveform) {
        return load_without_trace_choice(request.file, InputFile(request.file), request.overrides);
    }
    return load_scenario(request.file, request.overrides);
}

/// A waveform shows what the harness has, unless the user names columns.
RunPlan plan_to_run(const Scenario& scenario, const TableFormat& format) {
    RunPlan plan = scenario.plan;
    const Harness& harness = scenario.circuit.harness;
    if (format.is_waveform && !plan.columns.list && !harness.probes.empty()) {
        plan.columns.list = {harness.column_list(), scenario.file};
    }
    return plan;
}

/// Returns the files that a snapshot must not replace.
FilesInUse reserve_outputs(const RunRequest& request, const Scenario& scenario) {
    FilesInUse files = files_of(scenario);
    files.add_output(request.trace);
    files.add_output(request.last_grid);
    require_trace_name(request.trace);
    require_replaceable(request.trace, FileKind::trace);
    require_replaceable(request.last_grid, FileKind::pattern);
    if (!is_stream(request.trace) && (request.snapshots.every || scenario.resume.snapshot)) {
        files.add_output(PartialTrace::partial_path_of(request.trace));
    }
    // A checkpoint may replace the one that the run resumes.
    files.release(scenario.resume.snapshot.path);
    return files;
}

std::unique_ptr<Sink> open_trace(const RunRequest& request) {
    return request.trace == "-" ? request.open_stdout() : open_output(request.trace);
}

/// Snapshots store it.
Digest shape_of_trace(const Table& table, const RowChoice& rows) {
    return digest_of(fmt::format("{} {} {}", rows.from, rows.every,
                                 fmt::join(names_of(table.columns().all().subspan(1)), ",")));
}

/// Where the rows go.
struct TraceOutput {
    std::unique_ptr<Sink> sink;
    PartialTrace* partial = nullptr;  ///< `sink` itself, if a resumed run can continue it.
    FileStart start = FileStart::new_file;
};

/// A row of CSV starts with its tick, and so does a waveform's time stamp after its `#`.
void require_no_rows_before(const std::filesystem::path& path, std::uint64_t tick) {
    if (is_stream(path) || !exists(path)) {
        return;
    }
    InputFile file(path);
    std::optional<std::uint64_t> first;
    for (std::optional<std::string_view> line; !first && (line = file.next_line());) {
        line->remove_prefix(line->starts_with('#') ? 1 : 0);
        first = parse_word(take_until(*line, ','));
    }
    if (first.value_or(tick) < tick) {
        throw Error(file.location(),
                    fmt::format("the rows before tick {} would be lost, since the snapshot's run "
                                "did not write them as CSV with these rows and columns",
                                tick),
                    "write to another file, or resume with the flags of that run");
    }
}

TraceOutput open_model_trace(const RunRequest& request, const ModelSubject& model, Digest shape,
                             const Warn& warn) {
    const TraceProgress saved = model.resumed() ? model.resumed()->trace : TraceProgress{};
    const bool can_continue =
        !is_stream(request.trace) && !table_format_for(request.trace).is_waveform;
    TraceOutput output;
    if (can_continue && (!request.snapshots.path.empty() || saved.bytes > 0)) {
        auto partial = std::make_unique<PartialTrace>(request.trace, shape, saved, model.tick(),
                                                      request.snapshots.every.has_value());
        output.partial = partial.get();
        output.start = partial->continues() ? FileStart::continued : FileStart::new_file;
        output.sink = std::move(partial);
    } else {
        output.sink = open_trace(request);
    }
    if (model.resumed() && output.start == FileStart::new_file) {
        require_no_rows_before(request.trace, model.tick());
        if (can_continue && saved.bytes > 0) {
            warn({request.trace.string()},
                 "the earlier rows are not in this file, so it starts at the snapshot");
        }
    }
    return output;
}

/// The last grid's file.
class GridOutput {
public:
    GridOutput(const std::filesystem::path& path, const ModelSubject& model)
        : name_{path.string()},
          format_(*blame(name_, [&] { return &pattern_format_for(path); })),
          grid_(model.grid()) {
        if (grid_ == nullptr) {
            throw Error({"--save"}, "this model has no grid",
                        "use -o to save the trace, or --snapshot for the state");
        }
        sink_ = open_output(path);
    }

    void write(const PatternOptions& options) {
        write_pattern(*grid_, format_, options, name_, *sink_);
        sink_->finish();
    }

private:
    Location name_;
    const PatternFormat& format_;
    const Grid* grid_;
    std::unique_ptr<Sink> sink_;
};

}  // namespace

std::optional<GoalOutcome> run_to_files(const RunRequest& request,
                                        std::span<const ModelType> models, const RunHooks& hooks) {
    const TableFormat& format = table_format_for(request.trace);
    validate(request.snapshots, format);
    const Scenario scenario = scenario_to_run(request, format);
    const RunPlan plan = plan_to_run(scenario, format);
    const FilesInUse files = reserve_outputs(request, scenario);

    const bool needs_state = format.is_waveform || !request.last_grid.empty() ||
                             !request.snapshots.path.empty() || scenario.resume.snapshot;
    if (!needs_state) {
        const std::unique_ptr<Subject> subject = start_subject(scenario, plan, models, hooks);
        Run run(*subject, plan);
        const std::unique_ptr<Sink> sink = open_trace(request);
        write_table(run, format, *sink);
        sink->finish();
        if (const std::string lines = subject->end_of_stderr(); !lines.empty()) {
            hooks.warn({}, stderr_note(lines));
        }
        return subject->outcome();
    }

    auto own = std::make_unique<ModelSubject>(scenario, plan, models, hooks);
    ModelSubject& model = *own;
    const std::unique_ptr<Subject> subject = with_derived_columns(std::move(own), scenario);
    Run run(*subject, plan);
    if (format.is_waveform && run.has_entities()) {
        throw Error({request.trace.string()}, "a waveform cannot show entities",
                    "write CSV, or name other --columns");
    }
    require_writable(request.snapshots, files);
    std::optional<GridOutput> grid;
    if (!request.last_grid.empty()) {
        grid.emplace(request.last_grid, model);
    }
    const TraceOutput trace =
        open_model_trace(request, model, shape_of_trace(run, plan.rows), hooks.warn);
    const std::unique_ptr<RowWriter> writer =
        format.start_writer(run.columns().all(), *trace.sink, trace.start);
    std::optional<Checkpointer> checkpointer;
    if (!request.snapshots.path.empty()) {
        run.watch(checkpointer.emplace(model, request.snapshots, files, *writer, trace.partial));
    }

    copy_rows(run, *writer);
    if (grid) {
        grid->write(scenario.circuit.pattern_options(plan.engine.memory, hooks.warn));
    }
    trace.sink->finish();
    return model.outcome();
}

}  // namespace ticktape
